#include "compiler/tools/import/batch.h"

#include "formats/base/hash.h"
#include "runtime/host/escape.h"

#include <stdio.h>

#define MAX_CONFLICTS_SHOWN 20

static void fail_batch(Batch *batch) {
    batch->status =
        command_error(batch->arguments, EXIT_IO, "%s", buffer_string(&batch->target.failure));
}

static void add_conflict(Batch *batch, bool force_would_help) {
    Buffer *message = &batch->target.failure;
    uint64_t hash = hash_bytes(message->data, message->size);
    if (hash != batch->last_conflict && ++batch->conflicts <= MAX_CONFLICTS_SHOWN)
        command_error(batch->arguments, EXIT_BAD_INPUT, "%s", buffer_string(message));
    batch->last_conflict = hash;
    batch->force_would_help |= force_would_help;
}

TargetState batch_check(Batch *batch, Slice path, Slice bytes, unsigned mode) {
    if (batch->status != EXIT_OK)
        return TARGET_FAILED;
    TargetState state = target_inspect(&batch->target, path, bytes, mode);
    if (state == TARGET_FAILED)
        fail_batch(batch);
    else if (state >= (batch->force ? TARGET_BLOCKED : TARGET_DIFFERENT))
        add_conflict(batch, state == TARGET_DIFFERENT);
    return state;
}

TargetState batch_write(Batch *batch, Slice path, Slice bytes, unsigned mode) {
    if (!batch_is_clear(batch))
        return TARGET_FAILED;
    TargetState state = target_write(&batch->target, path, bytes, mode, batch->force);
    if (state >= TARGET_DIFFERENT)
        fail_batch(batch);
    return state;
}

void batch_refuse(Batch *batch, Slice path, const char *cause) {
    buffer_format(buffer_clear(&batch->target.failure), "%s/%.*s: %s", batch->target.path,
                  SLICE_ARGS(path), cause);
    add_conflict(batch, true);
}

bool batch_remove(Batch *batch, Slice path) {
    if (batch_is_clear(batch) && !target_remove(&batch->target, path))
        fail_batch(batch);
    return batch_is_clear(batch);
}

ExitStatus batch_close(Batch *batch) {
    target_close(&batch->target);
    if (batch->status != EXIT_OK || !batch->conflicts)
        return batch->status;
    return command_error(batch->arguments, EXIT_BAD_INPUT, "%u conflict%s, so nothing is written%s",
                         batch->conflicts, batch->conflicts == 1 ? "" : "s",
                         batch->force_would_help ? "; --force replaces files that differ" : "");
}

void print_warning(const Arguments *arguments, const char *format, ...) {
    Buffer message = {0}, line = {0};
    va_list list;
    va_start(list, format);
    buffer_vformat(&message, format, list);
    va_end(list);
    escape_terminal(&line, buffer_slice(&message));
    fprintf(stderr, "%s: warning: %s\n", arguments->program->name, buffer_string(&line));
    buffer_free(&message);
    buffer_free(&line);
}
