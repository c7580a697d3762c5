/* Reads JSON objects from a file or pipe, one to a line or as people save them otherwise: indented,
 * in an array, with a BOM, with CR or CRLF, in UTF-16. */
#ifndef RUNTIME_HOST_JSON_LINES_H
#define RUNTIME_HOST_JSON_LINES_H

#include "runtime/host/arguments.h"
#include "runtime/host/json.h"

#include <stdio.h>

#define MAX_JSON_LINE_SIZE (16U << 20)

typedef struct {
    const Arguments *arguments;
    const char *path;
    FILE *file;
    bool is_stream;   /* whoever writes it may wait for each answer */
    Buffer converted; /* all of a file that was UTF-16 */
    bool is_after_cr, is_in_array;
    size_t line_ends;  /* read so far */
    Buffer object;     /* the text of the last one */
    size_t number;     /* of the line that it begins on, from 1 */
    ExitStatus status; /* the failure has been printed */
} JsonLines;

/* A path of "-" is standard input. Close the reader whether or not this succeeds. */
bool json_lines_open(JsonLines *lines, const Arguments *arguments, const char *path);
ExitStatus json_lines_close(JsonLines *lines);

/* The next object, for json_decref; NULL at the end or after a failure. */
json_t *json_lines_next(JsonLines *lines);

/* Prints "PATH:LINE: message" and fails the reader. */
void json_lines_reject(JsonLines *lines, const char *message);

#endif
