/* A user cannot act on each warning in other people's skills, so those are only counted. */
#ifndef COMPILER_PASSES_JUDGE_MOUNTED_FINDINGS_H
#define COMPILER_PASSES_JUDGE_MOUNTED_FINDINGS_H

#include "compiler/model/run.h"

/* Takes them from what the workers have reported, and leaves a note for each source. */
void sum_up_mounted_warnings(Run *run, const Config *config);

#endif
