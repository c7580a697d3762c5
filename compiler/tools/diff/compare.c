/*
 * Finds what changed by pairing each old item with the new item that is the same thing.
 *
 * The pairing goes in rounds. A round gives each unpaired item a key, and pairs equal keys. The
 * first key is the id; later ones are looser, such as the name or the content, and so find what has
 * moved. Skills are paired before files, and files before atoms, so a key can say "at the same
 * place in the same owner" even if the owner has moved. What stays unpaired was removed or added.
 */
#include "compiler/support/map.h"
#include "compiler/tools/diff/diff.h"
#include "formats/text/directives.h"

/* Adds nothing for an item that this key cannot speak for. */
typedef void Key(Buffer *out, const Item *item, bool is_old);

/* Names the same thing on both sides: the new item of a pair. */
static bool add_identity(Buffer *out, const Item *item, bool is_old) {
    const Item *shared = is_old ? item->partner : item;
    uintptr_t address = (uintptr_t)shared;
    if (shared)
        buffer_append(out, &address, sizeof address);
    return shared != NULL;
}

static void by_id(Buffer *out, const Item *item, bool is_old) {
    (void)is_old;
    buffer_add(out, item->id);
}

static void by_name(Buffer *out, const Item *item, bool is_old) {
    (void)is_old;
    buffer_add(out, item->name);
}

static void by_content(Buffer *out, const Item *item, bool is_old) {
    (void)is_old;
    if (item->content)
        buffer_append(out, &item->content, sizeof item->content);
}

static void by_place(Buffer *out, const Item *item, bool is_old) {
    if (add_identity(out, item->owner, is_old))
        buffer_add(out, item->local_id);
}

static void by_content_in_place(Buffer *out, const Item *item, bool is_old) {
    if (item->content && add_identity(out, item->owner, is_old))
        by_content(out, item, is_old);
}

static void by_ends(Buffer *out, const Item *item, bool is_old) {
    if (add_identity(out, item->ends[0], is_old) && add_identity(out, item->ends[1], is_old))
        buffer_add_string(out, item->verb);
    else
        buffer_clear(out);
}

static Key *const keys[ITEM_COUNT][5] = {
    [ITEM_SKILL] = {by_id, by_name, by_content},
    [ITEM_FILE] = {by_id, by_place, by_content_in_place, by_content},
    [ITEM_ATOM] = {by_id, by_place, by_content_in_place, by_content},
    [ITEM_EDGE] = {by_id, by_ends},
};

/* Items that share a key are paired in their order. */
static void pair_by(Arena *arena, Items old, Items new, Key *key) {
    Arena scratch = {.escape = arena->escape};
    Map first = {0};
    uint32_t *next = NEW_ARRAY(&scratch, uint32_t, old.count + 1);
    Buffer text = arena_buffer(&scratch);
    for (uint32_t i = old.count; i--;) {
        buffer_clear(&text);
        if (!old.items[i].partner && old.items[i].is_listed)
            key(&text, &old.items[i], true);
        if (!text.size)
            continue;
        uint32_t *head = map_at(&scratch, &first,
                                (Slice){arena_copy(&scratch, text.data, text.size), text.size});
        next[i] = *head;
        *head = i;
    }
    FOR_EACH (Item, item, new) {
        buffer_clear(&text);
        if (!item->partner && item->is_listed)
            key(&text, item, false);
        if (!text.size || map_get(&first, buffer_slice(&text)) == NONE)
            continue;
        uint32_t *head = map_at(&scratch, &first, buffer_slice(&text));
        item->partner = &old.items[*head];
        item->partner->partner = item;
        *head = next[*head];
    }
    arena_free(&scratch);
}

static bool is_edited(const Item *old, const Item *new) {
    return old->content != new->content || old->traits != new->traits ||
           (old->licence && old->licence != new->licence);
}

static ChangeType type_of(const Item *old, const Item *new) {
    if (!old || !new)
        return old ? CHANGE_REMOVED : CHANGE_ADDED;
    if (!slice_equal(old->id, new->id))
        return CHANGE_MOVED;
    return is_edited(old, new) ? CHANGE_CHANGED : CHANGE_NONE;
}

static bool is_implied(const Change *change) {
    const Item *old = change->old, *new = change->new, *either = old ? old : new;
    if (!either->owner || change->type == CHANGE_CHANGED)
        return false;
    if (!old || !new)
        return !either->owner->partner;
    return !is_edited(old, new) &&
           (change->item_type == ITEM_EDGE ||
            (old->owner->partner == new->owner &&slice_equal(old->local_id, new->local_id)));
}

static bool loses_id(const Change *change, const Map *names) {
    if (!change->old || change->item_type == ITEM_EDGE)
        return false;
    Slice name = change->old->name;
    return change->type == CHANGE_REMOVED || change->type == CHANGE_MOVED ||
           (name.size && map_get(names, name) == NONE);
}

/* Whether an atom has its id from an annotation, and not from its heading. */
static bool has_explicit_id(Reader *reader, const Item *atom) {
    Slice rest = reader_text(reader, SKILLRT_ATOM, atom->index, SKILLRT_FULL);
    for (Directive directive; directive_next(&rest, &directive);)
        for (Slice word; directive.is_annotation && (word = take_listed(&directive.words)).size;)
            if (slice_is(slice_take(&word, '='), "id") &&
                slice_contains(word, slice_from(atom->local_id, 1)))
                return true;
    return false;
}

static void add_change(Arena *arena, Diff *diff, const Map *names, Change change) {
    change.type = type_of(change.old, change.new);
    change.loses_id = loses_id(&change, names);
    if (change.type == CHANGE_NONE && !change.loses_id)
        return;
    change.is_breaking = change.loses_id && (change.item_type != ITEM_ATOM ||
                                             has_explicit_id(diff->old.reader, change.old));
    /* An untouched skill loses its name when another takes it too. */
    change.type = change.type == CHANGE_NONE ? CHANGE_CHANGED : change.type;
    change.is_implied = is_implied(&change);
    change.tokens = (change.new ? change.new->tokens : 0) - (change.old ? change.old->tokens : 0);
    diff->counts[change.item_type][change.type]++;
    if (change.item_type == ITEM_SKILL && change.new)
        review_skill(arena, diff, &change);
    diff->breaking += change.is_breaking;
    diff->listed_breaking += change.is_breaking && !change.is_implied;
    diff->lost_ids += change.loses_id;
    diff->gains += change.gains.count;
    PUSH(arena, diff->changes, change);
}

/* What a look-up of a skill accepts. */
static Map names_in(Arena *arena, Items skills) {
    Map names = {0};
    FOR_EACH (const Item, skill, skills) {
        *map_at(arena, &names, skill->id) = 0;
        if (skill->name.size)
            *map_at(arena, &names, skill->name) = 0;
    }
    return names;
}

static void compare_contents(Arena *arena, Diff *diff) {
    Map names = names_in(arena, diff->new.of[ITEM_SKILL]);
    for (ItemType item_type = 0; item_type < ITEM_COUNT; item_type++) {
        Items old = diff->old.of[item_type], new = diff->new.of[item_type];
        for (Key *const *key = keys[item_type]; *key; key++)
            pair_by(arena, old, new, *key);
        FOR_EACH (const Item, item, old)
            if (item->is_listed)
                add_change(arena, diff, &names,
                           (Change){item_type, .old = item, .new = item->partner});
        FOR_EACH (const Item, item, new)
            if (item->is_listed && !item->partner)
                add_change(arena, diff, &names, (Change){item_type, .new = item});
    }
}

Diff compare_artifacts(Arena *arena, Reader *old, Reader *new) {
    Diff diff = {.old = list_contents(arena, old), .new = list_contents(arena, new)};
    if (reader_ok(old) && reader_ok(new))
        compare_contents(arena, &diff);
    return diff;
}
