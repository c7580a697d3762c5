/* Picks the best few of many scores. */
#include "runtime/search/searcher.h"

/* Orders as scored_before does, for scores that are not negative, and needs no branch. */
static inline uint64_t key_of(Scored item) {
    return (uint64_t)item.score << 32 | (uint32_t)~item.skill;
}

static inline void sift_up(Scored *heap, size_t at, Scored item) {
    for (; at > 0 && key_of(heap[(at - 1) / 2]) < key_of(item); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
}

void heap_push(Scored *heap, size_t *count, Scored item) {
    sift_up(heap, (*count)++, item);
}

/* The hole sinks to the bottom, where the last item most likely belongs. */
Scored heap_pop(Scored *heap, size_t *count) {
    Scored top = heap[0];
    size_t last = --*count;
    size_t at = 0;
    for (size_t child = 1; child < last; at = child, child = 2 * at + 1) {
        child += key_of(heap[child + 1]) > key_of(heap[child]);
        heap[at] = heap[child];
    }
    sift_up(heap, at, heap[last]);
    return top;
}

/* Makes a heap of the visible skills that clear the bar, and returns its size. */
static size_t gather(Searcher *searcher, int32_t bar) {
    const int32_t *scores = searcher->scores;
    uint32_t *places = (uint32_t *)searcher->scratch;
    size_t found = searcher->kernels->find_above(places, scores, searcher->index.padded_count, bar);
    Scored *heap = searcher->shortlist;
    size_t count = 0;
    for (size_t i = 0; i < found; i++) {
        uint32_t skill = places[i];
        if (skill < searcher->index.skill_count && view_reason(searcher, skill) == SKILLRT_SHOWN)
            heap_push(heap, &count, (Scored){scores[skill], skill});
    }
    return count;
}

uint32_t select_best(Searcher *searcher, uint32_t limit) {
    int32_t bar =
        searcher->kernels->guess_bar(searcher->scores, searcher->index.padded_count, limit);
    size_t left = gather(searcher, bar);
    /* The view hides too many. To judge all of a large library is slow, so go down by steps. */
    for (int32_t lowest = searcher->reach ? bar / 8 : bar; left < limit && bar > 0;) {
        bar = bar > lowest ? bar / 4 * 3 : 0;
        left = gather(searcher, bar);
    }
    uint32_t count = 0;
    while (count < limit && left > 0)
        searcher->picked[count++] = heap_pop(searcher->shortlist, &left);
    return searcher->picked_count = count;
}
