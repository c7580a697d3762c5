#include "compiler/syntax/markdown_lines.h"

/* The size of the list marker that a text opens with, or 0. */
static inline size_t marker_size(Slice text) {
    size_t digits = 0;
    while (digits < text.size && digits < 9 && ascii_is_digit(text.data[digits]))
        digits++;
    if (digits == text.size)
        return 0;
    char c = text.data[digits];
    bool is_marker = digits ? c == '.' || c == ')' : c == '-' || c == '*' || c == '+';
    return is_marker && (digits + 1 == text.size || ascii_is_space(text.data[digits + 1]))
               ? digits + 1
               : 0;
}

size_t container_size(Slice text) {
    return text.size && text.data[0] == '>' ? 1 : marker_size(text);
}

Slice markdown_strip_containers(Slice line) {
    /* No space or marker comes after '>' in ASCII, and every letter does. */
    for (size_t size = 1; size && line.size && (uint8_t)line.data[0] <= '>';) {
        line = slice_trim_start(line);
        size = container_size(line);
        line = slice_from(line, size);
    }
    return line;
}

size_t fence_length(Slice text) {
    if (!text.size || (text.data[0] != '`' && text.data[0] != '~'))
        return 0;
    size_t length = 1;
    while (length < text.size && text.data[length] == text.data[0])
        length++;
    return length >= 3 ? length : 0;
}

bool line_is_fence(Slice line) {
    return fence_length(markdown_strip_containers(line)) > 0;
}

bool line_is_break(Slice line) {
    line = slice_trim_end(line);
    size_t marks = 0, at = line.size;
    while (at > 0 &&
           (line.data[at - 1] == line.data[line.size - 1] || ascii_is_space(line.data[at - 1])))
        marks += !ascii_is_space(line.data[--at]);
    return marks >= 3 && is_one_of(line.data[line.size - 1], "-*_") &&
           !line_has_text(slice_range(line, 0, at));
}

bool line_is_atx_heading(Slice line) {
    line = markdown_strip_containers(line);
    size_t hashes = 0;
    while (hashes < line.size && line.data[hashes] == '#')
        hashes++;
    return hashes >= 1 && hashes <= 6 && (hashes == line.size || ascii_is_space(line.data[hashes]));
}

bool line_opens_item(Slice line) {
    while ((line = slice_trim_start(line)).size && line.data[0] == '>')
        line = slice_from(line, 1);
    return marker_size(line) > 0;
}

bool line_opens_quote(Slice line) {
    return slice_starts_with(slice_trim_start(line), SLICE(">"));
}

bool line_has_text(Slice line) {
    return markdown_strip_containers(line).size > 0;
}

bool line_has_content(Slice line) {
    line = markdown_strip_containers(line);
    return line.size && !(line.data[0] == '[' && slice_contains(line, SLICE("]:")));
}
