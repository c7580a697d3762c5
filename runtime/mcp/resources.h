/* The files that have a skill:// URI: those in the folder of a skill that the extension serves. */
#ifndef RUNTIME_MCP_RESOURCES_H
#define RUNTIME_MCP_RESOURCES_H

#include "runtime/host/json.h"
#include "runtime/mcp/snapshot.h"

#define URI_SCHEME "skill://"
#define ENTRY_NAME "SKILL.md"

typedef struct {
    Slice path; /* the URI without its scheme, and not percent-encoded */
    uint32_t file;
    uint32_t skill; /* the served skill whose SKILL.md this is, or NONE */
} Resource;

typedef struct {
    const Resource *first, *end;
} ResourceSpan;

typedef struct Resources Resources;

/* All of them, by path; none if the reader fails. They live as long as the snapshot. */
ResourceSpan resources_of(Snapshot *snapshot);
void resources_free(Resources *resources);

/* The first whose path is not before `path`; maybe the span's end. */
const Resource *resources_seek(ResourceSpan span, Slice path);

/* Those whose paths begin with `prefix`. */
ResourceSpan resources_under(ResourceSpan span, Slice prefix);

/* With its final slash. */
static inline Slice entry_folder(const Resource *entry) {
    return slice_range(entry->path, 0, entry->path.size - (sizeof ENTRY_NAME - 1));
}

/* Adds the path that a URI stands for. False if it has another scheme. */
bool uri_add_path(Buffer *out, Slice uri);

/* Whether the bytes are UTF-8 without a NUL. */
bool is_text(Slice bytes);

/* By the file's extension; NULL if that says nothing. */
const char *media_type(Slice path);

/* {"uri", "mimeType"} with "text", or with "blob" if the bytes would not survive as text. */
json_t *contents_json(Slice path, Slice bytes);

json_t *uri_json(Slice path);

#endif
