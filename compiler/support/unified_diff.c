#include "compiler/support/unified_diff.h"

#include <git2.h>

/* libgit2's own headers know nothing of modes and renames here, so only its hunks are taken. */
static void add_hunks(Buffer *out, Arena *scratch, Slice before, Slice after) {
    git_diff_options options = {
        .version = GIT_DIFF_OPTIONS_VERSION, .flags = GIT_DIFF_FORCE_TEXT, .context_lines = 3};
    git_patch *patch = NULL;
    git_buf text = {0};
    if (git_libgit2_init() < 0 ||
        git_patch_from_buffers(&patch, before.data, before.size, NULL, after.data, after.size, NULL,
                               &options) != 0 ||
        git_patch_to_buf(&text, patch) != 0)
        arena_exhausted(scratch);
    Slice whole = {text.ptr, text.size};
    buffer_add(out, slice_from(whole, slice_find(whole, SLICE("\n@@ ")) + 1));
    git_buf_dispose(&text);
    git_patch_free(patch);
}

static bool needs_escape(char c) {
    return (unsigned char)c < ' ' || is_one_of(c, "\"\\\x7F");
}

/* In C's quotes where need be, as git writes it. A space is quoted too, for GNU patch. */
static void add_path(Buffer *out, const char *prefix, const char *path) {
    bool is_quoted = false;
    for (const char *c = path; *c; c++)
        is_quoted = is_quoted || *c == ' ' || needs_escape(*c);
    buffer_format(out, "%s%s", is_quoted ? "\"" : "", prefix);
    for (; *path; path++)
        if (needs_escape(*path))
            buffer_format(out, "\\%03o", (unsigned char)*path);
        else
            buffer_add_byte(out, *path);
    buffer_add_string(out, is_quoted ? "\"" : "");
}

static void add_path_line(Buffer *out, const char *label, const char *prefix, const char *path) {
    buffer_add_string(out, label);
    add_path(out, path ? prefix : "", path ? path : "/dev/null");
    buffer_add_byte(out, '\n');
}

static const char *mode_of(DiffSide side) {
    return side.executable ? "100755" : "100644";
}

static void add_header(Buffer *out, DiffSide before, DiffSide after) {
    buffer_add_string(out, "diff --git ");
    add_path(out, "a/", before.path ? before.path : after.path);
    add_path_line(out, " ", "b/", after.path ? after.path : before.path);
    if (!before.path || !after.path) {
        buffer_format(out, "%s file mode %s\n", after.path ? "new" : "deleted",
                      mode_of(after.path ? after : before));
        return;
    }
    if (before.executable != after.executable)
        buffer_format(out, "old mode %s\nnew mode %s\n", mode_of(before), mode_of(after));
    if (strcmp(before.path, after.path) != 0) {
        add_path_line(out, "rename from ", "", before.path);
        add_path_line(out, "rename to ", "", after.path);
    }
}

void unified_diff_add(Buffer *out, Arena *scratch, DiffSide before, DiffSide after) {
    bool same_bytes = slice_equal(before.bytes, after.bytes);
    if (same_bytes && slice_equal(slice_of(before.path), slice_of(after.path)) &&
        before.executable == after.executable)
        return;
    add_header(out, before, after);
    if (same_bytes)
        return;
    add_path_line(out, "--- ", "a/", before.path);
    add_path_line(out, "+++ ", "b/", after.path);
    add_hunks(out, scratch, before.bytes, after.bytes);
}
