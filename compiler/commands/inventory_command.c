/* skillc inventory */
#include "compiler/commands/common.h"
#include "compiler/tools/install/stored_library.h"
#include "compiler/tools/inventory/inventory.h"
#include "runtime/host/escape.h"

static const Option options[] = {
    {"--json", NULL, NULL, "print JSON"},
    {0},
};

static void add_text(Buffer *out, const char *id, const Inventory *inventory, Slice licence) {
    escape_terminal(out, slice_of(id));
    buffer_add_string(out, "\n  licence   ");
    escape_terminal(out, licence.size ? licence : SLICE("none found"));
    for (CapabilityKind kind = 0; kind < CAPABILITY_COUNT; kind++)
        FOR_EACH (const Capability, each, inventory->of[kind]) {
            buffer_format(out, "\n  %-9s ", capability_names[kind].noun);
            escape_terminal(out, each->name);
            buffer_add_repeated(out, ' ', 32 - MIN(each->name.size, 30));
            escape_terminal(out, slice_of(each->file));
            buffer_format(out, ":%u", each->line);
        }
    buffer_add_byte(out, '\n');
}

static json_t *skill_json(const char *id, const Inventory *inventory, Slice licence) {
    json_t *json = json_pack("{so}", "id", json_from_string(id));
    for (CapabilityKind kind = 0; kind < CAPABILITY_COUNT; kind++) {
        json_t *list = json_array();
        FOR_EACH (const Capability, each, inventory->of[kind])
            json_array_append_new(list, capability_json(each));
        json_object_set_new(json, capability_names[kind].key, list);
    }
    json_object_set_new(json, "licence", licence.size ? json_from_slice(licence) : json_null());
    return json;
}

static void add_skills(Buffer *out, Reader *reader) {
    const Arguments *arguments = reader->arguments;
    Arena *arena = command_arena(arguments), scratch = {.escape = arena->escape};
    Licences licences = stored_licences(arena, reader);
    bool is_json = option_given(arguments, "--json");
    uint32_t named = (uint32_t)arguments->operand_count - 1;
    buffer_add_string(out, is_json ? "{\"skills\":[" : "");
    for (uint32_t i = 0; i < (named ? named : reader->info.skills) && reader_ok(reader); i++) {
        uint32_t skill = named ? reader_find_skill(reader, arguments->operands[i + 1]) : i;
        Inventory inventory = take_inventory(&scratch, reader, skill);
        Slice licence = licence_name(&scratch, reader, &licences, skill);
        const char *id = reader_skill(reader, skill).id;
        buffer_add_repeated(out, is_json ? ',' : '\n', i > 0);
        if (is_json)
            json_add_new(out, skill_json(id, &inventory, licence));
        else
            add_text(out, id, &inventory, licence);
        if (out->failed)
            arena_exhausted(arena);
        arena_reset(&scratch);
    }
    buffer_add_string(out, is_json ? "]}\n" : "");
    arena_free(&scratch);
}

static ExitStatus run(const Arguments *arguments) {
    Reader reader;
    Buffer out = arena_buffer(command_arena(arguments));
    if (reader_open(&reader, arguments, arguments->operands[0], SKILLRT_OPEN_VERIFY))
        add_skills(&out, &reader);
    if (reader_ok(&reader))
        print_text(buffer_slice(&out));
    return reader_close(&reader);
}

const Command inventory_command = {
    .name = "inventory",
    .operands = "ART [ID...]",
    .summary = "list what each skill runs and reaches, and its licence",
    .details =
        "Lists the programs, packages, hosts, environment variables and tools that a skill's "
        "frontmatter, fenced code and scripts name, each with its first file and line. It "
        "lists what is plainly written, and is no security scanner.",
    .min_operands = 1,
    .max_operands = INT32_MAX,
    .options = {options},
    .run = run,
};
