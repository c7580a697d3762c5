/* skillq info */
#include "runtime/host/escape.h"
#include "runtime/host/sha256.h"
#include "runtime/skillq/output.h"

#include <inttypes.h>

typedef struct {
    const char *name;
    uint64_t size;
} SectionSize;

static SectionSize section_size(Reader *reader, uint32_t index) {
    SectionSize section = {"", 0};
    reader_check(reader, skillrt_section_at(reader->context, index, &section.name, &section.size));
    return section;
}

static json_t *source_json(skillrt_source source) {
    json_t *patches = json_array();
    for (Slice rest = slice_of(source.patches); rest.size;)
        json_push(&patches, json_from_slice(slice_take(&rest, '\n')));
    return json_pack("{so so so so so so so so}", "name", json_from_string(source.name), "kind",
                     json_from_string(source.kind), "location", string_or_null(source.location),
                     "ref", string_or_null(source.ref), "subdir", string_or_null(source.subdir),
                     "commit", string_or_null(source.commit), "digest",
                     string_or_null(source.digest), "patches", patches);
}

static void print_json(Reader *reader) {
    const skillrt_info *info = &reader->info;
    json_t *sections = json_object();
    for (uint32_t i = 0; i < info->sections; i++) {
        SectionSize section = section_size(reader, i);
        json_put(&sections, section.name, json_integer((json_int_t)section.size));
    }
    json_t *sources = json_array(), *json = json_object();
    for (uint32_t i = 0; i < info->sources; i++)
        json_push(&sources, source_json(reader_source(reader, i)));
    json_put(&json, "format", json_integer(info->format));
    json_put(&json, "format_minor", json_integer(info->format_minor));
    json_put(&json, "source_digest", json_string(sha256_hex(info->source_digest).text));
    json_put(&json, "commit", string_or_null(info->commit));
    json_put(&json, "compiler", json_from_string(info->compiler));
    json_put(&json, "options", json_from_string(info->options));
    json_put(&json, "skills", json_integer(info->skills));
    json_put(&json, "files", json_integer(info->files));
    json_put(&json, "atoms", json_integer(info->atoms));
    json_put(&json, "edges", json_integer(info->edges));
    json_put(&json, "bytes", json_integer((json_int_t)info->byte_count));
    json_put(&json, "sources", sources);
    json_put(&json, "sections", sections);
    output_json(reader, json);
}

static void add_field(Buffer *out, const char *label, const char *value) {
    buffer_format(out, "%-15s", label);
    escape_terminal(out, slice_of(value));
    buffer_add_byte(out, '\n');
}

static void add_source(Buffer *out, skillrt_source source) {
    Buffer line = {0};
    buffer_format(&line, "@%s: %s %s%s%s%s", source.name, source.kind, source.location,
                  *source.commit ? " at " : "", source.commit, *source.patches ? ", patched" : "");
    add_field(out, "source", buffer_string(&line));
    buffer_free(&line);
}

static void print_table(Reader *reader) {
    const skillrt_info *info = &reader->info;
    Buffer out = {0};
    buffer_format(&out, "format         %u.%u\n", info->format, info->format_minor);
    add_field(&out, "compiler", info->compiler);
    add_field(&out, "options", info->options);
    add_field(&out, "commit", *info->commit ? info->commit : "none (built from a folder)");
    add_field(&out, "source digest", sha256_hex(info->source_digest).text);
    for (uint32_t i = 0; i < info->sources; i++)
        add_source(&out, reader_source(reader, i));
    buffer_format(&out, "contents       %u skills, %u files, %u atoms, %u edges\n", info->skills,
                  info->files, info->atoms, info->edges);
    buffer_format(&out, "size           %" PRIu64 " bytes\n", info->byte_count);
    for (uint32_t i = 0; i < info->sections; i++) {
        SectionSize section = section_size(reader, i);
        buffer_format(&out, "  %-15s %11" PRIu64 " %5.1f%%\n", section.name, section.size,
                      100.0 * (double)section.size / (double)info->byte_count);
    }
    output_text(reader, &out);
}

static ExitStatus run(const Arguments *arguments) {
    Reader reader;
    if (reader_open(&reader, arguments, arguments->operands[0], 0))
        (option_given(arguments, "--json") ? print_json : print_table)(&reader);
    return reader_close(&reader);
}

const Command info_command = {
    .name = "info",
    .operands = "ART",
    .summary = "show what an artifact holds and how it was built",
    .min_operands = 1,
    .max_operands = 1,
    .options = {json_option},
    .run = run,
};
