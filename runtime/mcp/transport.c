#include "runtime/mcp/transport.h"

#include "formats/text/utf8.h"
#include "runtime/mcp/call.h"

#include <stdio.h>

#define MAX_OUTLINE_SIZE 4096
#define MAX_OUTLINE_STRING 512
#define BLOCK_SIZE 4096

/* Where in a message its next byte stands. */
typedef struct {
    size_t depth, string_start;
    bool in_string, is_escaped, is_cut;
} Scan;

static void scan_string(Scan *scan, Buffer *outline, char c) {
    scan->in_string = scan->is_escaped || c != '"';
    scan->is_escaped = !scan->is_escaped && c == '\\';
    if (scan->depth != 1)
        return;
    if (outline->size - scan->string_start > MAX_OUTLINE_STRING) {
        outline->size = scan->string_start;
        scan->is_cut = true;
    }
    if (!scan->is_cut || !scan->in_string)
        buffer_add_byte(outline, c);
}

/* A client waits for the answer with its request's id, which may come after megabytes. */
static void scan_byte(Scan *scan, Buffer *outline, char c) {
    if (outline->size > MAX_OUTLINE_SIZE)
        return;
    if (scan->in_string) {
        scan_string(scan, outline, c);
        return;
    }
    scan->depth -= scan->depth && (c == '}' || c == ']');
    if (scan->depth <= 1 && !ascii_is_space(c))
        buffer_add_byte(outline, c);
    scan->depth += c == '{' || c == '[';
    if (c == '"')
        *scan = (Scan){scan->depth, outline->size, .in_string = true};
}

static void keep(Transport *transport, Slice block) {
    transport->is_oversized |= transport->line.size + block.size > MAX_MESSAGE_SIZE;
    if (!transport->is_oversized)
        buffer_add(&transport->line, block);
}

/* False if the input ended instead of the line. */
static bool read_line(Transport *transport) {
    buffer_clear(&transport->line);
    buffer_clear(&transport->outline);
    transport->is_oversized = false;
    Scan scan = {0};
    char block[BLOCK_SIZE];
    size_t size = 0;
    int c = EOF;
    while ((c = getc_unlocked(stdin)) != EOF && c != '\n') {
        scan_byte(&scan, &transport->outline, block[size++] = (char)c);
        if (size == sizeof block) {
            keep(transport, (Slice){block, size});
            size = 0;
        }
    }
    keep(transport, (Slice){block, size});
    return c != EOF;
}

static void drop_bom(Buffer *text) {
    if (slice_starts_with(buffer_slice(text), SLICE(UTF8_BOM)))
        memset(text->data, ' ', sizeof UTF8_BOM - 1);
}

bool transport_receive(Transport *transport) {
    for (bool more = true; more;) {
        more = read_line(transport);
        drop_bom(&transport->line);
        drop_bom(&transport->outline);
        if (slice_trim(buffer_slice(&transport->outline)).size)
            return true;
    }
    return false;
}

json_t *transport_salvage(const Transport *transport) {
    return json_loadb(transport->outline.data, transport->outline.size, 0, NULL);
}

/* Needs no memory of its own. */
static bool send_failure(const json_t *message) {
    const json_t *id = json_object_get(message, "id");
    printf("{\"jsonrpc\":\"2.0\",\"error\":{\"code\":%d,\"message\":\"out of memory\"},\"id\":",
           RPC_INTERNAL_ERROR);
    json_dumpf(id ? id : json_null(), stdout, JSON_ENCODE_ANY);
    return puts("}") != EOF;
}

bool transport_send(Transport *transport, json_t *message) {
    Buffer *reply = buffer_clear(&transport->reply);
    json_add_exact(reply, message);
    buffer_add_byte(reply, '\n');
    bool is_sent = reply->failed ? send_failure(message)
                                 : fwrite(reply->data, 1, reply->size, stdout) == reply->size;
    json_decref(message);
    return is_sent && fflush(stdout) == 0;
}

void transport_free(Transport *transport) {
    buffer_free(&transport->line);
    buffer_free(&transport->outline);
    buffer_free(&transport->reply);
}
