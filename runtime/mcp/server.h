/* The Model Context Protocol over standard input and output. */
#ifndef RUNTIME_MCP_SERVER_H
#define RUNTIME_MCP_SERVER_H

#include "runtime/mcp/call.h"

/* Serves the artifact at `path` until the client goes away. */
ExitStatus serve(const Arguments *arguments, const char *path, const ServerSettings *settings);

#endif
