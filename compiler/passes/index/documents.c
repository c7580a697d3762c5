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

/* What the cache keeps of a skill. Each skill would repeat much of the two lists, so they do not
 * stay in memory. */
typedef struct {
    Document document;
    ARRAY(Term) terms;
    ARRAY(uint64_t) spellings; /* of the words of its SKILL.md; some twice */
} Words;

typedef struct {
    float frequency; /* weighted, over all fields */
    uint32_t uses;   /* in the atom being read */
    uint32_t cue;    /* one past the head of the latest cue that holds it, or 0 */
    uint16_t form;   /* the size and last letter of its latest spelling */
    bool is_claimed; /* by the name, description, triggers or examples */
} Tally;

typedef struct {
    Arena *scratch;
    Analyzer *analyzer;
    Words *words;
    Numbering terms;
    ARRAY(Tally) tallies;    /* by the term's number; zero past the last */
    ARRAY(Mention) mentions; /* those of the atom being read are as yet only numbers */
    ARRAY(Phrase) phrases;
    float scales[FIELD_COUNT]; /* for length */

    /* How the text being read counts. */
    float weight;
    uint32_t mention_weight; /* 0 outside an atom */
    uint32_t cue;            /* one past the head of the cue being read */
    bool is_name, is_entry;
    Term previous;          /* word in this clause, or 0 */
    uintptr_t previous_end; /* of the latest word, even a stop word */
} Reader;

/* Lets a loop append a batch to an array without asking each time. */
#define MAKE_ROOM(arena, array)                                                                    \
    while ((array).capacity < (array).count + MAX_BATCH)                                           \
    (array).items = array_grow(arena, (array).items, &(array).capacity, sizeof *(array).items)

static Share *share_of(const Indexer *indexer, const Worker *worker) {
    Share *share = &indexer->shares[worker->index];
    share->kept.escape = share->passing.escape = worker->arena.escape;
    return share;
}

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

static void find_routing(Worker *worker, void *context, size_t skill) {
    const Reading *reading = context;
    reading->routings[skill] = skill_routing(&share_of(reading->indexer, worker)->passing,
                                             reading->indexer->library->skills.items[skill]);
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

/*
 * What a token is cannot be guessed, and a wrong guess costs more than all the rest. So the loops
 * over a batch do not branch: they write each item, and count it only if it is wanted.
 */

static void number_tokens(Reader *reader, const Token *tokens, size_t count, uint32_t *numbers) {
    numbering_reserve(reader->scratch, &reader->terms, count);
    Numbering terms = reader->terms;
    for (size_t i = 0; i < count; i++)
        numbers[i] = number_of(&terms, tokens[i].term);
    reader->terms.count = terms.count;
    MAKE_ROOM(reader->scratch, reader->tallies);
    memset(reader->tallies.items + reader->tallies.count, 0,
           (terms.count - reader->tallies.count) * sizeof(Tally));
    reader->tallies.count = terms.count;
}

static void note_uses(Reader *reader, const Token *tokens, size_t count, const uint32_t *numbers) {
    MAKE_ROOM(reader->scratch, reader->mentions);
    const float weights[] = {reader->weight * FRAGMENT_WEIGHT, reader->weight};
    const uint32_t uses[] = {reader->mention_weight, 0};
    Mention *next = reader->mentions.items + reader->mentions.count;
    for (size_t i = 0; i < count; i++) {
        Tally *tally = &reader->tallies.items[numbers[i]];
        uint32_t before = tally->uses, more = uses[tokens[i].is_stop];
        tally->frequency += weights[tokens[i].kind == TOKEN_WORD];
        tally->uses = before + more;
        *next = numbers[i];
        next += (before == 0) & (more != 0);
    }
    reader->mentions.count = (uint32_t)(next - reader->mentions.items);
}

static void note_phrases(Reader *reader, const Token *tokens, size_t count) {
    MAKE_ROOM(reader->scratch, reader->phrases);
    Phrase *next = reader->phrases.items + reader->phrases.count;
    Term previous = reader->previous;
    uintptr_t end = reader->previous_end, gap = reader->mention_weight ? PHRASE_GAP : UINT16_MAX;
    for (const Token *token = tokens; token < tokens + count; token++) {
        bool counts = (token->kind == TOKEN_WORD) & !token->is_stop;
        uintptr_t start = (uintptr_t)token->text.data;
        previous &= (Term)(token->opens_clause | (start > end + gap)) - 1;
        *next = phrase_of(previous, token->term);
        next += counts & (previous != 0);
        previous ^= (previous ^ token->term) & -(Term)counts;
        end = token->kind == TOKEN_WORD ? start + token->text.size : end;
    }
    reader->previous = previous;
    reader->previous_end = end;
    reader->phrases.count = (uint32_t)(next - reader->phrases.items);
}

static void note_spellings(Reader *reader, const Token *tokens, size_t count,
                           const uint32_t *numbers) {
    Slice changed[MAX_BATCH], *end = changed;
    for (size_t i = 0; i < count; i++) {
        if (tokens[i].kind != TOKEN_WORD)
            continue;
        Tally *tally = &reader->tallies.items[numbers[i]];
        Slice word = *end = tokens[i].text;
        uint16_t form = (uint16_t)(word.size << 8 | (uint8_t)word.data[word.size - 1]);
        end += (form != tally->form) & (word.size >= MIN_SPELLING);
        tally->form = form;
    }
    for (const Slice *word = changed; word < end; word++)
        if (has_spelling(*word))
            PUSH(reader->scratch, reader->words->spellings, spelling_hash(*word));
}

static void note_tokens(void *context, const Token *tokens, size_t count) {
    Reader *reader = context;
    uint32_t numbers[MAX_BATCH];
    number_tokens(reader, tokens, count, numbers);
    note_uses(reader, tokens, count, numbers);
    if (reader->is_entry) {
        note_phrases(reader, tokens, count);
        note_spellings(reader, tokens, count, numbers);
    }
}

static void read_text(Reader *reader, Slice text, float weight, uint32_t mention_weight) {
    reader->weight = weight;
    reader->mention_weight = mention_weight;
    analyze_in_batches(reader->analyzer, text, note_tokens, reader);
}

static void note_label_word(void *context, const Token *token) {
    Reader *reader = context;
    Document *document = &reader->words->document;
    note_tokens(reader, token, 1);
    uint32_t number = number_of(&reader->terms, token->term);
    reader->tallies.items[number].is_claimed = true;
    if (reader->is_name && token->kind == TOKEN_WORD && !token->is_stop &&
        document->name_count < NAME_TERMS)
        document->name[document->name_count++] = number;
}

static void read_label(Reader *reader, Slice text, float weight) {
    reader->weight = weight;
    analyze_with_compounds(reader->analyzer, text, note_label_word, reader);
}

static void read_field(Reader *reader, Texts texts, Field field, float weight) {
    FOR_EACH (const Slice, text, texts)
        read_label(reader, *text, weight * reader->scales[field]);
}

static void read_labels(Reader *reader, const Skill *skill, const Routing *routing) {
    reader->is_entry = reader->is_name = true;
    read_label(reader, skill->name, NAME_WEIGHT * reader->scales[FIELD_NAME]);
    reader->is_name = false;
    read_field(reader, routing->purposes, FIELD_DESCRIPTION, DESCRIPTION_WEIGHT);
    read_field(reader, routing->triggers, FIELD_TRIGGERS, TRIGGER_WEIGHT);
    read_field(reader, routing->examples, FIELD_EXAMPLES, EXAMPLE_WEIGHT);
    if (!slice_contains(skill->name, skill->folder.size ? skill->folder : SLICE(".")))
        read_label(reader, skill->folder, BODY_WEIGHT);
    reader->is_entry = false;
}

static void note_cue_word(void *context, const Token *token) {
    Reader *reader = context;
    if (token->is_stop || token->kind != TOKEN_WORD)
        return;
    uint32_t number;
    number_tokens(reader, token, 1, &number);
    Tally *tally = &reader->tallies.items[number];
    uint16_t *head = &reader->words->document.cues.items[reader->cue - 1];
    tally->frequency += EXCLUSION_WEIGHT;
    if (tally->cue == reader->cue || *head % CUE_LIMIT == CUE_LIMIT - 1 ||
        (*head / CUE_LIMIT == CUE_AGAINST && tally->is_claimed))
        return;
    tally->cue = reader->cue;
    ++*head;
    PUSH(reader->scratch, reader->words->document.cues, term_tag(token->term));
}

static void read_cue(Reader *reader, CueKind kind, const Slice *texts, uint32_t count) {
    if (count == 0)
        return;
    PUSH(reader->scratch, reader->words->document.cues, (uint16_t)(kind * CUE_LIMIT));
    reader->cue = reader->words->document.cues.count;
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

/* Where the body says what the skill is for, it is read a second time. */
static void read_purpose(Reader *reader, const Skill *skill) {
    Texts purposes = body_purposes(reader->scratch, skill, OPENING_SIZE);
    FOR_EACH (const Slice, text, purposes)
        read_text(reader, *text, PURPOSE_WEIGHT * reader->scales[FIELD_BODY], 0);
}

static void read_atom(Reader *reader, const Atom *atom) {
    bool is_entry = file_is_entry(atom->file);
    float weight = is_entry ? BODY_WEIGHT * reader->scales[FIELD_BODY]
                            : REFERENCE_WEIGHT * reader->scales[FIELD_REFERENCES];
    uint32_t first = reader->mentions.count;
    reader->is_entry = is_entry;
    if (file_is_markdown(atom->file)) {
        read_text(reader, atom->heading, atom->part > 1 ? 0 : HEADING_WEIGHT * weight,
                  MENTION_STRONG);
        read_text(reader, atom_body(atom), weight, 1);
    } else {
        read_text(reader, slice_of(atom->file->local_path), REFERENCE_WEIGHT, 1);
    }
    for (uint32_t i = first; i < reader->mentions.count; i++) {
        Mention *mention = &reader->mentions.items[i];
        Tally *tally = &reader->tallies.items[*mention];
        *mention = *mention * MENTION_LIMIT + MIN(tally->uses, MENTION_LIMIT - 1);
        tally->uses = 0;
    }
    if (atom->kind >= KIND_SOURCE) /* no bundle takes it for its words */
        reader->mentions.count = first;
    PUSH(reader->scratch, reader->words->document.atom_ends, reader->mentions.count);
}

static void finish_impacts(const Reader *reader, Document *document) {
    uint8_t *impacts = arena_allocate_raw(reader->scratch, reader->tallies.count);
    document->impacts.items = impacts;
    document->impacts.count = reader->tallies.count;
    FOR_EACH (const Tally, tally, reader->tallies) {
        float impact = IMPACT_UNIT * tally->frequency / (tally->frequency + SATURATION) + 0.5F;
        *impacts++ = (uint8_t)((MAX((unsigned)impact, 2) & ~IMPACT_CLAIMED) | tally->is_claimed);
    }
}

static uint16_t *halves_of_mentions(const Reader *reader, unsigned shift) {
    uint16_t *halves = arena_allocate_raw(reader->scratch, reader->mentions.count * sizeof *halves);
    for (uint32_t i = 0; i < reader->mentions.count; i++)
        halves[i] = (uint16_t)(reader->mentions.items[i] >> shift);
    return halves;
}

static void finish_mentions(const Reader *reader, Document *document) {
    document->mentions.items = halves_of_mentions(reader, 0);
    document->mentions.count = reader->mentions.count;
    if (reader->terms.count <= (UINT16_MAX + 1) / MENTION_LIMIT)
        return;
    document->high_halves.items = halves_of_mentions(reader, 16);
    document->high_halves.count = reader->mentions.count;
}

/* By a roomy filter, which seldom takes one for another. */
static size_t count_different_phrases(const Reader *reader) {
    uint32_t words = reader->phrases.count / 2 + 1;
    uint32_t *seen = NEW_ARRAY(reader->scratch, uint32_t, words);
    size_t count = 0;
    FOR_EACH (const Phrase, phrase, reader->phrases) {
        uint32_t *word = &seen[hash_reduce(phrase->hash, words)];
        count += (*word & phrase->bits) != phrase->bits;
        *word |= phrase->bits;
    }
    return count;
}

static void finish_phrases(const Reader *reader, Document *document) {
    uint32_t words = (uint32_t)(count_different_phrases(reader) * PHRASE_BITS / 32) + 16;
    document->phrases.count = words;
    document->phrases.items = NEW_ARRAY(reader->scratch, uint32_t, words);
    FOR_EACH (Phrase, phrase, reader->phrases)
        document->phrases.items[hash_reduce(phrase->hash, words)] |= phrase->bits;
}

static void read_skill(Worker *worker, const Reading *reading, size_t index, Words *words) {
    const Indexer *indexer = reading->indexer;
    const Skill *skill = indexer->library->skills.items[index];
    Reader reader = {&worker->scratch, indexer->shares[worker->index].analyzer, .words = words};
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

    words->terms.items = reader.terms.hashes;
    words->terms.count = reader.terms.count;
    finish_impacts(&reader, &words->document);
    finish_mentions(&reader, &words->document);
    finish_phrases(&reader, &words->document);
}

static void transfer_words(CacheEntry *entry, Words *words) {
    CACHE_ARRAY(entry, words->terms);
    CACHE_ARRAY(entry, words->spellings);
    Document *document = &words->document;
    CACHE_VALUE(entry, document->name);
    CACHE_VALUE(entry, document->name_count);
    CACHE_ARRAY(entry, document->impacts);
    CACHE_ARRAY(entry, document->mentions);
    CACHE_ARRAY(entry, document->high_halves);
    CACHE_ARRAY(entry, document->atom_ends);
    CACHE_ARRAY(entry, document->phrases);
    CACHE_ARRAY(entry, document->cues);
}

static Document keep_words(Share *share, const Words *words) {
    Document document = words->document;
    document.ids.count = words->terms.count;
    document.ids.items = arena_allocate_raw(&share->kept, document.ids.count * sizeof(uint32_t));
    uint32_t known = share->terms.count;
    number_all(&share->passing, &share->terms, words->terms.items, words->terms.count,
               document.ids.items);
    document.new_terms = (Range){known, share->terms.count - known};
    number_all(&share->passing, &share->spellings, words->spellings.items, words->spellings.count,
               NULL);
    KEEP(&share->kept, document.impacts);
    KEEP(&share->passing, document.mentions);
    KEEP(&share->passing, document.high_halves);
    KEEP(&share->passing, document.atom_ends);
    KEEP(&share->passing, document.phrases);
    KEEP(&share->passing, document.cues);
    return document;
}

static void read_or_load_skill(Worker *worker, void *context, size_t index) {
    const Reading *reading = context;
    const Indexer *indexer = reading->indexer;
    const Skill *skill = indexer->library->skills.items[index];
    Words words = {0};
    CacheEntry entry = cache_entry(indexer->run->cache, "words");
    cache_depend(&entry, BYTES_OF(reading->average_sizes));
    cache_depend_on_skill(&entry, skill);
    if (!cache_find(&entry, &worker->scratch, &worker->scratch))
        read_skill(worker, reading, index, &words);
    transfer_words(&entry, &words);
    cache_finish(&entry);
    words.document.share = worker->index;
    words.document.entry_atoms = skill_entry_file(skill)->atoms.count;
    indexer->documents[index] = keep_words(share_of(indexer, worker), &words);
    if (indexer->after_reading)
        indexer->after_reading(worker, indexer->context, index);
}

void read_documents(Indexer *indexer) {
    Reading reading = {indexer,
                       .routings = NEW_ARRAY(indexer->passing, Routing, indexer->skill_count)};
    pool_run(indexer->run->pool, indexer->skill_count, find_routing, &reading);
    average_fields(indexer->library, &reading);
    indexer->documents = NEW_ARRAY(indexer->kept, Document, indexer->skill_count);
    pool_run(indexer->run->pool, indexer->skill_count, read_or_load_skill, &reading);
}
