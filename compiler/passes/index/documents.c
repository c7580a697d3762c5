/*
 * Reads each skill's words once: for BM25F, for its filters and cues, and atom by atom.
 *
 * Each use of a word adds its field's weight, less in a field that is longer than the library's
 * average. The sum levels off towards 1 as the word's impact, so ten uses are not worth ten words.
 */
#include "compiler/model/routing.h"
#include "compiler/model/unit_key.h"
#include "compiler/passes/index/indexer.h"
#include "compiler/passes/index/weights.h"

#include <math.h>

typedef enum {
    FIELD_NAME,
    FIELD_DESCRIPTION,
    FIELD_TRIGGERS,
    FIELD_EXAMPLES,
    FIELD_BODY,
    FIELD_REFERENCES,
    FIELD_COUNT
} Field;

typedef struct {
    Indexer *indexer;
    Routing *routings; /* by skill */
    float average_sizes[FIELD_COUNT];
} Reading;

typedef struct {
    Term term;
    float frequency;       /* weighted, over all fields */
    uint32_t next_mention; /* one past its latest, or 0 */
    uint32_t cue;          /* one past the head of the latest cue that holds it, or 0 */
    uint16_t form;         /* the size and last letter of its latest spelling */
    bool is_claimed;       /* by the name, description, triggers or examples */
} Tally;

typedef struct {
    Arena *scratch;
    Analyzer *analyzer;
    Document *document;
    ARRAY(Tally) tallies;
    uint32_t *slots; /* a hash table of tallies, counted from 1 */
    uint32_t slot_count;
    ARRAY(Phrase) phrases;
    float scales[FIELD_COUNT]; /* for length */

    /* How the text being read counts. */
    float weight;
    uint32_t mention_weight; /* 0 outside an atom */
    uint32_t first_mention;  /* of the atom */
    uint32_t cue;            /* one past the head of the cue being read */
    bool is_name, is_label, is_entry;
    Term previous; /* word in this clause, or 0 */
} Reader;

static size_t total_size(Texts texts) {
    size_t size = 0;
    FOR_EACH (const Slice, text, texts)
        size += text->size;
    return size;
}

/* Lengths are in bytes, which are known before any word is read. */
static void measure_fields(const Skill *skill, const Routing *routing, float sizes[FIELD_COUNT]) {
    size_t totals[FIELD_COUNT] = {skill->name.size, total_size(routing->purposes),
                                  total_size(routing->triggers), total_size(routing->examples)};
    for (uint32_t i = 0; i < skill->files.count; i++) {
        const File *file = skill->files.items[i];
        if (file_is_markdown(file))
            totals[i ? FIELD_REFERENCES : FIELD_BODY] += file->text.size - file->body;
    }
    for (Field field = 0; field < FIELD_COUNT; field++)
        sizes[field] = (float)totals[field];
}

/* To five bits, so that an edit to one skill seldom changes how the others are weighed. */
static float rounded(double average) {
    int exponent;
    double fraction = frexp(average, &exponent);
    return (float)ldexp((double)(int)(fraction * 32 + 0.5), exponent - 5);
}

static void average_fields(const Library *library, Reading *reading) {
    double sums[FIELD_COUNT] = {0};
    uint32_t counts[FIELD_COUNT] = {0};
    for (uint32_t i = 0; i < library->skills.count; i++) {
        float sizes[FIELD_COUNT];
        measure_fields(library->skills.items[i], &reading->routings[i], sizes);
        for (Field field = 0; field < FIELD_COUNT; field++) {
            sums[field] += sizes[field];
            counts[field] += sizes[field] > 0;
        }
    }
    for (Field field = 0; field < FIELD_COUNT; field++)
        reading->average_sizes[field] = counts[field] ? rounded(sums[field] / counts[field]) : 1;
}

static uint32_t *find_slot(const Reader *reader, Term term) {
    uint32_t at = (uint32_t)term & (reader->slot_count - 1);
    while (reader->slots[at] && reader->tallies.items[reader->slots[at] - 1].term != term)
        at = (at + 1) & (reader->slot_count - 1);
    return &reader->slots[at];
}

static void make_slots(Reader *reader, uint32_t count) {
    reader->slot_count = count;
    reader->slots = NEW_ARRAY(reader->scratch, uint32_t, count);
    for (uint32_t i = 0; i < reader->tallies.count; i++)
        *find_slot(reader, reader->tallies.items[i].term) = i + 1;
}

static uint32_t find_tally(Reader *reader, Term term) {
    uint32_t *slot = find_slot(reader, term);
    if (*slot)
        return *slot - 1;
    PUSH(reader->scratch, reader->tallies, (Tally){.term = term});
    *slot = reader->tallies.count;
    if (reader->tallies.count > reader->slot_count / 4)
        make_slots(reader, reader->slot_count * 4);
    return reader->tallies.count - 1;
}

static void note_mention(Reader *reader, uint32_t index) {
    Document *document = reader->document;
    Tally *tally = &reader->tallies.items[index];
    if (tally->next_mention <= reader->first_mention) {
        PUSH(reader->scratch, document->mentions, index * MENTION_LIMIT + reader->mention_weight);
        tally->next_mention = document->mentions.count;
        return;
    }
    Mention *mention = &document->mentions.items[tally->next_mention - 1];
    *mention = MIN(*mention + reader->mention_weight, *mention | (MENTION_LIMIT - 1));
}

static void note_phrase(Reader *reader, const Token *token) {
    if (token->opens_clause)
        reader->previous = 0;
    if (token->is_stop)
        return;
    if (reader->previous)
        PUSH(reader->scratch, reader->phrases, phrase_of(reader->previous, token->term));
    reader->previous = token->term;
}

static void note_spelling(Reader *reader, Tally *tally, Slice word) {
    uint16_t form = (uint16_t)(word.size << 8 | (uint8_t)word.data[word.size - 1]);
    if (form != tally->form && has_spelling(word))
        PUSH(reader->scratch, reader->document->spellings, spelling_bits(spelling_hash(word)));
    tally->form = form;
}

static void note_token(void *context, const Token *token) {
    Reader *reader = context;
    Document *document = reader->document;
    bool is_word = token->kind == TOKEN_WORD;
    uint32_t index = find_tally(reader, token->term);
    Tally *tally = &reader->tallies.items[index];
    tally->frequency += reader->weight * (is_word ? 1 : FRAGMENT_WEIGHT);
    tally->is_claimed |= reader->is_label;
    if (reader->is_entry && is_word) {
        note_phrase(reader, token);
        note_spelling(reader, tally, token->text);
    }
    if (token->is_stop)
        return;
    if (reader->mention_weight)
        note_mention(reader, index);
    if (reader->is_name && is_word && document->name_count < NAME_TERMS)
        document->name[document->name_count++] = index;
}

static void read_text(Reader *reader, Slice text, float weight, uint32_t mention_weight) {
    reader->weight = weight;
    reader->mention_weight = mention_weight;
    analyze(reader->analyzer, text, note_token, reader);
}

static void read_label(Reader *reader, Slice text, float weight) {
    reader->weight = weight;
    analyze_with_compounds(reader->analyzer, text, note_token, reader);
}

static void read_field(Reader *reader, Texts texts, Field field, float weight) {
    FOR_EACH (const Slice, text, texts)
        read_label(reader, *text, weight * reader->scales[field]);
}

static void read_labels(Reader *reader, const Skill *skill, const Routing *routing) {
    reader->is_label = reader->is_entry = reader->is_name = true;
    read_label(reader, skill->name, NAME_WEIGHT * reader->scales[FIELD_NAME]);
    reader->is_name = false;
    read_field(reader, routing->purposes, FIELD_DESCRIPTION, DESCRIPTION_WEIGHT);
    read_field(reader, routing->triggers, FIELD_TRIGGERS, TRIGGER_WEIGHT);
    read_field(reader, routing->examples, FIELD_EXAMPLES, EXAMPLE_WEIGHT);
    if (!slice_contains(skill->name, skill->folder.size ? skill->folder : SLICE(".")))
        read_label(reader, skill->folder, BODY_WEIGHT);
    reader->is_label = reader->is_entry = false;
}

static void note_cue_word(void *context, const Token *token) {
    Reader *reader = context;
    if (token->is_stop || token->kind != TOKEN_WORD)
        return;
    uint32_t index = find_tally(reader, token->term);
    Tally *tally = &reader->tallies.items[index];
    uint16_t *head = &reader->document->cues.items[reader->cue - 1];
    tally->frequency += EXCLUSION_WEIGHT;
    if (tally->cue == reader->cue || *head % CUE_LIMIT == CUE_LIMIT - 1 ||
        (*head / CUE_LIMIT == CUE_AGAINST && tally->is_claimed))
        return;
    tally->cue = reader->cue;
    ++*head;
    PUSH(reader->scratch, reader->document->cues, term_tag(token->term));
}

static void read_cue(Reader *reader, CueKind kind, const Slice *texts, uint32_t count) {
    if (count == 0)
        return;
    PUSH(reader->scratch, reader->document->cues, (uint16_t)(kind * CUE_LIMIT));
    reader->cue = reader->document->cues.count;
    for (uint32_t i = 0; i < count; i++)
        analyze(reader->analyzer, texts[i], note_cue_word, reader);
}

static void read_cues(Reader *reader, Routing routing) {
    FOR_EACH (const Slice, prompt, routing.examples)
        read_cue(reader, CUE_EXAMPLE, prompt, 1);
    FOR_EACH (const Slice, prompt, routing.counterexamples)
        read_cue(reader, CUE_COUNTEREXAMPLE, prompt, 1);
    read_cue(reader, CUE_AGAINST, routing.exclusions.items, routing.exclusions.count);
}

static bool heading_has(const Atom *atom, const char *const *phrases) {
    for (; *phrases; phrases++)
        for (size_t at = 0; at < atom->heading.size; at++)
            if (ascii_lower(atom->heading.data[at]) == **phrases &&
                slice_starts_caseless(slice_from(atom->heading, at), slice_of(*phrases)))
                return true;
    return false;
}

/* Where the body says what the skill is for, it is read a second time. */
static void read_purpose(Reader *reader, const Skill *skill) {
    static const char *const against[] = {"not to", "not use", "n't use", "out of scope", NULL};
    static const char *const when[] = {"when to use",     "when to load",     "when to invoke",
                                       "when to apply",   "when to activate", "use when",
                                       "this skill when", "example prompts",  NULL};
    Texts wanted = {0}, unwanted = {0};
    size_t opening = OPENING_SIZE;
    FOR_EACH (const Atom, atom, skill_entry_file(skill)->atoms) {
        Slice text = atom_body(atom);
        if (!heading_has(atom, when)) {
            text.size = MIN(text.size, opening);
            opening -= text.size;
        }
        if (text.size && !heading_has(atom, against))
            routing_split(reader->scratch, skill, text, &wanted, &unwanted);
    }
    FOR_EACH (const Slice, text, wanted)
        read_text(reader, *text, PURPOSE_WEIGHT * reader->scales[FIELD_BODY], 0);
}

static void read_atom(Reader *reader, const Atom *atom) {
    Document *document = reader->document;
    bool is_entry = file_is_entry(atom->file);
    float weight = is_entry ? BODY_WEIGHT * reader->scales[FIELD_BODY]
                            : REFERENCE_WEIGHT * reader->scales[FIELD_REFERENCES];
    reader->first_mention = document->mentions.count;
    reader->is_entry = is_entry;
    if (file_is_markdown(atom->file)) {
        read_text(reader, atom->heading, atom->part > 1 ? 0 : HEADING_WEIGHT * weight,
                  MENTION_STRONG);
        read_text(reader, atom_body(atom), weight, 1);
    } else {
        read_text(reader, slice_of(atom->file->local_path), REFERENCE_WEIGHT, 1);
    }
    PUSH(reader->scratch, document->atom_ends, document->mentions.count);
}

static void keep_usages(const Reader *reader, Arena *arena) {
    Document *document = reader->document;
    document->usages.count = reader->tallies.count;
    document->usages.items = arena_allocate_raw(arena, reader->tallies.count * sizeof(Usage));
    for (uint32_t i = 0; i < reader->tallies.count; i++) {
        const Tally *tally = &reader->tallies.items[i];
        float impact = IMPACT_UNIT * tally->frequency / (tally->frequency + SATURATION) + 0.5F;
        unsigned even = (unsigned)MAX(impact, 2) & ~IMPACT_CLAIMED;
        document->usages.items[i] = (Usage){tally->term, NONE, (uint8_t)(even | tally->is_claimed)};
    }
}

static void keep_phrases(const Reader *reader, Arena *arena) {
    Document *document = reader->document;
    uint32_t words = (uint32_t)((uint64_t)reader->phrases.count * PHRASE_BITS / 32) + 16;
    document->phrases.count = words;
    document->phrases.items = NEW_ARRAY(arena, uint32_t, words);
    FOR_EACH (Phrase, phrase, reader->phrases)
        document->phrases.items[hash_reduce(phrase->hash, words)] |= phrase->bits;
}

static Document read_skill(Worker *worker, const Reading *reading, size_t index) {
    const Indexer *indexer = reading->indexer;
    const Skill *skill = indexer->library->skills.items[index];
    Document document = {0};
    Reader reader = {.scratch = &worker->scratch,
                     .analyzer = indexer->analyzers[worker->index],
                     .document = &document};
    make_slots(&reader, 4096);
    float sizes[FIELD_COUNT];
    const Routing *routing = &reading->routings[index];
    measure_fields(skill, routing, sizes);
    for (Field field = 0; field < FIELD_COUNT; field++)
        reader.scales[field] =
            1 / (1 + LENGTH_NORMALISATION * (sizes[field] / reading->average_sizes[field] - 1));

    read_labels(&reader, skill, routing);
    read_cues(&reader, *routing);
    read_purpose(&reader, skill);
    for (uint32_t i = 0; i < skill->files.count; i++)
        FOR_EACH (Atom, atom, skill->files.items[i]->atoms)
            read_atom(&reader, atom);

    Arena *arena = indexer_arena(indexer, worker);
    keep_usages(&reader, arena);
    keep_phrases(&reader, arena);
    KEEP(arena, document.cues);
    KEEP(arena, document.spellings);
    KEEP(arena, document.mentions);
    KEEP(arena, document.atom_ends);
    return document;
}

static void read_or_load_skill(Worker *worker, void *context, size_t index) {
    const Reading *reading = context;
    const Indexer *indexer = reading->indexer;
    Document *document = &indexer->documents[index];
    CacheEntry entry = cache_entry(indexer->run->cache, "words");
    cache_depend(&entry, BYTES_OF(reading->average_sizes));
    cache_depend_on_skill(&entry, indexer->library->skills.items[index]);
    if (!cache_find(&entry, indexer_arena(indexer, worker), &worker->scratch))
        *document = read_skill(worker, reading, index);
    CACHE_VALUE(&entry, document->name);
    CACHE_VALUE(&entry, document->name_count);
    CACHE_ARRAY(&entry, document->usages);
    CACHE_ARRAY(&entry, document->mentions);
    CACHE_ARRAY(&entry, document->atom_ends);
    CACHE_ARRAY(&entry, document->phrases);
    CACHE_ARRAY(&entry, document->cues);
    CACHE_ARRAY(&entry, document->spellings);
    cache_finish(&entry);
    if (indexer->after_reading)
        indexer->after_reading(worker, indexer->context, index);
}

void read_documents(Indexer *indexer) {
    Reading reading = {indexer,
                       .routings = NEW_ARRAY(indexer->arena, Routing, indexer->skill_count)};
    for (uint32_t i = 0; i < indexer->skill_count; i++)
        reading.routings[i] = skill_routing(indexer->arena, indexer->library->skills.items[i]);
    average_fields(indexer->library, &reading);
    indexer->documents = NEW_ARRAY(indexer->arena, Document, indexer->skill_count);
    pool_run(indexer->run->pool, indexer->skill_count, read_or_load_skill, &reading);
}
