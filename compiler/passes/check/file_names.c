/* Names that Windows or macOS cannot hold. One is enough to fail a clone there. */
#include "compiler/passes/check/checks.h"
#include "compiler/support/path.h"
#include "formats/text/utf8.h"

#include <stdlib.h>
#include <utf8proc.h>

static bool is_device(Slice name) {
    Slice stem = slice_trim_end(slice_take(&name, '.'));
    return (stem.size == 3 && slice_is_any(stem, "con prn aux nul")) ||
           (stem.size == 4 && slice_is_any(slice_range(stem, 0, 3), "com lpt") &&
            ascii_is_digit(stem.data[3]) && stem.data[3] != '0');
}

static const char *why_unportable(Slice name) {
    for (size_t i = 0; i < name.size; i++)
        if (!ascii_is_alnum(name.data[i]) &&
            ((unsigned char)name.data[i] < ' ' || is_one_of(name.data[i], "<>:\"|?*\\")))
            return "Windows allows no control character in a name, and none of < > : \" | ? * \\";
    if (is_one_of(name.data[name.size - 1], ". "))
        return "Windows allows no dot or space at the end of a name";
    if (is_device(name))
        return "Windows keeps that name for a device";
    return utf8_valid_size(name) < name.size ? "macOS allows only UTF-8 in a name" : NULL;
}

/* As a file system sees it that ignores letter case and Unicode's forms. */
static Slice folded(Arena *arena, Slice name) {
    if (utf8_length(name) == name.size)
        return lower_copy(arena, name);
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_map((const utf8proc_uint8_t *)name.data, (utf8proc_ssize_t)name.size, &mapped,
                 UTF8PROC_COMPOSE);
    Buffer out = arena_buffer(arena);
    Slice composed = mapped ? slice_of((const char *)mapped) : SLICE("");
    for (size_t at = 0; at < composed.size;)
        utf8_add(&out, utf8proc_tolower(utf8_next(composed, &at)));
    free(mapped);
    return out.size ? buffer_slice(&out) : name;
}

static void report_name(Checker *checker, const Entry *entry, const char *why) {
    Diagnostic *diagnostic =
        report_path(checker->worker, CODE_UNPORTABLE_NAME, entry_skill(entry), entry->path,
                    "'%.*s' cannot be checked out everywhere: %s", SLICE_ARGS(entry->name), why);
    add_help(checker->worker, diagnostic, "rename it, and mend what points at it");
    diagnostic->cause = (Cause){"names in this folder cannot be checked out on Windows or macOS",
                                .path = *entry->parent->path ? entry->parent->path : "."};
}

static void check_folder(Checker *checker, const Entry *folder) {
    Arena *scratch = &checker->worker->scratch;
    Map seen = map_for(scratch, folder->children.count);
    for (uint32_t i = 0; i < folder->children.count; i++) {
        const Entry *child = folder->children.items[i];
        if (child->is_leftover)
            continue;
        const char *why = why_unportable(child->name);
        uint32_t *twin = map_at(scratch, &seen, folded(scratch, child->name));
        if (*twin != NONE &&
            !slice_is_any(child->name, ENTRY_FILE_NAME)) /* that has its own code */
            why = arena_format(scratch, "macOS or Windows takes it for the same name as '%.*s'",
                               SLICE_ARGS(folder->children.items[*twin]->name));
        *twin = MIN(*twin, i);
        if (why)
            report_name(checker, child, why);
    }
    arena_reset(scratch);
}

void check_file_names(Checker *checker) {
    FOR_EACH (Entry *const, entry, checker->library->tree.entries)
        if ((*entry)->children.count && !(*entry)->is_leftover)
            check_folder(checker, *entry);
}
