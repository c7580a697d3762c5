/* A file's bytes and media type, as the protocol carries them. */
#ifndef RUNTIME_MCP_CONTENTS_H
#define RUNTIME_MCP_CONTENTS_H

#include "runtime/host/json.h"

/* Whether the bytes are UTF-8 without a NUL. */
bool is_text(Slice bytes);

/* By the file's extension; NULL if that says nothing. */
const char *media_type(Slice path);

/* {"uri", "mimeType"} with "text", or with "blob" if the bytes would not survive as text. */
json_t *contents_json(Slice path, Slice bytes);

json_t *uri_json(Slice path);

#endif
