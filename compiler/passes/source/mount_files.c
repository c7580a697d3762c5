/* Reads the files of a source into memory: from the store, a folder or an artifact. */
#include "compiler/passes/source/mounting.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "runtime/host/target.h"
#include "runtime/skillrt.h"

#include <errno.h>
#include <stdlib.h>

/* The library's own limits apply later, to what is not excluded. */
#define MAX_FILE_SIZE (1U << 30)

MountFile *mount_file_at(const MountFiles *files, Slice path) {
    uint32_t index = map_get(&files->by_path, path);
    return index == NONE || !files->list.items[index].bytes.data ? NULL : &files->list.items[index];
}

void mount_file_put(Arena *arena, MountFiles *files, MountFile file) {
    uint32_t *index = map_at(arena, &files->by_path, slice_of(file.path));
    if (*index == NONE) {
        *index = files->list.count;
        PUSH(arena, files->list, file);
    }
    files->list.items[*index] = file;
}

const char *locate_on_disk(Arena *arena, const Tree *tree, const char *path) {
    const char *home = getenv("HOME");
    if (home && path[0] == '~' && (path[1] == '/' || !path[1]))
        return arena_format(arena, "%s%s", home, path + 1);
    return path[0] == '/' ? path : path_join(arena, slice_of(tree->disk_root), slice_of(path));
}

/* ---- From a folder or a revision ---- */

static void take_entry(Run *run, const Tree *tree, const Entry *entry, MountFiles *files) {
    if (tree->root_path && entry->is_leftover)
        return;
    if (tree->root_path && entry->type != ENTRY_SYMLINK)
        run_watch(run, *entry->path
                           ? path_join(run->arena, slice_of(tree->root_path), slice_of(entry->path))
                           : tree->root_path);
    Content content = {READ_OK, .bytes = slice_of(entry->link ? entry->link : "")};
    if (entry->type == ENTRY_FILE)
        content = source_read(tree, run->arena, entry, MAX_FILE_SIZE);
    if (content.outcome != READ_OK)
        run_fail(run, EXIT_IO, "cannot read %s: %s", entry->path, content.cause);
    else if (entry->type != ENTRY_FOLDER)
        mount_file_put(run->arena, files,
                       (MountFile){entry->path, entry->type, content.bytes, content.executable});
}

/* A licence above the folder that is taken still covers it. */
static void take_outer_licences(Run *run, Tree *tree, MountFiles *files) {
    read_licences(run, tree);
    FOR_EACH (const Licence, licence, tree->licences.files)
        if (!mount_file_at(files, slice_of(licence->path)))
            mount_file_put(run->arena, files,
                           (MountFile){licence->path, ENTRY_FILE, .bytes = licence->bytes});
}

/* What its listing reports has paths of another root, so it becomes a failure or is dropped. */
static void withdraw_findings(Run *run, Diagnostic *before) {
    for (const Diagnostic *each = run->worker->diagnostics; each != before; each = each->earlier)
        if (code_is_fatal(each->code))
            run_fail(run, each->code == CODE_UNREADABLE_FILE ? EXIT_IO : EXIT_BAD_INPUT, "%s: %s",
                     each->path, each->message);
    run->worker->diagnostics = before;
}

/* The source is data: its skillc.yaml is not read, so it has no settings and no sources of its own.
 */
static void read_tree(const Lister *lister, const Mount *mount, Options options,
                      MountFiles *files) {
    Run *outer = lister->run, run = {options, outer->pool, outer->worker, .arena = outer->arena};
    Tree tree = {0};
    Diagnostic *before = run.worker->diagnostics;
    open_source(&run, &tree);
    if (run.status == EXIT_OK)
        list_tree(&run, &(Config){.limits = lister->config->limits}, &tree);
    for (uint32_t i = 0; i < tree.entries.count && run.status == EXIT_OK; i++)
        take_entry(&run, &tree, tree.entries.items[i], files);
    if (run.status == EXIT_OK)
        take_outer_licences(&run, &tree, files);
    withdraw_findings(&run, before);
    if (tree.source)
        tree.source->close(tree.source);
    for (uint32_t i = 0; i < run.watched.count && mount->kind == MOUNT_PATH; i++)
        PUSH(outer->arena, outer->watched, run.watched.items[i]);
    if (run.failure)
        run_fail(outer, run.status == EXIT_IO ? EXIT_IO : EXIT_BAD_INPUT, "the source '%s': %s",
                 mount->name, run.failure);
}

/* ---- From an artifact ---- */

typedef struct {
    Arena *arena;
    const Mount *mount;
    skillrt_context *context;
    MountFiles *files;
} Unpacking;

static void take_stored(const Unpacking *u, const char *path, Slice bytes, bool executable) {
    Slice subdir = slice_of(u->mount->subdir);
    if (path && path_is_safe(slice_of(path)) && path_is_within(slice_of(path), subdir))
        mount_file_put(u->arena, u->files,
                       (MountFile){path_relative(u->arena, subdir, slice_of(path)),
                                   ENTRY_FILE,
                                   {arena_string(u->arena, bytes), bytes.size},
                                   executable});
}

static skillrt_status take_stored_file(const Unpacking *u, uint32_t index) {
    skillrt_file file = {.size = sizeof file};
    skillrt_skill skill = {.size = sizeof skill};
    Slice bytes = {0};
    skillrt_status status = skillrt_file_at(u->context, index, &file);
    status = status ? status : skillrt_skill_at(u->context, file.skill, &skill);
    status = status ? status
                    : skillrt_read(u->context, (skillrt_ref){SKILLRT_FILE, index}, SKILLRT_FULL,
                                   &bytes.data, &bytes.size);
    if (!status)
        take_stored(u, path_resolve(u->arena, slice_of(skill.id), slice_of(file.path)), bytes,
                    file.mode & 0100);
    return status;
}

static skillrt_status take_stored_licence(const Unpacking *u, uint32_t index) {
    const char *path = NULL;
    Slice bytes = {0};
    skillrt_status status = skillrt_licence_at(u->context, index, &path, &bytes.data, &bytes.size);
    if (!status && path_is_within(slice_of(u->mount->subdir), path_folder(slice_of(path))))
        path = path_join(u->arena, slice_of(u->mount->subdir), path_name(slice_of(path)));
    if (!status)
        take_stored(u, path, bytes, false);
    return status;
}

static void read_artifact(Run *run, const Mount *mount, const char *path, MountFiles *files) {
    Unpacking u = {run->arena, mount, .files = files};
    skillrt_library *library = NULL;
    skillrt_error error = {"out of memory"};
    skillrt_info info = {.size = sizeof info};
    skillrt_status status = skillrt_open(path, SKILLRT_OPEN_VERIFY, &library, &error);
    status = status ? status : skillrt_context_new(library, &u.context);
    status = status ? status : skillrt_describe(u.context, &info);
    for (uint32_t i = 0; !status && i < info.licences; i++)
        status = take_stored_licence(&u, i);
    for (uint32_t i = 0; !status && i < info.files; i++)
        status = take_stored_file(&u, i);
    if (status)
        run_fail(run, EXIT_IO, "the source '%s': %s: %s", mount->name, mount->location,
                 u.context ? skillrt_message(u.context) : error.message);
    else
        run_watch(run, real_path(run->arena, path));
    skillrt_context_free(u.context);
    skillrt_close(library);
}

/* A `subdir` is the source's to shape, so it may be a symlink that leads anywhere. */
static void read_folder(const Lister *lister, const Mount *mount, const char *path,
                        MountFiles *files) {
    Run *run = lister->run;
    const char *top = real_path(run->arena, path);
    const char *folder =
        top ? real_path(run->arena, path_join(run->arena, slice_of(top), slice_of(mount->subdir)))
            : NULL;
    if (!folder)
        run_fail(run, EXIT_IO, "the source '%s': cannot read %s: %s", mount->name, path,
                 strerror(errno));
    else if (!path_is_within(slice_of(folder), slice_of(top)))
        run_fail(run, EXIT_BAD_INPUT,
                 "the source '%s': its subdir '%s' is a symlink that leads out of it", mount->name,
                 mount->subdir);
    else
        read_tree(lister, mount, (Options){folder, .root = folder, .no_git = run->options.no_git},
                  files);
}

bool read_mount(const Lister *lister, Mount *mount, MountFiles *files) {
    Run *run = lister->run;
    const char *path = mount->kind == MOUNT_GIT
                           ? store_fetch(lister, mount, &mount->pin.commit)
                           : locate_on_disk(run->arena, lister->tree, mount->location);
    if (mount->kind == MOUNT_ARTIFACT)
        read_artifact(run, mount, path, files);
    else if (mount->kind == MOUNT_PATH)
        read_folder(lister, mount, path, files);
    else if (path)
        read_tree(lister, mount,
                  (Options){path, .root = mount->subdir,
                            .revision = arena_format(run->arena, "%s:%s", mount->pin.commit,
                                                     mount->subdir)},
                  files);
    return run->status == EXIT_OK;
}
