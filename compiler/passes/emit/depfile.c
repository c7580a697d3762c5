#include "compiler/passes/emit/depfile.h"

#include "compiler/driver/driver.h"
#include "compiler/passes/source/source.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#define MODEL_FOLDER_DEPTH 2

typedef struct {
    Compilation *c;
    Slice here;                   /* paths are relative to this, as the tree's was; or empty */
    const char *output, *depfile; /* absolute */
    Buffer rule, phony_rules;
} Depfile;

/* Whether make would take this byte for syntax, however it is quoted. */
static bool cannot_be_spelled(Slice path, size_t i) {
    char c = path.data[i];
    bool names_special_target =
        i == 1 && path.data[0] == '.' && ascii_is_upper(c) && !slice_contains(path, SLICE("/"));
    return (unsigned char)c < ' ' || is_one_of(c, "\\;=|%") || (i == 0 && c == '~') ||
           (i + 1 == path.size && is_one_of(c, ")&: ")) || names_special_target;
}

/* For such a byte stands `?`. make then finds the file as a wildcard; ninja takes it for missing,
 * and builds too often rather than too seldom. */
static void add_path(Buffer *out, Slice path) {
    for (size_t i = 0; i < path.size; i++) {
        char c = path.data[i];
        if (cannot_be_spelled(path, i))
            c = '?';
        else if (is_one_of(c, " #:$"))
            buffer_add_byte(out, c == '$' ? '$' : '\\');
        buffer_add_byte(out, c);
    }
}

static void add_input(Depfile *depfile, const char *absolute, bool is_folder) {
    Arena *scratch = &depfile->c->worker->scratch;
    if (strcmp(absolute, depfile->output) == 0 || strcmp(absolute, depfile->depfile) == 0)
        return;
    const char *path =
        depfile->here.size ? path_relative(scratch, depfile->here, slice_of(absolute)) : absolute;
    if (is_folder) /* the dot keeps a folder such as `docs` apart from a target of that name */
        path = path_join(scratch, slice_of(path), SLICE("."));
    buffer_add_string(&depfile->rule, " \\\n  ");
    add_path(&depfile->rule, slice_of(path));
    add_path(&depfile->phony_rules, slice_of(path));
    buffer_add_string(&depfile->phony_rules, ":\n");
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool holds_stored_file(const Entry *entry) {
    FOR_EACH (Entry *, child, entry->children)
        if (holds_stored_file(*child))
            return true;
    return entry->file;
}

/* A build folder inside the tree changes with every build, so watching it would never settle. */
static bool is_build_folder(const Depfile *depfile, const Entry *folder, Slice path) {
    bool is_written_to = path_is_within(slice_of(depfile->output), path) ||
                         path_is_within(slice_of(depfile->depfile), path) ||
                         entry_child(folder, SLICE("CMakeCache.txt")) ||
                         entry_child(folder, SLICE(".ninja_log"));
    return is_written_to && !holds_stored_file(folder);
}

/* A folder's time changes when something in it is added, removed or renamed. */
static void add_entry(Depfile *depfile, const Entry *entry) {
    Compilation *c = depfile->c;
    const char *path = *entry->path ? path_join(&c->worker->scratch, slice_of(c->tree.root_path),
                                                slice_of(entry->path))
                                    : c->tree.root_path;
    bool has_children = entry->type == ENTRY_FOLDER || entry->type == ENTRY_SUBMODULE;
    if (has_children ? is_build_folder(depfile, entry, slice_of(path)) : !entry->file)
        return;
    add_input(depfile, path, has_children);
    FOR_EACH (Entry *, child, entry->children)
        add_entry(depfile, *child);
}

static int is_visible(const struct dirent *item) {
    return item->d_name[0] != '.';
}

/* Which of its files make up a model depends on which are there, so all of them count. */
static void add_model(Depfile *depfile, const char *path, unsigned depth) {
    struct dirent **items = NULL;
    int count = depth ? scandir(path, &items, is_visible, alphasort) : 0;
    if (depth || !is_folder(path))
        add_input(depfile, path, is_folder(path));
    for (int i = 0; i < count; i++) {
        add_model(depfile, path_join(depfile->c->arena, slice_of(path), slice_of(items[i]->d_name)),
                  depth - 1);
        free(items[i]);
    }
    free(items);
}

static const char *baseline_on_disk(Compilation *c) {
    const char *given = c->options.overrides.baseline, *configured = c->config.baseline_path;
    if (given)
        return *given ? real_path(c->arena, given) : NULL;
    if (!configured || !c->tree.root_path)
        return NULL;
    return path_join(c->arena, slice_of(c->tree.root_path), slice_of(configured));
}

static void add_inputs(Depfile *depfile) {
    Compilation *c = depfile->c;
    if (c->tree.root_path)
        add_entry(depfile, c->tree.root);
    const char *baseline = baseline_on_disk(c);
    if (baseline)
        tree_watch(c, baseline);
    FOR_EACH (const char *, path, c->tree.watched)
        add_input(depfile, *path, is_folder(*path));
    const char *model = c->options.embed_model ? real_path(c->arena, c->options.embed_model) : NULL;
    if (model)
        add_model(depfile, model, MODEL_FOLDER_DEPTH);
}

/* Writing even the same text again would change the time of its folder, which may be an input. */
static int update_file(Arena *arena, const char *path, Slice text) {
    struct stat status;
    Slice old;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        read_file(arena, path, text.size, &old) == 0 && slice_equal(old, text))
        return 0;
    return replace_file(arena, path, text, 0666);
}

/* A path whose folder is missing is left as it is, for the write to report. */
static const char *absolute_or_given(Arena *arena, const char *path) {
    const char *absolute = real_path(arena, path);
    return absolute ? absolute : path;
}

void write_depfile(Compilation *c) {
    const Options *options = &c->options;
    if (!options->depfile || compilation_outcome(c) != EXIT_OK)
        return;
    Depfile depfile = {
        .c = c,
        .here = slice_of(*options->directory == '/' ? NULL : real_path(c->arena, ".")),
        .output = absolute_or_given(c->arena, options->output),
        .depfile = absolute_or_given(c->arena, options->depfile),
        .rule = arena_buffer(c->arena),
        .phony_rules = arena_buffer(c->arena),
    };
    add_path(&depfile.rule, slice_of(options->output));
    buffer_add_byte(&depfile.rule, ':');
    add_inputs(&depfile);
    buffer_add_string(&depfile.rule, "\n\n");
    buffer_add(&depfile.rule, buffer_slice(&depfile.phony_rules));
    int error = update_file(&c->worker->scratch, options->depfile, buffer_slice(&depfile.rule));
    if (error)
        compilation_fail(c, EXIT_IO, "cannot write %s: %s", options->depfile, strerror(error));
    arena_reset(&c->worker->scratch);
}
