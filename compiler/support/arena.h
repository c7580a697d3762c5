/*
 * Memory that is released all at once, and the growing arrays that live in it.
 *
 * Allocation never returns NULL. When memory runs out it jumps to `escape`, which the program's
 * entry point and each pool job set; so code that holds anything but arena memory allocates first.
 */
#ifndef COMPILER_SUPPORT_ARENA_H
#define COMPILER_SUPPORT_ARENA_H

#include "formats/base/buffer.h"

#include <setjmp.h>

/* A zeroed Arena is empty. One thread uses it at a time. */
typedef struct {
    struct ArenaChunk *chunks; /* shared by small allocations; the current one is first */
    struct ArenaChunk *large;  /* one allocation each */
    char *next, *end;          /* what is left of the current chunk */
    jmp_buf *escape;           /* abort() if NULL */
    bool is_one_of_many;       /* so its chunks are small, and leave little unused */
} Arena;

void *arena_allocate(Arena *arena, size_t count, size_t size); /* zeroed */
void *arena_allocate_raw(Arena *arena, size_t size);           /* not zeroed */

/* `data` is NULL, or came from this arena with `old_size`. New bytes are not zeroed. */
void *arena_resize(Arena *arena, void *data, size_t old_size, size_t new_size);

void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, Slice text); /* NUL-terminated */
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* A buffer that grows in the arena, and so never fails. */
Buffer arena_buffer(Arena *arena);

/* For when a library has run out of memory of its own. */
_Noreturn void arena_exhausted(Arena *arena);

void arena_reset(Arena *arena); /* keeps one chunk for reuse */
void arena_free(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

/* A zeroed ARRAY is empty. It grows in one arena all its life, and growing moves its items. */
#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        uint32_t count, capacity;                                                                  \
    }

void *array_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size);

/* NOLINTBEGIN(bugprone-sizeof-expression): items may be pointers */
#define PUSH(arena, array, ...)                                                                    \
    do {                                                                                           \
        if ((array).count == (array).capacity)                                                     \
            (array).items =                                                                        \
                array_grow(arena, (array).items, &(array).capacity, sizeof *(array).items);        \
        (array).items[(array).count] = (__VA_ARGS__);                                              \
        (array).count++;                                                                           \
    } while (0)

/* Moves a finished array into another arena, with no room to spare. */
#define KEEP(arena, array)                                                                         \
    ((array).capacity = (array).count,                                                             \
     (array).items = arena_copy(arena, (array).items, (array).count * sizeof *(array).items))

#define SORT(array, compare)                                                                       \
    array_sort((array).items, (array).count, sizeof *(array).items, compare)
/* NOLINTEND(bugprone-sizeof-expression) */

void array_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

int compare_strings(const void *a, const void *b); /* for an array of `const char *` */

#define LAST(array) ((array).items[(array).count - 1])

/* `item` points at each element in turn; the array must not grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH(Type, item, array)                                                                \
    for (Type *item = (array).items; item && item < (array).items + (array).count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* For comparison functions: -1, 0 or 1. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
