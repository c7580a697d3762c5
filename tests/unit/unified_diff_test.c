/* libgit2 applies each patch, and must arrive at the text that it was made from. */
#include "compiler/support/disk.h"
#include "compiler/support/unified_diff.h"
#include "tests/support/testing.h"

#include <git2.h>

static Slice random_text(Arena *arena, Random *random, Slice like) {
    static const char *const lines[] = {"a\n", "b\n", "c\r\n", "\n", "-- x\n", "no newline"};
    Buffer text = arena_buffer(arena);
    for (uint32_t count = like.size ? 0 : random_below(random, 60) + 1; count; count--)
        buffer_add_string(&text, RANDOM_ITEM(random, lines));
    while (like.size) {
        Slice line = slice_range(like, 0, slice_find_byte(like, '\n') + 1);
        like = slice_from(like, line.size);
        buffer_add(&text, random_below(random, 12) ? line : SLICE(""));
        buffer_add_string(&text, random_below(random, 12) ? "" : RANDOM_ITEM(random, lines));
    }
    return buffer_slice(&text);
}

static void assert_patch_gives(Sandbox *sandbox, git_repository *repository, Slice before,
                               Slice after) {
    Buffer patch = arena_buffer(&sandbox->arena);
    unified_diff_add(&patch, &sandbox->arena, (DiffSide){"f", .bytes = before},
                     (DiffSide){"f", .bytes = after});
    assert_int_equal(patch.size == 0, slice_equal(before, after));
    if (!patch.size)
        return;
    sandbox_write(sandbox, "f", before);
    git_diff *diff = NULL;
    assert_int_equal(git_diff_from_buffer(&diff, patch.data, patch.size), 0);
    assert_int_equal(git_apply(repository, diff, GIT_APPLY_LOCATION_WORKDIR, NULL), 0);
    git_diff_free(diff);
    Slice result;
    const char *path = arena_format(&sandbox->arena, "%s/f", sandbox->folder);
    assert_int_equal(read_file(&sandbox->arena, path, SIZE_MAX, &result), 0);
    assert_true(slice_equal(result, after));
}

static void patches_apply(void **state) {
    Sandbox *sandbox = *state;
    git_libgit2_init();
    git_repository *repository = NULL;
    assert_int_equal(git_repository_init(&repository, sandbox->folder, false), 0);
    sandbox_write(sandbox, ".gitattributes", SLICE("* -text\n"));
    Random random = {1};
    for (int round = 0; round < 300; round++) {
        Slice before = random_text(&sandbox->arena, &random, SLICE(""));
        assert_patch_gives(sandbox, repository, before,
                           random_text(&sandbox->arena, &random, round % 5 ? before : SLICE("")));
    }
    git_repository_free(repository);
    git_libgit2_shutdown();
}

static void only_the_changed_lines_are_marked(void **state) {
    Arena *arena = &((Sandbox *)*state)->arena;
    Buffer patch = arena_buffer(arena);
    unified_diff_add(&patch, arena, (DiffSide){"f", .bytes = SLICE("a\nb\nc\n")},
                     (DiffSide){"f", .bytes = SLICE("b\nc\nd")});
    unified_diff_add(&patch, arena, (DiffSide){0}, (DiffSide){"g", SLICE("x\n"), true});
    assert_string_equal(buffer_string(&patch),
                        "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n-a\n b\n c\n+d\n"
                        "\\ No newline at end of file\n"
                        "diff --git a/g b/g\nnew file mode 100755\n--- /dev/null\n+++ b/g\n"
                        "@@ -0,0 +1 @@\n+x\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOXED(patches_apply),
        SANDBOXED(only_the_changed_lines_are_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
