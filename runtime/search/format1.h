/*
 * An artifact of format 1.0 is ranked by the rules that it was built for, so that it gives the
 * hits that it always did. These are the ones that differ.
 */
#ifndef RUNTIME_SEARCH_FORMAT1_H
#define RUNTIME_SEARCH_FORMAT1_H

#include "runtime/search/searcher.h"

#define FORMAT1_SHORTLIST 32
#define FORMAT1_PULL 0.95F
#define FORMAT1_FEEDBACK_WEIGHT 0.7F

/* Its words seem commoner, since each mention counts in full. Confidence makes up for that. */
#define FORMAT1_RARITY_GAIN 0.7F

static inline float format1_term_weight(float count, float idf) {
    return count * 3 / (count + 2) * idf * 5 / (idf + 5);
}

/* `top` is the best score by words alone. */
static inline int32_t format1_bonus(const Candidate *candidate, float per_weight, float top) {
    return (int32_t)(MIN(0.6F * candidate->phrases * per_weight, 2 * top) +
                     0.5F * candidate->name_cover * candidate->name_cover * top);
}

/* What a skill gains by lying in one folder with the leaders. */
static inline int32_t format1_folder_bonus(const Searcher *searcher, uint32_t skill) {
    if (!index_is_format1(&searcher->index) || searcher->query->clause_count < 2 ||
        !searcher_runs(searcher, SKILLRT_STAGE_SPREAD))
        return 0;
    const ProfileRecord *profiles = searcher->index.profiles;
    float share = 0;
    for (uint32_t i = 0; i < searcher->leader_count; i++)
        if (profiles[searcher->leaders[i].skill].folder == profiles[skill].folder)
            share += searcher->leaders[i].share;
    return (int32_t)(0.4F * share * (float)searcher->unit);
}

#endif
