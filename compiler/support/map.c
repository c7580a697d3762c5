#include "compiler/support/map.h"

#include "formats/base/hash.h"

static MapSlot *probe(const Map *map, Slice key, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        MapSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key ||
            (slot->hash == hash && slice_equal((Slice){slot->key, slot->key_size}, key)))
            return slot;
    }
}

uint32_t map_get(const Map *map, Slice key) {
    if (!map->count)
        return NONE;
    const MapSlot *slot = probe(map, key, (uint32_t)hash_bytes(key.data, key.size));
    return slot->key ? slot->value : NONE;
}

static void grow(Arena *arena, Map *map) {
    if (map->capacity > UINT32_MAX / 2)
        arena_exhausted(arena);
    Map larger = {.count = map->count, .capacity = MAX(map->capacity * 2, 16)};
    larger.slots = NEW_ARRAY(arena, MapSlot, larger.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        MapSlot slot = map->slots[i];
        if (slot.key)
            *probe(&larger, (Slice){slot.key, slot.key_size}, slot.hash) = slot;
    }
    if (map->slots)
        arena_resize(arena, map->slots, map->capacity * sizeof(MapSlot), 1);
    *map = larger;
}

Map map_for(Arena *arena, uint32_t count) {
    Map map = {.capacity = 16};
    while (map.capacity / 8 * 5 < count && map.capacity <= UINT32_MAX / 2)
        map.capacity *= 2;
    map.slots = NEW_ARRAY(arena, MapSlot, map.capacity);
    return map;
}

uint32_t *map_at(Arena *arena, Map *map, Slice key) {
    if (map->count >= map->capacity / 8 * 5)
        grow(arena, map);
    uint32_t hash = (uint32_t)hash_bytes(key.data, key.size);
    MapSlot *slot = probe(map, key, hash);
    if (!slot->key) {
        *slot = (MapSlot){key.size ? key.data : "", (uint32_t)key.size, hash, NONE};
        map->count++;
    }
    return &slot->value;
}
