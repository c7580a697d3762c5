/* What a host tells a hook, and how it is answered. Claude Code, Codex and Gemini CLI differ only
 * in their events. */
#ifndef RUNTIME_HOOK_EVENT_H
#define RUNTIME_HOOK_EVENT_H

#include "runtime/host/arguments.h"
#include "runtime/host/json.h"

typedef enum {
    EVENT_OTHER,
    EVENT_PROMPT,
    EVENT_COMPACTED, /* the agent has lost what it was given, but the subject goes on */
    EVENT_CLEARED,
} EventKind;

typedef struct {
    json_t *json; /* owns the strings; for json_decref */
    EventKind kind;
    const char *name;
    Slice prompt;         /* NUL-terminated, and holds no other NUL */
    Slice session, agent; /* ids; either may be empty */
    bool is_gemini;
} Event;

/* Reads standard input. Prints why if it fails. */
bool event_read(Event *event, const Arguments *arguments);

/* Whether the host has compacted the conversation without an event to say so. `seen` is the size
 * of its transcript at the last prompt, and becomes today's. */
bool event_follows_compaction(const Event *event, uint64_t *seen);

/* Has the host add the text to the prompt. False if it cannot be written. */
bool event_answer(const Event *event, Slice text);

#define HOST_NAMES "claude|codex|gemini"

/* Prints the settings that have a host run a shell command for each event that matters. */
bool print_host_settings(const char *host, const char *command);

#endif
