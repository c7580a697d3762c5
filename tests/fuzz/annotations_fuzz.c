/* Each line is an annotation's words. They are read, and resolved among two skills. */
#include "compiler/driver/driver.h"
#include "compiler/model/names.h"
#include "compiler/passes/resolve/resolve.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/invariants.h"

static Slice annotated_text(Arena *arena, Slice lines) {
    static const char *const settings[] = {
        "## Same\n<!-- atom: %.*s -->\n\nUnder a heading.\n\n",
        "<!-- atom: %.*s -->\nBefore a block.\n\n",
        "- In an item. <!-- atom: %.*s -->\n\n",
        "<!--atom:%.*s-->\n### Before a heading\n\n",
    };
    Buffer text = arena_buffer(arena);
    buffer_add(&text, SLICE("---\nname: a\ndescription: A skill.\n---\n"));
    for (size_t i = 0; lines.size; i++) {
        Slice line = slice_take(&lines, '\n');
        buffer_format(&text, settings[i % COUNT_OF(settings)], SLICE_ARGS(line));
    }
    return buffer_slice(&text);
}

static void add_skill(Compilation *c, const char *path, Slice text) {
    Skill *skill = lower_text(c->run->worker, text)->skill;
    skill->path = path;
    expect_no_fault(find_lowering_fault(c->run->worker, skill_entry_file(skill)));
    PUSH(c->arena, c->library->skills, skill);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Compilation *c = compilation_new(&arena, &(Options){.threads = 1});
    add_skill(c, "a", annotated_text(&arena, (Slice){(const char *)data, size}));
    add_skill(c, "g/b", SLICE("---\nname: b\ndescription: Another.\n---\n# One\nx\n# Two\ny\n"));
    library_number(c->arena, c->library);
    index_names(c->arena, c->library);
    resolve_annotations(c->run, c->library);
    library_merge_edges(c->library);
    FOR_EACH (const Edge, edge, c->library->edges)
        if (!edge->from_atom || (edge->to_atom && edge->to_atom->file->skill != edge->to))
            expect_no_fault("an edge's atoms are not its skills'");
    expect_no_fault(find_lowering_fault(c->run->worker, c->library->files.items[0]));
    compilation_free(c);
    arena_free(&arena);
    return 0;
}
