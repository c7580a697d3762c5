/*
 * What the hook keeps between prompts: a small file for each conversation, and one log. A hook
 * works without them, so a failure here is a warning, and the conversation starts afresh.
 */
#ifndef RUNTIME_HOOK_STATE_H
#define RUNTIME_HOOK_STATE_H

#include "runtime/host/json.h"

#define MAX_EARLIER_TURNS 3

typedef struct {
    int file; /* locked, or -1 */
    size_t file_size;
    json_t *saved; /* owns the strings */
    const char *delivered, *earlier[MAX_EARLIER_TURNS + 1];
    uint64_t transcript_size; /* at the last prompt */
} Conversation;

/* Opens the state folder, or the user's default one if `path` is NULL. -1 if it cannot. */
int state_open(const char *path);

/* Waits a little for any other call on that conversation to close it. Any bytes make a key. */
Conversation conversation_open(int state, Slice key);

/* Saves the fields as they are now, with `prompt` as one more earlier turn unless it is empty. */
void conversation_close(Conversation *conversation, Slice prompt);

/* The oldest entries make way for new ones. */
void log_append(int state, Slice entry);
void log_read(int state, Buffer *out);

/* Adds all that is left of a file, up to `limit` bytes. False with errno set. */
bool read_rest(int file, size_t limit, Buffer *out);

#endif
