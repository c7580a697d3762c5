#include "compiler/tools/site/file_list.h"

#define LIST_PATH ".skillc-site"
#define LIST_HEADING "# skillc site wrote these files, and will replace or remove them."
#define SITE_FILE_MODE 0644

static void fail(Reader *reader, Target *target, TargetState state) {
    reader->status = command_error(
        reader->arguments, state == TARGET_FAILED ? EXIT_IO : EXIT_BAD_INPUT, "%s%s",
        buffer_string(&target->failure),
        state == TARGET_DIFFERENT ? ", and no earlier site wrote it; --force replaces it" : "");
}

void store_file(Reader *reader, Target *target, const char *path, Slice bytes) {
    if (!reader_ok(reader))
        return;
    TargetState state = target_write(target, slice_of(path), bytes, SITE_FILE_MODE, true);
    if (state >= TARGET_DIFFERENT)
        fail(reader, target, state);
}

/* The paths that the list holds, itself among them; none if the file is someone else's. */
static Map read_list(FileList *list, Slice *lines) {
    Map owned = {0};
    Buffer text = arena_buffer(list->arena);
    target_read(list->target, SLICE(LIST_PATH), &text);
    *lines = buffer_slice(&text);
    if (!slice_contains(slice_take(lines, '\n'), SLICE(LIST_HEADING))) {
        *lines = SLICE("");
        return owned;
    }
    *map_at(list->arena, &owned, SLICE(LIST_PATH)) = 0;
    for (Slice rest = *lines; rest.size;)
        *map_at(list->arena, &owned, slice_trim(slice_take(&rest, '\n'))) = 0;
    return owned;
}

static void write_list(FileList *list, bool with_stale) {
    Buffer text = arena_buffer(list->arena);
    buffer_add(&text, SLICE(LIST_HEADING "\n"));
    FOR_EACH (const char *, path, list->plan->outputs)
        buffer_format(&text, "%s\n", *path);
    for (uint32_t i = 0; with_stale && i < list->stale.count; i++)
        buffer_format(&text, "%.*s\n", SLICE_ARGS(list->stale.items[i]));
    store_file(list->reader, list->target, LIST_PATH, buffer_slice(&text));
}

static void check_way(FileList *list, Slice path, bool may_replace) {
    if (!reader_ok(list->reader))
        return;
    TargetState state = target_inspect(list->target, path, SLICE(""), SITE_FILE_MODE);
    if (state >= (may_replace ? TARGET_BLOCKED : TARGET_DIFFERENT))
        fail(list->reader, list->target, state);
}

bool file_list_open(FileList *list, bool force) {
    Slice lines;
    Map owned = read_list(list, &lines), wanted = {0};
    check_way(list, SLICE(LIST_PATH), force || owned.count);
    FOR_EACH (const char *, path, list->plan->outputs) {
        check_way(list, slice_of(*path), force || map_get(&owned, slice_of(*path)) != NONE);
        *map_at(list->arena, &wanted, slice_of(*path)) = 0;
    }
    while (lines.size) {
        Slice path = slice_trim(slice_take(&lines, '\n'));
        if (path.size && map_get(&wanted, path) == NONE)
            PUSH(list->arena, list->stale, path);
    }
    write_list(list, true);
    return reader_ok(list->reader);
}

bool file_list_close(FileList *list) {
    FOR_EACH (const Slice, path, list->stale)
        if (reader_ok(list->reader) && !target_remove(list->target, *path))
            fail(list->reader, list->target, TARGET_FAILED);
    write_list(list, false);
    return reader_ok(list->reader);
}
