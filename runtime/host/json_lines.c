#include "runtime/host/json_lines.h"

#include "formats/text/utf8.h"
#include "runtime/host/json_tolerant.h"

#include <errno.h>
#include <sys/stat.h>

static void fail_to_read(JsonLines *lines) {
    lines->status = command_error(lines->arguments, EXIT_IO, "cannot read %s: %s", lines->path,
                                  strerror(errno));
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
    int first = getc(lines->file);
    if (first == 0xFF || first == 0xFE) { /* neither occurs in UTF-8 */
        lines->encoding = first == 0xFF ? LINES_UTF16_LE : LINES_UTF16_BE;
        (void)getc(lines->file);
    } else {
        (void)ungetc(first, lines->file);
    }
    return true;
}

ExitStatus json_lines_close(JsonLines *lines) {
    if (lines->file && lines->file != stdin)
        (void)fclose(lines->file);
    buffer_free(&lines->object);
    return lines->status;
}

void json_lines_reject(JsonLines *lines, const char *message) {
    lines->status = command_error(lines->arguments, EXIT_BAD_INPUT, "%s:%zu: %s", lines->path,
                                  lines->number, message);
}

static int next_unit(JsonLines *lines) {
    int first = getc_unlocked(lines->file);
    if (lines->encoding == LINES_UTF8)
        return first;
    int second = getc_unlocked(lines->file);
    if (second == EOF)
        return EOF;
    return lines->encoding == LINES_UTF16_LE ? second << 8 | first : first << 8 | second;
}

/* Every kind of line end comes as one LF. */
static int next_character(JsonLines *lines) {
    int unit = next_unit(lines);
    if (unit == '\n' && lines->is_after_cr)
        unit = next_unit(lines);
    lines->is_after_cr = unit == '\r';
    unit = lines->is_after_cr ? '\n' : unit;
    lines->line_ends += unit == '\n';
    return unit;
}

/* Files that were joined have a BOM each. */
static bool is_filler(const JsonLines *lines, int unit) {
    if (unit == EOF || unit > 0xFF)
        return unit == 0xFEFF;
    return is_one_of((char)unit, " \t\n" UTF8_BOM) || (unit == ',' && lines->is_in_array);
}

/* Reads up to the next object's opening brace. False if there is none. */
static bool find_object(JsonLines *lines) {
    int unit = next_character(lines);
    for (;; unit = next_character(lines))
        if (unit == (lines->is_in_array ? ']' : '['))
            lines->is_in_array = !lines->is_in_array;
        else if (!is_filler(lines, unit))
            break;
    lines->number = lines->line_ends + 1;
    if (ferror(lines->file))
        fail_to_read(lines);
    else if (unit == EOF && lines->is_in_array)
        json_lines_reject(lines, "the file ends before the array's closing ']'");
    else if (unit != EOF && unit != '{')
        json_lines_reject(lines, "each line must be one JSON object");
    return unit == '{';
}

/* Reads up to the closing brace. An object that is not laid out on lines of its own ends with its
 * line all the same: whoever left it open may be waiting for an answer. */
static void read_object(JsonLines *lines) {
    Buffer *text = buffer_clear(&lines->object);
    buffer_add_byte(text, '{');
    bool spans_lines = lines->is_in_array, in_string = false, is_escaped = false;
    for (size_t depth = 1; depth && text->size <= MAX_JSON_LINE_SIZE && !text->failed;) {
        int unit = next_character(lines);
        spans_lines |= unit == '\n' && text->size == 1;
        if (unit == EOF || (unit == '\n' && !spans_lines))
            break;
        if (lines->encoding == LINES_UTF8 || unit < 0x80)
            buffer_add_byte(text, (char)unit);
        else /* only a string can hold it, and there JSON has an escape for UTF-16 */
            buffer_format(text, "\\u%04X", (unsigned)unit);
        in_string ^= unit == '"' && !is_escaped;
        is_escaped = unit == '\\' && !is_escaped;
        depth += !in_string && unit == '{';
        depth -= !in_string && unit == '}';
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
