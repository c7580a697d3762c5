/* Reports a file that is not saved as UTF-8. */
#include "compiler/model/diagnostic.h"
#include "compiler/passes/parse/parse.h"
#include "formats/text/utf8.h"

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
                                    file->encoding <= ENCODING_UTF16BE ? 16 : 32);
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

void check_encoding(Worker *worker, const File *file) {
    if (file->encoding == ENCODING_UTF8)
        report_shift_sequence(worker, file);
    else if (file->encoding == ENCODING_WINDOWS_1252)
        report_stray_bytes(worker, file);
    else
        report_wide(worker, file);
}
