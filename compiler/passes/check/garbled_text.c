/* Characters that a conversion has lost or mangled, in a file that is valid UTF-8 all the same. */
#include "compiler/passes/check/checks.h"
#include "formats/base/sieve.h"
#include "formats/text/utf8.h"

#define LOST_WORD "????"

/* Windows-1252 from 0x80 to 0x9F. Its other bytes, and its five gaps, are their code points. */
static const int32_t windows_1252[] = {
    0x20AC, 0x81,   0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x8D,   0x017D, 0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x9D,   0x017E, 0x0178};

/* The high byte that shows as this character, or 0. */
static char byte_of(int32_t code) {
    for (size_t i = 0; i < COUNT_OF(windows_1252); i++)
        if (code == windows_1252[i])
            return (char)(0x80 + i);
    return (char)(code >= 0x80 && code <= 0xFF ? code : 0);
}

/* Adds the character whose UTF-8 bytes were each taken for one, and moves past them. */
static bool take_misread(Slice text, size_t *at, Buffer *meant) {
    char bytes[4];
    size_t size = 0;
    for (size_t end = *at; size < sizeof bytes && end < text.size &&
                           (bytes[size] = byte_of(utf8_next(text, &end)));) {
        size++;
        if (utf8_valid_size((Slice){bytes, size}) == size) {
            buffer_append(meant, bytes, size);
            *at = end;
            return true;
        }
    }
    return false;
}

/* Text that shows such damage on purpose names it, or puts it in a code span. */
static bool is_shown_on_purpose(const File *file, uint32_t at) {
    const Mark *code = code_at(file, at);
    Slice around = slice_range(file->text, at - MIN(at, 200), at + 200);
    return (code && code->type == MARK_CODE_SPAN) ||
           contains_any(around,
                        "ojibake arbled ncoding FFFD fffd eplacement UTF- utf-8 乱码 文字化け");
}

static Diagnostic *report_damage(Inspection *in, Place place, const char *message) {
    Diagnostic *diagnostic = report(in->worker, CODE_GARBLED_TEXT, place, "%s", message);
    diagnostic->cause = (Cause){"a conversion has damaged characters in this skill",
                                .help = "restore the characters from the original text"};
    diagnostic->help = diagnostic->cause.help;
    return diagnostic;
}

/* One such character could be chance, as in French `é »`, unless it is of the usual few. */
static size_t check_misread(Inspection *in, const File *file, size_t start) {
    Buffer meant = arena_buffer(in->scratch);
    size_t end = start;
    while (take_misread(file->text, &end, &meant))
        continue;
    Slice text = buffer_slice(&meant);
    bool is_usual =
        text.size && is_one_of(text.data[0], "\xC2\xC3\xE2\xEF\xF0") &&
        !(text.data[0] == '\xC3' && start && ascii_is_upper(file->text.data[start - 1]) &&
          is_one_of(text.data[1], "\x85\x92\x94\xBB"));
    if ((is_usual || utf8_length(text) > 1) && !is_shown_on_purpose(file, (uint32_t)start)) {
        Place place = {file, (uint32_t)start, (uint32_t)end};
        Diagnostic *diagnostic =
            report_damage(in, place, "this is UTF-8 that was once read as Windows-1252");
        add_help(in->worker, diagnostic, "write '%.*s'", SLICE_ARGS(text));
        diagnostic->fix =
            (Fix){FIX_REPLACE, place, slice_of(arena_string(&in->worker->arena, text))};
    }
    return end;
}

/* Beyond ASCII, or what a program makes of `\a`, `\b`, `\v` or `\f` in a string that is not raw. */
static inline Matches suspects_at(const char *text) {
    return beyond_ascii_at(text) | (bytes_at(text) - '\a' < 2) | (bytes_at(text) - '\v' < 2);
}

static void check_characters(Inspection *in, const File *file) {
    Slice text = file->text;
    for (size_t at = 0; (at = sift(text, at, suspects_at)) < text.size;) {
        size_t start = at;
        int32_t code = utf8_next(text, &at);
        Place place = {file, (uint32_t)start, (uint32_t)at};
        if (code >= 0xC2 && code <= 0xF4) {
            size_t end = check_misread(in, file, start);
            at = MAX(at, end);
        } else if (code == REPLACEMENT_CHARACTER && !is_shown_on_purpose(file, place.start)) {
            report_damage(in, place, "a character was lost here, and U+FFFD stands in its place");
            at = line_end(text, at);
        } else if (code < ' ' && at < text.size && ascii_is_letter(text.data[at]) &&
                   text.data[at] >= 'a') {
            report_damage(in, place,
                          "a backslash and a letter were turned into a control character here");
        }
    }
}

static void check_question_marks(Inspection *in, const File *file) {
    Slice text = file->text;
    for (size_t at = 0; (at += slice_find(slice_from(text, at), SLICE(LOST_WORD))) < text.size;
         at = line_end(text, at))
        if (at && !ascii_is_alnum(text.data[at - 1]) && !code_at(file, (uint32_t)at) &&
            !is_shown_on_purpose(file, (uint32_t)at))
            report_damage(in, place_of(file, slice_range(text, at, at + strlen(LOST_WORD))),
                          "characters were lost here, and question marks stand in their place");
}

void check_garbled_text(Inspection *in) {
    FOR_EACH (File *, file, in->skill->files)
        if (file_is_instructions(*file) && (*file)->encoding != ENCODING_WINDOWS_1252) {
            check_characters(in, *file);
            check_question_marks(in, *file);
        }
}
