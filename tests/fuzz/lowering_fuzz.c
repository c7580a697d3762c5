/* Any bytes, as a Markdown file, are tiled by well-formed atoms. */
#include "compiler/syntax/anchors.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/invariants.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Worker worker = {0};
    const File *file = lower_text(&worker, (Slice){(const char *)data, size});
    expect_no_fault(find_lowering_fault(&worker, file));
    file_anchors(&worker.scratch, file);
    worker_free(&worker);
    return 0;
}
