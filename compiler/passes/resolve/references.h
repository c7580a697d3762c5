/* Finds the places where prose refers to another part of its own skill. */
#ifndef COMPILER_PASSES_RESOLVE_REFERENCES_H
#define COMPILER_PASSES_RESOLVE_REFERENCES_H

#include "compiler/passes/resolve/targets.h"

typedef enum {
    BY_LINK,
    BY_PATH,
    BY_COMMAND,  /* `python scripts/x.py` */
    BY_NUMBER,   /* "Step 2" */
    BY_TITLE,    /* "see Errors below" */
    BY_POSITION, /* "the commands below", "in that case" */
} Manner;

typedef struct {
    Slice written;
    Atom *to;
    Manner manner;
} Reference;

typedef ARRAY(Reference) References;

/* Those in a passage of the file, in order. None overlaps another. */
References find_references(Targets *targets, Slice passage, bool is_table_row);

#endif
