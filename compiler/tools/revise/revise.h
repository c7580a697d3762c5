/* Improves a skill from evidence of its use: run, diagnose, edit, check, and run again. */
#ifndef COMPILER_TOOLS_REVISE_REVISE_H
#define COMPILER_TOOLS_REVISE_REVISE_H

#include "compiler/tools/revise/principles.h"
#include "compiler/tools/revise/process.h"

#include <jansson.h>

typedef struct {
    const char *run, *model; /* shell commands */
    const char *task;        /* in words, or NULL */
    const char *principles;  /* an artifact, or NULL */
    unsigned rounds, seconds;
    uint64_t skill_tokens; /* how much of the skill a prompt may show */
    const Interrupts *interrupts;
} RevisionSettings;

typedef struct {
    Process process;
    bool has_score;
    double score;
} Trace;

typedef enum {
    OUTCOME_FAILED, /* of the original */
    OUTCOME_PASSED,
    OUTCOME_IMPROVED,
    OUTCOME_NO_PROGRESS,
    OUTCOME_REGRESSED,
    OUTCOME_RUN_TIMED_OUT,
    OUTCOME_REJECTED, /* by the checker */
    OUTCOME_INVALID_REPLY,
    OUTCOME_MODEL_FAILED,
    OUTCOME_MODEL_TIMED_OUT,
    OUTCOME_INTERRUPTED,
} Outcome;

/* Round 0 runs the original. Each later one asks the model to change the round `base`. */
typedef struct {
    uint32_t number, base;
    Outcome outcome;
    const char *detail;
    ARRAY(const char *) suspects; /* ids of the atoms that the base's trace bears on */
    Advice advice;
    Slice prompt, reply;
    Snapshot candidate; /* no files, if the reply gave none */
    bool was_run;
    Trace trace;
} Round;

typedef struct {
    ARRAY(Round *) rounds;
    const Round *kept; /* NULL if the original could not be run */
} Revision;

/* Writes only to a scratch folder, and says how each round went on standard error. */
Revision revise_skill(Compilation *c, const Skill *skill, const RevisionSettings *settings);

/* Sets the round's prompt, suspects and advice. `base` is the candidate of the round's base. */
void write_prompt(Compilation *c, const Revision *revision, Round *round, const Skill *base,
                  const Principles *principles, const RevisionSettings *settings);

const char *outcome_name(Outcome outcome);

/* From the original to a candidate, with `prefix` before each path. */
Slice revision_patch(Arena *arena, const Snapshot *candidate, const char *prefix);

json_t *revision_record(Arena *arena, const Revision *revision, const char *prefix);

#endif
