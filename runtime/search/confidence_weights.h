/* The weights of confidence.c, written by tests/bench/fit_confidence.py. */
#ifndef RUNTIME_SEARCH_CONFIDENCE_WEIGHTS_H
#define RUNTIME_SEARCH_CONFIDENCE_WEIGHTS_H

#include "runtime/search/searcher.h"

/* clang-format off */
static const float BY_WORDS[QUESTION_COUNT][SIGN_COUNT] = {
    [QUESTION_FIT] = {
        [SIGN_ONE] = -5.015F,
        [SIGN_EVIDENCE] = 5.372F,
        [SIGN_INCIDENTAL] = -1.221F,
        [SIGN_CLAIM_COVER] = 7.877F,
        [SIGN_TASK_COVER] = 2.081F,
        [SIGN_JARGON] = -1.186F,
        [SIGN_MARGIN] = 0.416F,
    },
    [QUESTION_LEAD] = {
        [SIGN_ONE] = -1.118F,
        [SIGN_CLAIMED] = 1.113F,
        [SIGN_MARGIN] = 0.910F,
    },
    [QUESTION_NEED] = {
        [SIGN_ONE] = -6.520F,
        [SIGN_PART] = 3.571F,
        [SIGN_OPEN] = 1.244F,
        [SIGN_MARGIN] = 2.427F,
        [SIGN_NAME_COVER] = 1.463F,
        [SIGN_CLAIM_COVER] = -0.053F,
        [SIGN_INCIDENTAL] = -0.255F,
    },
};

static const float BY_ENCODER[QUESTION_COUNT][SIGN_COUNT] = {
{0}
};
/* clang-format on */

#endif
