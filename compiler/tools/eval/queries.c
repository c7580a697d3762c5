/* Reads the queries, and finds the skills that their gold names. */
#include "compiler/tools/eval/eval.h"
#include "runtime/host/json_lines.h"

static void add_gold(Evaluation *e, const JsonLines *lines, Need *need, const char *written) {
    skillrt_ref ref;
    skillrt_status status = skillrt_find(e->reader->context, written, &ref);
    need->written = need->written ? need->written : arena_string(e->arena, slice_of(written));
    if (status == SKILLRT_OK && ref.type == SKILLRT_SKILL) {
        PUSH(e->arena, need->skills, ref.index);
        return;
    }
    if (status != SKILLRT_NOT_FOUND && status != SKILLRT_AMBIGUOUS && status != SKILLRT_INVALID &&
        !reader_check(e->reader, status))
        return;
    PUSH(e->arena, e->unknown, arena_string(e->arena, slice_of(written)));
    command_error(lines->arguments, EXIT_BAD_INPUT, "%s:%zu: the gold '%s' names %s", lines->path,
                  lines->number, written,
                  status == SKILLRT_AMBIGUOUS ? "several skills; write its path" : "no skill");
}

/* A string, or a list of the strings that count as one skill. */
static bool add_need(Evaluation *e, const JsonLines *lines, Trial *trial, const json_t *gold) {
    Need need = {0};
    size_t count = json_is_array(gold) ? json_array_size(gold) : 1;
    for (size_t i = 0; i < count; i++) {
        const char *written =
            json_string_value(json_is_array(gold) ? json_array_get(gold, i) : gold);
        if (!written)
            return false;
        add_gold(e, lines, &need, written);
    }
    PUSH(e->arena, trial->needs, need);
    return count > 0;
}

static const char *id_of(Evaluation *e, const JsonLines *lines, const json_t *id) {
    if (json_is_string(id))
        return arena_string(e->arena, slice_of(json_string_value(id)));
    if (json_is_integer(id))
        return arena_format(e->arena, "%" JSON_INTEGER_FORMAT, json_integer_value(id));
    return arena_format(e->arena, "line %zu", lines->number);
}

/* What is wrong with the line, or NULL. */
static const char *add_trial(Evaluation *e, const JsonLines *lines, const json_t *line) {
    const char *text = json_string_value(json_object_get(line, "query"));
    const json_t *gold = json_object_get(line, "gold");
    if (!text)
        return "this line has no \"query\" string";
    if (!json_is_array(gold))
        return "this line has no \"gold\": a list of the skills that the query needs, or []";
    Trial trial = {id_of(e, lines, json_object_get(line, "id")),
                   arena_string(e->arena, slice_of(text)), .best = NONE, .offered = NONE};
    for (size_t i = 0; i < json_array_size(gold); i++)
        if (!add_need(e, lines, &trial, json_array_get(gold, i)))
            return "each item of \"gold\" must be a skill, or a list of skills that count as one";
    PUSH(e->arena, e->trials, trial);
    return NULL;
}

ExitStatus read_trials(Evaluation *e, const char *path) {
    JsonLines lines;
    json_lines_open(&lines, e->reader->arguments, path);
    for (json_t *line; reader_ok(e->reader) && (line = json_lines_next(&lines));
         json_decref(line)) {
        const char *fault = add_trial(e, &lines, line);
        if (fault)
            json_lines_reject(&lines, fault);
    }
    ExitStatus status = json_lines_close(&lines);
    if (status == EXIT_OK && reader_ok(e->reader) && !e->trials.count)
        return command_error(e->reader->arguments, EXIT_BAD_INPUT, "%s holds no queries", path);
    return status;
}
