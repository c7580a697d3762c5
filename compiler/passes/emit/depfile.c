/* Tells make and ninja what an artifact was made from. */
#include "compiler/passes/emit/emit.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include <sys/stat.h>

typedef struct {
    Run *run;
    const Library *library;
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
    Arena *scratch = &depfile->run->worker->scratch;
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
    Run *run = depfile->run;
    const Library *library = depfile->library;
    const char *path = *entry->path
                           ? path_join(&run->worker->scratch, slice_of(library->tree.root_path),
                                       slice_of(entry->path))
                           : library->tree.root_path;
    bool has_children = entry->type == ENTRY_FOLDER || entry->type == ENTRY_SUBMODULE;
    if (has_children ? is_build_folder(depfile, entry, slice_of(path)) : !entry->file)
        return;
    add_input(depfile, path, has_children);
    FOR_EACH (Entry *, child, entry->children)
        add_entry(depfile, *child);
}

static void add_inputs(Depfile *depfile) {
    Run *run = depfile->run;
    const Library *library = depfile->library;
    if (library->tree.root_path)
        add_entry(depfile, library->tree.root);
    FOR_EACH (const char *, path, run->watched)
        add_input(depfile, *path, is_folder(*path));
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

void write_depfile(Run *run, const Library *library) {
    const Options *options = &run->options;
    if (!options->depfile)
        return;
    Depfile depfile = {
        run,
        library,
        .here = slice_of(*options->directory == '/' ? NULL : real_path(run->arena, ".")),
        .output = absolute_or_given(run->arena, options->output),
        .depfile = absolute_or_given(run->arena, options->depfile),
        .rule = arena_buffer(run->arena),
        .phony_rules = arena_buffer(run->arena),
    };
    add_path(&depfile.rule, slice_of(options->output));
    buffer_add_byte(&depfile.rule, ':');
    add_inputs(&depfile);
    buffer_add_string(&depfile.rule, "\n\n");
    buffer_add(&depfile.rule, buffer_slice(&depfile.phony_rules));
    int error = update_file(&run->worker->scratch, options->depfile, buffer_slice(&depfile.rule));
    if (error)
        run_fail(run, EXIT_IO, "cannot write %s: %s", options->depfile, strerror(error));
    arena_reset(&run->worker->scratch);
}
