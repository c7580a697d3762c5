#include "runtime/host/reader.h"

#include "runtime/host/extract.h"
#include "runtime/host/materialize.h"

bool reader_open(Reader *reader, const Arguments *arguments, const char *path, unsigned flags) {
    *reader = (Reader){.arguments = arguments, .path = path, .info.size = sizeof reader->info};
    skillrt_error error;
    if (skillrt_open(path, flags, &reader->library, &error) != SKILLRT_OK)
        reader->status = command_error(arguments, EXIT_IO, "%s: %s", path, error.message);
    else if (skillrt_context_new(reader->library, &reader->context) != SKILLRT_OK)
        reader->status = command_error(arguments, EXIT_IO, "out of memory");
    return reader_ok(reader) &&
           reader_check(reader, skillrt_describe(reader->context, &reader->info));
}

ExitStatus reader_close(Reader *reader) {
    skillrt_context_free(reader->context);
    skillrt_close(reader->library);
    reader->context = NULL;
    reader->library = NULL;
    return reader->status;
}

static ExitStatus exit_status_for(skillrt_status status) {
    if (status == SKILLRT_NOT_FOUND || status == SKILLRT_AMBIGUOUS)
        return EXIT_BAD_INPUT;
    return status == SKILLRT_INVALID ? EXIT_USAGE : EXIT_IO;
}

bool reader_check(Reader *reader, skillrt_status status) {
    if (status != SKILLRT_OK && reader_ok(reader)) {
        const char *message = skillrt_message(reader->context);
        if (status == SKILLRT_NO_MEMORY)
            message = skillrt_strerror(status);
        reader->status = command_error(reader->arguments, exit_status_for(status), "%s: %s",
                                       reader->path, message);
    }
    return reader_ok(reader);
}

static const uint8_t no_digest[32];

skillrt_skill reader_skill(Reader *reader, uint32_t index) {
    skillrt_skill skill = {sizeof skill,      .id = "",          .name = "",
                           .description = "", .successor = NONE, .source = NONE};
    reader_check(reader, skillrt_skill_at(reader->context, index, &skill));
    return skill;
}

skillrt_file reader_file(Reader *reader, uint32_t index) {
    skillrt_file file = {sizeof file, .path = "", .sha256 = no_digest};
    reader_check(reader, skillrt_file_at(reader->context, index, &file));
    return file;
}

skillrt_atom reader_atom(Reader *reader, uint32_t index) {
    skillrt_atom atom = {sizeof atom, .kind = "", .heading = "", .parent = NONE};
    reader_check(reader, skillrt_atom_at(reader->context, index, &atom));
    return atom;
}

static skillrt_edge empty_edge(void) {
    return (skillrt_edge){sizeof(skillrt_edge), "", "", .from_atom = NONE, .to_atom = NONE};
}

skillrt_edge reader_edge(Reader *reader, uint32_t index) {
    skillrt_edge edge = empty_edge();
    reader_check(reader, skillrt_edge_at(reader->context, index, &edge));
    return edge;
}

skillrt_edge reader_incoming(Reader *reader, uint32_t index) {
    skillrt_edge edge = empty_edge();
    reader_check(reader, skillrt_incoming_at(reader->context, index, &edge));
    return edge;
}

skillrt_source reader_source(Reader *reader, uint32_t index) {
    skillrt_source source = {sizeof source, "", "", "", "", "", "", "", ""};
    if (index != NONE)
        reader_check(reader, skillrt_source_at(reader->context, index, &source));
    return source;
}

const char *reader_id(Reader *reader, skillrt_type type, uint32_t index) {
    const char *id = NULL;
    skillrt_status status = skillrt_id(reader->context, (skillrt_ref){type, index}, &id);
    return reader_check(reader, status) ? id : "";
}

Slice reader_text(Reader *reader, skillrt_type type, uint32_t index, skillrt_level level) {
    Slice text = {0};
    skillrt_status status =
        skillrt_read(reader->context, (skillrt_ref){type, index}, level, &text.data, &text.size);
    return reader_check(reader, status) ? text : SLICE("");
}

bool reader_try_search(Reader *reader, const skillrt_query *view) {
    const skillrt_hit *const *hits = NULL;
    size_t count = 0;
    return reader_check(reader, skillrt_search(reader->context, view, &hits, &count));
}

const skillrt_brief *reader_bundle(Reader *reader, const skillrt_query *query,
                                   skillrt_budget budget, const char *folder, Buffer *notes) {
    const skillrt_brief *brief = NULL;
    skillrt_status status =
        materialize_bundle(reader->context, query, budget, folder, &brief, notes);
    if (status == SKILLRT_IO)
        status = skillrt_bundle(reader->context, query, &budget, &brief);
    return reader_check(reader, status) ? brief : NULL;
}

bool choose_with_requirements(Reader *reader, uint32_t skill, bool *chosen) {
    return reader_check(reader, mark_requirements(reader->context, skill, chosen));
}

json_t *reader_frontmatter(Reader *reader, uint32_t skill) {
    const char *json = NULL;
    bool is_read = reader_check(reader, skillrt_frontmatter(reader->context, skill, &json));
    return is_read ? json_loads(json, 0, NULL) : NULL;
}

uint32_t reader_owner(Reader *reader, skillrt_ref ref) {
    if (ref.type == SKILLRT_FILE)
        return reader_file(reader, ref.index).skill;
    return ref.type == SKILLRT_ATOM ? reader_atom(reader, ref.index).skill : ref.index;
}

const char *reader_why(Reader *reader, uint32_t skill) {
    const char *why = NULL;
    return reader_check(reader, skillrt_why(reader->context, skill, &why)) ? why : "";
}

uint32_t reader_find_skill(Reader *reader, const char *id) {
    skillrt_ref ref;
    bool is_found = reader_check(reader, skillrt_find(reader->context, id, &ref));
    return is_found ? reader_owner(reader, ref) : NONE;
}
