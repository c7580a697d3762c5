/* Edges that a skill states in plain prose. */
#include "compiler/passes/resolve/names.h"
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
};

typedef ARRAY(Edge) Edges;

typedef struct {
    const Compilation *c;
    const Grammar *grammar;
    Edges *stated; /* for each skill */
} Stating;

/* One skill's prose, as it is read. */
typedef struct {
    const Compilation *c;
    const Grammar *grammar;
    Worker *worker;
    const File *file;
    Edges edges;
    Leads leads; /* those of the file that lie ahead */
    Map missing; /* names that have been reported */
} Listener;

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
static Reading under_label(Listener *l, Reading reading, Slice label) {
    if (reading.sense)
        return reading;
    Reading outer = label_reading(l->grammar, &l->worker->scratch, label);
    return (Reading){outer.sense, reading.is_conditional || outer.is_conditional,
                     reading.speaks_of_programs || outer.speaks_of_programs};
}

static Reading read_labels(Listener *l, const Passage *passage) {
    Reading reading = {0};
    for (unsigned i = 0; i < MIN(passage->label_count, LABELS_HEEDED); i++)
        reading = under_label(l, reading, passage->labels[passage->label_count - 1 - i].text);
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
static bool may_bind(const Listener *l, const Mention *mention, Reading reading) {
    if (!file_is_entry(l->file))
        return false;
    if (mention->form == FORM_CERTAIN)
        return true;
    if (reading.speaks_of_programs)
        return false;
    return binds(reading.sense) || (mention->form != FORM_BARE &&
                                    mention_certainty(mention, l->file->skill) >= LEAST_TO_OBLIGE);
}

static void report_missing(Listener *l, const Mention *mention) {
    uint32_t *seen = map_at(&l->worker->scratch, &l->missing, mention->name);
    if (*seen != NONE)
        return;
    *seen = 0;
    Diagnostic *diagnostic = report(l->worker, CODE_MISSING_SKILL, place_of(l->file, mention->name),
                                    "this calls for the skill '%.*s', which is not in the library",
                                    SLICE_ARGS(mention->name));
    help_find_skill(l->c, l->worker, diagnostic, mention->name);
}

static void state(Listener *l, const Mention *mention, Sense sense) {
    Skill *speaker = l->file->skill;
    float weight = meanings[sense].weight * (file_is_entry(l->file) ? 1 : REFERENCE_WEIGHT);
    float certainty = mention_certainty(mention, speaker);
    bool is_reversed = meanings[sense].is_reversed;
    PUSH(&l->worker->scratch, l->edges,
         (Edge){.from = is_reversed ? mention->skill : speaker,
                .to = is_reversed ? speaker : mention->skill,
                .verb = meanings[sense].verb,
                .origin = ORIGIN_STATED,
                .weight = weight * (binds(sense) ? (1 + certainty) / 2 : certainty),
                .place = place_of(l->file, mention->written)});
}

static void hear_mention(Listener *l, const Mention *mention, Reading reading, Reading label) {
    reading.is_conditional |= label.is_conditional;
    reading.speaks_of_programs |= label.speaks_of_programs;
    Sense sense = combine(reading, label.sense);
    if (binds(sense) && !may_bind(l, mention, reading))
        sense = SENSE_RELATED;
    if (mention->skill)
        state(l, mention, sense);
    else if (file_is_entry(l->file) && (meanings[sense].verb == VERB_REQUIRES ||
                                        (sense == SENSE_INVOKED && mention->is_set_off)))
        report_missing(l, mention);
}

static bool is_announced(const Passage *passage) {
    if (passage->table_header.size) {
        Slice cells = slice_range(passage->table_header, passage->table_header.data[0] == '|', 80);
        return slice_is_any(slice_trim(slice_take(&cells, '|')), "skill skills 技能");
    }
    return passage->label_count && passage->labels[passage->label_count - 1].announces_skills;
}

static void hear_passage(Listener *l, const Passage *passage) {
    Arena *scratch = &l->worker->scratch;
    Mentions mentions = find_mentions(l->c, scratch, l->file, passage->text, is_announced(passage));
    if (!names_another(&mentions, l->file->skill))
        return;
    Tokens tokens = tokenise(l->grammar, scratch, passage->text, &mentions, l->file->skill);
    Reading label = read_labels(l, passage);
    Column column = {passage->text, passage->table_header};
    FOR_EACH (const Mention, mention, mentions) {
        if (mention->skill == l->file->skill)
            continue;
        Reading of_column = label_reading(l->grammar, scratch, column_label(&column, mention));
        hear_mention(l, mention, read_sentence(l->grammar, &tokens, mention->token),
                     of_column.sense && label.sense != SENSE_DISMISSED ? of_column : label);
    }
}

static void hear_if_promising(void *context, const Passage *passage) {
    Listener *l = context;
    Place place = place_of(l->file, passage->text);
    for (; l->leads.count && *l->leads.items < place.start; l->leads.count--)
        l->leads.items++;
    if ((l->leads.count && *l->leads.items < place.end) || is_announced(passage))
        hear_passage(l, passage);
}

static void hear_field(Listener *l, const char *key) {
    const YamlNode *value = yaml_child(l->file->skill->frontmatter, key);
    if (!yaml_text(value).size)
        return;
    Slice text = slice_range(l->file->text, value->start, value->end);
    hear_passage(l, &(Passage){.text = slice_from(text, text.size && text.data[0] == '"')});
}

static void hear_skill(Worker *worker, void *context, size_t index) {
    const Stating *stating = context;
    const Skill *skill = stating->c->skills.items[index];
    Listener l = {stating->c, stating->grammar, worker, .file = skill_entry_file(skill)};
    hear_field(&l, "description");
    hear_field(&l, "compatibility");
    /* What other files say only ranks, and so leads to no finding. */
    uint32_t count = l.c->options.overrides.only_reports ? 1 : skill->files.count;
    for (uint32_t i = 0; i < count; i++) {
        l.file = skill->files.items[i];
        if (!file_is_markdown(l.file) || file_is_outside(l.file))
            continue;
        l.leads = find_leads(l.c, &worker->scratch, l.file);
        if (l.leads.count)
            for_each_passage(l.file, hear_if_promising, &l);
    }
    KEEP(&worker->arena, l.edges);
    stating->stated[index] = l.edges;
}

void resolve_prose(Compilation *c) {
    Stating stating = {c, grammar_new(c->arena), NEW_ARRAY(c->arena, Edges, c->skills.count)};
    pool_run(c->pool, c->skills.count, hear_skill, &stating);
    for (uint32_t i = 0; i < c->skills.count; i++)
        FOR_EACH (const Edge, edge, stating.stated[i])
            PUSH(c->arena, c->edges, *edge);
}
