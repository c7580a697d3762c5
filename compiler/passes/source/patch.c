/*
 * Applies a unified diff, from git or from diff -u, to a source's files in memory. A hunk may have
 * moved, but its lines must match exactly, apart from their endings. libgit2 can apply patches too,
 * but only in a repository, and only at the very lines that they name.
 */
#include "compiler/passes/source/mounting.h"
#include "compiler/support/path.h"
#include "formats/text/utf8.h"
#include "runtime/host/target.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_PATCH_SIZE (64U << 20)

typedef ARRAY(Slice) Lines; /* each with its ending */

typedef struct {
    Arena *arena;
    const Mount *mount;
    MountFiles *files;
    Slice rest;    /* of the patch */
    uint32_t line; /* the last one taken */
    uint32_t changes;
    const char *fault;
} Patcher;

/* What the header of one file's part says. A NULL path is /dev/null. */
typedef struct {
    const char *old_path, *new_path;
    int mode; /* 0 if it stays */
} FileChange;

typedef struct {
    Lines old, new;
    unsigned long start; /* of `old`, from 0 */
} Hunk;

static Slice take_line(Slice *text) {
    Slice line = slice_range(*text, 0, slice_find_byte(*text, '\n') + 1);
    *text = slice_from(*text, line.size);
    return line;
}

static Slice without_ending(Slice line) {
    line.size -= slice_ends_with(line, SLICE("\n"));
    line.size -= slice_ends_with(line, SLICE("\r"));
    return line;
}

static Slice with_ending(Arena *arena, Slice line) {
    char *text = arena_string(arena, line);
    text[line.size] = '\n';
    return (Slice){text, line.size + 1};
}

/* Takes the next line if it begins so, and gives the rest of it. */
static bool take_if(Patcher *p, const char *opening, Slice *rest) {
    if (!p->rest.size || !slice_starts_with(p->rest, slice_of(opening)))
        return false;
    p->line++;
    *rest = slice_from(take_line(&p->rest), strlen(opening));
    return true;
}

/* git puts a name with unusual bytes in C's quotes; diff -u puts a tab and a time after it. */
static Slice unquoted(Arena *arena, Slice name) {
    name = without_ending(name);
    if (!slice_starts_with(name, SLICE("\"")))
        return slice_trim(slice_take(&name, '\t'));
    Buffer out = arena_buffer(arena);
    for (size_t at = 1; at < name.size && name.data[at] != '"'; at++) {
        bool is_escaped = name.data[at] == '\\' && at + 1 < name.size;
        at += is_escaped;
        bool is_octal = is_escaped && ascii_is_digit(name.data[at]);
        buffer_add_byte(
            &out,
            (char)(is_octal ? strtol(arena_string(arena, slice_range(name, at, at + 3)), NULL, 8)
                            : name.data[at]));
        at += is_octal ? 2 : 0;
    }
    return buffer_slice(&out);
}

/* A patch may be made at the repository's top, in its subdir, or in what `extract` has written. */
static const char *path_in_source(Patcher *p, Slice written, bool has_prefix) {
    Slice path = unquoted(p->arena, written);
    if (slice_is(path, "/dev/null"))
        return NULL;
    if (has_prefix && !mount_file_at(p->files, path) && slice_contains(path, SLICE("/")))
        slice_take(&path, '/');
    const char *outer[] = {p->mount->folder, p->mount->subdir};
    for (size_t i = 0; i < COUNT_OF(outer); i++)
        if (*outer[i] && !mount_file_at(p->files, path) && path_is_within(path, slice_of(outer[i])))
            path = slice_from(path, strlen(outer[i]) + 1);
    if (!path_is_safe(path))
        p->fault =
            arena_format(p->arena, "the path '%.*s' leads out of the source", SLICE_ARGS(path));
    return arena_string(p->arena, path);
}

static unsigned long take_range(const char **at, unsigned long *start) {
    char *end = NULL;
    *start = strtoul(*at + 1, &end, 10);
    unsigned long count = *end == ',' ? strtoul(end + 1, &end, 10) : 1;
    *at = end + (*end == ' ');
    return count;
}

/* Whether lines to add or remove come next, perhaps after some context. `--` begins a signature. */
static bool is_change(Slice text) {
    while (slice_starts_with(text, SLICE(" ")) || (text.size && is_one_of(text.data[0], "\r\n")))
        take_line(&text);
    Slice line = slice_trim(take_line(&text));
    bool is_header =
        slice_starts_with(line, SLICE("--- ")) && slice_starts_with(text, SLICE("+++ "));
    return line.size && is_one_of(line.data[0], "+-") && !is_header && !slice_is(line, "--");
}

static Hunk take_hunk(Patcher *p, Slice ranges) {
    Hunk hunk = {0};
    const char *at = arena_format(p->arena, "%.*s  ", SLICE_ARGS(ranges));
    unsigned long unused, old_count = take_range(&at, &hunk.start),
                          new_count = take_range(&at, &unused);
    hunk.start -= old_count && hunk.start;
    for (Slice line = {0}, note;
         !p->fault && (hunk.old.count < old_count || hunk.new.count < new_count);) {
        /* Editors strip the space from an empty line of context. */
        char sign =
            take_if(p, "", &line) ? (char)(without_ending(line).size ? line.data[0] : ' ') : '\0';
        line = slice_from(line, sign && without_ending(line).size);
        /* Only this note takes a line's ending away; the end of the patch does not. */
        line = without_ending(line);
        if (!take_if(p, "\\", &note))
            line = with_ending(p->arena, line);
        if (sign == ' ' || sign == '-')
            PUSH(p->arena, hunk.old, line);
        if (sign == ' ' || sign == '+')
            PUSH(p->arena, hunk.new, line);
        if (!sign || !is_one_of(sign, " -+"))
            p->fault = "this hunk has fewer lines than it says";
    }
    if (!p->fault &&
        (hunk.old.count > old_count || hunk.new.count > new_count || is_change(p->rest)))
        p->fault = "this hunk has more lines than it says";
    return hunk;
}

static bool matches_at(const Lines *lines, const Hunk *hunk, unsigned long at) {
    for (uint32_t i = 0; i < hunk->old.count; i++)
        if (!slice_equal(without_ending(lines->items[at + i]), without_ending(hunk->old.items[i])))
            return false;
    return true;
}

/* The place from `first` on that is nearest to where the hunk says it is; or NONE. */
static uint32_t find_hunk(const Lines *lines, const Hunk *hunk, uint32_t first) {
    uint32_t best = NONE;
    for (uint32_t at = first;
         (uint64_t)at + hunk->old.count <= lines->count && (best == NONE || best < hunk->start);
         at++)
        if (matches_at(lines, hunk, at) &&
            (best == NONE || at <= hunk->start || at - hunk->start < hunk->start - best))
            best = at;
    return best;
}

/* New lines end as the file's first does, whatever a checkout has done to the patch. */
static void add_lines(Buffer *out, const Lines *added, const Lines *file) {
    bool has_crlf = file->count && slice_ends_with(file->items[0], SLICE("\r\n"));
    FOR_EACH (const Slice, line, *added) {
        buffer_add(out, without_ending(*line));
        if (slice_ends_with(*line, SLICE("\n")))
            buffer_add_string(out, has_crlf ? "\r\n" : "\n");
    }
}

static Slice apply_hunks(Patcher *p, const char *path, Slice bytes) {
    Lines lines = {0};
    while (bytes.size)
        PUSH(p->arena, lines, take_line(&bytes));
    Buffer out = arena_buffer(p->arena);
    uint32_t done = 0;
    for (Slice ranges; !p->fault && take_if(p, "@@ ", &ranges);) {
        uint32_t line = p->line;
        Hunk hunk = take_hunk(p, ranges);
        uint32_t at = p->fault ? done : find_hunk(&lines, &hunk, done);
        if (at == NONE) {
            p->line = line;
            bool is_applied =
                hunk.new.count &&find_hunk(&lines, &(Hunk){.old = hunk.new}, done) != NONE;
            p->fault = arena_format(p->arena, "%s %s", path,
                                    is_applied ? "has this change already"
                                               : "does not have the lines of this hunk");
            break;
        }
        while (done < at)
            buffer_add(&out, lines.items[done++]);
        add_lines(&out, &hunk.new, &lines);
        done += hunk.old.count;
    }
    while (done < lines.count)
        buffer_add(&out, lines.items[done++]);
    return (Slice){buffer_string(&out), out.size};
}

static void apply_change(Patcher *p, FileChange change) {
    MountFile *old = change.old_path ? mount_file_at(p->files, slice_of(change.old_path)) : NULL;
    bool is_new = change.new_path && !slice_is(slice_of(change.old_path), change.new_path);
    if (change.old_path && (!old || old->type != ENTRY_FILE))
        p->fault = arena_format(p->arena, "the source has no file %s", change.old_path);
    else if (is_new && mount_file_at(p->files, slice_of(change.new_path)))
        p->fault = arena_format(p->arena, "the source has %s already", change.new_path);
    if (p->fault)
        return;
    MountFile file = {change.new_path, ENTRY_FILE,
                      apply_hunks(p, slice_of(change.old_path).data, old ? old->bytes : SLICE("")),
                      change.mode ? change.mode & 0100 : old && old->executable};
    if (old)
        old->bytes = (Slice){0};
    if (change.new_path)
        mount_file_put(p->arena, p->files, file);
    p->changes++;
}

static int mode_of(Arena *arena, Slice text) {
    return (int)strtol(arena_string(arena, text), NULL, 8);
}

/* "a/NAME b/NAME" is all that names a file whose text does not change. */
static void take_git_header(Patcher *p, Slice names, FileChange *change) {
    names = without_ending(names);
    change->old_path = change->new_path =
        path_in_source(p, slice_from(names, names.size / 2 + 1), true);
    p->fault = NULL; /* the halves of a renaming are no paths, and the lines below replace them */
    for (Slice rest; !p->fault;)
        if (take_if(p, "new mode ", &rest)) {
            change->mode = mode_of(p->arena, rest);
        } else if (take_if(p, "new file mode ", &rest)) {
            *change = (FileChange){NULL, change->new_path, mode_of(p->arena, rest)};
        } else if (take_if(p, "deleted file mode ", &rest)) {
            change->new_path = NULL;
        } else if (take_if(p, "rename from ", &rest)) {
            change->old_path = path_in_source(p, rest, false);
        } else if (take_if(p, "rename to ", &rest)) {
            change->new_path = path_in_source(p, rest, false);
        } else if (take_if(p, "GIT binary", &rest) || take_if(p, "Binary files", &rest) ||
                   take_if(p, "copy from ", &rest)) {
            p->fault = "a patch cannot copy a file, or change a binary one";
        } else if (!take_if(p, "index ", &rest) && !take_if(p, "old mode ", &rest) &&
                   !take_if(p, "similarity ", &rest)) {
            return;
        }
}

/* diff -u compares SKILL.md.orig with SKILL.md, or two folders of which one may lack the file. With
 * -N, it dates a missing file at the epoch, in local time. */
static FileChange plain_change(const Patcher *p, FileChange named, Slice new_line) {
    const char *path =
        mount_file_at(p->files, slice_of(named.new_path)) ? named.new_path : named.old_path;
    Slice ranges = slice_range(p->rest, 0, slice_find_byte(p->rest, '\n'));
    if (slice_starts_with(ranges, SLICE("@@ -0,0 ")) && !mount_file_at(p->files, slice_of(path)))
        return (FileChange){.new_path = named.new_path};
    bool is_gone = slice_contains(ranges, SLICE(" +0,0 @@")) &&
                   (slice_contains(new_line, SLICE("\t1970-01-01")) ||
                    slice_contains(new_line, SLICE("\t1969-12-31")));
    return (FileChange){.old_path = path, .new_path = is_gone ? NULL : path};
}

/* Anything else, such as the message of `git format-patch`, is passed over. */
static void take_part(Patcher *p) {
    FileChange change = {0};
    Slice old, new;
    bool is_from_git = take_if(p, "diff --git ", &old);
    if (is_from_git)
        take_git_header(p, old, &change);
    bool has_names = take_if(p, "--- ", &old) && take_if(p, "+++ ", &new);
    if (has_names) {
        change.old_path = path_in_source(p, old, true);
        change.new_path = path_in_source(p, new, true);
    }
    if (!is_from_git && change.old_path && change.new_path)
        change = plain_change(p, change, new);
    if (!p->fault && (is_from_git || has_names))
        apply_change(p, change);
    else if (!p->fault && take_if(p, "@@ -", &old))
        p->fault = "this hunk does not follow a file's names or another hunk";
    else if (!p->fault)
        take_if(p, "", &old);
}

bool apply_patch(const Lister *lister, const Mount *mount, const char *path, MountFiles *files) {
    Run *run = lister->run;
    const Tree *tree = lister->tree;
    Content content = source_read_path(tree, run->arena, path, MAX_PATCH_SIZE);
    if (content.outcome != READ_OK) {
        run_fail(run, content.outcome == READ_FAILED ? EXIT_IO : EXIT_BAD_INPUT,
                 "cannot read the patch %s of the source '%s': %s", path, mount->name,
                 content.cause);
        return false;
    }
    if (tree->root_path)
        run_watch(run, path_join(run->arena, slice_of(tree->root_path), slice_of(path)));
    /* PowerShell's > writes UTF-16. Other bytes stay as they are, since the file has them so too.
     */
    Encoding encoding = encoding_of(content.bytes);
    Slice text =
        encoding >= ENCODING_UTF16LE ? to_utf8(run->arena, content.bytes, encoding) : content.bytes;
    Patcher p = {run->arena, mount, files,
                 .rest = slice_from(
                     text, slice_starts_with(text, SLICE(UTF8_BOM)) ? sizeof UTF8_BOM - 1 : 0)};
    while (p.rest.size && !p.fault)
        take_part(&p);
    if (p.fault)
        run_fail(run, EXIT_BAD_INPUT, "%s:%u: this patch does not apply to the source '%s': %s",
                 path, p.line, mount->name, p.fault);
    else if (!p.changes)
        run_fail(run, EXIT_BAD_INPUT, "%s holds no patch; make one with `git diff` or `diff -u`",
                 path);
    return run->status == EXIT_OK;
}
