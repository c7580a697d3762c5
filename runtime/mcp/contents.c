#include "runtime/mcp/contents.h"

#include "formats/text/utf8.h"
#include "runtime/mcp/call.h"
#include "runtime/mcp/resources.h"

#include <nettle/base64.h>

static const struct {
    const char *extensions, *type;
} media_types[] = {
    {"md markdown", "text/markdown"},
    {"txt", "text/plain"},
    {"html htm", "text/html"},
    {"css", "text/css"},
    {"csv", "text/csv"},
    {"js mjs cjs", "text/javascript"},
    {"py", "text/x-python"},
    {"sh bash", "text/x-shellscript"},
    {"json", "application/json"},
    {"yaml yml", "application/yaml"},
    {"toml", "application/toml"},
    {"xml", "application/xml"},
    {"sql", "application/sql"},
    {"pdf", "application/pdf"},
    {"zip", "application/zip"},
    {"png", "image/png"},
    {"jpg jpeg", "image/jpeg"},
    {"gif", "image/gif"},
    {"webp", "image/webp"},
    {"svg", "image/svg+xml"},
};

bool is_text(Slice bytes) {
    return utf8_valid_size(bytes) == bytes.size && slice_find_byte(bytes, '\0') == bytes.size;
}

const char *media_type(Slice path) {
    size_t start = path.size;
    while (start && !is_one_of(path.data[start - 1], "./"))
        start--;
    for (size_t i = 0; start && path.data[start - 1] == '.' && i < COUNT_OF(media_types); i++)
        if (slice_is_any(slice_from(path, start), media_types[i].extensions))
            return media_types[i].type;
    return NULL;
}

static json_t *base64_json(Slice bytes) {
    Buffer encoded = {0};
    char *digits = buffer_extend(&encoded, BASE64_ENCODE_RAW_LENGTH(bytes.size));
    if (digits)
        base64_encode_raw(digits, bytes.size, (const uint8_t *)bytes.data);
    return json_from_buffer(&encoded);
}

json_t *contents_json(Slice path, Slice bytes) {
    bool as_text = is_text(bytes);
    const char *type = media_type(path);
    if (!type)
        type = as_text ? "text/plain" : "application/octet-stream";
    return json_pack("{so ss so}", "uri", uri_json(path), "mimeType", type,
                     as_text ? "text" : "blob",
                     as_text ? json_from_slice(bytes) : base64_json(bytes));
}

json_t *uri_json(Slice path) {
    Buffer uri = {0};
    uri_add(&uri, path);
    return json_from_buffer(&uri);
}
