#include "runtime/mcp/server.h"

#include "runtime/host/json_tolerant.h"
#include "runtime/host/watch.h"
#include "runtime/mcp/protocol.h"
#include "runtime/mcp/transport.h"

#include <errno.h>
#include <stdio.h>

typedef struct {
    const Arguments *arguments;
    const ServerSettings *settings;
    Watch watch;
    Snapshot snapshot;
    Transport transport;
    Session session;
} Server;

static void follow_file(Server *server) {
    if (!watch_changed(&server->watch))
        return;
    Snapshot next;
    if (snapshot_open(&next, server->arguments, server->watch.path, &server->settings->view) !=
        EXIT_OK) {
        (void)fputs("skillq: still serving the previous artifact\n", stderr);
        return;
    }
    snapshot_close(&server->snapshot);
    server->snapshot = next;
}

static json_t *usable_id(const json_t *message) {
    json_t *id = json_object_get(message, "id");
    return json_is_string(id) || json_is_number(id) ? id : json_null();
}

/* Takes over the result and the call's error. */
static bool reply(Server *server, const json_t *request, Call *call, json_t *result) {
    if (!reader_ok(&server->snapshot.reader))
        call_fail(call, RPC_INTERNAL_ERROR, "the artifact cannot be read; the log says why");
    else if (!result && !call->error)
        call_fail(call, RPC_INTERNAL_ERROR, "out of memory");
    server->snapshot.reader.status = EXIT_OK;
    json_t *message =
        json_pack("{ss sO sO}", "jsonrpc", "2.0", "id", usable_id(request),
                  call->error ? "error" : "result", call->error ? call->error : result);
    json_decref(call->error);
    json_decref(result);
    return transport_send(&server->transport, message);
}

/* A notification gets no answer; nor does a response, though this server asks nothing. */
static bool wants_answer(const json_t *message) {
    if (json_is_string(json_object_get(message, "method")))
        return json_object_get(message, "id") != NULL;
    return !json_object_get(message, "result") && !json_object_get(message, "error");
}

static const char *envelope_fault(const json_t *message) {
    if (!json_is_object(message))
        return "a message must be one JSON object; batches are not part of the protocol";
    if (!slice_is(slice_of(json_plain_string(json_object_get(message, "jsonrpc"))), "2.0"))
        return "\"jsonrpc\" must be \"2.0\"";
    if (!json_plain_string(json_object_get(message, "method")))
        return "\"method\" must be a string";
    return json_is_null(usable_id(message)) ? "\"id\" must be a string or a number" : NULL;
}

static json_t *run_request(Server *server, const json_t *message, Call *call) {
    const char *fault = envelope_fault(message);
    if (fault)
        return call_fail(call, RPC_INVALID_REQUEST, "%s", fault);
    call->params = json_object_get(message, "params");
    if (call->params && !json_is_object(call->params) && !json_is_null(call->params))
        return call_fail(call, RPC_INVALID_PARAMS, "\"params\" must be an object");
    follow_file(server);
    return protocol_answer(&server->session, call,
                           json_string_value(json_object_get(message, "method")));
}

/* If the whole cannot be had, fails the call and returns what can: maybe NULL. */
static json_t *parse_message(Transport *transport, Call *call) {
    if (transport->is_oversized || transport->line.failed) {
        call_fail(call, RPC_INVALID_REQUEST, "a message may have at most %u bytes",
                  MAX_MESSAGE_SIZE);
        return transport_salvage(transport);
    }
    json_error_t error;
    json_mend_surrogates(transport->line.data, transport->line.size);
    json_t *message =
        json_load_wide(buffer_slice(&transport->line), JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (message)
        return message;
    call_fail(call, RPC_PARSE_ERROR, "not JSON, at byte %d: %s", error.position, error.text);
    return transport_salvage(transport);
}

/* False once the client has stopped listening. */
static bool handle_message(Server *server) {
    Call call = {.settings = server->settings, .snapshot = &server->snapshot};
    json_t *message = parse_message(&server->transport, &call);
    bool is_open = true;
    if (wants_answer(message))
        is_open =
            reply(server, message, &call, call.error ? NULL : run_request(server, message, &call));
    else
        json_decref(call.error);
    json_decref(message);
    return is_open;
}

ExitStatus serve(const Arguments *arguments, const char *path, const ServerSettings *settings) {
    Server server = {.arguments = arguments, .settings = settings, .watch.path = path};
    watch_changed(&server.watch);
    ExitStatus status = snapshot_open(&server.snapshot, arguments, path, &settings->view);
    if (status != EXIT_OK)
        return status;
    while (transport_receive(&server.transport) && handle_message(&server))
        continue;
    if (ferror(stdin))
        status = command_error(arguments, EXIT_IO, "cannot read requests: %s", strerror(errno));
    transport_free(&server.transport);
    snapshot_close(&server.snapshot);
    return status;
}
