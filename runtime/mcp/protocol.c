#include "runtime/mcp/protocol.h"

#include "runtime/mcp/extension.h"
#include "runtime/mcp/tools.h"

#define META_PREFIX "io.modelcontextprotocol/"
#define STATELESS_VERSION "2026-07-28"
#define LAST_HANDSHAKE_VERSION "2025-11-25"
#define FIRST_HANDSHAKE_VERSION "2025-06-18"

#define INSTRUCTIONS                                                                               \
    "A library of skills: instructions and scripts for particular tasks. Before a task that may "  \
    "need special knowledge, call bundle with it and follow what applies."

static bool has_handshake(const char *version) {
    return strcmp(version, LAST_HANDSHAKE_VERSION) == 0 ||
           strcmp(version, FIRST_HANDSHAKE_VERSION) == 0;
}

static json_t *versions_json(void) {
    return json_pack("[sss]", STATELESS_VERSION, LAST_HANDSHAKE_VERSION, FIRST_HANDSHAKE_VERSION);
}

static json_t *identity_json(void) {
    return json_pack("{ss ss}", "name", "skillq", "version", skillrt_version());
}

static json_t *introduction_json(void) {
    return json_pack("{s{s{} s{} s{s{sb}}} ss}", "capabilities", "tools", "resources", "extensions",
                     META_PREFIX "skills", "directoryRead", true, "instructions", INSTRUCTIONS);
}

static json_t *initialize(Call *call) {
    const char *version = call_string(call, "protocolVersion");
    if (!version)
        return NULL;
    json_t *result = introduction_json();
    json_put(&result, "protocolVersion",
             json_string(has_handshake(version) ? version : LAST_HANDSHAKE_VERSION));
    json_put(&result, "serverInfo", identity_json());
    return result;
}

static json_t *discover(Call *call) {
    (void)call;
    json_t *result = introduction_json();
    json_put(&result, "supportedVersions", versions_json());
    return result;
}

static json_t *ping(Call *call) {
    (void)call;
    return json_object();
}

enum {
    ONLY_HANDSHAKE = 1,
    ONLY_STATELESS = 2,
    BEFORE_HANDSHAKE = 4, /* may come then */
    CACHEABLE = 8,
    EXTENSION = 16, /* is specified for the stateless era, and has that shape in both */
};

typedef struct {
    const char *name;
    Handler *handler;
    unsigned traits;
} Method;

static const Method methods[] = {
    {"initialize", initialize, ONLY_HANDSHAKE | BEFORE_HANDSHAKE},
    {"ping", ping, ONLY_HANDSHAKE | BEFORE_HANDSHAKE},
    {"server/discover", discover, ONLY_STATELESS | CACHEABLE},
    {"tools/list", list_tools, CACHEABLE},
    {"tools/call", call_tool, 0},
    {"resources/list", list_resources, CACHEABLE},
    {"resources/templates/list", list_resource_templates, CACHEABLE},
    {"resources/read", read_resource, CACHEABLE},
    {"resources/directory/read", read_directory, EXTENSION | CACHEABLE},
    {"skills/list", list_skills, EXTENSION | CACHEABLE},
    {"skills/get", get_skill, EXTENSION | CACHEABLE},
};

static const Method *find_method(const char *name) {
    for (const Method *method = methods; method < methods + COUNT_OF(methods); method++)
        if (strcmp(method->name, name) == 0)
            return method;
    return NULL;
}

static void refuse_version(Call *call, const char *version) {
    call_fail(call, RPC_UNSUPPORTED_VERSION, "unsupported protocol version");
    json_put(&call->error, "data",
             json_pack("{so so}", "supported", versions_json(), "requested",
                       json_from_slice(excerpt(slice_of(version)))));
}

/* A request that names its version stands alone; any other leans on the handshake. */
static bool choose_era(const Session *session, Call *call, unsigned traits) {
    const json_t *meta = json_object_get(call->params, "_meta");
    const json_t *named = json_object_get(meta, META_PREFIX "protocolVersion");
    if (!named && !(traits & ONLY_STATELESS) &&
        (session->has_handshake || traits & BEFORE_HANDSHAKE))
        return true;
    const char *version = json_plain_string(named);
    call->is_stateless = version && !has_handshake(version);
    if (call->is_stateless && strcmp(version, STATELESS_VERSION) != 0)
        refuse_version(call, version);
    else if (!version || !json_is_object(json_object_get(meta, META_PREFIX "clientCapabilities")))
        call_fail(call, RPC_INVALID_PARAMS,
                  "params._meta needs " META_PREFIX "protocolVersion and " META_PREFIX
                  "clientCapabilities%s",
                  named || traits & ONLY_STATELESS ? "" : ", unless initialize comes first");
    else
        return true;
    return false;
}

/* The artifact may be replaced at any moment, and may be one team's alone. */
static void complete(json_t **result, unsigned traits) {
    json_put(result, "resultType", json_string("complete"));
    if (traits & CACHEABLE) {
        json_put(result, "ttlMs", json_integer(0));
        json_put(result, "cacheScope", json_string("private"));
    }
    json_put(result, "_meta", json_pack("{so}", META_PREFIX "serverInfo", identity_json()));
}

json_t *protocol_answer(Session *session, Call *call, const char *method_name) {
    const Method *method = find_method(method_name);
    if (method && method->handler != initialize && !choose_era(session, call, method->traits))
        return NULL;
    if (!method || method->traits & (call->is_stateless ? ONLY_HANDSHAKE : ONLY_STATELESS))
        return call_fail(call, RPC_METHOD_NOT_FOUND, "there is no method '%.*s'",
                         SLICE_ARGS(excerpt(slice_of(method_name))));
    json_t *result = method->handler(call);
    session->has_handshake |= result && method->handler == initialize;
    if (result && (call->is_stateless || method->traits & EXTENSION))
        complete(&result, method->traits);
    return result;
}
