/*
 * Files that a command writes all of, or none of if anything is in their way. Check each one, then
 * write each one, then close. Conflicts and failures are printed. Set the first three fields.
 */
#ifndef COMPILER_TOOLS_IMPORT_BATCH_H
#define COMPILER_TOOLS_IMPORT_BATCH_H

#include "runtime/host/arguments.h"
#include "runtime/host/target.h"

typedef struct {
    const Arguments *arguments;
    Target target;
    bool force; /* replace files that differ */
    uint32_t conflicts;
    bool force_would_help;
    uint64_t last_conflict; /* a hash of its message: one obstacle may block many files */
    ExitStatus status;
} Batch;

/* Each returns what the call on the target did. */
Standing batch_check(Batch *batch, Slice path, Slice bytes, unsigned mode);
Standing batch_write(Batch *batch, Slice path, Slice bytes, unsigned mode);
ExitStatus batch_close(Batch *batch);

#endif
