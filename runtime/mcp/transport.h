/* Messages over standard input and output, one to a line. */
#ifndef RUNTIME_MCP_TRANSPORT_H
#define RUNTIME_MCP_TRANSPORT_H

#include "runtime/host/json.h"

#define MAX_MESSAGE_SIZE (4U << 20)

/* A zeroed Transport is ready. */
typedef struct {
    Buffer line;       /* the last message, unless it is oversized */
    bool is_oversized; /* it has been read to its end all the same */
    Buffer outline;    /* that message without what is nested in it or long */
    Buffer reply;
} Transport;

/* Reads the next line that is not blank. False at the end of the input. */
bool transport_receive(Transport *transport);

/* The top level of a message that could not be parsed whole, for its id; or NULL. */
json_t *transport_salvage(const Transport *transport);

/* Takes over the message, which is NULL if memory ran out. False if the output is closed. */
bool transport_send(Transport *transport, json_t *message);

void transport_free(Transport *transport);

#endif
