/* Lists what an artifact holds, in the form in which it is compared. */
#include "compiler/tools/diff/diff.h"
#include "formats/artifact/layout.h"
#include "formats/artifact/vocabulary.h"
#include "formats/base/hash.h"

typedef struct {
    Arena *arena;
    Reader *reader;
    Inventory inventory;
} Stocktaking;

static uint64_t mixed(uint64_t hash, Slice more) {
    uint64_t both[] = {hash, hash_bytes(more.data, more.size)};
    return hash_bytes(both, sizeof both);
}

static Item *item_at(Stocktaking *s, Sort sort, uint32_t index) {
    Items *items = &s->inventory.of[sort];
    return &items->items[MIN(index, items->count)]; /* a spare one, after a failed read */
}

static Item *begin_item(Stocktaking *s, Sort sort, skillrt_type type, uint32_t index) {
    Item *item = item_at(s, sort, index);
    item->id = slice_of(arena_string(s->arena, slice_of(reader_id(s->reader, type, index))));
    item->is_listed = true;
    return item;
}

static void take_skill(Stocktaking *s, uint32_t index) {
    skillrt_skill skill = reader_skill(s->reader, index);
    Item *item = begin_item(s, SORT_SKILL, SKILLRT_SKILL, index);
    item->name = skill.name_is_shared ? (Slice){0} : slice_of(skill.name);
}

static void take_file(Stocktaking *s, uint32_t index) {
    skillrt_file file = reader_file(s->reader, index);
    Item *item = begin_item(s, SORT_FILE, SKILLRT_FILE, index);
    item->owner = item_at(s, SORT_SKILL, file.skill);
    item->local_id = slice_of(file.path);
    item->content = file.byte_count ? hash_bytes(file.sha256, SHA256_SIZE) : 0;
    item->traits = file.mode;
    item->owner->traits = mixed(item->owner->traits + item->content + file.mode, item->local_id);
}

/* An atom's `hash` has 32 bits: too few alone to say that two among many are the same. */
static void take_atom(Stocktaking *s, uint32_t index) {
    skillrt_atom atom = reader_atom(s->reader, index);
    Item *item = begin_item(s, SORT_ATOM, SKILLRT_ATOM, index);
    item->owner = item_at(s, SORT_FILE, atom.file);
    item->local_id = slice_from(item->id, slice_find_byte(item->id, '#'));
    item->is_listed = reader_file(s->reader, atom.file).is_markdown;
    item->tokens = item->is_listed ? atom.tokens : 0;
    item->content = item->tokens ? (uint64_t)atom.tokens << 32 | atom.hash : 0;
    item->traits = mixed(mixed(atom.binding, slice_of(atom.kind)), slice_of(atom.heading));
    Item *skill = item_at(s, SORT_SKILL, atom.skill);
    item->owner->tokens += item->tokens;
    skill->tokens += item->tokens;
    s->inventory.tokens += item->tokens;
    /* A skill is known by the text of its SKILL.md, which a new name leaves alone. */
    if (item->content && atom.file == reader_skill(s->reader, atom.skill).files.first)
        skill->content = mixed(skill->content + item->content, (Slice){0});
}

static Item *edge_end(Stocktaking *s, uint32_t skill, uint32_t atom) {
    return atom == NONE ? item_at(s, SORT_SKILL, skill) : item_at(s, SORT_ATOM, atom);
}

/* Nearest neighbours shift with any edit anywhere, and no author wrote them. */
static void take_edge(Stocktaking *s, uint32_t index) {
    skillrt_edge edge = reader_edge(s->reader, index);
    Item *from = edge_end(s, edge.from, edge.from_atom), *to = edge_end(s, edge.to, edge.to_atom);
    bool is_neighbour = slice_is(slice_of(edge.verb), verb_name(VERB_SIMILAR_TO)) &&
                        slice_is(slice_of(edge.origin), origin_name(ORIGIN_INFERRED));
    *item_at(s, SORT_EDGE, index) = (Item){
        .id = slice_of(arena_format(s->arena, "%.*s %s %.*s", SLICE_ARGS(from->id), edge.verb,
                                    SLICE_ARGS(to->id))),
        .owner = item_at(s, SORT_SKILL, edge.from),
        .traits = mixed(0, slice_of(edge.origin)),
        .is_listed = !is_neighbour,
        .ends = {from, to},
        .verb = edge.verb,
        .origin = edge.origin,
    };
}

Inventory take_inventory(Arena *arena, Reader *reader) {
    static void (*const take[SORT_COUNT])(Stocktaking *, uint32_t) = {take_skill, take_file,
                                                                      take_atom, take_edge};
    const skillrt_info *info = &reader->info;
    const uint32_t counts[SORT_COUNT] = {info->skills, info->files, info->atoms, info->edges};
    Stocktaking s = {.arena = arena, .reader = reader};
    for (Sort sort = 0; sort < SORT_COUNT; sort++) {
        s.inventory.of[sort] = (Items){NEW_ARRAY(arena, Item, counts[sort] + 1), counts[sort]};
        for (uint32_t i = 0; i < counts[sort] && reader_ok(reader); i++)
            take[sort](&s, i);
    }
    return s.inventory;
}
