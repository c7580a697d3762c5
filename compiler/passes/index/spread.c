/* Turns edges into the arcs along which rank flows, and gives each skill its row of PageRank. */
#include "compiler/passes/index/indexer.h"
#include "compiler/passes/index/pagerank.h"

/* Rank flows from a skill to what it needs, and only weakly back. */
static const struct {
    float forward, backward;
} flows[VERB_COUNT] = {
    [VERB_REQUIRES] = {1.0F, 0.1F},       [VERB_PRECEDES] = {0.3F, 0.5F},
    [VERB_SUPPLIES_TO] = {0.2F, 0.5F},    [VERB_ENHANCES] = {0.5F, 0.1F},
    [VERB_VALIDATES_WITH] = {0.5F, 0.1F}, [VERB_SPECIALIZES] = {0.5F, 0.1F},
    [VERB_ALTERNATIVE_TO] = {0.1F, 0.1F}, [VERB_SEE_ALSO] = {0.2F, 0.1F},
    [VERB_SIMILAR_TO] = {0.2F, 0.2F},     [VERB_INCLUDES] = {0.2F, 0.2F},
};

typedef struct {
    const Indexer *indexer;
    Pusher **pushers;   /* for each worker */
    SpreadRecord *rows; /* PAGERANK_ROW for each skill */
} Spreading;

/* Counts the arc if the graph has none yet; else puts it last among those of `from`. */
static void add_arc(Graph *graph, const Skill *from, const Skill *to, float weight, unsigned step) {
    if (from == to || weight <= 0)
        return;
    if (graph->arcs)
        graph->arcs[--graph->starts[from->index]] = (Arc){to->index, weight, (uint8_t)step};
    else
        graph->starts[from->index]++;
}

static void add_arcs(Graph *graph, const Library *library) {
    FOR_EACH (Edge, edge, library->edges) {
        add_arc(graph, edge->from, edge->to, edge->weight * flows[edge->verb].forward, edge->verb);
        add_arc(graph, edge->to, edge->from, edge->weight * flows[edge->verb].backward,
                edge->verb | STEP_BACKWARD);
    }
}

static int compare_arcs(const void *left, const void *right) {
    const Arc *a = left;
    const Arc *b = right;
    if (a->to != b->to)
        return ORDER(a->to, b->to);
    return a->chance != b->chance ? ORDER(b->chance, a->chance) : ORDER(a->step, b->step);
}

/* Keeps the heaviest arc to each skill. Weights that add up to less than 1 stay as they are, so
 * that a skill's only edge is not made strong by being alone. Returns how many are left. */
static size_t settle_arcs(Arc *out, Arc *arcs, size_t count) {
    array_sort(arcs, count, sizeof *arcs, compare_arcs);
    size_t kept = 0;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && out[kept - 1].to == arcs[i].to)
            continue;
        total += arcs[i].chance;
        out[kept++] = arcs[i];
    }
    for (size_t i = 0; i < kept; i++)
        out[i].chance = (float)(out[i].chance / MAX(total, 1));
    return kept;
}

static Graph make_graph(Indexer *indexer) {
    uint32_t count = indexer->skill_count;
    Graph graph = {count, NEW_ARRAY(indexer->passing, size_t, count + 1), NULL};
    add_arcs(&graph, indexer->library);
    for (uint32_t i = 1; i <= count; i++)
        graph.starts[i] += graph.starts[i - 1];
    graph.arcs = NEW_ARRAY(indexer->passing, Arc, graph.starts[count] + 1);
    add_arcs(&graph, indexer->library);
    size_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        size_t start = graph.starts[i];
        graph.starts[i] = used;
        used += settle_arcs(graph.arcs + used, graph.arcs + start, graph.starts[i + 1] - start);
    }
    graph.starts[count] = used;
    return graph;
}

static void spread_from(Worker *worker, void *context, size_t skill) {
    const Spreading *spreading = context;
    spreading->indexer->profiles[skill + 1].spread = pagerank_row(
        spreading->pushers[worker->index], (uint32_t)skill, spreading->rows + skill * PAGERANK_ROW);
}

/* Each profile comes with the size of the row before it. */
static void write_rows(Indexer *indexer, const SpreadRecord *rows) {
    ProfileRecord *profiles = indexer->profiles;
    for (uint32_t i = 0; i < indexer->skill_count; i++)
        profiles[i + 1].spread += profiles[i].spread;
    SpreadRecord *out = indexer_section(indexer, SECTION_SPREAD,
                                        profiles[indexer->skill_count].spread, sizeof *out);
    for (size_t i = 0; i < indexer->skill_count; i++)
        memcpy(out + profiles[i].spread, rows + i * PAGERANK_ROW,
               (profiles[i + 1].spread - profiles[i].spread) * sizeof *out);
}

void spread_rank(Indexer *indexer) {
    Pool *pool = indexer->run->pool;
    Graph graph = make_graph(indexer);
    Spreading spreading = {
        indexer, NEW_ARRAY(indexer->passing, Pusher *, pool_size(pool)),
        NEW_ARRAY(indexer->passing, SpreadRecord, (size_t)indexer->skill_count * PAGERANK_ROW)};
    for (unsigned i = 0; i < pool_size(pool); i++)
        spreading.pushers[i] = pusher_new(indexer->passing, &graph);
    pool_run(pool, indexer->skill_count, spread_from, &spreading);
    write_rows(indexer, spreading.rows);
}
