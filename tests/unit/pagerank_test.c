/* Rows of PageRank by forward push, beside power iteration. */
#include "compiler/passes/index/pagerank.h"
#include "tests/support/testing.h"

#include <math.h>

enum {
    MAX_NODES = 120,
    MAX_DEGREE = 12
};

/* With sinks, loops, leaks, and low numbers as hubs. */
static Graph random_graph(Arena *arena, Random *random) {
    uint32_t count = 1 + random_below(random, MAX_NODES);
    uint32_t max_degree = 1 + random_below(random, MAX_DEGREE);
    Graph graph = {count, NEW_ARRAY(arena, size_t, count + 1),
                   NEW_ARRAY(arena, Arc, (size_t)count * max_degree)};
    for (uint32_t from = 0; from < count; from++) {
        uint32_t degree = random_below(random, max_degree + 1);
        Arc *arcs = graph.arcs + graph.starts[from];
        float total = random_below(random, 4) ? 0 : 5;
        for (uint32_t i = 0; i < degree; i++) {
            arcs[i] = (Arc){random_below(random, 1 + random_below(random, count)),
                            (float)(1 + random_below(random, 10)), 0};
            total += arcs[i].chance;
        }
        for (uint32_t i = 0; i < degree; i++)
            arcs[i].chance /= total;
        graph.starts[from + 1] = graph.starts[from] + degree;
    }
    return graph;
}

/* The masses for a walk that starts as `start` says. */
static void power_iteration(const Graph *graph, const double *start, double *masses) {
    memset(masses, 0, MAX_NODES * sizeof *masses);
    for (int round = 0; round < 80; round++) {
        double next[MAX_NODES] = {0};
        for (uint32_t from = 0; from < graph->node_count; from++) {
            next[from] += PAGERANK_RESTART * start[from];
            for (size_t i = graph->starts[from]; i < graph->starts[from + 1]; i++)
                next[graph->arcs[i].to] +=
                    (1 - PAGERANK_RESTART) * masses[from] * graph->arcs[i].chance;
        }
        memcpy(masses, next, sizeof next);
    }
}

/* The stated error: the masses that would come of every node holding back all that it may. */
static void error_bounds(const Graph *graph, double *bounds) {
    double held[MAX_NODES];
    for (uint32_t i = 0; i < graph->node_count; i++)
        held[i] = PAGERANK_THRESHOLD * (double)MAX(graph->starts[i + 1] - graph->starts[i], 1);
    power_iteration(graph, held, bounds);
}

/* Returns the largest error of an entry. */
static double check_row(const Graph *graph, Pusher *pusher, const double *bounds, uint32_t source) {
    const double rounding = 2.0 / SPREAD_UNIT;
    double start[MAX_NODES] = {0};
    double exact[MAX_NODES];
    start[source] = 1;
    power_iteration(graph, start, exact);
    exact[source] = 0;

    SpreadRecord row[PAGERANK_ROW];
    uint32_t count = pagerank_row(pusher, source, row);
    double worst = 0;
    for (uint32_t i = 0; i < count; i++) {
        double error = exact[row[i].skill] - (double)row[i].mass / SPREAD_UNIT;
        assert_true(error >= -rounding && error <= bounds[row[i].skill] + rounding);
        assert_true(row[i].skill != source && (i == 0 || row[i].mass <= row[i - 1].mass));
        worst = fmax(worst, error);
        exact[row[i].skill] = 0;
    }
    double cut = count == PAGERANK_ROW ? (double)row[count - 1].mass / SPREAD_UNIT : 0;
    for (uint32_t i = 0; i < graph->node_count; i++)
        assert_true(exact[i] <= cut + bounds[i] + rounding);
    return worst;
}

static void rows_match_power_iteration(void **state) {
    (void)state;
    double worst = 0;
    for (uint64_t round = 0; round < 60; round++) {
        Arena arena = {0};
        Random random = {round};
        Graph graph = random_graph(&arena, &random);
        Pusher *pusher = pusher_new(&arena, &graph);
        double bounds[MAX_NODES];
        error_bounds(&graph, bounds);
        for (uint32_t source = 0; source < graph.node_count; source += 5)
            worst = fmax(worst, check_row(&graph, pusher, bounds, source));
        arena_free(&arena);
    }
    print_message("largest error: %.4f\n", worst);
    assert_true(worst < 0.02);
}

static void a_chain_decays_and_remembers_its_way(void **state) {
    (void)state;
    const uint32_t length = 50000;
    Arena arena = {0};
    Graph graph = {length, NEW_ARRAY(&arena, size_t, length + 1), NEW_ARRAY(&arena, Arc, length)};
    for (uint32_t i = 0; i < length; i++) {
        graph.arcs[i] = (Arc){i + 1, 1, (uint8_t)(i % 7)};
        graph.starts[i + 1] = MIN(i + 1, length - 1);
    }
    SpreadRecord row[PAGERANK_ROW];
    assert_int_equal(pagerank_row(pusher_new(&arena, &graph), 700, row), PAGERANK_ROW);
    for (uint32_t i = 0; i < PAGERANK_ROW; i++) {
        assert_int_equal(row[i].skill, 701 + i);
        assert_true(fabs(row[i].mass - 0.2 * pow(0.8, i + 1) * SPREAD_UNIT) < 1.1);
        assert_int_equal(row[i].via, i ? i - 1 : VIA_SOURCE);
        assert_int_equal(row[i].step, i % 7);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_match_power_iteration),
        cmocka_unit_test(a_chain_decays_and_remembers_its_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
