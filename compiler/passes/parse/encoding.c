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

/* No repair: the bytes do not tell Windows-1252 from Turkish, Mac Roman or GBK. */
static void report_stray_bytes(Worker *worker, const File *file) {
    size_t valid = utf8_valid_size(file->bytes);
    add_help(worker,
             report(worker, CODE_INVALID_ENCODING, first_invalid_place(file, valid),
                    "the byte 0x%02X is not UTF-8; it was read as Windows-1252",
                    (uint8_t)file->bytes.data[valid]),
             "convert the file by naming its real encoding, as in `skillc fix --encoding CP1252`");
}

static void report_wide(Worker *worker, const File *file) {
    Diagnostic *diagnostic = report(worker, CODE_INVALID_ENCODING, (Place){file, 0, 0},
                                    "this file is UTF-%d, which most hosts cannot read",
                                    file->encoding <= ENCODING_UTF16BE ? 16 : 32);
    add_help(worker, diagnostic, "save the file as UTF-8");
    if (!slice_contains(file->text, SLICE("\xEF\xBF\xBD"))) /* else converting may lose bytes */
        diagnostic->fix = (Fix){FIX_BYTES, diagnostic->place, file_as_utf8(&worker->arena, file)};
}

/* ISO-2022-JP uses only ASCII bytes, so it passes for UTF-8. */
static void report_shift_sequence(Worker *worker, const File *file) {
    uint32_t at = (uint32_t)slice_find(file->text, SLICE("\x1B$B"));
    if (at < file->text.size)
        add_help(worker,
                 report(worker, CODE_INVALID_ENCODING, (Place){file, at, at + 3},
                        "this file seems to be ISO-2022-JP; read as UTF-8, its text is garbled"),
                 "convert the file with `skillc fix --encoding ISO-2022-JP`");
}

void check_encoding(Worker *worker, const File *file) {
    if (file->encoding == ENCODING_UTF8)
        report_shift_sequence(worker, file);
    else if (file->encoding == ENCODING_WINDOWS_1252)
        report_stray_bytes(worker, file);
    else
        report_wide(worker, file);
}
