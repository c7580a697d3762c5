#include "compiler/passes/source/repository.h"

#include "compiler/passes/source/source.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include <sys/stat.h>

#define MAX_CACHED_TREE_SIZE ((size_t)16 << 20)
#define MAX_SYMBOLIC_REFERENCES 8

bool holds_repository(Arena *arena, Slice folder) {
    struct stat status;
    if (stat(path_join(arena, folder, SLICE(".git")), &status) != 0)
        return false;
    return S_ISREG(status.st_mode) ||
           stat(path_join(arena, folder, SLICE(".git/HEAD")), &status) == 0;
}

const char *find_work_tree(Arena *arena, const char *folder) {
    for (Slice at = slice_of(folder);; at = path_folder(at)) {
        if (holds_repository(arena, at))
            return arena_string(arena, at);
        if (at.size <= 1)
            return NULL;
    }
}

const char *git_cause(Arena *arena, int error) {
    const git_error *last = git_error_last();
    Slice message = slice_of(last ? last->message : "unknown libgit2 error");
    if (last && last->klass == GIT_ERROR_NOMEMORY)
        arena_exhausted(arena);
    if (error == GIT_ENOTFOUND && last && last->klass == GIT_ERROR_ODB)
        return "its git object is absent, as in a partial clone; fetch it with `git fetch "
               "--refetch --no-filter`, or clone without --filter";
    return arena_string(arena, message);
}

static const char *quote_for_shell(Arena *arena, const char *path) {
    Buffer quoted = arena_buffer(arena);
    bool is_plain = true;
    for (const char *at = path; *at; at++) {
        is_plain = is_plain && (ascii_is_alnum(*at) || is_one_of(*at, "/._-"));
        buffer_add(&quoted, *at == '\'' ? SLICE("'\\''") : (Slice){at, 1});
    }
    return is_plain ? path : arena_format(arena, "'%s'", buffer_string(&quoted));
}

/* The folder that git's own messages would name: the work tree's top, or a bare repository. */
static const char *refused_folder(Arena *arena, const char *folder) {
    git_buf found = {0};
    git_repository_discover(&found, folder, true, NULL);
    const char *git_folder = found.ptr ? real_path(arena, found.ptr) : NULL;
    git_buf_dispose(&found);
    if (git_folder && path_is_within(slice_of(folder), slice_of(git_folder)))
        return git_folder;
    return find_work_tree(arena, folder);
}

static void explain_refusal(Run *run, const char *folder, int error) {
    const char *cause = git_cause(run->arena, error), *top = refused_folder(run->arena, folder);
    const char *otherwise = run->options.revision
                                ? "export the revision with `git archive` and build that folder"
                                : "pass --no-git to read the folder as it is, ignored files too";
    if (!top && error == GIT_ENOTFOUND)
        run_fail(run, EXIT_BAD_INPUT,
                 "%s is not in a git repository, so it has no revision to read", folder);
    folder = top ? top : folder;
    if (error == GIT_EOWNER || strstr(cause, "safe.directory"))
        run_fail(run, EXIT_IO,
                 "the repository at %s belongs to another user; if you trust it, run `git "
                 "config --global --add safe.directory %s` ('*' is not enough), or %s",
                 folder, quote_for_shell(run->arena, folder), otherwise);
    else if (strstr(cause, "objectformat") || strstr(cause, "object format")) /* 1.5, 1.9 */
        run_fail(run, EXIT_IO, "libgit2 cannot read the SHA-256 repository at %s; %s", folder,
                 otherwise);
    else if (strstr(cause, "refstorage"))
        run_fail(run, EXIT_IO,
                 "libgit2 cannot read the reftable repository at %s; clone it with "
                 "--ref-format=files, or %s",
                 folder, otherwise);
    else
        run_fail(run, EXIT_IO, "cannot read the repository at %s: %s; %s", folder, cause,
                 otherwise);
}

git_repository *repository_open(Run *run, const char *folder) {
    /* It is never shut down: threads that outlived that could not free their share of it. */
    git_libgit2_init();
    /* Neither changes how objects are read, and sparse or partial clones set them. */
    const char *harmless[] = {"worktreeconfig", "partialclone"};
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, harmless, COUNT_OF(harmless));
    /* Each look-up by path would otherwise inflate a large folder again. */
    git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, MAX_CACHED_TREE_SIZE);
    git_repository *repository = NULL;
    int error = git_repository_open_ext(&repository, folder, GIT_REPOSITORY_OPEN_CROSS_FS, NULL);
    if (error)
        explain_refusal(run, folder, error);
    return error ? NULL : repository;
}

void repository_close(git_repository *repository) {
    git_repository_free(repository);
}

/* A reference without a file of its own is packed or unborn, and gets one when it next moves. */
static void watch_reference(Run *run, git_repository *repository, const char *name) {
    const char *shared = git_repository_commondir(repository);
    const char *home = strchr(name, '/') ? shared : git_repository_path(repository);
    Slice path = slice_of(arena_format(run->arena, "%s%s", home, name));
    if (run_watch(run, path.data))
        return;
    run_watch(run, arena_format(run->arena, "%spacked-refs", shared));
    do
        path = path_folder(path);
    while (path.size > strlen(home) && !run_watch(run, arena_string(run->arena, path)));
}

/* What `main~2`, `v1^{}` or `@` starts from. */
static const char *leading_name(Arena *arena, const char *revision) {
    Slice name = {revision, strcspn(revision, "~^")};
    name.size = slice_find(name, SLICE("@{"));
    return !name.size || slice_is(name, "@") ? "HEAD" : arena_string(arena, name);
}

/* The full name that git would take a short one for, without following it; or NULL. */
static const char *full_name(Arena *arena, git_repository *repository, const char *name) {
    static const char *const forms[][2] = {{"", ""},
                                           {"refs/", ""},
                                           {"refs/tags/", ""},
                                           {"refs/heads/", ""},
                                           {"refs/remotes/", ""},
                                           {"refs/remotes/", "/HEAD"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *full = arena_format(arena, "%s%s%s", forms[i][0], name, forms[i][1]);
        git_reference *reference = NULL;
        int error = git_reference_lookup(&reference, repository, full);
        git_reference_free(reference);
        if (!error)
            return full;
    }
    return NULL;
}

void repository_watch(Run *run, git_repository *repository, const char *revision) {
    /* This one stays when references are packed; ninja's restat needs an input that is left. */
    run_watch(run, arena_format(run->arena, "%sconfig", git_repository_commondir(repository)));
    const char *name = full_name(run->arena, repository, leading_name(run->arena, revision));
    for (int i = 0; name && i < MAX_SYMBOLIC_REFERENCES; i++) {
        watch_reference(run, repository, name);
        git_reference *reference = NULL;
        bool is_found = git_reference_lookup(&reference, repository, name) == 0;
        const char *target = is_found ? git_reference_symbolic_target(reference) : NULL;
        name = target ? arena_string(run->arena, slice_of(target)) : NULL;
        git_reference_free(reference);
    }
}
