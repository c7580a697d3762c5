#include "runtime/skillq/batch.h"

#include "runtime/host/json_lines.h"
#include "runtime/host/watch.h"

#include <poll.h>

/* ---- What a line may say besides its query. Null says nothing. ---- */

static const json_t *given(const json_t *line, const char *key) {
    const json_t *value = json_object_get(line, key);
    return json_is_null(value) ? NULL : value;
}

static bool take_limit(const json_t *value, uint64_t *limit) {
    double number = json_number_value(value);
    if (value && number >= 1 && number <= UINT32_MAX)
        *limit = (uint64_t)number;
    return !value || (number >= 1 && number <= (double)*limit);
}

/* Adds to the command line's list, in `room`. One string stands for a list of it. */
static bool take_strings(const json_t *value, const char *const **list, Buffer *room) {
    if (!value)
        return true;
    for (const char *const *each = *list; each && *each; each++)
        buffer_append(room, (const void *)each, sizeof *each);
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i <= count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        const char *string = i < count ? json_string_value(item) : NULL;
        if (i < count && !string)
            return false;
        buffer_append(room, (const void *)&string, sizeof string);
    }
    *list = (const char *const *)room->data;
    return !room->failed;
}

/* Returns what is wrong, or NULL. */
static const char *take_line(const json_t *line, Request *request, Buffer *have, Buffer *earlier) {
    const json_t *delivered = given(line, "delivered"), *least = given(line, "min_confidence");
    request->query.text = json_string_value(given(line, "query"));
    if (!request->query.text)
        return "this line has no \"query\" string";
    if (!take_limit(given(line, "budget"), &request->budget.tokens) ||
        !take_limit(given(line, "max_bytes"), &request->budget.bytes))
        return "\"budget\" and \"max_bytes\" take a whole number above 0";
    if (!take_strings(given(line, "have"), &request->budget.have, have) ||
        !take_strings(given(line, "earlier"), &request->query.earlier, earlier))
        return "\"have\" and \"earlier\" take a list of strings";
    if (delivered && !json_is_string(delivered))
        return "\"delivered\" takes the string of an earlier answer";
    if (delivered)
        request->budget.delivered = json_string_value(delivered);
    if (least &&
        !(json_is_number(least) && set_min_confidence(&request->query, json_number_value(least))))
        return "\"min_confidence\" takes a number from 0 to 1";
    return NULL;
}

static void answer_line(Reader *reader, Request request, JsonLines *lines, json_t *line,
                        Answer *answer) {
    Buffer have = {0}, earlier = {0};
    json_t *id = json_object_get(line, "id");
    const char *fault = take_line(line, &request, &have, &earlier);
    if (fault)
        json_lines_reject(lines, fault);
    else
        answer(reader, &request, id ? id : json_null());
    buffer_free(&have);
    buffer_free(&earlier);
}

/*
 * ---- Outliving `cp` over the artifact ----
 *
 * A private copy is safe from that, but takes as long to make as a thousand searches. So a batch
 * begins on the mapped file, and turns to a copy before it first waits for a query, or on seeing
 * that the file has been written to.
 */

static bool was_written_to(const char *path, const struct stat *opened) {
    struct stat now;
    return stat(path, &now) == 0 && now.st_ino == opened->st_ino && !is_same_version(&now, opened);
}

static void reopen_as_copy(Reader *reader) {
    if (reader_close(reader) == EXIT_OK)
        reader_open(reader, reader->arguments, reader->path, SKILLRT_OPEN_COPY);
}

static bool is_in_place(const char *path, const struct stat *opened) {
    struct stat now;
    return stat(path, &now) == 0 && now.st_ino == opened->st_ino;
}

static ExitStatus answer_batch(Reader *reader, const Request *request, const char *path,
                               const struct stat *opened, Answer *answer) {
    JsonLines lines;
    json_lines_open(&lines, reader->arguments, path);
    for (bool is_mapped = true; lines.status == EXIT_OK && reader_ok(reader);) {
        struct pollfd input = {.fd = fileno(lines.file), .events = POLLIN};
        bool would_wait = lines.is_stream && poll(&input, 1, 0) != 1;
        if (is_mapped && would_wait && lines.number && is_in_place(reader->path, opened)) {
            reopen_as_copy(reader);
            is_mapped = false;
        }
        if (lines.is_stream && !(input.revents & POLLHUP)) /* its writer may await each answer */
            (void)fflush(stdout);
        json_t *line = json_lines_next(&lines);
        if (!line)
            break;
        if (is_mapped && was_written_to(reader->path, opened)) {
            reopen_as_copy(reader);
            is_mapped = false;
        }
        if (reader_ok(reader))
            answer_line(reader, *request, &lines, line, answer);
        json_decref(line);
    }
    return json_lines_close(&lines);
}

ExitStatus answer_queries(const Arguments *arguments, Answer *answer) {
    const char *batch = option_value(arguments, "--batch"), *text = arguments->operands[1];
    if (batch && text)
        return usage_error(arguments, "give either TEXT or --batch, not both");
    if (!batch && !text && !option_given(arguments, "--pin") && !option_given(arguments, "--seed"))
        return usage_error(arguments, "%s needs TEXT, --batch, --seed or --pin",
                           arguments->command->name);
    Request request;
    Reader reader = {0};
    ExitStatus status = request_parse(&request, arguments);
    request.query.text = text;
    struct stat opened = {0};
    (void)stat(arguments->operands[0], &opened);
    if (status == EXIT_OK && reader_open(&reader, arguments, arguments->operands[0], 0)) {
        if (batch)
            status = answer_batch(&reader, &request, batch, &opened, answer);
        else
            answer(&reader, &request, NULL);
    }
    request_free(&request);
    return reader_close(&reader) != EXIT_OK ? reader.status : status;
}
