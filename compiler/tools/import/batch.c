#include "compiler/tools/import/batch.h"

#include "formats/base/hash.h"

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

Standing batch_check(Batch *batch, Slice path, Slice bytes, unsigned mode) {
    if (batch->status != EXIT_OK)
        return STANDING_FAILURE;
    Standing standing = target_inspect(&batch->target, path, bytes, mode);
    if (standing == STANDING_FAILURE)
        fail_batch(batch);
    else if (standing >= (batch->force ? STANDING_OBSTACLE : STANDING_DIFFERENT))
        add_conflict(batch, standing == STANDING_DIFFERENT);
    return standing;
}

Standing batch_write(Batch *batch, Slice path, Slice bytes, unsigned mode) {
    if (batch->status != EXIT_OK || batch->conflicts)
        return STANDING_FAILURE;
    Standing standing = target_write(&batch->target, path, bytes, mode, batch->force);
    if (standing >= STANDING_DIFFERENT)
        fail_batch(batch);
    return standing;
}

ExitStatus batch_close(Batch *batch) {
    target_close(&batch->target);
    if (batch->status != EXIT_OK || !batch->conflicts)
        return batch->status;
    return command_error(batch->arguments, EXIT_BAD_INPUT, "%u conflict%s, so nothing is written%s",
                         batch->conflicts, batch->conflicts == 1 ? "" : "s",
                         batch->force_would_help ? "; --force replaces files that differ" : "");
}
