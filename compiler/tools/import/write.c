/* Writes the two files of each tool's skill. */
#include "compiler/tools/import/batch.h"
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
} SkillText;

static json_t *field(const SkillText *skill, const char *key) {
    return json_object_get(skill->tool->definition, key);
}

static json_t *annotation(const SkillText *skill, const char *key) {
    return json_object_get(field(skill, "annotations"), key);
}

/* The official Python SDK saves its models with the second spelling. */
static json_t *schema(const SkillText *skill, const char *direction) {
    json_t *found = field(skill, arena_format(skill->arena, "%sSchema", direction));
    return found ? found : field(skill, arena_format(skill->arena, "%s_schema", direction));
}

static void add_entry(SkillText *skill, const char *key, Slice value) {
    if (!value.size)
        return;
    buffer_format(&skill->out, "%s: ", key);
    quote_yaml(&skill->out, value);
    buffer_add_byte(&skill->out, '\n');
}

static Slice prerequisite_skills(const SkillText *skill, bool closing_cycles) {
    Buffer names = arena_buffer(skill->arena);
    FOR_EACH (const Prerequisite, need, skill->tool->prerequisites)
        if (need->tool != NONE && need->closes_cycle == closing_cycles)
            buffer_format(&names, "%s%s", names.size ? " " : "",
                          skill->import->tools.items[need->tool].skill);
    return buffer_slice(&names);
}

static void add_frontmatter(SkillText *skill) {
    buffer_add_string(&skill->out, "---\n");
    add_entry(skill, "name", slice_of(skill->tool->skill));
    add_entry(skill, "description", skill->summary);
    buffer_add_string(&skill->out, "metadata:\n");
    add_entry(skill, "  mcp-tool", skill->name);
    add_entry(skill, "  requires", prerequisite_skills(skill, false));
    add_entry(skill, "  see-also", prerequisite_skills(skill, true));
    add_entry(skill, "  inputs", schema_names(skill->arena, schema(skill, "input")));
    add_entry(skill, "  outputs", schema_names(skill->arena, schema(skill, "output")));
    buffer_add_string(&skill->out, "---\n");
}

static void add_opening(SkillText *skill) {
    Buffer *out = &skill->out;
    buffer_add_string(out, "\n# ");
    quote_prose(out, skill->title);
    buffer_add_string(out, "\n\nCall the MCP tool ");
    quote_code(out, skill->name);
    if (json_is_true(annotation(skill, "readOnlyHint")))
        buffer_add_string(out, ", which is marked as read-only");
    else if (json_is_true(annotation(skill, "destructiveHint")))
        buffer_add_string(out, ", which is marked as destructive");
    buffer_add_string(out,
                      ". Its exact schemas are in [" DEFINITION_NAME "](" DEFINITION_NAME ").\n");
    if (skill->details.size && !slice_equal(skill->details, skill->summary)) {
        buffer_add_byte(out, '\n');
        quote_block(out, utf8_truncate(skill->details, MAX_DETAILS_SIZE));
    }
}

/* Those that `requires` does not hold, and that an agent should hear of all the same. */
static Slice other_prerequisites(const SkillText *skill) {
    Buffer list = arena_buffer(skill->arena);
    uint32_t count = 0;
    FOR_EACH (const Prerequisite, need, skill->tool->prerequisites)
        if (need->tool == NONE && count++ < MAX_PREREQUISITES_LISTED) {
            buffer_add_string(&list, "- ");
            quote_code(&list, one_line(skill->arena, need->name, MAX_NAME_LENGTH));
            buffer_add_byte(&list, '\n');
        }
    return buffer_slice(&list);
}

static void add_section(SkillText *skill, const char *heading, Slice text) {
    if (text.size)
        buffer_format(&skill->out, "\n## %s\n\n%.*s", heading, SLICE_ARGS(text));
}

static Slice line_or(Arena *arena, Slice text, size_t limit, Slice otherwise) {
    Slice line = one_line(arena, text, limit);
    return line.size ? line : otherwise;
}

static Slice render_skill(const Import *import, const Tool *tool) {
    Arena *arena = import->arena;
    SkillText skill = {.import = import, .tool = tool, .arena = arena, .out = arena_buffer(arena)};
    json_t *title = field(&skill, "title");
    title = json_is_string(title) ? title : annotation(&skill, "title");
    skill.name = line_or(arena, tool->name, MAX_NAME_LENGTH, slice_of(tool->skill));
    skill.title = line_or(arena, json_slice(title), MAX_NAME_LENGTH, skill.name);
    skill.details = printable(arena, json_slice(field(&skill, "description")));
    skill.summary =
        line_or(arena, skill.details, MAX_DESCRIPTION_LENGTH,
                slice_of(arena_format(arena, "Calls the MCP tool %.*s.", SLICE_ARGS(skill.title))));
    add_frontmatter(&skill);
    add_opening(&skill);
    add_section(&skill, "Also needs", other_prerequisites(&skill));
    add_section(&skill, "Inputs", schema_list(arena, schema(&skill, "input")));
    add_section(&skill, "Outputs", schema_list(arena, schema(&skill, "output")));
    return buffer_slice(&skill.out);
}

static Slice render_definition(const Import *import, const Tool *tool) {
    Buffer out = arena_buffer(import->arena);
    quote_json(&out, tool->definition, JSON_INDENT(2));
    buffer_add_byte(&out, '\n');
    return buffer_slice(&out);
}

typedef struct {
    Slice path, bytes;
} Output;

ExitStatus write_skills(const Import *import, const char *folder, bool force) {
    Arena *arena = import->arena;
    ARRAY(Output) outputs = {0};
    FOR_EACH (const Tool, tool, import->tools) { /* a folder is no skill until it has a SKILL.md */
        const char *definition = arena_format(arena, "%s/" DEFINITION_NAME, tool->skill);
        const char *skill = arena_format(arena, "%s/SKILL.md", tool->skill);
        PUSH(arena, outputs, (Output){slice_of(definition), render_definition(import, tool)});
        PUSH(arena, outputs, (Output){slice_of(skill), render_skill(import, tool)});
    }
    Batch batch = {import->arguments, {.path = folder}, .force = force};
    FOR_EACH (const Output, output, outputs)
        batch_check(&batch, output->path, output->bytes, 0644);
    FOR_EACH (const Output, output, outputs)
        batch_write(&batch, output->path, output->bytes, 0644);
    return batch_close(&batch);
}
