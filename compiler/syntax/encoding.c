#include "compiler/syntax/encoding.h"

#include "compiler/model/diagnostic.h"
#include "formats/text/utf8.h"

/* Bytes 0x80 to 0x9F; the rest of Windows-1252 is Latin-1. */
static const uint16_t windows_1252[32] = {
    0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178,
};

typedef struct {
    size_t size; /* of a code unit: 1, 2 or 4 */
    bool big_endian;
} Units;

/* Without a BOM, UTF-16 shows in the NULs beside its first two characters, which are ASCII. */
static Units detect_units(Slice bytes) {
    if (slice_starts_with(bytes, SLICE("\xFF\xFE\0\0")))
        return (Units){4, false};
    if (slice_starts_with(bytes, SLICE("\0\0\xFE\xFF")))
        return (Units){4, true};
    const char *b = bytes.data;
    bool paired = bytes.size >= 4 && bytes.size % 2 == 0;
    if (slice_starts_with(bytes, SLICE("\xFF\xFE")) || (paired && b[0] && !b[1] && b[2] && !b[3]))
        return (Units){2, false};
    if (slice_starts_with(bytes, SLICE("\xFE\xFF")) || (paired && !b[0] && b[1] && !b[2] && b[3]))
        return (Units){2, true};
    return (Units){1, false};
}

static uint32_t unit_at(Slice bytes, size_t at, Units units) {
    uint32_t unit = 0;
    for (size_t i = 0; i < units.size && at + units.size <= bytes.size; i++)
        unit = unit << 8 | (uint8_t)bytes.data[at + (units.big_endian ? i : units.size - 1 - i)];
    return unit;
}

static Slice from_wide(Arena *arena, Slice bytes, Units units) {
    Buffer text = arena_buffer(arena);
    for (size_t at = 0; at < bytes.size; at += units.size) {
        uint32_t code = unit_at(bytes, at, units), low = unit_at(bytes, at + 2, units);
        if (units.size == 2 && code >> 10 == 0xD800 >> 10 && low >> 10 == 0xDC00 >> 10) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
            at += 2;
        }
        utf8_add(&text, (int32_t)(code & INT32_MAX));
    }
    return buffer_slice(&text);
}

/* Valid sequences are kept: files that were edited in two encodings are common. */
static Slice from_windows_1252(Arena *arena, Slice bytes) {
    Buffer text = arena_buffer(arena);
    for (size_t at = 0; at < bytes.size;) {
        uint8_t byte = (uint8_t)bytes.data[at];
        int32_t code = utf8_next(bytes, &at);
        if (code < 0)
            code = byte < 0xA0 ? windows_1252[byte - 0x80] : byte;
        utf8_add(&text, code);
    }
    return buffer_slice(&text);
}

/* `*all_crlf` says whether adding a CR to each LF gives the input back. */
static Slice with_lf(Arena *arena, Slice text, bool *all_crlf) {
    char *out = arena_allocate_raw(arena, text.size);
    size_t size = 0;
    *all_crlf = true;
    for (size_t at = 0; at < text.size; at++) {
        char c = text.data[at];
        if (c == '\r' && at + 1 < text.size && text.data[at + 1] == '\n')
            at++;
        else if (c == '\r' || c == '\n')
            *all_crlf = false;
        out[size++] = (char)(c == '\r' ? '\n' : c);
    }
    return (Slice){out, size};
}

static bool has_byte(Slice text, char byte) {
    return slice_find_byte(text, byte) < text.size;
}

static void normalise(Arena *arena, File *file, Slice text) {
    unsigned restore = 0;
    if (slice_starts_with(text, SLICE(UTF8_BOM))) {
        text = slice_from(text, sizeof UTF8_BOM - 1);
        restore |= FILE_ADD_BOM;
    }
    if (has_byte(text, '\r')) {
        bool all_crlf;
        text = with_lf(arena, text, &all_crlf);
        restore |= FILE_ADD_CRLF;
        file->text_gives_bytes &= all_crlf;
    }
    if (has_byte(text, '\0')) {
        Buffer repaired = arena_buffer(arena);
        utf8_add_repaired(&repaired, text);
        text = buffer_slice(&repaired);
        file->text_gives_bytes = false;
    }
    file->text = text.size ? text : SLICE("");
    file->flags |= file->text_gives_bytes ? restore : 0;
}

/* Where the first invalid byte stands, once BOM and CRs are gone. */
static Place first_invalid_place(const File *file, size_t valid) {
    Slice before = slice_range(file->bytes, 0, valid);
    size_t start = valid - (slice_starts_with(before, SLICE(UTF8_BOM)) ? sizeof UTF8_BOM - 1 : 0);
    for (size_t at = 1; at < valid; at++)
        start -= before.data[at - 1] == '\r' && before.data[at] == '\n';
    for (size_t at = 0; at < valid; at++)
        start += before.data[at] ? 0 : 2; /* a NUL became U+FFFD */
    size_t end = start;
    utf8_next(file->text, &end);
    return (Place){file, (uint32_t)start, (uint32_t)end};
}

static Slice to_utf8(Arena *arena, Slice bytes, Encoding encoding) {
    if (encoding == ENCODING_UTF8)
        return bytes;
    if (encoding == ENCODING_WINDOWS_1252)
        return from_windows_1252(arena, bytes);
    Slice text = from_wide(arena, bytes, detect_units(bytes));
    return slice_from(text, slice_starts_with(text, SLICE(UTF8_BOM)) ? sizeof UTF8_BOM - 1 : 0);
}

Slice file_as_utf8(Arena *arena, const File *file) {
    return to_utf8(arena, file->bytes, file->encoding);
}

static Encoding detect_encoding(Slice bytes) {
    Units units = detect_units(bytes);
    if (units.size > 1)
        return units.size == 2 ? ENCODING_UTF16 : ENCODING_UTF32;
    return utf8_valid_size(bytes) == bytes.size ? ENCODING_UTF8 : ENCODING_WINDOWS_1252;
}

static void set_text(Arena *arena, File *file) {
    file->encoding = detect_encoding(file->bytes);
    file->text_gives_bytes = file->encoding == ENCODING_UTF8;
    normalise(arena, file, file_as_utf8(arena, file));
}

Slice decode_text(Arena *arena, Slice bytes) {
    File file = {.bytes = bytes};
    set_text(arena, &file);
    return file.text;
}

void decode_own_file(Worker *worker, File *file) {
    set_text(&worker->arena, file);
    file_count_lines(&worker->arena, file);
}

static bool is_high(Slice bytes, size_t at) {
    return at < bytes.size && !is_ascii(bytes.data[at]);
}

/* In Western text an accent or two stand among ASCII letters, and punctuation stands alone. */
static bool is_western(Slice bytes, size_t start, size_t end) {
    const char *never_or_rare = "\x81\x82\x83\x88\x8D\x8F\x90\x9D";
    if (is_one_of(bytes.data[start], never_or_rare) || end - start > 2)
        return false;
    if (end - start == 1)
        return !(is_high(bytes, end + 1) && is_high(bytes, end + 3));
    return start > 0 && ascii_is_letter(bytes.data[start - 1]) && end < bytes.size &&
           ascii_is_letter(bytes.data[end]);
}

/* Weighs each run of bytes that is not UTF-8. */
static bool seems_western(Slice bytes) {
    size_t western = 0, other = 0;
    for (size_t start = 0, end = 0; start < bytes.size; start = ++end) {
        while (is_high(bytes, end))
            end++;
        if (utf8_valid_size(slice_range(bytes, start, end)) < end - start)
            *(is_western(bytes, start, end) ? &western : &other) += end - start;
    }
    return western > 3 * other;
}

static void report_stray_bytes(Worker *worker, const File *file) {
    size_t valid = utf8_valid_size(file->bytes);
    bool is_sure = seems_western(file->bytes);
    Diagnostic *diagnostic = report(
        worker, CODE_INVALID_ENCODING, first_invalid_place(file, valid),
        "the byte 0x%02X is not UTF-8; it was read as Windows-1252%s",
        (uint8_t)file->bytes.data[valid],
        is_sure ? ""
                : ", which garbles the text if it is in another encoding, such as GBK, Shift JIS, "
                  "EUC-KR, Big5 or Windows-1251");
    add_help(worker, diagnostic, "%s",
             is_sure ? "save the file as UTF-8"
                     : "convert the file, as in `iconv -f GBK -t UTF-8`");
    if (is_sure)
        diagnostic->fix = (Fix){FIX_ENCODE_AS_UTF8, .place = diagnostic->place};
}

static void report_wide(Worker *worker, const File *file) {
    Diagnostic *diagnostic = report(worker, CODE_INVALID_ENCODING, (Place){file, 0, 0},
                                    "this file is UTF-%d, which most hosts cannot read",
                                    file->encoding == ENCODING_UTF16 ? 16 : 32);
    add_help(worker, diagnostic, "save the file as UTF-8");
    if (!slice_contains(file->text, SLICE("\xEF\xBF\xBD"))) /* else converting may lose bytes */
        diagnostic->fix = (Fix){FIX_ENCODE_AS_UTF8, .place = diagnostic->place};
}

/* ISO-2022-JP uses only ASCII bytes, so it passes for UTF-8. */
static void report_shift_sequence(Worker *worker, const File *file) {
    uint32_t at = (uint32_t)slice_find(file->text, SLICE("\x1B$B"));
    if (at < file->text.size)
        add_help(worker,
                 report(worker, CODE_INVALID_ENCODING, (Place){file, at, at + 3},
                        "this file seems to be ISO-2022-JP; read as UTF-8, its text is garbled"),
                 "convert the file, as in `iconv -f ISO-2022-JP -t UTF-8`");
}

void decode_file(Worker *worker, File *file) {
    decode_own_file(worker, file);
    if (file->encoding == ENCODING_UTF8)
        report_shift_sequence(worker, file);
    else if (file->encoding == ENCODING_WINDOWS_1252)
        report_stray_bytes(worker, file);
    else
        report_wide(worker, file);
}
