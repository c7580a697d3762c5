/* What both programs add to Jansson. */
#ifndef RUNTIME_HOST_JSON_H
#define RUNTIME_HOST_JSON_H

#include "formats/base/buffer.h"

#include <jansson.h>

/* A JSON string from any bytes: those that are not UTF-8 become U+FFFD. */
json_t *json_from_slice(Slice text);
json_t *json_from_string(const char *string);
json_t *json_from_buffer(Buffer *text); /* frees it; NULL if it had failed */

/* NULL unless it is a string that holds no NUL. */
const char *json_plain_string(const json_t *value);

/* Each takes over the value. If memory has run out, the array or object becomes NULL. */
void json_push(json_t **array, json_t *value);
void json_put(json_t **object, const char *key, json_t *value);

/* Adds compact JSON. A NULL value, as Jansson gives when memory runs out, fails the buffer.
 * The first rounds real numbers to six digits, which suits scores. */
void json_add(Buffer *out, const json_t *value);
void json_add_exact(Buffer *out, const json_t *value);

/* Prints one line to standard output, and releases the value. False if memory ran out. */
bool json_print(json_t *value);

/* As json_add, and takes over the value. */
void json_add_new(Buffer *out, json_t *value);

/* As json_add of a string, but far quicker. */
void json_add_text(Buffer *out, Slice text);
void json_add_string(Buffer *out, const char *string);

#endif
