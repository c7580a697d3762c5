#include "compiler/tools/edit/subject.h"

#include "compiler/support/path.h"
#include "compiler/syntax/encoding.h"
#include "formats/text/utf8.h"

#include "compiler/report/report.h"
#include <iconv.h>
#include <stdio.h>

Skill *subject_find(Compilation *c) {
    if (c->run->status != EXIT_OK)
        return NULL;
    const Entry *folder = tree_find(&c->library->tree, slice_of(c->library->tree.scope));
    if (!folder || !folder->skill)
        run_fail(c->run, EXIT_BAD_INPUT, "%s has no SKILL.md; name the folder of one skill",
                 c->run->options.directory);
    return folder ? folder->skill : NULL;
}

ExitStatus subject_conclude(const Arguments *arguments, Compilation *c) {
    ExitStatus status = c->run->status;
    if (c->run->failure)
        command_error(arguments, status, "%s", c->run->failure);
    else if (status != EXIT_OK)
        print_diagnostics(c);
    compilation_free(c);
    return status;
}

Entry *subject_entry(const Compilation *c, const Skill *skill) {
    return tree_find(&c->library->tree, slice_of(skill->folder.size ? skill->path : ""));
}

const char *subject_folder(const Compilation *c, const Skill *skill) {
    return path_join(c->arena, slice_of(c->library->tree.root_path),
                     slice_of(skill->folder.size ? skill->path : ""));
}

static Slice widened(Arena *arena, Slice text, Encoding encoding) {
    const char *names[] = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
    size_t capacity = 4 * text.size + 4, room = capacity;
    char *wide = arena_allocate_raw(arena, capacity), *end = wide;
    iconv_t converter = iconv_open(names[encoding - ENCODING_UTF16LE], "UTF-8");
    if ((intptr_t)converter == -1)
        arena_exhausted(arena);
    bool is_whole = iconv(converter, (char **)&text.data, &text.size, &end, &room) == 0;
    iconv_close(converter);
    return is_whole ? (Slice){wide, capacity - room} : (Slice){0};
}

static bool has_bom(const File *file) {
    if (file->encoding == ENCODING_UTF8)
        return slice_starts_with(file->bytes, SLICE(UTF8_BOM));
    return slice_starts_with(file->bytes, SLICE("\xFF\xFE")) ||
           slice_contains(slice_range(file->bytes, 0, 4), SLICE("\xFE\xFF"));
}

Slice text_as_saved(Arena *arena, const File *file, Slice text) {
    if (!file_is_markdown(file))
        return text;
    if (file->encoding == ENCODING_WINDOWS_1252)
        return slice_equal(text, file->text) ? file->bytes : (Slice){0};
    Buffer bytes = arena_buffer(arena);
    buffer_add_string(&bytes, has_bom(file) ? UTF8_BOM : "");
    Slice saved = file_as_utf8(arena, file), first_line = slice_range(saved, 0, line_end(saved, 0));
    const char *ending = slice_ends_with(first_line, SLICE("\r\n")) ? "\r\n"
                         : first_line.size == saved.size && slice_contains(saved, SLICE("\r"))
                             ? "\r"
                             : "\n";
    for (size_t i = 0; i < text.size; i++)
        buffer_add(&bytes, text.data[i] == '\n' ? slice_of(ending) : slice_range(text, i, i + 1));
    text = slice_of(buffer_string(&bytes));
    return file->encoding == ENCODING_UTF8 ? text : widened(arena, text, file->encoding);
}

void add_blank_line(Buffer *out) {
    while (out->size && !slice_ends_with(buffer_slice(out), SLICE("\n\n")))
        buffer_add_byte(out, '\n');
}

static bool needs_escape(int32_t code) {
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || code == 0x2028 || code == 0x2029 ||
           code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

static bool can_be_plain(Slice text) {
    if (!text.size || !ascii_is_letter(text.data[0]) || is_one_of(text.data[text.size - 1], " :") ||
        slice_contains(text, SLICE(": ")) || slice_contains(text, SLICE(" #")) ||
        slice_is_any(text, "true false null yes no on off y n"))
        return false;
    for (size_t at = 0; at < text.size;)
        if (needs_escape(utf8_next(text, &at)))
            return false;
    return true;
}

void add_yaml_string(Buffer *out, Slice text) {
    if (can_be_plain(text)) {
        buffer_add(out, text);
        return;
    }
    buffer_add_byte(out, '"');
    for (size_t at = 0; at < text.size;) {
        int32_t code = utf8_next(text, &at);
        if (code == '"' || code == '\\' || code == '\n')
            buffer_format(out, "\\%c", code == '\n' ? 'n' : (char)code);
        else if (needs_escape(code))
            buffer_format(out, "\\u%04X", (unsigned)(code < 0 ? REPLACEMENT_CHARACTER : code));
        else
            utf8_add(out, code);
    }
    buffer_add_byte(out, '"');
}
