#include "runtime/host/json_lines.h"

#include "formats/text/utf8.h"
#include "runtime/host/json_tolerant.h"
#include "runtime/host/transcode.h"

#include <errno.h>
#include <sys/stat.h>

static void fail_to_read(JsonLines *lines) {
    lines->status = command_error(lines->arguments, EXIT_IO, "cannot read %s: %s", lines->path,
                                  strerror(errno));
}

static void close_file(JsonLines *lines) {
    if (lines->file && lines->file != stdin)
        (void)fclose(lines->file);
}

/* Editors and PowerShell save UTF-16; no program converses in it, so it is read at once. */
static void convert_whole(JsonLines *lines) {
    Buffer bytes = {0};
    for (int c; (c = getc_unlocked(lines->file)) != EOF;)
        buffer_add_byte(&bytes, (char)c);
    bool is_read = !ferror(lines->file) && !bytes.failed;
    transcode(&lines->converted, buffer_slice(&bytes), encoding_of(buffer_slice(&bytes)));
    buffer_add_byte(&lines->converted, '\n'); /* fmemopen may refuse an empty buffer */
    buffer_free(&bytes);
    close_file(lines);
    lines->is_stream = false;
    lines->file = is_read && !lines->converted.failed
                      ? fmemopen(lines->converted.data, lines->converted.size, "rb")
                      : NULL;
    if (!lines->file)
        fail_to_read(lines);
}

bool json_lines_open(JsonLines *lines, const Arguments *arguments, const char *path) {
    *lines = (JsonLines){.arguments = arguments, .path = path};
    lines->file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    struct stat status;
    if (!lines->file || fstat(fileno(lines->file), &status) != 0) {
        fail_to_read(lines);
        return false;
    }
    lines->is_stream = !S_ISREG(status.st_mode);
    int first = ungetc(getc(lines->file), lines->file);
    if (first == 0xFF || first == 0xFE) /* neither occurs in UTF-8 */
        convert_whole(lines);
    return lines->status == EXIT_OK;
}

ExitStatus json_lines_close(JsonLines *lines) {
    close_file(lines);
    buffer_free(&lines->converted);
    buffer_free(&lines->object);
    return lines->status;
}

void json_lines_reject(JsonLines *lines, const char *message) {
    lines->status = command_error(lines->arguments, EXIT_BAD_INPUT, "%s:%zu: %s", lines->path,
                                  lines->number, message);
}

/* Every kind of line end comes as one LF. */
static int next_character(JsonLines *lines) {
    int c = getc_unlocked(lines->file);
    if (c == '\n' && lines->is_after_cr)
        c = getc_unlocked(lines->file);
    lines->is_after_cr = c == '\r';
    c = lines->is_after_cr ? '\n' : c;
    lines->line_ends += c == '\n';
    return c;
}

/* Files that were joined have a BOM each. */
static bool is_filler(const JsonLines *lines, int c) {
    return (c != EOF && is_one_of((char)c, " \t\n" UTF8_BOM)) || (c == ',' && lines->is_in_array);
}

/* Reads up to the next object's opening brace. False if there is none. */
static bool find_object(JsonLines *lines) {
    int c = next_character(lines);
    for (;; c = next_character(lines))
        if (c == (lines->is_in_array ? ']' : '['))
            lines->is_in_array = !lines->is_in_array;
        else if (!is_filler(lines, c))
            break;
    lines->number = lines->line_ends + 1;
    if (ferror(lines->file))
        fail_to_read(lines);
    else if (c == EOF && lines->is_in_array)
        json_lines_reject(lines, "the file ends before the array's closing ']'");
    else if (c != EOF && c != '{')
        json_lines_reject(lines, "each line must be one JSON object");
    return c == '{';
}

/* Reads up to the closing brace. An object that is not laid out on lines of its own ends with its
 * line all the same: whoever left it open may be waiting for an answer. */
static void read_object(JsonLines *lines) {
    Buffer *text = buffer_clear(&lines->object);
    buffer_add_byte(text, '{');
    bool spans_lines = lines->is_in_array, in_string = false, is_escaped = false;
    for (size_t depth = 1; depth && text->size <= MAX_JSON_LINE_SIZE && !text->failed;) {
        int c = next_character(lines);
        spans_lines |= c == '\n' && text->size == 1;
        if (c == EOF || (c == '\n' && !spans_lines))
            break;
        buffer_add_byte(text, (char)c);
        in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        depth += !in_string && c == '{';
        depth -= !in_string && c == '}';
    }
    if (ferror(lines->file) || text->failed)
        fail_to_read(lines);
    else if (text->size > MAX_JSON_LINE_SIZE)
        json_lines_reject(lines, "this line is longer than 16 MiB");
}

static void reject_syntax(JsonLines *lines, const json_error_t *error) {
    char message[sizeof "not JSON: " + JSON_ERROR_TEXT_LENGTH];
    (void)snprintf(message, sizeof message, "not JSON: %s", error->text);
    lines->number += (size_t)MAX(error->line - 1, 0);
    bool has_nul = json_error_code(error) == json_error_null_character;
    json_lines_reject(lines, has_nul ? "a string holds a NUL character, \\u0000" : message);
}

json_t *json_lines_next(JsonLines *lines) {
    if (lines->status != EXIT_OK || !find_object(lines))
        return NULL;
    read_object(lines);
    if (lines->status != EXIT_OK)
        return NULL;
    json_mend_surrogates(lines->object.data, lines->object.size);
    json_error_t error;
    json_t *object = json_loadb(lines->object.data, lines->object.size, 0, &error);
    if (!object)
        reject_syntax(lines, &error);
    return object;
}
