#include "compiler/report/excerpt.h"

#include "formats/text/utf8.h"

#include <utf8proc.h>

#define EXCERPT_WIDTH 100  /* in columns */
#define LEAD_CHARACTERS 30 /* kept before the place, in a line that is cut */
#define LOOK_BYTES 1024    /* no more of a line can fit */
#define TAB_WIDTH 4
#define ELLIPSIS "..."

/* Joiners shape emoji and several scripts, so they are spelled out only where they are the fault.
 */
static bool is_spelled_out(int32_t code, bool is_marked) {
    utf8proc_category_t category = utf8proc_category(code);
    if (code == 0x200C || code == 0x200D)
        return is_marked;
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP || code >= 0xE0000;
}

/* Returns the columns that it takes. */
static size_t add_character(Buffer *out, int32_t code, size_t column, bool is_marked) {
    if (code >= ' ' && code <= '~') {
        buffer_add_byte(out, (char)code);
        return 1;
    }
    size_t before = out->size;
    code = code < 0 ? REPLACEMENT_CHARACTER : code;
    if (code == '\t') {
        buffer_add_repeated(out, ' ', TAB_WIDTH - column % TAB_WIDTH);
    } else if (is_spelled_out(code, is_marked)) {
        buffer_format(out, "<U+%04X>", (unsigned)code);
    } else {
        utf8_add(out, code);
        return (size_t)utf8proc_charwidth(code);
    }
    return out->size - before;
}

/* Draws from `at` until the line ends or the width is used up. False if it was cut short. */
static bool add_from(Buffer *out, Place place, size_t at, Caret *caret) {
    Slice text = place.file->text;
    size_t column = 0, limit = MIN(text.size, (size_t)place.start + LOOK_BYTES);
    if (at > 0 && text.data[at - 1] != '\n') {
        buffer_add(out, SLICE(ELLIPSIS));
        column = sizeof ELLIPSIS - 1;
    }
    *caret = (Caret){column, 0};
    while (at < limit && text.data[at] != '\n' && (column < EXCERPT_WIDTH || at <= place.start)) {
        bool is_before = at < place.start, is_marked = !is_before && at < place.end;
        size_t width = add_character(out, utf8_next(text, &at), column, is_marked);
        column += width;
        caret->indent += is_before ? width : 0;
        caret->width += is_marked ? width : 0;
    }
    caret->width = MAX(caret->width, 1);
    return at == text.size || text.data[at] == '\n';
}

static size_t back_up(Slice text, size_t at, size_t characters) {
    for (; characters && at > 0 && text.data[at - 1] != '\n'; characters--)
        for (at--; at > 0 && utf8_is_continuation(text.data[at]);)
            at--;
    return at;
}

Caret excerpt_add(Buffer *out, Place place) {
    Slice text = place.file->text;
    size_t before = out->size;
    Caret caret;
    bool reaches_end = add_from(out, place, back_up(text, place.start, EXCERPT_WIDTH), &caret);
    if (caret.indent > EXCERPT_WIDTH || (!reaches_end && caret.indent > EXCERPT_WIDTH / 2)) {
        out->size = before;
        reaches_end = add_from(out, place, back_up(text, place.start, LEAD_CHARACTERS), &caret);
    }
    if (!reaches_end)
        buffer_add(out, SLICE(ELLIPSIS));
    return caret;
}
