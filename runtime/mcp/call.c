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
    const char *string = json_plain_string(json_object_get(call->params, name));
    if (!string)
        call_fail(call, RPC_INVALID_PARAMS, "params.%s must be a string", name);
    return string;
}

Slice excerpt(Slice text) {
    return utf8_truncate(text, EXCERPT_SIZE);
}
