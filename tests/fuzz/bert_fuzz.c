/* The input is two texts with a NUL between: in the JSON of a tiny BERT's folder, the first becomes
 * the second. */
#include "formats/text/encoder.h"
#include "tests/fuzz/fuzz.h"
#include "tests/unit/tiny_bert.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Slice rest = {(const char *)data, size}, from = slice_take(&rest, '\0');
    TinyBert bert =
        tiny_bert(&arena, (TinyChange){arena_string(&arena, from), arena_string(&arena, rest)});
    LoadedModel loaded = bert_parse(&arena, bert.files);
    Encoder encoder;
    expect_no_fault(encoder_open(&encoder, loaded.bytes) == !loaded.error
                        ? NULL
                        : "a model neither opens nor is refused");
    arena_free(&arena);
    return 0;
}
