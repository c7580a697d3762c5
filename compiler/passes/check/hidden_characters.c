/* Characters that a model reads and a reviewer does not see, or sees in another order. */
#include "compiler/passes/check/checks.h"
#include "formats/base/sieve.h"
#include "formats/text/utf8.h"

#define BLACK_FLAG 0x1F3F4
#define FIRST_TAG 0xE0000
#define CANCEL_TAG 0xE007F
#define MAX_FLAG_TAGS 7 /* a region's code and the cancel tag */
#define MAX_REVEALED 200

/* Hidden characters in a row, with the visible ones around them (a space at either end). */
typedef struct {
    size_t start, end, count;
    int32_t before, first, last, after;
    bool has_tag, has_override, has_direction;
} Stretch;

static bool is_tag(int32_t code) {
    return code >= FIRST_TAG && code <= CANCEL_TAG;
}

static bool is_selector(int32_t code) {
    return (code >= 0xFE00 && code <= 0xFE0F) || (code >= 0xE0100 && code <= 0xE01EF);
}

static bool is_direction(int32_t code) {
    return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ||
           code == 0x200E || code == 0x200F || code == 0x061C;
}

/* Letters, to Unicode, that are drawn as nothing. */
static bool is_filler(int32_t code) {
    return code == 0x115F || code == 0x1160 || code == 0x3164 || code == 0xFFA0;
}

static bool is_hidden(int32_t code) {
    return (code >= 0x200B && code <= 0x200D) || (code >= 0x2060 && code <= 0x2064) ||
           (code >= 0x206A && code <= 0x206F) || (code >= 0xFFF9 && code <= 0xFFFB) ||
           code == 0xFEFF || code == 0x034F || is_filler(code) || code == 0x180E ||
           is_direction(code) || is_tag(code) || is_selector(code);
}

static bool has_right_to_left(Slice text) {
    for (size_t at = 0; at < text.size;) {
        int32_t code = utf8_next(text, &at);
        if ((code >= 0x590 && code <= 0x8FF && code != 0x061C) ||
            (code >= 0xFB1D && code <= 0xFDFF))
            return true;
    }
    return false;
}

/* Emoji and many scripts need some of these; authors also put one before ``` to nest a fence. */
static bool is_innocent(Slice text, const Stretch *stretch) {
    if (stretch->has_tag)
        return stretch->before == BLACK_FLAG && stretch->last == CANCEL_TAG &&
               stretch->count <= MAX_FLAG_TAGS;
    if (stretch->has_override || stretch->count > 2)
        return false;
    if (stretch->before == '`' || stretch->after == '`')
        return stretch->count == 1 &&
               (!stretch->has_direction || stretch->first == 0x200E || stretch->first == 0x200F);
    if (stretch->has_direction)
        return has_right_to_left(
            slice_range(text, stretch->start - MIN(stretch->start, 80), stretch->end + 80));
    if (stretch->start == 0 && stretch->first == 0xFEFF)
        return true;
    if (stretch->before > 0x7F || stretch->after > 0x7F)
        return true;
    /* Alone and outside any word, it hides nothing. */
    bool touches_word =
        ascii_is_alnum((char)stretch->before) || ascii_is_alnum((char)stretch->after);
    return stretch->count == 1 && (is_selector(stretch->first) || !touches_word);
}

static Stretch take_stretch(Slice text, size_t start) {
    Stretch stretch = {.start = start, .end = start, .before = ' ', .after = ' '};
    for (size_t at = start; at < text.size; stretch.end = at, stretch.count++) {
        int32_t code = utf8_next(text, &at);
        if (!is_hidden(code)) {
            stretch.after = code;
            break;
        }
        stretch.first = stretch.count ? stretch.first : code;
        stretch.last = code;
        stretch.has_tag |= is_tag(code);
        stretch.has_direction |= is_direction(code);
        stretch.has_override |= code == 0x202D || code == 0x202E;
    }
    if (stretch.count && start) {
        size_t at = utf8_truncate(text, start - 1).size;
        stretch.before = utf8_next(text, &at);
    }
    return stretch;
}

static const char *spell_tags(Arena *arena, Slice stretch) {
    Buffer plain = arena_buffer(arena);
    for (size_t at = 0; at < stretch.size && plain.size < MAX_REVEALED;) {
        int32_t code = utf8_next(stretch, &at) - FIRST_TAG;
        if (code >= ' ' && code <= '~')
            buffer_add_byte(&plain, (char)code);
    }
    return buffer_string(&plain);
}

static void report_stretch(Inspection *in, const File *file, const Stretch *stretch) {
    Place place = {file, (uint32_t)stretch->start, (uint32_t)stretch->end};
    const char *message;
    if (stretch->has_tag)
        message = arena_format(in->scratch, "invisible tag characters spell \"%s\"",
                               spell_tags(in->scratch, place_text(place)));
    else if (stretch->has_direction)
        message =
            arena_format(in->scratch, "U+%04X can show text in another order than a model reads it",
                         (unsigned)stretch->first);
    else
        message =
            arena_format(in->scratch, "a model reads the invisible character U+%04X here%s",
                         (unsigned)stretch->first, stretch->count > 1 ? ", and more after it" : "");
    add_help(in->worker, report(in->worker, CODE_HIDDEN_CHARACTER, place, "%s", message),
             "delete the invisible characters on this line; in code, write them as escapes");
}

static void check_file(Inspection *in, const File *file) {
    Slice text = file->text;
    for (size_t at = 0; (at = sift(text, at, beyond_ascii_at)) < text.size;) {
        size_t start = at;
        if (!is_hidden(utf8_next(text, &at)))
            continue;
        Stretch stretch = take_stretch(text, start);
        at = stretch.end;
        if (is_innocent(text, &stretch))
            continue;
        file = with_lines(&in->worker->arena, file);
        report_stretch(in, file, &stretch);
        at = line_end(text, at);
    }
}

void check_hidden_characters(Inspection *in) {
    FOR_EACH (File *, file, in->skill->files)
        if (file_is_original(*file) && (file_is_markdown(*file) || file_is_text_script(*file)))
            check_file(in, *file);
}
