#include "compiler/model/position.h"

#include "formats/text/utf8.h"

Position position_after(Position start, Slice text) {
    for (size_t size; (size = slice_find_byte(text, '\n')) < text.size;) {
        start = (Position){start.line + 1, 1};
        text = slice_from(text, size + 1);
    }
    start.column += (uint32_t)utf8_length(text);
    return start;
}

Position place_position(Place place) {
    const File *file = place.file;
    if (!file)
        return (Position){0, 0};
    uint32_t line = file_line_at(file, place.start);
    uint32_t start = line > 1 ? line_start(file->text, MIN(place.start, file->text.size - 1)) : 0;
    return position_after((Position){line, 1}, slice_range(file->text, start, place.start));
}

Span place_span(Place place, Position start) {
    return (Span){start,
                  place.file ? position_after(start, slice_trim_end(place_text(place))) : start};
}
