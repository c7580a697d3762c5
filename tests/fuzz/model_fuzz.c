/* The input is a text, config.json, tokenizer.json and the tensors, with a NUL between each. */
#include "compiler/passes/embed/models.h"
#include "formats/text/wordpiece.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Slice rest = {(const char *)data, size}, text = slice_take(&rest, '\0');
    ModelFile files[4] = {{"config.json", slice_take(&rest, '\0')}};
    files[1] = (ModelFile){"tokenizer.json", slice_take(&rest, '\0')};
    files[2] = (ModelFile){"model.safetensors", rest};
    Arena arena = {0};
    LoadedModel loaded = model2vec_parse(&arena, files);
    WordpieceModel model;
    float vector[WORDPIECE_MAX_DIMENSIONS];
    if (!loaded.error) {
        expect_no_fault(wordpiece_open(&model, loaded.bytes) ? NULL
                                                             : "a loaded model does not open");
        wordpiece_embed(&model, text, vector);
    }
    arena_free(&arena);
    return 0;
}
