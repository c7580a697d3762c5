/* Reads the valid JSON that other programs write and Jansson refuses. */
#ifndef RUNTIME_HOST_JSON_TOLERANT_H
#define RUNTIME_HOST_JSON_TOLERANT_H

#include "runtime/host/json.h"

/* JavaScript cuts text between the halves of an emoji. The escape of such a half becomes U+FFFD. */
void json_mend_surrogates(char *text, size_t size);

/* As json_loadb, but an integer past 64 bits, such as the bound 2^64 - 1, becomes a real number. */
json_t *json_load_wide(Slice text, size_t flags, json_error_t *error);

#endif
