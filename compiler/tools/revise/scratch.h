/* A private folder where candidates are checked and run, among the skills that they depend on. */
#ifndef COMPILER_TOOLS_REVISE_SCRATCH_H
#define COMPILER_TOOLS_REVISE_SCRATCH_H

#include "compiler/tools/edit/snapshot.h"

typedef struct {
    Compilation *c;        /* of the user's library; a failure here fails it */
    const char *folder;    /* absolute */
    const char *root;      /* of the copy of the library */
    const char *skill;     /* the candidate's folder, in that */
    Snapshot surroundings; /* skillc.yaml, and what the skill links to or depends on */
} Scratch;

/* Close it whether or not this succeeds. */
bool scratch_open(Scratch *scratch, Compilation *c, const Skill *skill);
void scratch_close(const Scratch *scratch);

/* Lays out a fresh copy, so that nothing that an earlier run did to it remains. */
bool scratch_lay_out(const Scratch *scratch, const Snapshot *candidate);

const char *scratch_path(const Scratch *scratch, const char *name);

/* Fails the compilation if there is a fault, and then returns false. */
bool scratch_check(const Scratch *scratch, SnapshotFault fault);

#endif
