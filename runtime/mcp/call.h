/* One request, as the code that answers its method sees it. */
#ifndef RUNTIME_MCP_CALL_H
#define RUNTIME_MCP_CALL_H

#include "runtime/host/json.h"
#include "runtime/mcp/snapshot.h"

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_UNSUPPORTED_VERSION = -32022,
    RPC_RESOURCE_NOT_FOUND = -32002, /* only after a handshake */
} RpcError;

typedef struct {
    skillrt_query view; /* the filters */
    uint64_t budget;    /* of a bundle whose caller names none */
    const char *folder; /* where skills' files are written, or NULL */
} ServerSettings;

typedef struct {
    const ServerSettings *settings;
    Snapshot *snapshot;
    const json_t *params; /* an object, or NULL */
    bool is_stateless;    /* the request is of the era that has no handshake */
    json_t *error;        /* the protocol's error object, once the call has failed */
} Call;

/* Returns the result: NULL after a failure, which is a lack of memory unless it set `error`. */
typedef json_t *Handler(Call *call);

/* Sets the error, and returns NULL. */
json_t *call_fail(Call *call, RpcError code, const char *format, ...) PRINTF_LIKE(3, 4);

/* A parameter that must be a string; NULL after failing the call. */
const char *call_string(Call *call, const char *name);

/* As much of a client's text as is worth repeating in a message. */
Slice excerpt(Slice text);

#endif
