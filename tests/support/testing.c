#include "tests/support/testing.h"

#include "compiler/driver/driver.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include "compiler/report/report.h"
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* SplitMix64. */
uint32_t random_below(Random *random, uint32_t bound) {
    uint64_t z = random->state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((z ^ z >> 31) % bound);
}

int sandbox_setup(void **state) {
    Sandbox *sandbox = *state = calloc(1, sizeof *sandbox);
    if (!sandbox)
        return -1;
    const char *parent = getenv("TMPDIR");
    sandbox->folder =
        mkdtemp(arena_format(&sandbox->arena, "%s/skillc-XXXXXX", parent ? parent : "/tmp"));
    return sandbox->folder ? 0 : -1;
}

static int remove_path(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int sandbox_teardown(void **state) {
    Sandbox *sandbox = *state;
    int result = nftw(sandbox->folder, remove_path, 16, FTW_DEPTH | FTW_PHYS);
    arena_free(&sandbox->arena);
    free(sandbox);
    return result;
}

void sandbox_write(Sandbox *sandbox, const char *path, Slice bytes) {
    char *full = path_join(&sandbox->arena, slice_of(sandbox->folder), slice_of(path));
    for (char *slash = full + strlen(sandbox->folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(full, 0777);
        *slash = '/';
    }
    FILE *file = fopen(full, "wb");
    assert_non_null(file);
    assert_int_equal(write_all(fileno(file), bytes), 0);
    assert_int_equal(fclose(file), 0);
}

static const char *build(Sandbox *sandbox, const char *tree, bool heeds_errors) {
    Arena *arena = &sandbox->arena;
    Options options = {
        .directory =
            *tree == '/' ? tree : path_join(arena, slice_of(sandbox->folder), slice_of(tree)),
        .output = arena_format(arena, "%s/%.*s.skb", sandbox->folder,
                               SLICE_ARGS(path_name(slice_of(tree)))),
        .no_git = true,
    };
    Compilation *c = compilation_new(arena, &options);
    analyse(c);
    if (!heeds_errors) {
        *c->diagnostics = (Diagnostics){0};
        FOR_EACH (Skill *, skill, c->library->skills)
            (*skill)->is_faulty = false;
    }
    generate(c);
    ExitStatus status = compilation_outcome(c);
    if (status != EXIT_OK) {
        print_diagnostics(c);
        print_error("%s\n", c->run->failure ? c->run->failure : "the tree has errors");
    }
    compilation_free(c);
    assert_int_equal(status, EXIT_OK);
    return options.output;
}

const char *sandbox_build(Sandbox *sandbox, const char *tree) {
    return build(sandbox, tree, true);
}

const char *sandbox_build_unchecked(Sandbox *sandbox, const char *tree) {
    return build(sandbox, tree, false);
}
