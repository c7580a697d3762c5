/*
 * The store holds one bare repository for each commit that has been fetched, under its id. Each is
 * made beside its place and renamed there, and never changes, so any number of builds may share it.
 *
 * The git program does the fetching, since only it knows all of a user's credential helpers,
 * proxies and ssh settings. Nothing is checked out, so nothing in a source can make it run a filter
 * or a hook.
 */
#include "compiler/passes/source/mounting.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include <errno.h>
#include <fcntl.h>
#include <git2.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_OUTPUT_SIZE (1U << 20)

extern char **environ; /* NOLINT(readability-redundant-declaration): not every libc declares it */

typedef struct {
    Run *run;
    const Mount *mount;
    const char *url;
    const char *folder; /* of the repository in the making */
    Slice said;         /* by the last git command */
    int error;          /* why git could not be started, or 0 */
} Fetch;

/* Inside a git hook, these would point git at the user's own repository. */
static char **git_environment(Arena *arena) {
    ARRAY(char *) kept = {0};
    for (char **each = environ; *each; each++) {
        Slice rest = slice_of(*each);
        if (!slice_is_any(slice_take(&rest, '='),
                          "GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE "
                          "GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES "
                          "GIT_QUARANTINE_PATH GIT_SHALLOW_FILE GIT_NAMESPACE GIT_DEFAULT_HASH"))
            PUSH(arena, kept, *each);
    }
    PUSH(arena, kept, NULL);
    return kept.items;
}

/* `words` ends with NULL. True if git exits with 0. */
static bool run_git(Fetch *fetch, const char *const *words) {
    Arena *arena = fetch->run->arena;
    const char *log = path_join(arena, slice_of(fetch->folder), SLICE("output"));
    const char *command[16] = {"git", "--git-dir", fetch->folder, "-c", "core.hooksPath=/dev/null"};
    for (size_t i = 0; words[i]; i++)
        command[5 + i] = words[i];
    char **environment = git_environment(arena);
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status = 1;
    if (posix_spawn_file_actions_init(&actions) != 0)
        arena_exhausted(arena);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    fetch->error = posix_spawnp(&child, "git", &actions, NULL, (char *const *)command, environment);
    posix_spawn_file_actions_destroy(&actions);
    while (!fetch->error && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (read_file(arena, log, MAX_OUTPUT_SIZE, &fetch->said) != 0)
        fetch->said = SLICE("");
    unlink(log);
    return status == 0;
}

#define GIT(fetch, ...) run_git(fetch, (const char *const[]){__VA_ARGS__, NULL})

/* git's first line of complaint. Some versions quote the URL with its credentials. */
static const char *complaint(const Fetch *fetch) {
    if (fetch->error)
        return arena_format(fetch->run->arena, "cannot run git: %s", strerror(fetch->error));
    Slice rest = slice_trim(fetch->said), line = slice_trim(slice_take(&rest, '\n'));
    while (rest.size && (slice_starts_caseless(line, SLICE("warning:")) ||
                         slice_starts_with(line, SLICE("hint:"))))
        line = slice_trim(slice_take(&rest, '\n'));
    Buffer text = arena_buffer(fetch->run->arena);
    while (line.size) {
        Slice word = slice_take(&line, ' ');
        bool may_be_secret = slice_contains(word, SLICE("://")) &&
                             strpbrk(arena_string(fetch->run->arena, word), "@?");
        buffer_add_string(&text, text.size ? " " : "");
        buffer_add(&text, may_be_secret ? slice_of(fetch->mount->shown_location) : word);
    }
    return buffer_string(&text);
}

/* The commit that a name means in the new repository, or NULL. */
static const char *commit_of(Fetch *fetch, const char *name) {
    Arena *arena = fetch->run->arena;
    return GIT(fetch, "rev-parse", "--quiet", "--verify", arena_format(arena, "%s^{commit}", name))
               ? arena_string(arena, slice_trim(fetch->said))
               : NULL;
}

/* Not every server gives a single commit by its id, or a shallow history; then all is fetched. */
static const char *fetch_commit(Fetch *fetch, const char *name, bool is_pinned) {
    Run *run = fetch->run;
    const Mount *mount = fetch->mount;
    bool is_made = GIT(fetch, "init", "--quiet", "--bare", "--template=");
    if (is_made && GIT(fetch, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--depth=1",
                       "--", fetch->url, arena_format(run->arena, "+%s:refs/pin", name)))
        name = "refs/pin";
    else if (!is_made || !GIT(fetch, "fetch", "--quiet", "--no-write-fetch-head", "--", fetch->url,
                              "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*",
                              strcmp(name, "HEAD") == 0 ? "+HEAD:refs/pin" : NULL))
        run_fail(run, EXIT_IO, "cannot fetch the source '%s' from %s: %s", mount->name,
                 mount->shown_location, complaint(fetch));
    const char *commit =
        run->failure ? NULL : commit_of(fetch, strcmp(name, "HEAD") == 0 ? "refs/pin" : name);
    if (!commit && is_pinned)
        run_fail(run, EXIT_BAD_INPUT,
                 "the source '%s' is pinned to commit %s, which %s no longer has; `skillc update` "
                 "moves the pin",
                 mount->name, mount->pin.commit, mount->shown_location);
    else if (!commit)
        run_fail(run, EXIT_BAD_INPUT,
                 "the source '%s' has the ref '%s', which is no branch, tag or commit of %s",
                 mount->name, mount->ref, mount->shown_location);
    return commit;
}

static const char *store_folder(Arena *arena) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache)
        return arena_format(arena, "%s/skillc/sources", cache);
    return arena_format(arena, "%s/.cache/skillc/sources", home ? home : ".");
}

/* As git tells them apart: a path has no colon before its first slash. */
static const char *url_of(const Lister *lister, const Mount *mount) {
    const char *location = mount->location;
    return location[strcspn(location, ":/")] == ':'
               ? location
               : locate_on_disk(lister->run->arena, lister->tree, location);
}

/* A cleaner of caches may have taken some of its files. */
static bool holds_commit(const char *place, const char *commit) {
    git_repository *repository = NULL;
    git_object *tree = NULL;
    char name[80];
    (void)snprintf(name, sizeof name, "%s^{tree}", commit);
    git_libgit2_init();
    bool is_held = git_repository_open_bare(&repository, place) == 0 &&
                   git_revparse_single(&tree, repository, name) == 0;
    git_object_free(tree);
    git_repository_free(repository);
    return is_held;
}

const char *store_fetch(const Lister *lister, const Mount *mount, const char **commit) {
    Run *run = lister->run;
    Slice store = slice_of(store_folder(run->arena));
    const char *place = path_join(run->arena, store, slice_of(*commit));
    if (*commit && holds_commit(place, *commit))
        return place;
    if (run->options.offline) {
        run_fail(run, EXIT_IO,
                 "the source '%s' is not in the store, %s, and --offline forbids fetching it; run "
                 "`skillc lock` once with a network",
                 mount->name, store.data);
        return NULL;
    }
    int error = make_folders(run->arena, store);
    Fetch fetch = {run, mount, url_of(lister, mount),
                   .folder = mkdtemp(path_join(run->arena, store, SLICE("fetching-XXXXXX")))};
    if (!fetch.folder) {
        run_fail(run, EXIT_IO, "cannot write the store, %s: %s", store.data,
                 strerror(error ? error : errno));
        return NULL;
    }
    *commit = fetch_commit(&fetch, *commit ? *commit : *mount->ref ? mount->ref : "HEAD", *commit);
    place = path_join(run->arena, store, slice_of(*commit));
    /* If another build was quicker, its copy is as good. */
    if (*commit && access(place, F_OK) == 0 && !holds_commit(place, *commit))
        remove_tree(run->arena, place);
    if (*commit && rename(fetch.folder, place) != 0 && access(place, F_OK) != 0)
        run_fail(run, EXIT_IO, "cannot write %s: %s", place, strerror(errno));
    remove_tree(run->arena, fetch.folder);
    return run->failure ? NULL : place;
}
