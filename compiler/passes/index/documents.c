/* Reads each skill's words once: for BM25F, for its filter of phrases, and atom by atom. */
#include "compiler/passes/index/indexer.h"
#include "compiler/passes/index/weights.h"

typedef enum {
    FIELD_NAME,
    FIELD_DESCRIPTION,
    FIELD_BODY,
    FIELD_REFERENCES,
    FIELD_COUNT
} Field;

typedef struct {
    Indexer *indexer;
    float average_sizes[FIELD_COUNT];
} Reading;

typedef struct {
    Term term;
    float frequency;       /* weighted, over all fields */
    uint32_t next_mention; /* one past its latest, or 0 */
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
    bool is_name, has_phrases;
    Term previous; /* word in this clause, or 0 */
} Reader;

/* Lengths are in bytes, which are known before any word is read. */
static void measure_fields(const Skill *skill, float sizes[FIELD_COUNT]) {
    size_t totals[FIELD_COUNT] = {skill->name.size, skill->description.size};
    for (uint32_t i = 0; i < skill->files.count; i++) {
        const File *file = skill->files.items[i];
        if (file_is_markdown(file))
            totals[i ? FIELD_REFERENCES : FIELD_BODY] += file->text.size - file->body;
    }
    for (Field field = 0; field < FIELD_COUNT; field++)
        sizes[field] = (float)totals[field];
}

static void average_fields(const Library *library, float averages[FIELD_COUNT]) {
    double sums[FIELD_COUNT] = {0};
    uint32_t counts[FIELD_COUNT] = {0};
    for (uint32_t i = 0; i < library->skills.count; i++) {
        float sizes[FIELD_COUNT];
        measure_fields(library->skills.items[i], sizes);
        for (Field field = 0; field < FIELD_COUNT; field++) {
            sums[field] += sizes[field];
            counts[field] += sizes[field] > 0;
        }
    }
    for (Field field = 0; field < FIELD_COUNT; field++)
        averages[field] = counts[field] ? (float)(sums[field] / counts[field]) : 1;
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

static void note_token(void *context, const Token *token) {
    Reader *reader = context;
    Document *document = reader->document;
    bool is_word = token->kind == TOKEN_WORD;
    uint32_t index = find_tally(reader, token->term);
    reader->tallies.items[index].frequency += reader->weight * (is_word ? 1 : FRAGMENT_WEIGHT);
    if (reader->has_phrases && is_word)
        note_phrase(reader, token);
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

static void read_labels(Reader *reader, const Skill *skill) {
    float description_weight = DESCRIPTION_WEIGHT * reader->scales[FIELD_DESCRIPTION];
    reader->has_phrases = reader->is_name = true;
    read_label(reader, skill->name, NAME_WEIGHT * reader->scales[FIELD_NAME]);
    reader->is_name = false;
    read_label(reader, skill->description, description_weight);
    if (!slice_contains(skill->name, skill->folder.size ? skill->folder : SLICE(".")))
        read_label(reader, skill->folder, BODY_WEIGHT);
}

static void read_atom(Reader *reader, const Atom *atom) {
    Document *document = reader->document;
    bool is_entry = file_is_entry(atom->file);
    float weight = is_entry ? BODY_WEIGHT * reader->scales[FIELD_BODY]
                            : REFERENCE_WEIGHT * reader->scales[FIELD_REFERENCES];
    reader->first_mention = document->mentions.count;
    reader->has_phrases = is_entry;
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
        document->usages.items[i] = (Usage){tally->term, NONE, (uint8_t)MAX(impact, 1)};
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

static void read_skill(Worker *worker, void *context, size_t index) {
    const Reading *reading = context;
    const Indexer *indexer = reading->indexer;
    const Skill *skill = indexer->library->skills.items[index];
    Document document = {0};
    Reader reader = {.scratch = &worker->scratch,
                     .analyzer = indexer->analyzers[worker->index],
                     .document = &document};
    make_slots(&reader, 4096);
    float sizes[FIELD_COUNT];
    measure_fields(skill, sizes);
    for (Field field = 0; field < FIELD_COUNT; field++)
        reader.scales[field] =
            1 / (1 + LENGTH_NORMALISATION * (sizes[field] / reading->average_sizes[field] - 1));

    read_labels(&reader, skill);
    for (uint32_t i = 0; i < skill->files.count; i++)
        FOR_EACH (Atom, atom, skill->files.items[i]->atoms)
            read_atom(&reader, atom);

    Arena *arena = indexer_arena(indexer, worker);
    keep_usages(&reader, arena);
    keep_phrases(&reader, arena);
    KEEP(arena, document.mentions);
    KEEP(arena, document.atom_ends);
    indexer->documents[index] = document;
}

void read_documents(Indexer *indexer) {
    Reading reading = {.indexer = indexer};
    average_fields(indexer->library, reading.average_sizes);
    indexer->documents = NEW_ARRAY(indexer->arena, Document, indexer->skill_count);
    pool_run(indexer->run->pool, indexer->skill_count, read_skill, &reading);
}
