/* Retells a tool's JSON Schema. The whole of it stays in the tool's definition. */
#ifndef COMPILER_TOOLS_IMPORT_SCHEMA_H
#define COMPILER_TOOLS_IMPORT_SCHEMA_H

#include "compiler/tools/import/import.h"

/* The names of its properties, separated by spaces. */
Slice schema_names(Arena *arena, json_t *schema);

/* A Markdown list of its properties, and of theirs; empty if it has none. */
Slice schema_list(Arena *arena, json_t *schema);

#endif
