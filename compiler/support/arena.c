#include "compiler/support/arena.h"

#include "compiler/support/heap.h"

#include <stdalign.h>
#include <stdlib.h>

#ifndef __has_feature
#define __has_feature(name) 0 /* NOLINT: Clang's way to tell of a sanitizer */
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define SHARES_CHUNKS false /* so that the sanitizer sees the bounds of every allocation */
#else
#define SHARES_CHUNKS true
#endif
#define CHUNK_SIZE (1U << 20)
#define SMALL_CHUNK_SIZE 1024U
#define ALIGNMENT 16U

typedef struct ArenaChunk {
    struct ArenaChunk *next, *previous;
    alignas(ALIGNMENT) char bytes[];
} Chunk;

void arena_exhausted(Arena *arena) {
    if (arena->escape)
        longjmp(*arena->escape, 1);
    abort();
}

static size_t aligned(size_t size) {
    return (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

static char *link_chunk(Arena *arena, Chunk **list, Chunk *chunk) {
    if (!chunk)
        arena_exhausted(arena);
    *chunk = (Chunk){.next = *list};
    if (*list)
        (*list)->previous = chunk;
    *list = chunk;
    return chunk->bytes;
}

static char *add_chunk(Arena *arena, Chunk **list, size_t size, bool zeroed) {
    if (size >= SIZE_MAX / 2)
        arena_exhausted(arena);
    size += sizeof(Chunk);
    return link_chunk(arena, list, zeroed ? calloc(1, size) : malloc(size));
}

static size_t chunk_size(const Arena *arena) {
    return arena->is_one_of_many ? SMALL_CHUNK_SIZE : CHUNK_SIZE;
}

static bool is_large(const Arena *arena, size_t size) {
    return !SHARES_CHUNKS || size >= chunk_size(arena) / 8;
}

/* An arena that has filled one ordinary chunk is likely to fill a huge page too. */
static void add_shared_chunk(Arena *arena) {
    bool is_huge = arena->chunks && !arena->is_one_of_many;
    size_t room = is_huge ? HUGE_PAGE_SIZE - sizeof(Chunk) : chunk_size(arena);
    arena->next = is_huge ? link_chunk(arena, &arena->chunks, heap_huge_page())
                          : add_chunk(arena, &arena->chunks, room, false);
    arena->end = arena->next + room;
}

void *arena_allocate_raw(Arena *arena, size_t size) {
    if (is_large(arena, size))
        return add_chunk(arena, &arena->large, size, false);
    size = aligned(size);
    if (!arena->next || size > (size_t)(arena->end - arena->next))
        add_shared_chunk(arena);
    arena->next += size;
    return arena->next - size;
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    if (size && count > SIZE_MAX / size)
        arena_exhausted(arena);
    if (is_large(arena, count * size))
        return add_chunk(arena, &arena->large, count * size, true);
    return memset(arena_allocate_raw(arena, count * size), 0, count * size);
}

static void *resize_large(Arena *arena, char *data, size_t size) {
    Chunk *chunk = realloc(data - offsetof(Chunk, bytes), sizeof *chunk + size);
    if (!chunk)
        arena_exhausted(arena);
    *(chunk->previous ? &chunk->previous->next : &arena->large) = chunk;
    if (chunk->next)
        chunk->next->previous = chunk;
    return chunk->bytes;
}

void *arena_resize(Arena *arena, void *data, size_t old_size, size_t new_size) {
    if (!data)
        return arena_allocate_raw(arena, new_size);
    if (is_large(arena, old_size))
        return resize_large(arena, data, new_size);
    char *bytes = data;
    bool is_latest = bytes + aligned(old_size) == arena->next;
    if (is_latest && !is_large(arena, new_size) &&
        aligned(new_size) <= (size_t)(arena->end - bytes)) {
        arena->next = bytes + aligned(new_size);
        return data;
    }
    return memcpy(arena_allocate_raw(arena, new_size), data, MIN(old_size, new_size));
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    return size ? memcpy(arena_allocate_raw(arena, size), bytes, size) : NULL;
}

char *arena_string(Arena *arena, Slice text) {
    char *copy = arena_allocate_raw(arena, text.size + 1);
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return copy;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    Buffer text = arena_buffer(arena);
    buffer_vformat(&text, format, arguments);
    if (text.failed)
        arena_exhausted(arena);
    buffer_string(&text);
    return text.data;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

static void *resize_buffer(void *arena, void *data, size_t old_size, size_t new_size) {
    return arena_resize(arena, data, old_size, new_size);
}

Buffer arena_buffer(Arena *arena) {
    return (Buffer){.resize = resize_buffer, .owner = arena};
}

static void free_chunks(Chunk **list) {
    while (*list) {
        Chunk *next = (*list)->next;
        free(*list);
        *list = next;
    }
}

void arena_reset(Arena *arena) {
    free_chunks(&arena->large);
    if (arena->chunks) {
        free_chunks(&arena->chunks->next);
        arena->next = arena->chunks->bytes;
    }
}

void arena_free(Arena *arena) {
    free_chunks(&arena->large);
    free_chunks(&arena->chunks);
    arena->next = arena->end = NULL;
}

void *array_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size) {
    if (*capacity > UINT32_MAX / 2)
        arena_exhausted(arena);
    uint32_t larger = MAX(*capacity * 2, 4);
    items = arena_resize(arena, items, *capacity * item_size, larger * item_size);
    *capacity = larger;
    return items;
}

void array_sort(void *items, size_t count, size_t size,
                int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, size, compare);
}

int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
