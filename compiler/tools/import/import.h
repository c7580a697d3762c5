/* Turns an MCP server's list of tools into a tree of skills, one for each tool. */
#ifndef COMPILER_TOOLS_IMPORT_IMPORT_H
#define COMPILER_TOOLS_IMPORT_IMPORT_H

#include "compiler/support/map.h"
#include "runtime/host/arguments.h"
#include "runtime/host/json.h"

#define DEFINITION_NAME "tool.json"

typedef struct {
    uint32_t tool; /* NONE if the list has no such tool */
    Slice name;
    bool closes_cycle; /* and so is written as see-also, since skills cannot require in a circle */
} Prerequisite;

typedef struct {
    json_t *definition;
    Slice name;
    const char *skill; /* its skill's name and folder */
    ARRAY(Prerequisite) prerequisites;
} Tool;

typedef struct {
    const Arguments *arguments;
    Arena *arena;
    const char *path;  /* of the list */
    json_t *documents; /* an array; owns every definition */
    ARRAY(Tool) tools;
    Map by_name; /* the first tool of each name */
} Import;

/* The steps, in order. Each prints what it finds wrong. */
ExitStatus read_tools(Import *import);
void name_skills(Import *import);
void find_prerequisites(Import *import);
ExitStatus write_skills(const Import *import, const char *folder, bool force);

void import_warn(const Import *import, const char *format, ...) PRINTF_LIKE(2, 3);

/* Empty unless the value is a string. */
static inline Slice json_slice(const json_t *value) {
    return json_is_string(value) ? (Slice){json_string_value(value), json_string_length(value)}
                                 : SLICE("");
}

#endif
