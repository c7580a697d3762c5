/*
 * MinHash with banding. A sketch keeps the least hash under each of 32 orders; two sets agree in
 * one of them as often as they share a feature. Skills that agree in a whole band are candidates.
 */
#include "compiler/passes/check/sketches.h"

#define SKETCH_SIZE 32
#define BAND_SIZE 4
#define BANDS (SKETCH_SIZE / BAND_SIZE)
#define MIN_AGREEMENT 18 /* of SKETCH_SIZE; at a likeness of 0.8, fewer agree once in 1,000 */
#define MAX_CANDIDATES 8 /* from one band, so that a family from one template stays linear */
#define MAX_CONFIRMATIONS 4
#define PRINT_WORDS 32
#define MIN_OVERLAP 65 /* percent; well under any likeness that is looked for */

typedef struct {
    bool is_present;
    int16_t least[SKETCH_SIZE];
    uint64_t print[PRINT_WORDS]; /* a bit for each feature */

    /* From here on it depends on the other skills. */
    uint32_t earlier[BANDS]; /* the last skill before it with the same band, or NONE */
    uint32_t first[BANDS];   /* the first */
} Sketch;

typedef struct {
    const Checker *checker;
    const Likeness *likeness;
    Arena *arena; /* freed when the search ends */
    Sketch *sketches;
    const Skill **alike;
    CacheTable *known;
} Search;

/* Sixteen bits, and no branch, so that the compiler does eight or more orders at once. */
static void draw(Sketch *sketch, Features features) {
    uint16_t multipliers[SKETCH_SIZE];
    int16_t least[SKETCH_SIZE];
    for (uint32_t i = 0; i < SKETCH_SIZE; i++) {
        multipliers[i] = (uint16_t)((i + 1) * (i + 7) * 0x9E3779B1U >> 13 | 1);
        least[i] = INT16_MAX;
    }
    FOR_EACH (const uint32_t, feature, features) {
        sketch->print[*feature >> 16 & (PRINT_WORDS - 1)] |= (uint64_t)1 << (*feature >> 26);
        uint16_t low = (uint16_t)*feature, high = (uint16_t)(*feature >> 16);
        for (unsigned i = 0; i < SKETCH_SIZE; i++) {
            int16_t rank = (int16_t)(uint16_t)((uint32_t)low * multipliers[i] + high);
            least[i] = (int16_t)MIN(least[i], rank);
        }
    }
    sketch->is_present = features.count > 0;
    memcpy(sketch->least, least, sizeof least);
}

static void sketch_skill(Worker *worker, void *context, size_t index) {
    const Search *search = context;
    const Skill *skill = search->checker->library->skills.items[index];
    Sketch *sketch = &search->sketches[index];
    Slice known = cache_row(search->known, index, skill->key);
    if (known.data) {
        memcpy(sketch, known.data, known.size);
        return;
    }
    draw(sketch, search->likeness->sample(&worker->scratch, skill));
    cache_set_row(search->known, index, skill->key,
                  (Slice){(const char *)sketch, offsetof(Sketch, earlier)});
}

static void link_band(const Search *search, size_t band, Map *last, bool in_scope) {
    const Checker *checker = search->checker;
    for (uint32_t i = 0; i < checker->library->skills.count; i++) {
        Sketch *sketch = &search->sketches[i];
        if (!sketch->is_present || checker->library->skills.items[i]->in_scope != in_scope)
            continue;
        Slice key = {(const char *)&sketch->least[band * BAND_SIZE],
                     BAND_SIZE * sizeof *sketch->least};
        uint32_t *previous = map_at(search->arena, last, key);
        sketch->earlier[band] = *previous;
        sketch->first[band] = *previous == NONE ? i : search->sketches[*previous].first[band];
        *previous = i;
    }
}

static unsigned agreement(const Sketch *a, const Sketch *b) {
    unsigned count = 0;
    for (unsigned i = 0; i < SKETCH_SIZE; i++)
        count += a->least[i] == b->least[i];
    return count;
}

/* In a large family some sketches agree by chance. Their prints do not, and cost far less to
 * compare than the skills themselves. */
static bool prints_overlap(const Sketch *a, const Sketch *b) {
    int both = 0, either = 0;
    for (unsigned i = 0; i < PRINT_WORDS; i++) {
        both += __builtin_popcountll(a->print[i] & b->print[i]);
        either += __builtin_popcountll(a->print[i] | b->print[i]);
    }
    return 100 * both >= MIN_OVERLAP * either;
}

/* The best first; then the earliest, so that all copies point at one original. */
static int compare_candidates(const void *a, const void *b) {
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static size_t list_candidates(const Search *search, uint32_t index, uint64_t *candidates) {
    const Sketch *sketches = search->sketches, *own = &sketches[index];
    size_t count = 0;
    for (unsigned band = 0; band < BANDS; band++) {
        uint32_t other = own->earlier[band];
        for (unsigned i = 1; other != NONE && i <= MAX_CANDIDATES;
             i++, other = sketches[other].earlier[band]) {
            other = i == MAX_CANDIDATES ? own->first[band] : other;
            unsigned agreed = agreement(own, &sketches[other]);
            if (agreed >= MIN_AGREEMENT)
                candidates[count++] = (uint64_t)(SKETCH_SIZE - agreed) << 32 | other;
        }
    }
    array_sort(candidates, count, sizeof *candidates, compare_candidates);
    return count;
}

static void match_skill(Worker *worker, void *context, size_t index) {
    const Search *search = context;
    Skill *const *skills = search->checker->library->skills.items;
    if (!search->sketches[index].is_present || search->checker->notes[index].original ||
        !skills[index]->in_scope)
        return;
    uint64_t candidates[BANDS * MAX_CANDIDATES];
    size_t count = list_candidates(search, (uint32_t)index, candidates), tried = 0;
    for (size_t i = 0; i < count && tried < MAX_CONFIRMATIONS && !search->alike[index]; i++) {
        const Skill *other = skills[(uint32_t)candidates[i]];
        /* An old skill may well resemble the one that replaces it. */
        if ((i && candidates[i] == candidates[i - 1]) || other->successor ||
            skills[index]->successor)
            continue;
        tried++;
        if (prints_overlap(&search->sketches[index], &search->sketches[other->index]) &&
            search->likeness->confirm(&worker->scratch, skills[index], other))
            search->alike[index] = other;
    }
}

const Skill **find_alike(const Checker *checker, const Likeness *likeness) {
    Arena arena = {.escape = checker->arena->escape};
    Search search = {checker,
                     likeness,
                     &arena,
                     NEW_ARRAY(&arena, Sketch, checker->library->skills.count),
                     NEW_ARRAY(checker->arena, const Skill *, checker->library->skills.count),
                     cache_table_beside(checker->silent, &arena, likeness->name)};
    pool_run(checker->pool, checker->library->skills.count, sketch_skill, &search);
    cache_table_close(search.known, &checker->worker->scratch);
    Map last = {0};
    for (size_t band = 0; band < BANDS; band++) {
        if (last.count)
            memset(last.slots, 0, last.capacity * sizeof *last.slots);
        last.count = 0;
        link_band(&search, band, &last, false);
        link_band(&search, band, &last, true);
    }
    pool_run(checker->pool, checker->library->skills.count, match_skill, &search);
    arena_free(&arena);
    return search.alike;
}

unsigned percent_shared(Arena *arena, Features a, Features b) {
    size_t capacity = 16, either = 0, both = 0;
    while (capacity < 2 * ((size_t)a.count + b.count))
        capacity *= 2;
    /* A slot is a feature with its two low bits given over to the sets that hold it. */
    uint32_t *slots = NEW_ARRAY(arena, uint32_t, capacity);
    for (uint32_t set = 1; set <= 2; set++)
        FOR_EACH (const uint32_t, feature, set == 1 ? a : b) {
            size_t at = *feature >> 2 & (capacity - 1);
            while (slots[at] && slots[at] >> 2 != *feature >> 2)
                at = (at + 1) & (capacity - 1);
            either += !slots[at];
            both += set == 2 && (slots[at] & 3) == 1;
            slots[at] |= (*feature & ~3U) | set;
        }
    return either ? (unsigned)(100 * both / either) : 0;
}
