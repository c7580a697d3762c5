/*
 * One thread's way into an artifact: what it has checked and decoded, and its first fault.
 *
 * Failure is sticky within a public call: the first fault is recorded here, accessors go on to
 * return empty values, and the call reports it at its end. So inner code needs few checks.
 */
#ifndef RUNTIME_ARTIFACT_CURSOR_H
#define RUNTIME_ARTIFACT_CURSOR_H

#include "runtime/artifact/library.h"

typedef struct Decoder Decoder;

typedef struct {
    const skillrt_library *library;
    skillrt_status status;
    Buffer message;
    Buffer lookup; /* for taking ids apart */
    struct {
        uint32_t index;
        Range atoms;
    } last_file;       /* that an atom was traced to; the next atom is most often from the same */
    Decoder *decoder;  /* made on first use */
    uint8_t checked[]; /* a bit for each guarded block whose hash has matched */
} Cursor;

/* NULL if memory has run out. */
Cursor *cursor_new(const skillrt_library *library);
void cursor_free(Cursor *cursor);

static inline bool cursor_ok(const Cursor *cursor) {
    return cursor->status == SKILLRT_OK;
}

/* Each records the fault, unless one came before it, and returns false. */
bool cursor_fail(Cursor *cursor, skillrt_status status, const char *format, ...) PRINTF_LIKE(3, 4);
bool cursor_damaged(Cursor *cursor, Section section);
bool cursor_out_of_memory(Cursor *cursor);

/* Takes back the fault of an id that names nothing, or several things. */
void cursor_forgive_id(Cursor *cursor);

/* Zeroed memory for free(), or NULL and a fault. */
void *cursor_allocate(Cursor *cursor, size_t count, size_t size);

/* The buffer as a string; a fault if it ever failed to grow. */
const char *cursor_string(Cursor *cursor, Buffer *buffer);

#endif
