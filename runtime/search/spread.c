/* Spreads rank from the leaders along edges, by their stored rows of PageRank. */
#include "runtime/search/searcher.h"

/* A skill rises towards the leader's score but never past it, so no hub overtakes the best hit. */
static void add_row(Searcher *searcher, Leader leader) {
    uint32_t count;
    const SpreadRecord *row = index_spread(&searcher->index, leader.skill, &count);
    int32_t *scores = searcher->scores;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t skill = row[i].skill;
        if (skill < searcher->index.skill_count && scores[skill] < scores[leader.skill])
            scores[skill] += (int32_t)(spread_rise(leader, &row[i]) *
                                       (float)(scores[leader.skill] - scores[skill]));
    }
}

void spread_scores(Searcher *searcher) {
    if (searcher_runs(searcher, SKILLRT_STAGE_SPREAD))
        for (uint32_t i = 0; i < searcher->leader_count; i++)
            add_row(searcher, searcher->leaders[i]);
}
