#include "compiler/tools/site/search_index.h"

#include "formats/text/analysis.h"
#include "runtime/host/json.h"

#define DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
#define MAX_DIGIT 63U
#define RARITY_UNIT 4U /* steps for each unit of inverse document frequency */
#define MAX_SPELLING_SIZE 32
#define CACHE_BITS 16

/* Only the postings that weigh most are kept, so many for each skill on average. */
#define POSTINGS_PER_SKILL 300
#define LEAST_POSTINGS 100000
#define WEIGHT_COUNT (MAX_DIGIT * MAX_DIGIT + 1)

static const unsigned char ranking_script[] = {
#include "assets/search.js.inc"
};

typedef struct {
    uint32_t skill;
    uint8_t impact;
} Use;

typedef struct {
    Buffer spellings; /* each with a space after it */
    bool is_stop;
    unsigned rarity;
    ARRAY(Use) uses;
} SpelledTerm;

typedef struct {
    Arena *arena;
    Map spellings, places; /* the second from a term, as bytes, to its place in `terms` */
    ARRAY(SpelledTerm) terms;
} Vocabulary;

/* ---- Spellings ---- */

static SpelledTerm *term_of(Vocabulary *v, const Token *token) {
    const char *key = arena_copy(v->arena, &token->term, sizeof token->term);
    uint32_t *place = map_at(v->arena, &v->places, (Slice){key, sizeof token->term});
    if (*place == NONE) {
        *place = v->terms.count;
        PUSH(v->arena, v->terms, (SpelledTerm){arena_buffer(v->arena), .is_stop = true});
    }
    return &v->terms.items[*place];
}

static void note_token(void *vocabulary, const Token *token) {
    Vocabulary *v = vocabulary;
    char bytes[MAX_SPELLING_SIZE];
    Slice spelling = {bytes, 0};
    if (token->text.size > sizeof bytes)
        return;
    for (size_t at = 0; at < token->text.size; at++)
        if (!is_one_of(token->text.data[at], "-_."))
            bytes[spelling.size++] = ascii_lower(token->text.data[at]);
    if (map_get(&v->spellings, spelling) != NONE)
        return;
    spelling.data = arena_string(v->arena, spelling);
    *map_at(v->arena, &v->spellings, spelling) = 0;
    SpelledTerm *term = term_of(v, token);
    buffer_format(&term->spellings, "%s ", spelling.data);
    term->is_stop &= token->is_stop;
}

static void read_spellings(Vocabulary *v, Analyzer *analyzer, Reader *reader, const Plan *plan) {
    for (uint32_t i = 0; i < plan->info.skills; i++) {
        analyze_with_compounds(analyzer, slice_of(plan->skills[i].record.name), note_token, v);
        analyze_with_compounds(analyzer, slice_of(plan->skills[i].record.description), note_token,
                               v);
    }
    for (const SiteFile *file = plan->files; file < plan->files + plan->info.files; file++) {
        skillrt_range atoms = file->record.atoms;
        analyze(analyzer, slice_of(file->record.path), note_token, v);
        for (uint32_t i = 0; file->record.is_markdown && i < atoms.count; i++)
            analyze(analyzer, reader_text(reader, SKILLRT_ATOM, atoms.first + i, SKILLRT_FULL),
                    note_token, v);
    }
}

/* ---- Postings ---- */

static uint8_t digit_for(double value) {
    return (uint8_t)MIN(MAX(value + 0.5, 1), MAX_DIGIT);
}

static void read_postings(Arena *arena, Reader *reader, SpelledTerm *term) {
    Slice spellings = buffer_slice(&term->spellings);
    const char *word = arena_string(arena, slice_take(&spellings, ' '));
    const skillrt_posting *postings = NULL;
    size_t count = 0;
    double rarity = 0;
    reader_check(reader, skillrt_postings(reader->context, word, &rarity, &postings, &count));
    term->rarity = digit_for(rarity * RARITY_UNIT);
    for (size_t i = 0; i < count; i++)
        PUSH(arena, term->uses,
             (Use){postings[i].skill, digit_for((double)postings[i].impact * MAX_DIGIT)});
}

/* The least product of rarity and impact that is kept. */
static unsigned least_weight(const Vocabulary *v, uint64_t skill_count) {
    uint64_t *counts = NEW_ARRAY(v->arena, uint64_t, WEIGHT_COUNT);
    FOR_EACH (const SpelledTerm, term, v->terms)
        FOR_EACH (const Use, use, term->uses)
            counts[(size_t)term->rarity * use->impact]++;
    uint64_t room = MAX(skill_count * POSTINGS_PER_SKILL, LEAST_POSTINGS);
    unsigned least = WEIGHT_COUNT;
    for (; least > 1 && counts[least - 1] <= room; least--)
        room -= counts[least - 1];
    return least;
}

static void add_line(Buffer *out, const SpelledTerm *term, unsigned least) {
    size_t start = out->size;
    uint32_t next = 0;
    buffer_add(out, slice_trim_end(buffer_slice(&term->spellings)));
    buffer_add_byte(out, '\t');
    if (!term->is_stop)
        buffer_add_byte(out, DIGITS[term->rarity]);
    FOR_EACH (const Use, use, term->uses) {
        if (term->rarity * use->impact < least)
            continue;
        uint32_t gap = use->skill - next;
        for (; gap >= 32; gap /= 32)
            buffer_add_byte(out, DIGITS[32 + gap % 32]);
        buffer_add_byte(out, DIGITS[gap]);
        buffer_add_byte(out, DIGITS[use->impact]);
        next = use->skill + 1;
    }
    buffer_add_byte(out, '\n');
    if (!next && !term->is_stop)
        out->size = start;
}

static json_t *skill_list(const Plan *plan) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < plan->info.skills; i++) {
        const skillrt_skill *skill = &plan->skills[i].record;
        json_push(&list, json_pack(skill->successor == NONE ? "[oo]" : "[ooI]",
                                   json_from_string(skill->name), json_from_string(skill->id),
                                   (json_int_t)skill->successor));
    }
    return list;
}

Slice search_script(Arena *arena, Reader *reader, const Plan *plan) {
    Vocabulary v = {.arena = arena};
    Analyzer *analyzer = analyzer_new(CACHE_BITS);
    if (!analyzer)
        arena_exhausted(arena);
    read_spellings(&v, analyzer, reader, plan);
    analyzer_free(analyzer);
    FOR_EACH (SpelledTerm, term, v.terms)
        if (!term->is_stop && reader_ok(reader))
            read_postings(arena, reader, term);

    unsigned least = least_weight(&v, plan->info.skills);
    Buffer lines = arena_buffer(arena), script = arena_buffer(arena);
    FOR_EACH (const SpelledTerm, term, v.terms)
        add_line(&lines, term, least);
    buffer_append(&script, ranking_script, sizeof ranking_script);
    buffer_add(&script, SLICE("\nglobalThis.search = new Search("));
    json_add_new(&script, skill_list(plan));
    buffer_add(&script, SLICE(", "));
    json_add_string(&script, buffer_string(&lines));
    buffer_add(&script, SLICE(");\n"));
    if (script.failed)
        arena_exhausted(arena);
    return buffer_slice(&script);
}
