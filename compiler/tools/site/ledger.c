#include "compiler/tools/site/ledger.h"

#define LEDGER_PATH ".skillc-site"
#define LEDGER_HEADING "# skillc site wrote these files, and will replace or remove them."
#define SITE_FILE_MODE 0644

static void fail(Reader *reader, Target *target, Standing standing) {
    reader->status = command_error(
        reader->arguments, standing == STANDING_FAILURE ? EXIT_IO : EXIT_BAD_INPUT, "%s%s",
        buffer_string(&target->failure),
        standing == STANDING_DIFFERENT ? ", and no earlier site wrote it; --force replaces it"
                                       : "");
}

void store_file(Reader *reader, Target *target, const char *path, Slice bytes) {
    if (!reader_ok(reader))
        return;
    Standing standing = target_write(target, slice_of(path), bytes, SITE_FILE_MODE, true);
    if (standing >= STANDING_DIFFERENT)
        fail(reader, target, standing);
}

/* The paths that the ledger lists, itself among them; none if the file is someone else's. */
static Map read_ledger(Ledger *ledger, Slice *lines) {
    Map owned = {0};
    Buffer text = arena_buffer(ledger->arena);
    target_read(ledger->target, SLICE(LEDGER_PATH), &text);
    *lines = buffer_slice(&text);
    if (!slice_contains(slice_take(lines, '\n'), SLICE(LEDGER_HEADING))) {
        *lines = SLICE("");
        return owned;
    }
    *map_at(ledger->arena, &owned, SLICE(LEDGER_PATH)) = 0;
    for (Slice rest = *lines; rest.size;)
        *map_at(ledger->arena, &owned, slice_trim(slice_take(&rest, '\n'))) = 0;
    return owned;
}

static void write_ledger(Ledger *ledger, bool with_stale) {
    Buffer text = arena_buffer(ledger->arena);
    buffer_add(&text, SLICE(LEDGER_HEADING "\n"));
    FOR_EACH (const char *, path, ledger->plan->outputs)
        buffer_format(&text, "%s\n", *path);
    for (uint32_t i = 0; with_stale && i < ledger->stale.count; i++)
        buffer_format(&text, "%.*s\n", SLICE_ARGS(ledger->stale.items[i]));
    store_file(ledger->reader, ledger->target, LEDGER_PATH, buffer_slice(&text));
}

static void check_way(Ledger *ledger, Slice path, bool may_replace) {
    if (!reader_ok(ledger->reader))
        return;
    Standing standing = target_inspect(ledger->target, path, SLICE(""), SITE_FILE_MODE);
    if (standing >= (may_replace ? STANDING_OBSTACLE : STANDING_DIFFERENT))
        fail(ledger->reader, ledger->target, standing);
}

bool ledger_open(Ledger *ledger, bool force) {
    Slice lines;
    Map owned = read_ledger(ledger, &lines), wanted = {0};
    check_way(ledger, SLICE(LEDGER_PATH), force || owned.count);
    FOR_EACH (const char *, path, ledger->plan->outputs) {
        check_way(ledger, slice_of(*path), force || map_get(&owned, slice_of(*path)) != NONE);
        *map_at(ledger->arena, &wanted, slice_of(*path)) = 0;
    }
    while (lines.size) {
        Slice path = slice_trim(slice_take(&lines, '\n'));
        if (path.size && map_get(&wanted, path) == NONE)
            PUSH(ledger->arena, ledger->stale, path);
    }
    write_ledger(ledger, true);
    return reader_ok(ledger->reader);
}

bool ledger_close(Ledger *ledger) {
    FOR_EACH (const Slice, path, ledger->stale)
        if (reader_ok(ledger->reader) && !target_remove(ledger->target, *path))
            fail(ledger->reader, ledger->target, STANDING_FAILURE);
    write_ledger(ledger, false);
    return reader_ok(ledger->reader);
}
