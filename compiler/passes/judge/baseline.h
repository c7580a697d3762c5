/* The findings that a library already has, so that only new ones are reported. */
#ifndef COMPILER_PASSES_JUDGE_BASELINE_H
#define COMPILER_PASSES_JUDGE_BASELINE_H

#include "compiler/driver/compilation.h"

typedef struct Baseline Baseline;

/* An entry stands for one finding with its file and code, and one of these in common. */
typedef enum {
    MATCH_BOTH,
    MATCH_MESSAGE, /* but for its numbers; this survives an edit of the line */
    MATCH_SOURCE,  /* the text under the caret; this survives a change of wording in skillc */
    MATCH_COUNT
} Match;

/* Sets c->diagnostics.baseline from the file that the options or skillc.yaml name, if any. */
void load_baseline(Compilation *c);

/* Uses up an entry that matches the finding, if there is one left. */
bool baseline_take(Baseline *baseline, const Diagnostic *diagnostic, Match match);

/* The baseline of the settled diagnostics: JSON, with one finding on each line. */
Slice baseline_text(Compilation *c);

#endif
