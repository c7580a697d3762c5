/* What a reviewer reads of a change: its frontmatter, capabilities, licence and text. */
#include "compiler/support/unified_diff.h"
#include "compiler/syntax/encoding.h"
#include "compiler/tools/diff/diff.h"
#include "runtime/host/extract.h"
#include "runtime/host/sha256.h"

static Slice as_text(Arena *arena, const json_t *value) {
    Buffer text = arena_buffer(arena);
    if (value)
        json_add_exact(&text, value);
    return buffer_slice(&text);
}

/* Goes down through maps, so that one changed key under `metadata` is one line. */
static void compare_keys(Arena *arena, Change *change, const char *path, json_t *old, json_t *new) {
    if (json_equal(old, new))
        return;
    bool are_maps = (!old || json_is_object(old)) && (!new || json_is_object(new));
    if (!are_maps) {
        PUSH(arena, change->keys,
             (KeyChange){slice_of(path), as_text(arena, old), as_text(arena, new)});
        return;
    }
    json_t *sides[] = {new, old};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        for (void *at = json_object_iter(sides[i]); at; at = json_object_iter_next(sides[i], at)) {
            const char *key = json_object_iter_key(at);
            if (i == 0 || !json_object_get(new, key))
                compare_keys(arena, change,
                             arena_format(arena, "%s%s%s", path, *path ? "." : "", key),
                             json_object_get(old, key), json_object_get(new, key));
        }
}

static void find_gains(Arena *arena, const Diff *diff, Change *change) {
    Inventory old = {0}, new = take_inventory(arena, diff->new.reader, change->new->index);
    if (change->old)
        old = take_inventory(arena, diff->old.reader, change->old->index);
    for (CapabilityKind kind = 0; kind < CAPABILITY_COUNT; kind++)
        FOR_EACH (const Capability, capability, new.of[kind])
            if (!inventory_has(arena, &old, kind, capability->name))
                PUSH(arena, change->gains, (Gain){kind, *capability});
}

void review_skill(Arena *arena, const Diff *diff, Change *change) {
    find_gains(arena, diff, change);
    const Item *old = change->old, *new = change->new;
    if (!old)
        return;
    json_t *before = reader_frontmatter(diff->old.reader, old->index);
    json_t *after = reader_frontmatter(diff->new.reader, new->index);
    compare_keys(arena, change, "", before, after);
    json_decref(before);
    json_decref(after);
    change->has_new_licence = old->licence && old->licence != new->licence;
    change->old_licence = licence_name(arena, diff->old.reader, &diff->old.licences, old->index);
    change->new_licence = licence_name(arena, diff->new.reader, &diff->new.licences, new->index);
}

static DiffSide side_of(Arena *arena, Reader *reader, const Item *item) {
    if (!item)
        return (DiffSide){0};
    skillrt_file file = reader_file(reader, item->index);
    Buffer path = arena_buffer(arena);
    file_add_root_path(&path, reader_skill(reader, file.skill).id, file.path);
    Slice bytes = reader_text(reader, SKILLRT_FILE, item->index, SKILLRT_FULL);
    /* One NUL must not hide the lines of a script or of Markdown. */
    bool is_text = file.is_markdown || file.mode == 0755 || slice_find_byte(bytes, 0) == bytes.size;
    if (!is_text)
        bytes = slice_of(arena_format(arena, "(%zu bytes of binary data, sha256 %s)\n", bytes.size,
                                      sha256_hex(file.sha256).text));
    else if (encoding_of(bytes) != ENCODING_UTF8)
        bytes = to_utf8(arena, bytes, encoding_of(bytes));
    return (DiffSide){buffer_string(&path), bytes, file.mode == 0755};
}

void add_patches(Arena *arena, Diff *diff) {
    FOR_EACH (Change, change, diff->changes) {
        if (change->item_type != ITEM_FILE || (change->is_implied && change->type == CHANGE_MOVED))
            continue;
        Buffer patch = arena_buffer(arena);
        unified_diff_add(&patch, arena, side_of(arena, diff->old.reader, change->old),
                         side_of(arena, diff->new.reader, change->new));
        change->patch = buffer_slice(&patch);
    }
}
