/* Edges that a skill states in plain prose. */
#include "compiler/model/names.h"
#include "compiler/model/unit_key.h"
#include "compiler/passes/resolve/passages.h"
#include "compiler/passes/resolve/resolve.h"
#include "compiler/passes/resolve/tokens.h"

#define REFERENCE_WEIGHT 0.5F /* of a mention outside SKILL.md */
#define LEAST_TO_OBLIGE 0.3F  /* certainty, where only a label says so */
#define LABELS_HEEDED 2

static const struct {
    Verb verb;
    float weight;
    bool is_reversed;
} meanings[SENSE_COUNT] = {
    [SENSE_NONE] = {VERB_SEE_ALSO, 0.5F, false},
    [SENSE_DISMISSED] = {VERB_SEE_ALSO, 0.1F, false},
    [SENSE_LABELLED] = {VERB_REQUIRES, 1, false},
    [SENSE_REQUIRED] = {VERB_REQUIRES, 1, false},
    [SENSE_CONFLICTING] = {VERB_CONFLICTS, 1, false},
    [SENSE_EARLIER] = {VERB_PRECEDES, 1, true},
    [SENSE_LATER] = {VERB_PRECEDES, 1, false},
    [SENSE_ALTERNATIVE] = {VERB_ALTERNATIVE_TO, 1, false},
    [SENSE_COMPANION] = {VERB_ENHANCES, 0.7F, false},
    [SENSE_VALIDATOR] = {VERB_VALIDATES_WITH, 0.7F, false},
    [SENSE_GENERAL] = {VERB_SPECIALIZES, 1, false},
    [SENSE_RELATED] = {VERB_SEE_ALSO, 0.5F, false},
    [SENSE_INVOKED] = {VERB_SEE_ALSO, 0.8F, false},
    [SENSE_STEP] = {VERB_ENHANCES, 0.8F, false},
};

/* With numbers in place of pointers, so that the cache can keep it. */
typedef struct {
    uint32_t from, to, file, start, end;
    Verb verb;
    float weight;
} StatedEdge;

typedef ARRAY(StatedEdge) Edges;

typedef struct {
    const Library *library;
    const Grammar *grammar;
    Slice *stated; /* for each skill: its StatedEdges */
    bool only_entry_files;
    CacheTable *known;
} ProsePass;

/* One skill's prose, as it is read. */
typedef struct {
    const Library *library;
    const Grammar *grammar;
    Worker *worker;
    const File *file;
    Edges edges;
    Leads leads; /* those of the file that lie ahead */
    Map missing; /* names that have been reported */
} ProseReader;

/* Moves through a row's cells, and the header's in step. */
typedef struct {
    Slice row, header; /* from the cell in hand */
} Column;

static Slice column_label(Column *column, const Mention *mention) {
    while (column->header.size) {
        Slice skipped = {column->row.data, (size_t)(mention->written.data - column->row.data)};
        size_t bar = slice_find_byte(skipped, '|');
        if (bar == skipped.size)
            break;
        column->row = slice_from(column->row, bar + 1);
        slice_take(&column->header, '|');
    }
    Slice header = slice_range(column->header, 0, 80);
    return slice_take(&header, '|');
}

/* Adds what a label further out says. */
static Reading under_label(ProseReader *reader, Reading reading, Slice label) {
    if (reading.sense)
        return reading;
    Reading outer = label_reading(reader->grammar, &reader->worker->scratch, label);
    return (Reading){outer.sense, reading.is_conditional || outer.is_conditional,
                     reading.speaks_of_programs || outer.speaks_of_programs};
}

static Reading read_labels(ProseReader *reader, const Passage *passage) {
    Reading reading = {0};
    for (unsigned i = 0; i < MIN(passage->label_count, LABELS_HEEDED); i++)
        reading = under_label(reader, reading, passage->labels[passage->label_count - 1 - i].text);
    return reading;
}

static bool binds(Sense sense) {
    return sense == SENSE_LABELLED || sense == SENSE_REQUIRED || sense == SENSE_CONFLICTING;
}

static bool yields_to(Sense sense, Sense label) {
    if (sense == SENSE_NONE || sense == SENSE_INVOKED || sense == SENSE_REQUIRED)
        return label != SENSE_NONE;
    if (label == SENSE_RELATED)
        return !binds(sense) && sense != SENSE_ALTERNATIVE;
    return label == SENSE_DISMISSED;
}

/* Weighs what the sentence says against the label over it. */
static Sense combine(Reading reading, Sense label) {
    Sense sense = yields_to(reading.sense, label) ? label : reading.sense;
    bool demands = binds(sense) || sense == SENSE_INVOKED;
    return reading.is_conditional && demands ? SENSE_RELATED : sense;
}

/* A guess at what a word means must not bind an agent. */
static bool may_bind(const ProseReader *reader, const Mention *mention, Reading reading) {
    if (!file_is_entry(reader->file))
        return false;
    if (mention->form == FORM_CERTAIN)
        return true;
    if (reading.speaks_of_programs)
        return false;
    return binds(reading.sense) ||
           (mention->form != FORM_BARE &&
            mention_certainty(mention, reader->file->skill) >= LEAST_TO_OBLIGE);
}

static void report_missing(ProseReader *reader, const Mention *mention) {
    uint32_t *seen = map_at(&reader->worker->scratch, &reader->missing, mention->name);
    if (*seen != NONE)
        return;
    *seen = 0;
    Diagnostic *diagnostic = report(
        reader->worker, CODE_MISSING_SKILL, place_of(reader->file, mention->name),
        "this calls for the skill '%.*s', which is not in the library", SLICE_ARGS(mention->name));
    help_find_skill(reader->library, reader->worker, diagnostic, mention->name);
}

static void add_stated_edge(ProseReader *reader, const Mention *mention, Sense sense) {
    Skill *source = reader->file->skill;
    float weight = meanings[sense].weight * (file_is_entry(reader->file) ? 1 : REFERENCE_WEIGHT);
    float certainty = mention_certainty(mention, source);
    bool is_reversed = meanings[sense].is_reversed;
    Place place = place_of(reader->file, mention->written);
    PUSH(&reader->worker->scratch, reader->edges,
         (StatedEdge){(is_reversed ? mention->skill : source)->index,
                      (is_reversed ? source : mention->skill)->index, place.file->index,
                      place.start, place.end, meanings[sense].verb,
                      weight * (binds(sense) ? (1 + certainty) / 2 : certainty)});
}

static void read_mention(ProseReader *reader, const Passage *passage, const Mention *mention,
                         Reading reading, Reading label) {
    reading.is_conditional |= label.is_conditional;
    reading.speaks_of_programs |= label.speaks_of_programs;
    Sense sense = combine(reading, label.sense);
    if (binds(sense) && !may_bind(reader, mention, reading))
        sense = SENSE_RELATED;
    bool is_step = sense == SENSE_INVOKED && passage->is_step && may_bind(reader, mention, reading);
    if (mention->skill)
        add_stated_edge(reader, mention, is_step ? SENSE_STEP : sense);
    else if (file_is_entry(reader->file) && (meanings[sense].verb == VERB_REQUIRES ||
                                             (sense == SENSE_INVOKED && mention->is_set_off)))
        report_missing(reader, mention);
}

static bool is_announced(const Passage *passage) {
    if (passage->table_header.size) {
        Slice cells = slice_range(passage->table_header, passage->table_header.data[0] == '|', 80);
        return slice_is_any(slice_trim(slice_take(&cells, '|')), "skill skills 技能");
    }
    return passage->label_count && passage->labels[passage->label_count - 1].announces_skills;
}

static void read_passage(ProseReader *reader, const Passage *passage) {
    Arena *scratch = &reader->worker->scratch;
    Mentions mentions =
        find_mentions(reader->library, scratch, reader->file, passage->text, is_announced(passage));
    if (!names_another(&mentions, reader->file->skill))
        return;
    Tokens tokens =
        tokenise(reader->grammar, scratch, passage->text, &mentions, reader->file->skill);
    Reading label = read_labels(reader, passage);
    Column column = {passage->text, passage->table_header};
    FOR_EACH (const Mention, mention, mentions) {
        if (mention->skill == reader->file->skill)
            continue;
        Reading of_column = label_reading(reader->grammar, scratch, column_label(&column, mention));
        read_mention(reader, passage, mention,
                     read_sentence(reader->grammar, &tokens, mention->token),
                     of_column.sense && label.sense != SENSE_DISMISSED ? of_column : label);
    }
}

static void read_if_promising(void *context, const Passage *passage) {
    ProseReader *reader = context;
    Place place = place_of(reader->file, passage->text);
    for (; reader->leads.count && *reader->leads.items < place.start; reader->leads.count--)
        reader->leads.items++;
    if ((reader->leads.count && *reader->leads.items < place.end) || is_announced(passage))
        read_passage(reader, passage);
}

static void read_field(ProseReader *reader, const char *key) {
    const YamlNode *value = yaml_child(reader->file->skill->frontmatter, key);
    if (!yaml_text(value).size)
        return;
    Slice text = slice_range(reader->file->text, value->start, value->end);
    read_passage(reader, &(Passage){.text = slice_from(text, text.size && text.data[0] == '"')});
}

static Edges read_skill(const ProsePass *pass, Worker *worker, const Skill *skill) {
    ProseReader reader = {pass->library, pass->grammar, worker, .file = skill_entry_file(skill)};
    read_field(&reader, "description");
    read_field(&reader, "compatibility");
    /* What other files say only ranks, and so leads to no finding. */
    uint32_t count = pass->only_entry_files ? 1 : skill->files.count;
    for (uint32_t i = 0; i < count; i++) {
        reader.file = skill->files.items[i];
        if (!file_is_markdown(reader.file) || file_is_outside(reader.file))
            continue;
        reader.leads = find_leads(reader.library, &worker->scratch, reader.file);
        if (reader.leads.count)
            for_each_passage(reader.file, read_if_promising, &reader);
    }
    return reader.edges;
}

/* A skill whose prose gives a finding is read every time. */
static void read_or_load_skill(Worker *worker, void *context, size_t index) {
    const ProsePass *pass = context;
    const Skill *skill = pass->library->skills.items[index];
    Slice *stated = &pass->stated[index];
    if ((*stated = cache_row(pass->known, index, skill->key)).data)
        return;
    const Diagnostic *latest = worker->diagnostics;
    Edges edges = read_skill(pass, worker, skill);
    stated->size = edges.count * sizeof(StatedEdge);
    stated->data = arena_copy(&worker->arena, edges.items, stated->size);
    if (worker->diagnostics == latest)
        cache_set_row(pass->known, index, skill->key, *stated);
}

static void add_edges(Arena *arena, Library *library, Slice stated) {
    for (size_t i = 0; i < stated.size / sizeof(StatedEdge); i++) {
        const StatedEdge *edge = (const StatedEdge *)(const void *)stated.data + i;
        PUSH(arena, library->edges,
             (Edge){.from = library->skills.items[edge->from],
                    .to = library->skills.items[edge->to],
                    .verb = edge->verb,
                    .origin = ORIGIN_STATED,
                    .weight = edge->weight,
                    .place = {library->files.items[edge->file], edge->start, edge->end}});
    }
}

void resolve_prose(Run *run, Library *library) {
    bool only_reports = run->options.overrides.only_reports;
    ProsePass pass = {library, grammar_new(run->arena),
                      NEW_ARRAY(run->arena, Slice, library->skills.count), only_reports,
                      open_skill_table(run->cache, run->arena,
                                       only_reports ? "edges to check" : "edges", library)};
    pool_run(run->pool, library->skills.count, read_or_load_skill, &pass);
    cache_table_close(pass.known, &run->worker->scratch);
    for (uint32_t i = 0; i < library->skills.count; i++)
        add_edges(run->arena, library, pass.stated[i]);
}
