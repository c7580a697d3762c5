/* The weights of confidence.c, written by tests/bench/fit_confidence.py. */
#ifndef RUNTIME_SEARCH_CONFIDENCE_WEIGHTS_H
#define RUNTIME_SEARCH_CONFIDENCE_WEIGHTS_H

#include "runtime/search/searcher.h"

/* clang-format off */
static const float BY_WORDS[QUESTION_COUNT][SIGN_COUNT] = {
    [QUESTION_FIT] = {
        [SIGN_ONE] = -2.147F,
        [SIGN_EVIDENCE] = 4.107F,
        [SIGN_CLAIMED] = 1.572F,
        [SIGN_TASK_COVER] = 1.769F,
        [SIGN_JARGON_COVER] = 3.956F,
        [SIGN_JARGON_MISSED] = -1.284F,
        [SIGN_DESCRIPTION_SIZE] = -1.347F,
        [SIGN_LIBRARY_SIZE] = -0.289F,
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
        [SIGN_ONE] = -5.905F,
        [SIGN_EVIDENCE] = 4.338F,
        [SIGN_CLAIMED] = 0.960F,
        [SIGN_TASK_COVER] = 3.042F,
        [SIGN_JARGON_COVER] = 1.830F,
        [SIGN_JARGON_MISSED] = -0.989F,
        [SIGN_DESCRIPTION_SIZE] = -1.495F,
        [SIGN_LIBRARY_SIZE] = -0.323F,
        [SIGN_WORDS] = 1.360F,
    },
    [QUESTION_LEAD] = {
        [SIGN_ONE] = -3.144F,
        [SIGN_EVIDENCE] = 1.675F,
        [SIGN_MARGIN] = 0.867F,
    },
    [QUESTION_NEED] = {
        [SIGN_ONE] = -7.269F,
        [SIGN_PART] = 3.316F,
        [SIGN_OPEN] = 1.036F,
        [SIGN_MARGIN] = 2.095F,
        [SIGN_NAME_COVER] = 1.865F,
    },
};
/* clang-format on */

#endif
