#include "runtime/bundle/folder.h"

#include "formats/text/placeholders.h"

#define MAX_COMMAND_SIZE 1000U
#define SHELL_SAFE "/._-+@%:,="
#define ACTIVE_IN_QUOTES "\"'`$\\!"

/* From the root, as a skill's id is; the root itself is empty. */
static Slice folder_of(Cursor *cursor, uint32_t skill) {
    Slice path = string_at(cursor, skill_at(cursor, skill)->path);
    return slice_is(path, ".") ? SLICE("") : path;
}

static Slice parent_of(Slice path) {
    while (path.size && path.data[--path.size] != '/')
        ;
    return path;
}

static void add_path(Buffer *out, Slice root, Slice folder) {
    while (folder.size && slice_ends_with(root, SLICE("/")))
        root.size--;
    buffer_add(out, root);
    buffer_add_repeated(out, '/', folder.size > 0);
    buffer_add(out, folder);
}

static bool can_be_quoted(Slice text) {
    for (size_t at = 0; at < text.size; at++)
        if ((uint8_t)text.data[at] < ' ' || is_one_of(text.data[at], ACTIVE_IN_QUOTES))
            return false;
    return true;
}

static bool needs_quotes(Slice text) {
    for (size_t at = 0; at < text.size; at++)
        if (is_ascii(text.data[at]) && !ascii_is_alnum(text.data[at]) &&
            !is_one_of(text.data[at], SHELL_SAFE))
            return true;
    return false;
}

/* A backtick begins a command afresh, and an apostrophe opens nothing inside a word. */
static bool ends_in_quotes(Slice before) {
    before = slice_from(before, before.size - MIN(before.size, MAX_COMMAND_SIZE));
    size_t at = before.size;
    while (at && !is_one_of(before.data[at - 1], "\n`"))
        at--;
    char open = 0;
    for (size_t start = at; at < before.size; at++) {
        char c = before.data[at];
        if (open ? c == open
                 : c == '"' || (c == '\'' && (at == start || !ascii_is_alnum(before.data[at - 1]))))
            open = open ? (char)0 : c;
    }
    return open;
}

static bool is_name_byte(char c) {
    return ascii_is_alnum(c) || c == '_';
}

/* The size of the one of these that `text` begins with, or 0. ${NAME:-default} counts as ${NAME}.
 */
static size_t match_placeholder(Slice text, Slice placeholders) {
    while (placeholders.size) {
        Slice word = slice_take(&placeholders, ' '), rest = slice_from(text, word.size);
        bool is_closed = slice_ends_with(word, SLICE("}"));
        if (slice_starts_with(text, word) &&
            (is_closed || !rest.size || !is_name_byte(rest.data[0])))
            return word.size;
        rest = slice_from(text, --word.size);
        if (!is_closed || !slice_starts_with(text, word) || !slice_starts_with(rest, SLICE(":-")))
            continue;
        size_t end = 0;
        while (end < rest.size && !is_one_of(rest.data[end], "{}\n"))
            end++;
        if (slice_starts_with(slice_from(rest, end), SLICE("}")))
            return word.size + end + 1;
    }
    return 0;
}

/* The path that follows a placeholder, without the slash or quote before it. */
static Slice path_after(Slice rest) {
    rest = slice_from(rest, slice_starts_with(rest, SLICE("\"")));
    if (!slice_starts_with(rest, SLICE("/")))
        return SLICE("");
    size_t end = 1;
    while (end < rest.size && (is_name_byte(rest.data[end]) || !is_ascii(rest.data[end]) ||
                               is_one_of(rest.data[end], "/.-")))
        end++;
    while (end > 1 && is_one_of(rest.data[end - 1], "/."))
        end--;
    return slice_range(rest, 1, end);
}

/* The folder, at or above the skill's, from which `path` leads to one of the skill's files. */
static bool find_by_file(Cursor *cursor, uint32_t skill, Slice path, Slice *found) {
    Range files = skill_at(cursor, skill)->files;
    bool is_found = false;
    for (uint32_t i = files.first; i < range_end(files) && path.size; i++) {
        Slice file = string_at(cursor, file_at(cursor, i)->path), folder = folder_of(cursor, skill);
        for (; slice_starts_with(file, SLICE("../")); file = slice_from(file, 3))
            folder = parent_of(folder);
        bool leads_there = slice_starts_with(file, path) &&
                           (file.size == path.size || file.data[path.size] == '/');
        if (leads_there && (!is_found || folder.size < found->size))
            *found = folder;
        is_found |= leads_there;
    }
    return is_found;
}

/* By convention a plugin holds its skills in `skills`. False if that lies at or above the root. */
static bool find_by_convention(Slice folder, Slice *found) {
    for (; folder.size; folder = *found) {
        *found = parent_of(folder);
        if (slice_is(slice_from(folder, found->size + (found->size > 0)), "skills"))
            return true;
    }
    return false;
}

/* Where the library is only a part of the plugin, the way from the plugin to the skill is taken off
 * `*rest` too. */
static Slice plugin_folder(Cursor *cursor, uint32_t skill, Slice *rest) {
    Slice own = folder_of(cursor, skill), path = path_after(*rest), found = {0};
    if (find_by_file(cursor, skill, path, &found) || find_by_convention(own, &found))
        return found;
    if (!slice_starts_with(*rest, SLICE("/skills/")))
        return own;
    slice_take(&path, '/');
    size_t name = slice_take(&path, '/').size;
    *rest = slice_from(*rest, sizeof "/skills" - 1 + (own.size ? 0 : 1 + name));
    return parent_of(own);
}

static void add_quoted_path(Buffer *out, Slice before, Slice root, Slice folder) {
    bool quotes = (needs_quotes(root) || needs_quotes(folder)) && !ends_in_quotes(before);
    buffer_add_repeated(out, '"', quotes);
    add_path(out, root, folder);
    buffer_add_repeated(out, '"', quotes);
}

void folder_fill_in(Cursor *cursor, Buffer *out, Slice text, const char *root, uint32_t skill) {
    size_t copied = 0;
    bool is_safe = can_be_quoted(slice_of(root)) && can_be_quoted(folder_of(cursor, skill));
    for (size_t at = 0; is_safe && at < text.size; at++) {
        /* ${baseDir} is a variable of the script's own. */
        if (text.data[at] != '$' && (text.data[at] != '{' || (at && text.data[at - 1] == '$')))
            continue;
        Slice here = slice_from(text, at);
        size_t own = match_placeholder(here, SLICE("{{baseDir}} " SKILL_FOLDER_PLACEHOLDERS));
        size_t size = own ? own : match_placeholder(here, SLICE(PLUGIN_ROOT_PLACEHOLDERS));
        if (!size)
            continue;
        Slice rest = slice_from(here, size);
        Slice folder = own ? folder_of(cursor, skill) : plugin_folder(cursor, skill, &rest);
        buffer_add(out, slice_range(text, copied, at));
        add_quoted_path(out, slice_range(text, 0, at), slice_of(root), folder);
        copied = text.size - rest.size;
        at = copied - 1;
    }
    buffer_add(out, slice_from(text, copied));
}

void folder_add_note(Cursor *cursor, Buffer *out, const char *root, uint32_t skill) {
    Slice own = folder_of(cursor, skill), plugin = own;
    if (skill_at(cursor, skill)->files.count > 1)
        add_path(out, slice_of(root), own);
    if (!out->size || (can_be_quoted(slice_of(root)) && can_be_quoted(own)))
        return;
    buffer_add(
        out,
        SLICE(" (which ${CLAUDE_SKILL_DIR} and {baseDir} stand for; ${CLAUDE_PLUGIN_ROOT} is "));
    add_path(out, slice_of(root), find_by_convention(own, &plugin) ? plugin : own);
    buffer_add_byte(out, ')');
}
