#include "runtime/bundle/projection.h"

#include "formats/text/directives.h"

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

void projection_add(skillrt_context *context, Buffer *out, const FileRecord *file, uint32_t atom,
                    skillrt_level level) {
    const AtomRecord *record = atom_at(context, atom);
    uint32_t start = record->offset + record->body, end = atom_end(context, file, atom);
    if (level == SKILLRT_SUMMARY) {
        start += record->summary_start;
        end = start + record->summary_size;
    } else if (level == SKILLRT_CORE && record->core) {
        end = start + record->core;
    }
    size_t before = out->size;
    blob_add(context, out, file->text, start, end);
    if (record->flags & ATOM_DIRECTIVES)
        remove_directives(out, before);
    if (level == SKILLRT_SUMMARY)
        collapse_spaces(out, before);
    trim_end(out, before);
}
