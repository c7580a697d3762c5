/* Lists what an artifact holds, in the form in which it is compared. */
#include "compiler/tools/diff/diff.h"
#include "compiler/tools/install/stored_library.h"
#include "formats/artifact/vocabulary.h"
#include "formats/base/hash.h"

typedef struct {
    Arena *arena;
    Reader *reader;
    Contents contents;
} Listing;

static uint64_t mixed(uint64_t hash, Slice more) {
    uint64_t both[] = {hash, hash_bytes(more.data, more.size)};
    return hash_bytes(both, sizeof both);
}

static Item *item_at(Listing *l, ItemType item_type, uint32_t index) {
    Items *items = &l->contents.of[item_type];
    return &items->items[MIN(index, items->count)]; /* a spare one, after a failed read */
}

static Item *begin_item(Listing *l, ItemType item_type, skillrt_type type, uint32_t index) {
    Item *item = item_at(l, item_type, index);
    item->id = slice_of(arena_string(l->arena, slice_of(reader_id(l->reader, type, index))));
    item->index = index;
    item->is_listed = true;
    return item;
}

static void list_skill(Listing *l, uint32_t index) {
    skillrt_skill skill = reader_skill(l->reader, index);
    Item *item = begin_item(l, ITEM_SKILL, SKILLRT_SKILL, index);
    item->name = skill.name_is_shared ? (Slice){0} : slice_of(skill.name);
    Range files = covering_licences(&l->contents.licences, slice_of(skill.id));
    for (uint32_t i = files.first; i < files.first + files.count; i++)
        item->licence = mixed(item->licence, l->contents.licences.files.items[i].bytes);
}

static void list_file(Listing *l, uint32_t index) {
    skillrt_file file = reader_file(l->reader, index);
    Item *item = begin_item(l, ITEM_FILE, SKILLRT_FILE, index);
    item->owner = item_at(l, ITEM_SKILL, file.skill);
    item->local_id = slice_of(file.path);
    item->content = file.byte_count ? hash_bytes(file.sha256, SHA256_SIZE) : 0;
    item->traits = file.mode;
    item->owner->traits = mixed(item->owner->traits + item->content + file.mode, item->local_id);
}

/* An atom's `hash` has 32 bits: too few alone to say that two among many are the same. */
static void list_atom(Listing *l, uint32_t index) {
    skillrt_atom atom = reader_atom(l->reader, index);
    Item *item = begin_item(l, ITEM_ATOM, SKILLRT_ATOM, index);
    item->owner = item_at(l, ITEM_FILE, atom.file);
    item->local_id = slice_from(item->id, slice_find_byte(item->id, '#'));
    item->is_listed = reader_file(l->reader, atom.file).is_markdown;
    item->tokens = item->is_listed ? atom.tokens : 0;
    item->content = item->tokens ? (uint64_t)atom.tokens << 32 | atom.hash : 0;
    item->traits = mixed(mixed(atom.binding, slice_of(atom.kind)), slice_of(atom.heading));
    Item *skill = item_at(l, ITEM_SKILL, atom.skill);
    item->owner->tokens += item->tokens;
    skill->tokens += item->tokens;
    l->contents.tokens += item->tokens;
    /* A skill is known by the text of its SKILL.md, which a new name leaves alone. */
    if (item->content && atom.file == reader_skill(l->reader, atom.skill).files.first)
        skill->content = mixed(skill->content + item->content, (Slice){0});
}

static Item *edge_end(Listing *l, uint32_t skill, uint32_t atom) {
    return atom == NONE ? item_at(l, ITEM_SKILL, skill) : item_at(l, ITEM_ATOM, atom);
}

/* Nearest neighbours shift with any edit anywhere, and no author wrote them. */
static void list_edge(Listing *l, uint32_t index) {
    skillrt_edge edge = reader_edge(l->reader, index);
    Item *from = edge_end(l, edge.from, edge.from_atom), *to = edge_end(l, edge.to, edge.to_atom);
    bool is_neighbour = slice_is(slice_of(edge.verb), verb_name(VERB_SIMILAR_TO)) &&
                        slice_is(slice_of(edge.origin), origin_name(ORIGIN_INFERRED));
    *item_at(l, ITEM_EDGE, index) = (Item){
        .id = slice_of(arena_format(l->arena, "%.*s %s %.*s", SLICE_ARGS(from->id), edge.verb,
                                    SLICE_ARGS(to->id))),
        .owner = item_at(l, ITEM_SKILL, edge.from),
        .traits = mixed(0, slice_of(edge.origin)),
        .is_listed = !is_neighbour,
        .ends = {from, to},
        .verb = edge.verb,
        .origin = edge.origin,
    };
}

Contents list_contents(Arena *arena, Reader *reader) {
    static void (*const list[ITEM_COUNT])(Listing *, uint32_t) = {list_skill, list_file, list_atom,
                                                                  list_edge};
    const skillrt_info *info = &reader->info;
    const uint32_t counts[ITEM_COUNT] = {info->skills, info->files, info->atoms, info->edges};
    Listing l = {arena, reader, {reader, .licences = stored_licences(arena, reader)}};
    for (ItemType item_type = 0; item_type < ITEM_COUNT; item_type++) {
        l.contents.of[item_type] =
            (Items){NEW_ARRAY(arena, Item, counts[item_type] + 1), counts[item_type]};
        for (uint32_t i = 0; i < counts[item_type] && reader_ok(reader); i++)
            list[item_type](&l, i);
    }
    return l.contents;
}
