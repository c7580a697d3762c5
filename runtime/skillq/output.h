/* Prints a command's results, unless reading them has failed. */
#ifndef RUNTIME_SKILLQ_OUTPUT_H
#define RUNTIME_SKILLQ_OUTPUT_H

#include "runtime/host/json.h"
#include "runtime/host/reader.h"

extern const Option json_option[];

/* Each releases what it is given. */
void output_json(Reader *reader, json_t *value);
void output_text(Reader *reader, Buffer *text);

/* Takes over `item`. If memory has run out, the array becomes NULL, which output_json reports. */
void json_push(json_t **array, json_t *item);

/* As skillrt_why; "" on failure. */
const char *why_chosen(Reader *reader, uint32_t skill);

/* {"id", "name", "path"} */
json_t *skill_json(Reader *reader, uint32_t skill);

/* Takes over `value`, and fails as json_push does. */
void json_put(json_t **object, const char *key, json_t *value);

#endif
