/* The two files of a tool's skill. */
#include "compiler/tools/import/quote.h"
#include "compiler/tools/import/schema.h"
#include "formats/text/utf8.h"

#define MAX_DESCRIPTION_LENGTH 1024 /* the specification's */
#define MAX_NAME_LENGTH 256
#define MAX_DETAILS_SIZE (64U << 10)
#define MAX_PREREQUISITES_LISTED 100

typedef struct {
    const Import *import;
    const Tool *tool;
    Arena *arena;
    Buffer out;
    Slice name, title;
    Slice details; /* the tool's description, whole */
    Slice summary; /* as much of that as a skill's description may hold */
} Page;

static json_t *field(const Page *page, const char *key) {
    return json_object_get(page->tool->definition, key);
}

static json_t *annotation(const Page *page, const char *key) {
    return json_object_get(field(page, "annotations"), key);
}

/* The official Python SDK saves its models with the second spelling. */
static json_t *schema(const Page *page, const char *direction) {
    json_t *found = field(page, arena_format(page->arena, "%sSchema", direction));
    return found ? found : field(page, arena_format(page->arena, "%s_schema", direction));
}

static void add_entry(Page *page, const char *key, Slice value) {
    if (!value.size)
        return;
    buffer_format(&page->out, "%s: ", key);
    quote_yaml(&page->out, value);
    buffer_add_byte(&page->out, '\n');
}

static Slice prerequisite_skills(const Page *page, bool closing_cycles) {
    Buffer names = arena_buffer(page->arena);
    FOR_EACH (const Prerequisite, need, page->tool->prerequisites)
        if (need->tool != NONE && need->closes_cycle == closing_cycles)
            buffer_format(&names, "%s%s", names.size ? " " : "",
                          page->import->tools.items[need->tool].skill);
    return buffer_slice(&names);
}

static void add_frontmatter(Page *page) {
    buffer_add_string(&page->out, "---\n");
    add_entry(page, "name", slice_of(page->tool->skill));
    add_entry(page, "description", page->summary);
    buffer_add_string(&page->out, "metadata:\n");
    add_entry(page, "  mcp-tool", page->name);
    add_entry(page, "  requires", prerequisite_skills(page, false));
    add_entry(page, "  see-also", prerequisite_skills(page, true));
    add_entry(page, "  inputs", schema_names(page->arena, schema(page, "input")));
    add_entry(page, "  outputs", schema_names(page->arena, schema(page, "output")));
    buffer_add_string(&page->out, "---\n");
}

static void add_opening(Page *page) {
    Buffer *out = &page->out;
    buffer_add_string(out, "\n# ");
    quote_prose(out, page->title);
    buffer_add_string(out, "\n\nCall the MCP tool ");
    quote_code(out, page->name);
    if (json_is_true(annotation(page, "readOnlyHint")))
        buffer_add_string(out, ", which is marked as read-only");
    else if (json_is_true(annotation(page, "destructiveHint")))
        buffer_add_string(out, ", which is marked as destructive");
    buffer_add_string(out,
                      ". Its exact schemas are in [" DEFINITION_NAME "](" DEFINITION_NAME ").\n");
    if (page->details.size && !slice_equal(page->details, page->summary)) {
        buffer_add_byte(out, '\n');
        quote_block(out, utf8_truncate(page->details, MAX_DETAILS_SIZE));
    }
}

/* Those that `requires` does not hold, and that an agent should hear of all the same. */
static Slice other_prerequisites(const Page *page) {
    Buffer list = arena_buffer(page->arena);
    uint32_t count = 0;
    FOR_EACH (const Prerequisite, need, page->tool->prerequisites)
        if (need->tool == NONE && count++ < MAX_PREREQUISITES_LISTED) {
            buffer_add_string(&list, "- ");
            quote_code(&list, one_line(page->arena, need->name, MAX_NAME_LENGTH));
            buffer_add_byte(&list, '\n');
        }
    return buffer_slice(&list);
}

static void add_section(Page *page, const char *heading, Slice text) {
    if (text.size)
        buffer_format(&page->out, "\n## %s\n\n%.*s", heading, SLICE_ARGS(text));
}

static Slice line_or(Arena *arena, Slice text, size_t limit, Slice otherwise) {
    Slice line = one_line(arena, text, limit);
    return line.size ? line : otherwise;
}

Slice render_skill(const Import *import, const Tool *tool) {
    Arena *arena = import->arena;
    Page page = {.import = import, .tool = tool, .arena = arena, .out = arena_buffer(arena)};
    json_t *title = field(&page, "title");
    title = json_is_string(title) ? title : annotation(&page, "title");
    page.name = line_or(arena, tool->name, MAX_NAME_LENGTH, slice_of(tool->skill));
    page.title = line_or(arena, json_slice(title), MAX_NAME_LENGTH, page.name);
    page.details = printable(arena, json_slice(field(&page, "description")));
    page.summary =
        line_or(arena, page.details, MAX_DESCRIPTION_LENGTH,
                slice_of(arena_format(arena, "Calls the MCP tool %.*s.", SLICE_ARGS(page.title))));
    add_frontmatter(&page);
    add_opening(&page);
    add_section(&page, "Also needs", other_prerequisites(&page));
    add_section(&page, "Inputs", schema_list(arena, schema(&page, "input")));
    add_section(&page, "Outputs", schema_list(arena, schema(&page, "output")));
    return buffer_slice(&page.out);
}

Slice render_definition(const Import *import, const Tool *tool) {
    Buffer out = arena_buffer(import->arena);
    quote_json(&out, tool->definition, JSON_INDENT(2));
    buffer_add_byte(&out, '\n');
    return buffer_slice(&out);
}
