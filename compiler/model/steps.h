/* How authors number the parts of a text: "Step 2a", "Phase 1.1", "Option B". */
#ifndef COMPILER_MODEL_STEPS_H
#define COMPILER_MODEL_STEPS_H

#include "formats/base/slice.h"

#define STEP_WORDS "step phase stage 步骤 阶段"

typedef struct {
    Slice written; /* all of it; empty if there is none */
    Slice word;    /* "Step"; empty before a bare number */
    Slice number;  /* "2a" */
    uint32_t rank; /* 2; a letter counts from A */
} Numbering;

/* The numbering that a text opens with: one of the space-separated words and a number, or a bare
 * number. */
Numbering numbering_of(Slice text, const char *words);

#endif
