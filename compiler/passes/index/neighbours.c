/* Infers similar-to edges. Skills meet only through a term that they share, a few at a time. */
#include "compiler/passes/index/indexer.h"
#include "compiler/passes/index/weights.h"

enum {
    WINDOW = 48,  /* the most skills that one term brings together */
    CROWD = 1024, /* a term of more skills than this brings none */
};

typedef struct {
    const Indexer *indexer;
    float **sums; /* for each worker, by skill; zero between jobs */
    Cell *found;  /* NEIGHBOURS for each skill, best first */
} Search;

/* Of a long column, the part around the skill: those nearest to it in the tree. */
static Range column_window(const Cell *column, uint32_t size, uint32_t skill) {
    if (size <= WINDOW)
        return (Range){0, size};
    if (size > CROWD)
        return (Range){0, 0};
    uint32_t low = 0;
    for (uint32_t span = size; span > 1; span -= span / 2)
        low += column[low + span / 2].index <= skill ? span / 2 : 0;
    return (Range){MIN(low - MIN(low, WINDOW / 2), size - WINDOW), WINDOW};
}

static void offer(Cell *best, Cell candidate) {
    size_t place = NEIGHBOURS;
    for (; place > 0 && best[place - 1].weight < candidate.weight; place--)
        if (place < NEIGHBOURS)
            best[place] = best[place - 1];
    if (place < NEIGHBOURS)
        best[place] = candidate;
}

static void find_neighbours(Worker *worker, void *context, size_t skill) {
    const Search *search = context;
    const Sparse *rows = &search->indexer->by_skill;
    const Sparse *columns = &search->indexer->by_term;
    float *sums = search->sums[worker->index];
    uint32_t *met = arena_allocate_raw(&worker->scratch, sizeof *met * (ROW_TERMS * WINDOW + 1));
    size_t met_count = 0;
    for (size_t i = rows->starts[skill]; i < rows->starts[skill + 1]; i++) {
        Cell term = rows->cells[i];
        const Cell *column = columns->cells + columns->starts[term.index];
        size_t size = columns->starts[term.index + 1] - columns->starts[term.index];
        Range window = column_window(column, (uint32_t)size, (uint32_t)skill);
        for (uint32_t j = window.first; j < window.first + window.count; j++) {
            met[met_count] = column[j].index;
            met_count += sums[column[j].index] == 0;
            sums[column[j].index] += term.weight * column[j].weight;
        }
    }
    float least = search->indexer->skill_count < FEW_SKILLS ? FEW_NEIGHBOUR_FLOOR : NEIGHBOUR_FLOOR;
    for (size_t i = 0; i < met_count; i++) {
        if (sums[met[i]] >= least && met[i] != skill)
            offer(search->found + skill * NEIGHBOURS, (Cell){met[i], sums[met[i]]});
        sums[met[i]] = 0;
    }
}

static void add_edge(Run *run, Library *library, Skill *from, Cell neighbour) {
    PUSH(run->arena, library->edges,
         (Edge){.from = from,
                .to = library->skills.items[neighbour.index],
                .verb = VERB_SIMILAR_TO,
                .origin = ORIGIN_INFERRED,
                .weight = MIN(neighbour.weight, 1),
                .place = {skill_entry_file(from), 0, 0}});
}

void link_neighbours(Indexer *indexer) {
    Run *run = indexer->run;
    Library *library = indexer->library;
    size_t slots = (size_t)indexer->skill_count * NEIGHBOURS;
    Search search = {indexer, NEW_ARRAY(indexer->passing, float *, pool_size(run->pool)),
                     NEW_ARRAY(indexer->passing, Cell, slots)};
    for (unsigned i = 0; i < pool_size(run->pool); i++)
        search.sums[i] = NEW_ARRAY(indexer->passing, float, indexer->skill_count);
    pool_run(run->pool, indexer->skill_count, find_neighbours, &search);
    for (size_t i = 0; i < slots; i++)
        if (search.found[i].weight > 0)
            add_edge(run, library, library->skills.items[i / NEIGHBOURS], search.found[i]);
}
