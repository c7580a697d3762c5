/* Answers the one query on the command line, or each query of a batch. */
#include "runtime/host/json_lines.h"
#include "runtime/skillq/output.h"
#include "runtime/skillq/request.h"

#include <poll.h>

/* One that has closed its end has no further query to hold back. */
static bool writer_may_wait(const JsonLines *lines) {
    struct pollfd input = {.fd = fileno(lines->file), .events = POLLIN};
    return lines->is_stream && !(poll(&input, 1, 0) == 1 && (input.revents & POLLHUP));
}

static ExitStatus answer_batch(Reader *reader, Request *request, const char *path, Answer *answer) {
    JsonLines lines;
    json_lines_open(&lines, reader->arguments, path);
    for (json_t *line; reader_ok(reader) && (line = json_lines_next(&lines)); json_decref(line)) {
        json_t *id = json_object_get(line, "id");
        request->query.text = json_string_value(json_object_get(line, "query"));
        if (request->query.text)
            answer(reader, request, id ? id : json_null());
        else
            json_lines_reject(&lines, "this line has no \"query\" string");
        if (writer_may_wait(&lines))
            (void)fflush(stdout);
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
    if (status == EXIT_OK && reader_open(&reader, arguments, arguments->operands[0], 0)) {
        if (batch)
            status = answer_batch(&reader, &request, batch, answer);
        else
            answer(&reader, &request, NULL);
    }
    request_free(&request);
    return reader_close(&reader) != EXIT_OK ? reader.status : status;
}
