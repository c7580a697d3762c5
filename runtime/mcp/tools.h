/* The tools that a model calls. */
#ifndef RUNTIME_MCP_TOOLS_H
#define RUNTIME_MCP_TOOLS_H

#include "runtime/mcp/call.h"

Handler list_tools, call_tool;

/* One call of a tool. */
typedef struct {
    const ServerSettings *settings;
    Snapshot *snapshot;
    const json_t *arguments; /* they fit the tool's parameters */
    Buffer text;             /* the answer, or what is wrong */
    Buffer note;             /* about the answer; kept apart, so that a file's text stays exact */
    json_t *attachment;      /* the contents of a file that is not text, or NULL */
} ToolCall;

/* False if the model must mend its call. */
typedef bool ToolRun(ToolCall *call);
ToolRun run_search, run_bundle, run_get, run_neighbours;

Slice tool_string(const ToolCall *call, const char *name); /* NUL-terminated; empty if absent */
uint32_t tool_number(const ToolCall *call, const char *name, uint32_t otherwise);

/* What the argument `id` names. If nothing, the text says so. */
bool tool_find(ToolCall *call, skillrt_ref *ref);

/* Adds ": " and at most `size` bytes of a skill's description, on one line. */
void tool_add_description(ToolCall *call, uint32_t skill, size_t size);

#endif
