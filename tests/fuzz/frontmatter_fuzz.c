/* Any bytes between the fences give valid JSON or an error, and findings that lie in the file. */
#include "runtime/host/json.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/invariants.h"

static const char *find_json_fault(Arena *arena, const YamlNode *frontmatter) {
    Buffer text = arena_buffer(arena);
    yaml_add_json(&text, frontmatter);
    json_t *json = json_loadb(text.data, text.size, 0, NULL);
    bool is_object = json_is_object(json);
    json_decref(json);
    return is_object ? NULL : "the frontmatter is no JSON object";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Worker worker = {0};
    Buffer text = arena_buffer(&worker.arena);
    buffer_add(&text, SLICE("---\n"));
    buffer_append(&text, data, size);
    buffer_add(&text, SLICE("\n---\n"));
    const File *file = lower_text(&worker, buffer_slice(&text));
    expect_no_fault(find_lowering_fault(&worker, file));
    if (file->skill->frontmatter)
        expect_no_fault(find_json_fault(&worker.scratch, file->skill->frontmatter));
    else if (!worker.diagnostics)
        expect_no_fault("an unreadable frontmatter is not reported");
    worker_free(&worker);
    return 0;
}
