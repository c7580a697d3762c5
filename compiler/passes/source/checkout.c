#include "compiler/passes/source/checkout.h"

#include "compiler/passes/source/repository.h"
#include "compiler/passes/source/source.h"
#include "compiler/support/disk.h"
#include "compiler/support/ignore.h"
#include "compiler/support/path.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#define MAX_IGNORE_FILE_SIZE (16U << 20)

typedef struct {
    git_repository *repository; /* NULL while it is closed */
    const char *top;
    bool caseless;
    bool has_read_head; /* only then can a new commit change the listing */
    git_index *index;   /* NULL if libgit2 cannot read it, as when it is sparse or split */
    git_tree *head;     /* NULL before the first commit */
} WorkTree;

struct Checkout {
    WorkTree *work_tree;
    const char *path;
    const IgnoreRule *rules;
    bool is_ignored; /* it or a folder above; no rule can then bring back what it holds */
};

static void read_rules(Run *run, Checkout *checkout, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    Slice text;
    int error = read_file(&run->worker->scratch, path, MAX_IGNORE_FILE_SIZE, &text);
    if (error)
        run_fail(run, EXIT_IO, "cannot read %s: %s", path, strerror(error));
    else
        checkout->rules = ignore_rules_add(run->arena, checkout->rules, slice_of(checkout->path),
                                           text, checkout->work_tree->caseless);
    run_watch(run, path);
}

static void read_own_rules(Run *run, Checkout *checkout) {
    read_rules(run, checkout,
               path_join(&run->worker->scratch, slice_of(checkout->path), SLICE(".gitignore")));
}

static const char *default_excludes_file(Arena *arena) {
    const char *settings = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    if (settings && *settings)
        return arena_format(arena, "%s/git/ignore", settings);
    return home ? arena_format(arena, "%s/.config/git/ignore", home) : NULL;
}

/* Returns the path of the user's own ignore file, or NULL. */
static const char *read_settings(Arena *arena, WorkTree *work_tree) {
    git_config *config = NULL;
    git_buf path = {0};
    int caseless = 0;
    if (git_repository_config_snapshot(&config, work_tree->repository) == 0) {
        git_config_get_bool(&caseless, config, "core.ignorecase");
        git_config_get_path(&path, config, "core.excludesfile");
    }
    git_config_free(config);
    work_tree->caseless = caseless;
    if (!path.size)
        return default_excludes_file(arena);
    Slice folder = slice_of(*path.ptr == '/' ? "" : work_tree->top);
    const char *absolute = path_join(arena, folder, slice_of(path.ptr));
    git_buf_dispose(&path);
    return absolute;
}

Checkout *checkout_enter_top(Run *run, Checkout *outer, const char *path) {
    Checkout *checkout = NEW(run->arena, Checkout);
    WorkTree *work_tree = NEW(run->arena, WorkTree);
    *checkout = (Checkout){work_tree, .path = arena_string(run->arena, slice_of(path))};
    *work_tree = (WorkTree){repository_open(run, path), .top = checkout->path};
    if (!work_tree->repository)
        return outer;
    read_rules(run, checkout, read_settings(run->arena, work_tree));
    read_rules(run, checkout,
               arena_format(run->arena, "%sinfo/exclude",
                            git_repository_commondir(work_tree->repository)));
    read_own_rules(run, checkout);
    return checkout;
}

Checkout *checkout_enter(Run *run, Checkout *outer, const char *path, bool may_have_rules) {
    if (!outer)
        return NULL;
    Checkout *checkout = NEW(run->arena, Checkout);
    *checkout = (Checkout){outer->work_tree, arena_string(run->arena, slice_of(path)), outer->rules,
                           checkout_ignores(outer, path, true)};
    if (may_have_rules)
        read_own_rules(run, checkout);
    return checkout;
}

Checkout *checkout_switch(Checkout *from, Checkout *to) {
    if (from && (!to || to->work_tree != from->work_tree)) {
        WorkTree *work_tree = from->work_tree;
        git_tree_free(work_tree->head);
        git_index_free(work_tree->index);
        repository_close(work_tree->repository);
        *work_tree = (WorkTree){.top = work_tree->top, .caseless = work_tree->caseless};
    }
    return to;
}

void checkout_reveal(Run *run, Checkout *checkout) {
    if (!checkout || !checkout->is_ignored || checkout_tracks(run, checkout, checkout->path))
        return;
    checkout->is_ignored = false;
    checkout->rules = NULL;
    read_own_rules(run, checkout);
}

bool checkout_ignores(const Checkout *checkout, const char *path, bool is_folder) {
    return checkout &&
           (checkout->is_ignored || ignore_rules_match(checkout->rules, slice_of(path), is_folder));
}

static void read_head(Run *run, WorkTree *work_tree) {
    if (!work_tree->repository)
        work_tree->repository = repository_open(run, work_tree->top);
    if (!work_tree->repository || work_tree->has_read_head)
        return;
    work_tree->has_read_head = true;
    git_revparse_single((git_object **)&work_tree->head, work_tree->repository, "HEAD^{tree}");
    repository_watch(run, work_tree->repository, "HEAD");
    if (git_repository_index(&work_tree->index, work_tree->repository) == 0)
        run_watch(run, git_index_path(work_tree->index));
}

static git_filemode_t committed_mode(Run *run, WorkTree *work_tree, const char *path) {
    read_head(run, work_tree);
    path = path_relative(&run->worker->scratch, slice_of(work_tree->top), slice_of(path));
    git_tree_entry *item = NULL;
    if (!work_tree->head || git_tree_entry_bypath(&item, work_tree->head, path) != 0)
        return GIT_FILEMODE_UNREADABLE;
    git_filemode_t mode = git_tree_entry_filemode(item);
    git_tree_entry_free(item);
    return mode;
}

static bool is_staged(Arena *arena, const WorkTree *work_tree, const char *path) {
    path = path_relative(arena, slice_of(work_tree->top), slice_of(path));
    return work_tree->index &&
           (git_index_find(NULL, work_tree->index, path) == 0 ||
            git_index_find_prefix(NULL, work_tree->index, arena_format(arena, "%s/", path)) == 0);
}

bool checkout_has_committed(Run *run, const Checkout *checkout, const char *path) {
    return checkout && committed_mode(run, checkout->work_tree, path) != GIT_FILEMODE_UNREADABLE;
}

bool checkout_tracks(Run *run, const Checkout *checkout, const char *path) {
    return checkout && (checkout_has_committed(run, checkout, path) ||
                        is_staged(&run->worker->scratch, checkout->work_tree, path));
}

bool checkout_has_submodule(Run *run, const Checkout *checkout, const char *path) {
    return checkout && committed_mode(run, checkout->work_tree, path) == GIT_FILEMODE_COMMIT;
}
