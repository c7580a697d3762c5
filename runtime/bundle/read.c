#include "runtime/bundle/read.h"

#include "formats/artifact/vocabulary.h"
#include "formats/text/directives.h"
#include "runtime/artifact/lookup.h"

/* Looks at the byte after them too. */
static inline bool has_stray_space(const char *bytes, size_t count) {
    uint8_t faults = 0;
    for (size_t i = 0; i < count; i++)
        faults |=
            (uint8_t)(((uint8_t)bytes[i + 1] < ' ') | ((bytes[i] == ' ') & (bytes[i + 1] == ' ')));
    return faults;
}

/* Nearly every text is, and this test is far quicker than the change: blocks of a fixed size
 * become vector instructions. */
static bool is_one_line(Slice text) {
    enum {
        BLOCK = 16
    };
    size_t at = 0;
    for (; at + BLOCK < text.size; at += BLOCK)
        if (has_stray_space(text.data + at, BLOCK))
            return false;
    return !text.size ||
           (!ascii_is_space(text.data[0]) && !has_stray_space(text.data + at, text.size - 1 - at));
}

static void collapse_spaces(Buffer *out, size_t start) {
    if (is_one_line(slice_from(buffer_slice(out), start)))
        return;
    size_t size = start;
    for (size_t at = start; at < out->size; at++)
        if (!ascii_is_space(out->data[at]))
            out->data[size++] = out->data[at];
        else if (size > start && out->data[size - 1] != ' ')
            out->data[size++] = ' ';
    out->size = size;
}

static void trim_end(Buffer *out, size_t start) {
    while (out->size > start && ascii_is_space(out->data[out->size - 1]))
        out->size--;
}

void add_one_line(Buffer *out, Slice text) {
    size_t start = out->size;
    buffer_add(out, text);
    collapse_spaces(out, start);
    trim_end(out, start);
}

/* A directive that has a line to itself takes the line with it. */
static void remove_directives(Buffer *out, size_t start) {
    Slice rest = slice_from(buffer_slice(out), start);
    size_t size = start;
    const char *kept = rest.data;
    for (Directive directive; directive_next(&rest, &directive); kept = rest.data) {
        memmove(out->data + size, kept, (size_t)(directive.whole.data - kept));
        size += (size_t)(directive.whole.data - kept);
        while (size > start && is_one_of(out->data[size - 1], " \t"))
            size--;
        if ((size == start || out->data[size - 1] == '\n') && slice_starts_with(rest, SLICE("\n")))
            rest = slice_from(rest, 1);
    }
    if (!kept)
        return;
    size_t tail = (size_t)(out->data + out->size - kept);
    memmove(out->data + size, kept, tail);
    out->size = size + tail;
}

void body_add(Cursor *cursor, Buffer *out, const FileRecord *file, uint32_t atom,
              skillrt_level level) {
    const AtomRecord *record = atom_at(cursor, atom);
    uint32_t start = record->offset + record->body, end = atom_end(cursor, file, atom);
    if (level == SKILLRT_SUMMARY) {
        start += record->summary_start;
        end = start + record->summary_size;
    } else if (level == SKILLRT_CORE && record->core) {
        end = start + record->core;
    }
    size_t before = out->size;
    blob_add(cursor, out, file->text, start, end);
    if (record->flags & ATOM_DIRECTIVES)
        remove_directives(out, before);
    if (level == SKILLRT_SUMMARY)
        collapse_spaces(out, before);
    trim_end(out, before);
}

static void add_core(Cursor *cursor, Buffer *out, const FileRecord *file, uint32_t atom) {
    const AtomRecord *record = atom_at(cursor, atom);
    if (record->level && record->part == 1) {
        buffer_add_repeated(out, '#', record->level);
        buffer_add_byte(out, ' ');
        add_one_line(out, atom_heading(cursor, record));
        buffer_add(out, SLICE("\n\n"));
    }
    size_t before = out->size;
    body_add(cursor, out, file, atom, SKILLRT_CORE);
    if (record->core) {
        buffer_add(out, SLICE("\n\n(more: "));
        ref_add_id(cursor, out, (skillrt_ref){SKILLRT_ATOM, atom}, ID_FOR_AGENT);
        buffer_add_byte(out, ')');
    }
    if (out->size > before)
        buffer_add(out, SLICE("\n\n"));
}

static void add_outline(Cursor *cursor, Buffer *out, const FileRecord *file, uint32_t atom) {
    const AtomRecord *record = atom_at(cursor, atom);
    if (!record->tokens && (file->flags & FILE_MARKDOWN))
        return;
    buffer_add(out, SLICE("- "));
    ref_add_id(cursor, out, (skillrt_ref){SKILLRT_ATOM, atom}, ID_FOR_AGENT);
    buffer_format(out, " (%s, %u tokens)%s", kind_name(record->kind), record->tokens,
                  record->summary_size ? ": " : "");
    body_add(cursor, out, file, atom, SKILLRT_SUMMARY);
    buffer_add_byte(out, '\n');
}

static void add_file(Cursor *cursor, Buffer *out, uint32_t index, skillrt_level level) {
    const FileRecord *file = file_at(cursor, index);
    if (level == SKILLRT_FULL || (level == SKILLRT_CORE && !(file->flags & FILE_MARKDOWN))) {
        file_add_original(cursor, out, file);
        return;
    }
    for (uint32_t atom = file->atoms.first; atom < range_end(file->atoms) && cursor_ok(cursor);
         atom++)
        (level == SKILLRT_CORE ? add_core : add_outline)(cursor, out, file, atom);
}

static void add_skill(Cursor *cursor, Buffer *out, uint32_t index, skillrt_level level) {
    const SkillRecord *skill = skill_at(cursor, index);
    if (level == SKILLRT_FULL) {
        Blob text = file_at(cursor, skill->files.first)->text;
        blob_add(cursor, out, text, 0, text.size);
        return;
    }
    add_one_line(out, string_at(cursor, skill->name));
    buffer_add(out, SLICE(": "));
    add_one_line(out, string_at(cursor, skill->description));
    buffer_add(out, SLICE("\n\n"));
    uint32_t count = level == SKILLRT_CORE ? 1 : skill->files.count;
    for (uint32_t i = 0; i < count && cursor_ok(cursor); i++)
        add_file(cursor, out, skill->files.first + i, level);
}

static void add_atom(Cursor *cursor, Buffer *out, uint32_t atom, skillrt_level level) {
    uint32_t index = file_of_atom(cursor, atom);
    const FileRecord *file = file_at(cursor, index);
    if (!(file->flags & FILE_MARKDOWN)) {
        add_file(cursor, out, index, level);
    } else if (level == SKILLRT_FULL) {
        blob_add(cursor, out, file->text, atom_at(cursor, atom)->offset,
                 atom_end(cursor, file, atom));
    } else {
        body_add(cursor, out, file, atom, level);
        buffer_add_repeated(out, '\n', out->size > 0);
    }
}

void ref_add_text(Cursor *cursor, Buffer *out, skillrt_ref ref, skillrt_level level) {
    switch (ref.type) {
    case SKILLRT_SKILL: add_skill(cursor, out, ref.index, level); break;
    case SKILLRT_FILE: add_file(cursor, out, ref.index, level); break;
    case SKILLRT_ATOM: add_atom(cursor, out, ref.index, level); break;
    }
}
