#include "runtime/mcp/tools.h"

#include "formats/text/utf8.h"
#include "runtime/mcp/lookup.h"

#include <math.h>

#define MAX_PARAMETERS 6

typedef enum {
    TAKES_STRING,
    TAKES_NUMBER,
    TAKES_STRINGS,
    TAKES_FRACTION,
} ParameterType;

typedef struct {
    const char *name;
    ParameterType type;
    const char *description;
    uint32_t minimum;
    const char *choices; /* separated by spaces, or NULL */
} Parameter;

typedef struct {
    const char *name, *description;
    ToolRun *run;
    Parameter parameters[MAX_PARAMETERS + 1]; /* only the first is required; ends with {0} */
} Tool;

/* Every word here stands in the model's context for a whole conversation. */
static const Tool tools[] = {
    {"bundle",
     "Start here. Returns what to read for a task: the relevant parts of the best skills, "
     "prerequisites first, within a token budget.",
     run_bundle,
     {{"query", TAKES_STRING, .description = "The task, with its tools, formats and errors"},
      {"budget", TAKES_NUMBER, .description = "Most tokens", .minimum = 1},
      {"have", TAKES_STRINGS, .description = "Ids already read, to leave out"},
      {"delivered", TAKES_STRING,
       .description = "From the last bundle, if you still have its text"},
      {"earlier", TAKES_STRINGS, .description = "Turns that the task refers to, oldest first"},
      {"min_confidence", TAKES_FRACTION, .description = "0 to 1; 0 takes even a poor match"}}},
    {"search",
     "Lists the skills that match, best first, with ids and descriptions. Use it to choose "
     "among skills.",
     run_search,
     {{"query", TAKES_STRING, .description = "A task or keywords"},
      {"limit", TAKES_NUMBER, .minimum = 1},
      {"earlier", TAKES_STRINGS, .description = NULL},
      {"min_confidence", TAKES_FRACTION, .description = NULL}}},
    {"get",
     "Reads a skill, file or section by id: SKILL, SKILL:FILE, SKILL#section or "
     "SKILL:FILE#section.",
     run_get,
     {{"id", TAKES_STRING, .description = NULL},
      {"level", TAKES_STRING, .description = "summary outlines it, with ids; core shortens it",
       .choices = "full core summary"},
      {"offset", TAKES_NUMBER, .description = "To continue a long text"}}},
    {"neighbours",
     "Lists what a skill or section requires, precedes or relates to, and what points to it.",
     run_neighbours,
     {{"id", TAKES_STRING, .description = NULL}}},
};

static json_t *parameter_json(const Parameter *parameter) {
    static const char *const types[] = {"string", "integer", "array", "number"};
    json_t *json = json_pack("{ss ss*}", "type", types[parameter->type], "description",
                             parameter->description);
    if (parameter->type == TAKES_STRINGS)
        json_put(&json, "items", json_pack("{ss}", "type", "string"));
    if (parameter->choices) {
        json_t *choices = json_array();
        for (Slice rest = slice_of(parameter->choices); rest.size;)
            json_push(&choices, json_from_slice(slice_take(&rest, ' ')));
        json_put(&json, "enum", choices);
    }
    return json;
}

static json_t *tool_json(const Tool *tool) {
    json_t *properties = json_object();
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++)
        json_put(&properties, parameter->name, parameter_json(parameter));
    return json_pack("{ss ss s{ss so s[s]} s{sb sb}}", "name", tool->name, "description",
                     tool->description, "inputSchema", "type", "object", "properties", properties,
                     "required", tool->parameters[0].name, "annotations", "readOnlyHint", true,
                     "openWorldHint", false);
}

json_t *list_tools(Call *call) {
    const json_t *cursor = json_object_get(call->params, "cursor");
    if (cursor && !json_is_null(cursor))
        return call_fail(call, RPC_INVALID_PARAMS, "that is not a cursor from this server");
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        json_push(&list, tool_json(&tools[i]));
    return json_pack("{so}", "tools", list);
}

static bool is_string_list(const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!json_plain_string(json_array_get(value, i)))
            return false;
    return json_is_array(value);
}

static bool fits(const Parameter *parameter, const json_t *value) {
    double number = json_number_value(value);
    if (parameter->type == TAKES_NUMBER)
        return json_is_number(value) && number >= parameter->minimum && floor(number) >= number;
    if (parameter->type == TAKES_FRACTION)
        return json_is_number(value) && number >= 0 && number <= 1;
    if (parameter->type == TAKES_STRINGS)
        return is_string_list(value);
    Slice text = slice_of(json_plain_string(value));
    return parameter->choices ? slice_is_any(text, parameter->choices) : slice_trim(text).size > 0;
}

static void explain_parameter(Buffer *out, const Parameter *parameter) {
    buffer_format(out, "The argument '%s' must be ", parameter->name);
    if (parameter->type == TAKES_NUMBER)
        buffer_format(out, "a whole number, at least %u.", parameter->minimum);
    else if (parameter->type == TAKES_FRACTION)
        buffer_add_string(out, "a number from 0 to 1.");
    else if (parameter->type == TAKES_STRINGS)
        buffer_add_string(out, "a list of strings.");
    else if (parameter->choices)
        buffer_format(out, "one of: %s.", parameter->choices);
    else
        buffer_add_string(out, "a string that is not empty, and has no NUL.");
}

static bool check_name(const Tool *tool, const char *name, Buffer *out) {
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++)
        if (strcmp(parameter->name, name) == 0)
            return true;
    buffer_format(out, "There is no argument '%.*s'; %s takes", SLICE_ARGS(excerpt(slice_of(name))),
                  tool->name);
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++)
        buffer_format(out, " %s%s", parameter->name, parameter[1].name ? "," : ".");
    return false;
}

/* Some models fill in null or "" for what they mean to leave out. */
static bool check_arguments(const Tool *tool, json_t *arguments, Buffer *out) {
    for (void *at = json_object_iter(arguments); at; at = json_object_iter_next(arguments, at))
        if (!check_name(tool, json_object_iter_key(at), out))
            return false;
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
        const json_t *value = json_object_get(arguments, parameter->name);
        bool is_given =
            value && !json_is_null(value) && !(json_is_string(value) && !json_string_length(value));
        if ((is_given || parameter == tool->parameters) && !fits(parameter, value)) {
            explain_parameter(out, parameter);
            return false;
        }
    }
    return true;
}

static json_t *text_block(Buffer *text) {
    return json_pack("{ss so}", "type", "text", "text", json_from_buffer(text));
}

static json_t *run_tool(const Call *call, const Tool *tool, json_t *arguments) {
    ToolCall use = {.settings = call->settings, .snapshot = call->snapshot, .arguments = arguments};
    bool succeeded = check_arguments(tool, arguments, &use.text) && tool->run(&use);
    json_t *content = json_array();
    json_push(&content, text_block(&use.text));
    if (use.attachment)
        json_push(&content, json_pack("{ss so}", "type", "resource", "resource", use.attachment));
    if (use.note.size || use.note.failed)
        json_push(&content, text_block(&use.note));
    else
        buffer_free(&use.note);
    return json_pack("{so sb}", "content", content, "isError", !succeeded);
}

json_t *call_tool(Call *call) {
    const char *name = call_string(call, "name");
    if (!name)
        return NULL;
    json_t *arguments = json_object_get(call->params, "arguments");
    if (arguments && !json_is_object(arguments) && !json_is_null(arguments))
        return call_fail(call, RPC_INVALID_PARAMS, "params.arguments must be an object");
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (strcmp(tools[i].name, name) == 0)
            return run_tool(call, &tools[i], arguments);
    return call_fail(call, RPC_INVALID_PARAMS, "there is no tool '%.*s'",
                     SLICE_ARGS(excerpt(slice_of(name))));
}

Slice tool_string(const ToolCall *call, const char *name) {
    const char *string = json_string_value(json_object_get(call->arguments, name));
    return slice_of(string ? string : "");
}

uint32_t tool_number(const ToolCall *call, const char *name, uint32_t otherwise) {
    const json_t *value = json_object_get(call->arguments, name);
    /* Not fmin: that one call would make every run of skillq load the maths library. */
    return json_is_number(value) ? (uint32_t)MIN(json_number_value(value), UINT32_MAX) : otherwise;
}

bool tool_find(ToolCall *call, skillrt_ref *ref) {
    return lookup_visible(call->snapshot, &call->settings->view, tool_string(call, "id"), ref,
                          &call->text);
}

void tool_add_description(ToolCall *call, uint32_t skill, size_t size) {
    Slice whole = slice_trim(slice_of(reader_skill(&call->snapshot->reader, skill).description));
    Slice shown = utf8_truncate(whole, size);
    buffer_add(&call->text, SLICE(": "));
    for (size_t i = 0; i < shown.size; i++)
        if (!ascii_is_space(shown.data[i]))
            buffer_add_byte(&call->text, shown.data[i]);
        else if (!ascii_is_space(shown.data[i - 1]))
            buffer_add_byte(&call->text, ' ');
    buffer_add_string(&call->text, shown.size < whole.size ? "..." : "");
}
