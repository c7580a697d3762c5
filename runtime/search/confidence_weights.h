/* The weights of confidence.c, written by tests/bench/fit_confidence.py. */
#ifndef RUNTIME_SEARCH_CONFIDENCE_WEIGHTS_H
#define RUNTIME_SEARCH_CONFIDENCE_WEIGHTS_H

#include "runtime/search/searcher.h"

/* clang-format off */
static const float BY_WORDS[QUESTION_COUNT][SIGN_COUNT] = {
    [QUESTION_FIT] = {
        [SIGN_ONE] = -2.145F,
        [SIGN_EVIDENCE] = 4.111F,
        [SIGN_CLAIMED] = 1.581F,
        [SIGN_JARGON_COVER] = 3.964F,
        [SIGN_JARGON_MISSED] = -1.287F,
        [SIGN_DESCRIPTION_SIZE] = -1.353F,
        [SIGN_TASK_COVER] = 1.749F,
        [SIGN_LIBRARY_SIZE] = -0.290F,
        [SIGN_MARGIN] = 0.299F,
    },
    [QUESTION_LEAD] = {
        [SIGN_ONE] = -1.337F,
        [SIGN_CLAIMED] = 1.281F,
        [SIGN_MARGIN] = 0.903F,
    },
    [QUESTION_NEED] = {
        [SIGN_ONE] = -6.502F,
        [SIGN_PART] = 3.270F,
        [SIGN_OPEN] = 1.472F,
        [SIGN_MARGIN] = 2.414F,
        [SIGN_NAME_COVER] = 1.095F,
    },
};

static const float BY_ENCODER[QUESTION_COUNT][SIGN_COUNT] = {
    [QUESTION_FIT] = {
        [SIGN_ONE] = -9.172F,
        [SIGN_EVIDENCE] = 5.564F,
        [SIGN_CLAIMED] = 2.192F,
        [SIGN_JARGON_COVER] = 2.445F,
        [SIGN_JARGON_MISSED] = -1.062F,
        [SIGN_DESCRIPTION_SIZE] = -1.009F,
        [SIGN_NAME_COVER] = -1.526F,
    },
    [QUESTION_LEAD] = {
        [SIGN_ONE] = -3.126F,
        [SIGN_EVIDENCE] = 1.661F,
        [SIGN_MARGIN] = 0.845F,
    },
    [QUESTION_NEED] = {
        [SIGN_ONE] = -7.293F,
        [SIGN_PART] = 3.357F,
        [SIGN_OPEN] = 1.027F,
        [SIGN_MARGIN] = 2.138F,
        [SIGN_NAME_COVER] = 1.761F,
    },
};
/* clang-format on */

#endif
