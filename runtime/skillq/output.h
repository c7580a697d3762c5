/* Prints a command's results, unless reading them has failed. */
#ifndef RUNTIME_SKILLQ_OUTPUT_H
#define RUNTIME_SKILLQ_OUTPUT_H

#include "runtime/host/json.h"
#include "runtime/host/reader.h"

extern const Option json_option[];

/* Each releases what it is given. */
void output_json(Reader *reader, json_t *value);
void output_text(Reader *reader, Buffer *text);

json_t *string_or_null(const char *string); /* null for "" */

/* As reader_check, for a call that wrote skills' files. Prints its notes, and frees them. */
bool check_written(Reader *reader, skillrt_status status, Buffer *notes);

/* Each prints a line of JSON. `id` is the query's in a batch, and NULL outside one. */
void output_hits(Reader *reader, json_t *id, const skillrt_hit *const *hits, size_t count);
void output_brief(Reader *reader, json_t *id, const skillrt_brief *brief);

/* This is for the host, not the model, so it also has the skills that only a person may invoke. */
void output_skills(Reader *reader, const skillrt_query *view);

#endif
