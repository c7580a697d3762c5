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
TargetState batch_check(Batch *batch, Slice path, Slice bytes, unsigned mode);
TargetState batch_write(Batch *batch, Slice path, Slice bytes, unsigned mode);
ExitStatus batch_close(Batch *batch);

/* Makes a conflict of a file that only --force may replace. */
void batch_refuse(Batch *batch, Slice path, const char *cause);
bool batch_remove(Batch *batch, Slice path);

static inline bool batch_is_clear(const Batch *batch) {
    return batch->status == EXIT_OK && !batch->conflicts;
}

/* As command_error, for what does not fail the command. */
void print_warning(const Arguments *arguments, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
