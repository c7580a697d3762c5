/* The findings that a library already has, so that only new ones are reported. */
#ifndef COMPILER_PASSES_JUDGE_BASELINE_H
#define COMPILER_PASSES_JUDGE_BASELINE_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

typedef struct Baseline Baseline;

/* An entry stands for one finding with its file and code, and one of these in common. */
typedef enum {
    MATCH_BOTH,
    MATCH_MESSAGE, /* but for its numbers; this survives an edit of the line */
    MATCH_SOURCE,  /* the text under the caret; this survives a change of wording in skillc */
    MATCH_COUNT
} Match;

/* Sets the baseline from the file that the options or skillc.yaml name, if any. */
void load_baseline(Run *run, const Library *library, Diagnostics *diagnostics);

/* Uses up an entry that matches the finding, if there is one left. */
bool baseline_take(Baseline *baseline, const Diagnostic *diagnostic, Match match);

/* The baseline of the settled diagnostics: JSON, with one finding on each line. */
Slice baseline_text(Run *run, Diagnostics *diagnostics);

#endif
