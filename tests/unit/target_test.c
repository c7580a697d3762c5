/* The safe writer, given the paths that only a forged artifact could hold. */
#include "runtime/host/extract.h"
#include "runtime/host/target.h"
#include "tests/support/testing.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

static unsigned count_entries(const char *folder) {
    DIR *listing = opendir(folder);
    assert_non_null(listing);
    unsigned count = 0;
    while (readdir(listing))
        count++;
    closedir(listing);
    return count - 2;
}

static void bad_paths_are_refused_before_any_folder_is_made(void **state) {
    Sandbox *sandbox = *state;
    Target target = {.path = arena_format(&sandbox->arena, "%s/out", sandbox->folder)};
    const Slice paths[] = {
        SLICE(""),
        SLICE(".."),
        SLICE("../x"),
        SLICE("a/../../x"),
        SLICE("a//b"),
        SLICE("a/"),
        SLICE("./a"),
        SLICE("a\0/b"),
        SLICE(".git/config"),
        SLICE("a/.GIT/hooks/x"),
        slice_of(arena_format(&sandbox->arena, "%s/absolute", sandbox->folder)),
        slice_of(arena_format(&sandbox->arena, "a/%0256d", 0)),
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_int_equal(target_write(&target, paths[i], SLICE("x"), 0644, true), TARGET_BLOCKED);
    target_close(&target);
    assert_int_equal(count_entries(sandbox->folder), 0);
}

static void random_paths_never_leave_the_target(void **state) {
    Sandbox *sandbox = *state;
    Arena *arena = &sandbox->arena;
    sandbox_write(sandbox, "a/b/c/d/out/seed", SLICE("seed"));
    sandbox_write(sandbox, "a/b/c/d/victim/f", SLICE("mine"));
    const char *above = arena_format(arena, "%s/a/b/c/d", sandbox->folder);
    Target target = {.path = arena_format(arena, "%s/out", above)};
    assert_int_equal(symlink("../victim", arena_format(arena, "%s/link", target.path)), 0);
    static const char *const parts[] = {"..", ".", "", "link", "victim", "f", "g"};
    Random random = {7};
    unsigned written = 0;
    for (unsigned round = 0; round < 2000; round++) {
        const char *path = RANDOM_ITEM(&random, parts);
        for (uint32_t more = *path ? random_below(&random, 4) : 0; more; more--)
            path = arena_format(arena, "%s/%s", path, RANDOM_ITEM(&random, parts));
        written += target_write(&target, slice_of(path), SLICE("x"), 0644, true) == TARGET_ABSENT;
        if (random_below(&random, 2))
            assert_true(target_remove(&target, slice_of(path)));
    }
    target_close(&target);
    assert_true(written > 20);
    assert_int_equal(count_entries(above), 2);
    assert_int_equal(count_entries(arena_format(arena, "%s/victim", above)), 1);
    struct stat status;
    assert_int_equal(stat(arena_format(arena, "%s/victim/f", above), &status), 0);
    assert_int_equal(status.st_size, 4);
}

static void a_file_is_placed_from_the_root(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"a/b", "x/y.md", "a/b/x/y.md"},
        {".", "SKILL.md", "SKILL.md"},
        {"a/b", "../c.md", "a/c.md"},
        {"a/b", "../../c.md", "c.md"},
        {"a", "../../c.md", NULL},
        {".", "../c.md", NULL},
        {"../a", "c.md", NULL},
        {"/a", "c.md", NULL},
        {".", "/c.md", NULL},
        {"a", "b/../../../c.md", NULL},
    };
    Buffer path = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool is_safe = file_add_root_path(buffer_clear(&path), cases[i][0], cases[i][1]);
        assert_int_equal(is_safe, cases[i][2] != NULL);
        if (cases[i][2])
            assert_string_equal(buffer_string(&path), cases[i][2]);
    }
    buffer_free(&path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(bad_paths_are_refused_before_any_folder_is_made,
                                        sandbox_setup, sandbox_teardown),
        cmocka_unit_test_setup_teardown(random_paths_never_leave_the_target, sandbox_setup,
                                        sandbox_teardown),
        cmocka_unit_test(a_file_is_placed_from_the_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
