/* skillq get */
#include "runtime/host/escape.h"
#include "runtime/host/materialize.h"
#include "runtime/skillq/output.h"
#include "runtime/skillq/request.h"

static const Option options[] = {
    {"--level", NULL, "summary|core|full", "how much to print (default: full)"},
    {0},
};

static void describe_atom(Reader *reader, json_t **json, uint32_t index) {
    skillrt_atom atom = reader_atom(reader, index);
    json_t *trail = json_array();
    for (uint32_t at = index; at != NONE; at = reader_atom(reader, at).parent)
        if (reader_atom(reader, at).level)
            json_array_insert_new(trail, 0, json_from_string(reader_atom(reader, at).heading));
    json_put(json, "kind", json_string(atom.kind));
    json_put(json, "trail", trail);
    json_put(json, "file", json_from_string(reader_file(reader, atom.file).path));
    json_put(json, "first_line", json_integer(atom.first_line));
    json_put(json, "last_line", json_integer(atom.last_line));
    json_put(json, "hash", json_sprintf("%08x", atom.hash));
}

static void print_json(Reader *reader, skillrt_ref ref, Slice text) {
    static const char *const types[] = {"skill", "file", "atom"};
    json_t *json = json_object();
    json_put(&json, "id", json_from_string(reader_id(reader, ref.type, ref.index)));
    json_put(&json, "type", json_string(types[ref.type]));
    if (ref.type == SKILLRT_ATOM)
        describe_atom(reader, &json, ref.index);
    json_put(&json, "tokens", json_integer((json_int_t)skillrt_tokens(text.data, text.size)));
    json_put(&json, "text", json_from_slice(text));
    output_json(reader, json);
}

static void print(Reader *reader, skillrt_ref ref, const char *folder) {
    const Arguments *arguments = reader->arguments;
    skillrt_level level = option_is(arguments, "--level", "core") ? SKILLRT_CORE : SKILLRT_FULL;
    if (option_is(arguments, "--level", "summary"))
        level = SKILLRT_SUMMARY;
    Slice text = {0};
    Buffer root = {0}, notes = {0};
    skillrt_status status =
        materialize_read(reader->context, NULL, ref, level, folder, &text, &root, &notes);
    if (check_written(reader, status, &notes) && option_given(arguments, "--json"))
        print_json(reader, ref, text);
    else if (reader_ok(reader))
        print_text(text);
    buffer_free(&root);
}

static ExitStatus run(const Arguments *arguments) {
    Reader reader;
    skillrt_ref ref;
    if (reader_open(&reader, arguments, arguments->operands[0], 0) &&
        reader_check(&reader, skillrt_find(reader.context, arguments->operands[1], &ref)))
        print(&reader, ref, option_value(arguments, "--materialize"));
    return reader_close(&reader);
}

const Command get_command = {
    .name = "get",
    .operands = "ART ID",
    .summary = "print a skill, a file or an atom",
    .details = "ID is SKILL, SKILL:FILE, SKILL#fragment or SKILL:FILE#fragment, where SKILL is a "
               "skill's path or name.\n"
               "'full' is a skill's SKILL.md, a file's original bytes, or an atom as written. "
               "'core' cuts each atom to about 150 tokens, sparing rules and code. 'summary' is an "
               "atom's gist, or an outline of a skill's or file's atoms with their ids.",
    .min_operands = 2,
    .max_operands = 2,
    .options = {options, materialize_option, json_option},
    .run = run,
};
