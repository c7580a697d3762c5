#include "runtime/mcp/call.h"

#include "formats/text/utf8.h"

#define EXCERPT_SIZE 200

json_t *call_fail(Call *call, RpcError code, const char *format, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    json_decref(call->error);
    call->error = json_pack("{si so}", "code", code, "message", json_from_buffer(&message));
    return NULL;
}

const char *call_string(Call *call, const char *name) {
    const char *string = plain_string(json_object_get(call->params, name));
    if (!string)
        call_fail(call, RPC_INVALID_PARAMS, "params.%s must be a string", name);
    return string;
}

const char *plain_string(const json_t *value) {
    const char *string = json_string_value(value);
    return string && strlen(string) == json_string_length(value) ? string : NULL;
}

Slice excerpt(Slice text) {
    return utf8_truncate(text, EXCERPT_SIZE);
}

json_t *json_from_buffer(Buffer *text) {
    json_t *string = text->failed ? NULL : json_from_slice(buffer_slice(text));
    buffer_free(text);
    return string;
}
