/* Asks both artifacts each query, and keeps those whose best skill differs. */
#include "compiler/support/disk.h"
#include "compiler/syntax/encoding.h"
#include "compiler/tools/diff/diff.h"
#include "runtime/host/json_lines.h"

#include <sys/stat.h>

#define MAX_PLAIN_FILE_SIZE (64U << 20)

static const Item *best_skill(const Contents *contents, const char *text) {
    skillrt_query query = {sizeof query, .text = text};
    const skillrt_hit *const *hits = NULL;
    size_t count = 0;
    Reader *reader = contents->reader;
    bool found = reader_check(reader, skillrt_search(reader->context, &query, &hits, &count));
    return found && count ? &contents->of[ITEM_SKILL].items[hits[0]->skill] : NULL;
}

/* A skill that has only moved is the same answer. */
static void ask(Arena *arena, Diff *diff, Slice query) {
    const char *text = arena_string(arena, query);
    const Item *old = best_skill(&diff->old, text), *new = best_skill(&diff->new, text);
    diff->query_count++;
    if ((old || new) && !(old && new && old->partner == new))
        PUSH(arena, diff->new_answers, (NewAnswer){slice_of(text), old, new});
}

/* A pipe can be read only once, so it is always taken for JSON. */
static Slice plain_queries(Arena *arena, const char *path) {
    struct stat status;
    Slice bytes;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        read_file(arena, path, MAX_PLAIN_FILE_SIZE, &bytes) != 0)
        return SLICE("");
    Slice text = slice_trim(decode_text(arena, bytes));
    return text.size && is_one_of(text.data[0], "{[") ? SLICE("") : text;
}

ExitStatus compare_answers(Arena *arena, Diff *diff, const char *path) {
    for (Slice rest = plain_queries(arena, path); rest.size; rest = slice_trim_start(rest))
        ask(arena, diff, slice_trim(slice_take(&rest, '\n')));
    if (diff->query_count)
        return EXIT_OK;
    const Arguments *arguments = diff->new.reader->arguments;
    JsonLines lines;
    json_lines_open(&lines, arguments, path);
    for (json_t *line; (line = json_lines_next(&lines)); json_decref(line)) {
        const char *text = json_string_value(json_object_get(line, "query"));
        if (text)
            ask(arena, diff, slice_of(text));
        else
            json_lines_reject(&lines, "this line has no \"query\" string");
    }
    ExitStatus status = json_lines_close(&lines);
    if (status == EXIT_OK && !diff->query_count)
        return command_error(arguments, EXIT_BAD_INPUT, "%s holds no queries", path);
    return status;
}
