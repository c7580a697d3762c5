/*
 * Tells make and ninja what an artifact was made from.
 *
 * Each of them, and CMake, has characters that it cannot read in a depfile. All follow symlinks,
 * so a path with such a character is reached through one, in a folder beside the depfile.
 */
#include "compiler/passes/emit/emit.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "formats/base/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define NOT_FOR_NINJA "\"&'*;<>?\\^`|\x7F"

typedef struct {
    Run *run;
    const Library *library;
    Slice here; /* paths are relative to this, as the tree's was; or empty */
    const char *output, *depfile, *links; /* absolute */
    int error;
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

/* Up to the end of the last component that some tool misreads; empty if there is none. */
static Slice odd_part(Slice path) {
    for (size_t i = path.size; i-- > 0;)
        if (cannot_be_spelled(path, i) || is_one_of(path.data[i], NOT_FOR_NINJA "#$:[") ||
            slice_starts_with(slice_from(path, i), SLICE(")/"))) /* CMake drops a last `/.` */
            return slice_range(path, 0, i + slice_find_byte(slice_from(path, i), '/'));
    return SLICE("");
}

/* Where no symlink can help, make finds the file by a wildcard. */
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

/* Writing even the same text again would change the time of its folder, which may be an input. */
static int update_file(Arena *arena, const char *path, Slice text) {
    struct stat status;
    Slice old;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        read_file(arena, path, text.size, &old) == 0 && slice_equal(old, text))
        return 0;
    return replace_file(arena, path, text, 0666);
}

/* Backup tools, git and skillc itself pass over a folder with these files. */
static int make_links_folder(Arena *arena, const char *path) {
    static const char *const marks[][2] = {
        {"CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n"}, {".gitignore", "*\n"}};
    if (mkdir(path, 0777) != 0)
        return errno == EEXIST ? 0 : errno;
    int error = 0;
    for (size_t i = 0; !error && i < COUNT_OF(marks); i++)
        error = replace_file(arena, path_join(arena, slice_of(path), slice_of(marks[i][0])),
                             slice_of(marks[i][1]), 0666);
    return error;
}

static const char *spelled(const Depfile *depfile, const char *absolute) {
    Arena *scratch = &depfile->run->worker->scratch;
    return depfile->here.size ? path_relative(scratch, depfile->here, slice_of(absolute))
                              : absolute;
}

/* The path as it is if every tool can read it; else a way to it through a symlink. */
static const char *plain_path(Depfile *depfile, const char *path) {
    Arena *scratch = &depfile->run->worker->scratch;
    Slice odd = odd_part(slice_of(path));
    const char *links = odd.size ? spelled(depfile, depfile->links) : NULL;
    if (!links || odd_part(slice_of(links)).size)
        return path;
    const char *absolute = arena_format(scratch, "/%s", path_resolve(scratch, depfile->here, odd));
    const char *target = path_relative(scratch, slice_of(depfile->links), slice_of(absolute));
    const char *link =
        arena_format(scratch, "%s/%016" PRIx64, links, hash_bytes(target, strlen(target)));
    if (!depfile->error)
        depfile->error = make_links_folder(scratch, links);
    if (!depfile->error && symlink(target, link) != 0 && errno != EEXIST)
        depfile->error = errno;
    return arena_format(scratch, "%s%s", link, path + odd.size);
}

static void add_input(Depfile *depfile, const char *absolute, bool is_folder) {
    Arena *scratch = &depfile->run->worker->scratch;
    if (strcmp(absolute, depfile->output) == 0 || strcmp(absolute, depfile->depfile) == 0)
        return;
    const char *path = spelled(depfile, absolute);
    if (is_folder) /* the dot keeps a folder such as `docs` apart from a target of that name */
        path = path_join(scratch, slice_of(path), SLICE("."));
    path = plain_path(depfile, path);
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
    if (entry->mount) /* what it was read from is watched */
        return;
    if (entry->is_leftover && !holds_stored_file(entry))
        return;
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

/* A path whose folder is missing is left as it is, for the write to report. */
static const char *absolute_or_given(Arena *arena, const char *path) {
    const char *absolute = real_path(arena, path);
    return absolute ? absolute : path;
}

/* Only the paths of the output, and of the depfile's own folder, can still be such. */
static void warn_of_odd_paths(Buffer *rule) {
    const char *text = buffer_string(rule);
    for (const char *odd = text; (odd = strpbrk(odd, NOT_FOR_NINJA)); odd++)
        if (*odd != '\\') {
            fputs("skillc: warning: ninja cannot read the path of the output or the depfile, and "
                  "will build at every run; keep \" & ' * ; < > ? \\ ^ ` | = % out of them\n",
                  stderr);
            return;
        }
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
    depfile.links = arena_format(run->arena, "%s.links", depfile.depfile);
    add_path(&depfile.rule, slice_of(options->output));
    buffer_add_byte(&depfile.rule, ':');
    add_inputs(&depfile);
    buffer_add_string(&depfile.rule, "\n\n");
    buffer_add(&depfile.rule, buffer_slice(&depfile.phony_rules));
    if (depfile.error)
        run_fail(run, EXIT_IO, "cannot write %s.links: %s", options->depfile,
                 strerror(depfile.error));
    warn_of_odd_paths(&depfile.rule);
    int error = update_file(&run->worker->scratch, options->depfile, buffer_slice(&depfile.rule));
    if (error)
        run_fail(run, EXIT_IO, "cannot write %s: %s", options->depfile, strerror(error));
    arena_reset(&run->worker->scratch);
}
