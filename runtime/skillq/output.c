#include "runtime/skillq/output.h"

#include "runtime/host/escape.h"

const Option json_option[] = {{"--json", NULL, NULL, "print JSON"}, {0}};

void output_json(Reader *reader, json_t *value) {
    if (!reader_ok(reader))
        json_decref(value);
    else if (!json_print(value))
        reader_check(reader, SKILLRT_NO_MEMORY);
}

void output_text(Reader *reader, Buffer *text) {
    if (reader_check(reader, text->failed ? SKILLRT_NO_MEMORY : SKILLRT_OK))
        print_text(buffer_slice(text));
    buffer_free(text);
}

json_t *string_or_null(const char *string) {
    return *string ? json_from_string(string) : json_null();
}

bool check_written(Reader *reader, skillrt_status status, Buffer *notes) {
    if (status == SKILLRT_IO) {
        Slice cause = slice_trim(buffer_slice(notes));
        reader->status = command_error(reader->arguments, EXIT_IO, "%.*s", SLICE_ARGS(cause));
        buffer_clear(notes);
    }
    print_warnings(reader->arguments, notes);
    return reader_check(reader, status);
}

/* Results are written as they go: to build and print a tree of values takes as long as a search. */
static void add_key(Buffer *out, const char *key) {
    if (!slice_ends_with(buffer_slice(out), SLICE("{")))
        buffer_add_byte(out, ',');
    buffer_add_byte(out, '"');
    buffer_add_string(out, key);
    buffer_add(out, SLICE("\":"));
}

static void add_string(Buffer *out, const char *key, const char *value) {
    add_key(out, key);
    json_add_string(out, value);
}

static void add_value(Buffer *out, const char *key, json_t *value) {
    add_key(out, key);
    json_add_new(out, value);
}

static void open_list(Buffer *out, const char *key) {
    add_key(out, key);
    buffer_add_byte(out, '[');
}

static void open_element(Buffer *out) {
    buffer_add_string(out, slice_ends_with(buffer_slice(out), SLICE("[")) ? "{" : ",{");
}

static Buffer open_answer(json_t *id) {
    Buffer out = {0};
    buffer_add_byte(&out, '{');
    if (id)
        add_value(&out, "id", json_incref(id));
    return out;
}

static void add_skill(Reader *reader, Buffer *out, uint32_t index) {
    skillrt_skill skill = reader_skill(reader, index);
    add_string(out, "id", skill.id);
    add_string(out, "name", skill.name);
    add_string(out, "path", skill.id);
}

static void add_file(Reader *reader, Buffer *out, uint32_t index) {
    skillrt_file file = reader_file(reader, index);
    add_string(out, "id", reader_id(reader, SKILLRT_FILE, index));
    add_string(out, "skill", reader_skill(reader, file.skill).id);
    add_string(out, "file", file.path);
}

static void add_atom(Reader *reader, Buffer *out, uint32_t index) {
    skillrt_atom atom = reader_atom(reader, index);
    add_string(out, "id", reader_id(reader, SKILLRT_ATOM, index));
    add_string(out, "skill", reader_skill(reader, atom.skill).id);
    add_string(out, "kind", atom.kind);
    add_string(out, "file", reader_file(reader, atom.file).path);
    add_value(out, "first_line", json_integer(atom.first_line));
    add_value(out, "last_line", json_integer(atom.last_line));
    add_value(out, "binding", json_boolean(atom.binding));
}

static void add_skill_id(Reader *reader, Buffer *out, const char *key, uint32_t skill) {
    if (skill != NONE)
        add_string(out, key, reader_skill(reader, skill).id);
}

static void add_match(Reader *reader, Buffer *out, const skillrt_hit *hit) {
    add_value(out, "score", json_real(hit->score));
    add_value(out, "confidence", json_real(hit->confidence));
    add_string(out, "why", reader_why(reader, hit->skill));
    if (hit->copies)
        add_value(out, "copies", json_integer(hit->copies));
}

void output_hits(Reader *reader, json_t *id, const skillrt_hit *const *hits, size_t count) {
    Buffer out = open_answer(id);
    open_list(&out, "skills");
    for (size_t i = 0; i < count; i++) {
        open_element(&out);
        add_skill(reader, &out, hits[i]->skill);
        add_match(reader, &out, hits[i]);
        add_skill_id(reader, &out, "required_by", hits[i]->required_by);
        buffer_add_byte(&out, '}');
    }
    buffer_add_string(&out, "]}\n");
    output_text(reader, &out);
}

typedef enum {
    SHOWN,
    OMITTED,
    NEXT
} List;

static void add_item(Reader *reader, Buffer *out, const skillrt_item *item, List list) {
    static const char *const levels[] = {"full", "core", "summary"};
    static void (*const describe[])(Reader *, Buffer *, uint32_t) = {add_skill, add_file, add_atom};
    describe[item->ref.type](reader, out, item->ref.index);
    if (list == OMITTED) {
        add_string(out, "reason", skillrt_reason_name(item->reason));
        add_value(out, "required", json_boolean(item->required));
    } else {
        add_value(out, "tokens", json_integer(item->tokens));
    }
    if (list == SHOWN && item->ref.type == SKILLRT_SKILL)
        add_match(reader, out,
                  &(skillrt_hit){item->ref.index, .score = item->score,
                                 .confidence = item->confidence, .copies = item->copies});
    if (list == SHOWN)
        add_string(out, "level", levels[item->level]);
    add_skill_id(reader, out, "required_by", item->required_by);
    if (item->contradicts != NONE)
        add_string(out, "contradicts", reader_id(reader, SKILLRT_ATOM, item->contradicts));
}

static void add_items(Reader *reader, Buffer *out, const char *key,
                      const skillrt_item *const *items, size_t count, List list) {
    open_list(out, key);
    for (size_t i = 0; i < count; i++) {
        open_element(out);
        add_item(reader, out, items[i], list);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

void output_brief(Reader *reader, json_t *id, const skillrt_brief *brief) {
    Buffer out = open_answer(id);
    add_items(reader, &out, "skills", brief->skills, brief->skill_count, SHOWN);
    add_items(reader, &out, "atoms", brief->atoms, brief->atom_count, SHOWN);
    add_items(reader, &out, "omitted", brief->omitted, brief->omitted_count, OMITTED);
    add_items(reader, &out, "next", brief->next, brief->next_count, NEXT);
    add_value(&out, "tokens", json_integer((json_int_t)brief->tokens));
    add_value(&out, "complete", json_boolean(brief->complete));
    add_value(&out, "abstained", json_boolean(brief->abstained));
    add_string(&out, "delivered", brief->delivered);
    add_key(&out, "text");
    json_add_text(&out, (Slice){brief->text, brief->text_size});
    buffer_add_string(&out, "}\n");
    output_text(reader, &out);
}

static void add_entry(Reader *reader, Buffer *out, uint32_t index) {
    skillrt_skill skill = reader_skill(reader, index);
    open_element(out);
    add_skill(reader, out, index);
    add_string(out, "description", skill.description);
    add_value(out, "manual", json_boolean(skill.manual));
    add_value(out, "meets_spec", json_boolean(skill.meets_spec));
    skillrt_source source = reader_source(reader, skill.source);
    add_value(out, "source", string_or_null(source.name));
    add_value(out, "commit", string_or_null(source.commit));
    add_skill_id(reader, out, "replaced_by", skill.successor);
    buffer_add_byte(out, '}');
}

void output_skills(Reader *reader, const skillrt_query *view) {
    Buffer out = open_answer(NULL);
    open_list(&out, "skills");
    for (uint32_t i = 0; i < reader->info.skills; i++) {
        skillrt_reason reason;
        if (reader_check(reader, skillrt_visibility(reader->context, view, i, &reason)) &&
            (reason == SKILLRT_SHOWN || reason == SKILLRT_MANUAL))
            add_entry(reader, &out, i);
    }
    buffer_add_string(&out, "]}\n");
    output_text(reader, &out);
}
