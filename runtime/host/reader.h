/*
 * An open artifact for a command. The first failure is kept and later reads give empty values, so
 * a command can walk the library plainly and ask once, when it closes the reader.
 */
#ifndef RUNTIME_HOST_READER_H
#define RUNTIME_HOST_READER_H

#include "runtime/host/arguments.h"
#include "runtime/skillrt.h"

#include <jansson.h>

typedef struct {
    const Arguments *arguments;
    const char *path;
    skillrt_library *library;
    skillrt_context *context;
    skillrt_info info;
    ExitStatus status; /* the failure has been printed */
} Reader;

/* Close the reader whether or not this succeeds. */
bool reader_open(Reader *reader, const Arguments *arguments, const char *path, unsigned flags);
ExitStatus reader_close(Reader *reader);

/* Takes the status of a call on the context; false if it or an earlier one failed. */
bool reader_check(Reader *reader, skillrt_status status);

static inline bool reader_ok(const Reader *reader) {
    return reader->status == EXIT_OK;
}

skillrt_skill reader_skill(Reader *reader, uint32_t index);
skillrt_file reader_file(Reader *reader, uint32_t index);
skillrt_atom reader_atom(Reader *reader, uint32_t index);
skillrt_edge reader_edge(Reader *reader, uint32_t index);
skillrt_edge reader_incoming(Reader *reader, uint32_t index);
skillrt_source reader_source(Reader *reader, uint32_t index); /* NONE gives empty strings */

/* Each lives until the next call of the same function. */
const char *reader_id(Reader *reader, skillrt_type type, uint32_t index);
Slice reader_text(Reader *reader, skillrt_type type, uint32_t index, skillrt_level level);

/* Takes a user's figure, in which 0 lets everything pass. False unless it is from 0 to 1. */
static inline bool set_min_confidence(skillrt_query *query, double least) {
    query->min_confidence = least > 0 ? least : SKILLRT_ANY_CONFIDENCE;
    return least >= 0 && least <= 1;
}

/* Finds a pin that names nothing, or an index that needs another text analyser. */
bool reader_try_search(Reader *reader, const skillrt_query *view);

/* As materialize_bundle, or NULL. Text without its files is better than none, so where they cannot
 * be written only the notes say so. */
const skillrt_brief *reader_bundle(Reader *reader, const skillrt_query *query,
                                   skillrt_budget budget, const char *folder, Buffer *notes);

/* As mark_requirements. */
bool choose_with_requirements(Reader *reader, uint32_t skill, bool *chosen);

/* For json_decref; NULL on failure. Ends the life of the last reader_text. */
json_t *reader_frontmatter(Reader *reader, uint32_t skill);

/* The skill that something is, or lies in. */
uint32_t reader_owner(Reader *reader, skillrt_ref ref);

/* As skillrt_why. */
const char *reader_why(Reader *reader, uint32_t skill);

/* The skill that an id names or lies in, or NONE. */
uint32_t reader_find_skill(Reader *reader, const char *id);

#endif
