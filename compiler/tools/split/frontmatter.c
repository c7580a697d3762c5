/* Moves the keys that a skill graph may not have under `metadata`, and keeps the rest as written.
 */
#include "compiler/model/keys.h"
#include "compiler/tools/edit/subject.h"
#include "compiler/tools/split/splitter.h"

static bool must_move(const YamlNode *value) {
    Slice key = value->key->text;
    if (slice_is(key, "metadata"))
        return value->type != YAML_MAP && (value->type == YAML_LIST || yaml_text(value).size);
    return !key_is_specified(key);
}

static bool is_simple_list(const YamlNode *value) {
    for (const YamlNode *item = value->first; item; item = item->next)
        if (item->type != YAML_SCALAR || slice_contains(item->text, SLICE(",")))
            return false;
    return value->type == YAML_LIST;
}

/* Strings are the only values that every host accepts under metadata. */
static Slice as_string(Arena *arena, const YamlNode *value) {
    if (value->type == YAML_SCALAR)
        return value->text;
    Buffer text = arena_buffer(arena);
    if (!is_simple_list(value))
        yaml_add_json(&text, value);
    else
        for (const YamlNode *item = value->first; item; item = item->next)
            buffer_format(&text, "%s%.*s", item == value->first ? "" : ", ",
                          SLICE_ARGS(item->text));
    return buffer_slice(&text);
}

/* Under metadata, a verb declares an edge that is checked strictly, which this key did not. */
static const char *new_key(const Splitter *s, Slice old) {
    const YamlNode *root = s->skill->frontmatter, *metadata = yaml_child(root, "metadata");
    const char *key = slice_is(old, "requires") ? "depends-on" : arena_string(s->arena, old);
    while (yaml_child(metadata, key) || verb_from_name(slice_of(key)) != VERB_COUNT ||
           !strcmp(key, "replaced-by") || (!slice_is(old, key) && yaml_child(root, key)))
        key = arena_format(s->arena, "original-%s", key);
    return key;
}

static void add_moved(Splitter *s, Buffer *out, const YamlNode *value, size_t indent) {
    Slice old = value->key->text;
    const char *key = new_key(s, old);
    buffer_add_repeated(out, ' ', indent);
    add_yaml_string(out, slice_of(key));
    buffer_add_string(out, ": ");
    add_yaml_string(out, as_string(s->arena, value));
    buffer_add_byte(out, '\n');

    buffer_add_string(&s->moved_keys, s->moved_keys.size ? ", " : "");
    add_literal(&s->moved_keys, old);
    if (!slice_is(old, key))
        add_literal(&s->moved_keys, slice_of(arena_format(s->arena, " (as %s)", key)));
    if (key_is_for_hosts(old))
        split_warn(s,
                   "'%.*s' moved under metadata, where the hosts that act on it will not see it; "
                   "move it back if you rely on it",
                   SLICE_ARGS(old));
}

static size_t column_of(const Splitter *s, const YamlNode *value) {
    return value->key->start - line_start(s->source->text, value->key->start);
}

static bool opens_its_line(const Splitter *s, const YamlNode *value) {
    uint32_t start = value->key->start;
    return !slice_trim(slice_range(s->source->text, line_start(s->source->text, start), start))
                .size;
}

/* A top-level key's lines, without the comments and blank lines that follow them. */
static Slice lines_of(const Splitter *s, const YamlNode *value) {
    Slice text = slice_range(s->source->text, 0, s->skill->frontmatter_text.end);
    uint32_t end = line_end(text, value->key->start);
    for (uint32_t at = end; at < text.size; at = line_end(text, at)) {
        if (at >= value->end && !is_one_of(text.data[at], " \t\n#-"))
            break;
        if (!is_one_of(text.data[at], "\n#"))
            end = line_end(text, at);
    }
    return slice_range(text, value->key->start, end);
}

static void add_anew(Buffer *out, const YamlNode *value, size_t indent) {
    buffer_add_repeated(out, ' ', indent);
    add_yaml_string(out, value->key->text);
    buffer_add_string(out, ": ");
    yaml_add_json(out, value);
    buffer_add_byte(out, '\n');
}

/* Lines can be cut out of a plain block map whose keys are each written once, with no alias. */
static bool can_edit_lines(const Splitter *s) {
    uint32_t previous = 0;
    for (const YamlNode *value = s->skill->frontmatter->first; value; value = value->next) {
        Slice after_key = slice_from(s->source->text, value->key->end + 1);
        if (column_of(s, value) || value->key->start < previous ||
            slice_starts_with(slice_trim_start(after_key), SLICE("&")))
            return false;
        previous = value->key->start;
    }
    return true;
}

static void add_metadata(Splitter *s, Buffer *out, bool keeps_lines) {
    const YamlNode *root = s->skill->frontmatter, *metadata = yaml_child(root, "metadata");
    const YamlNode *first = metadata && metadata->type == YAML_MAP ? metadata->first : NULL;
    size_t indent = 2;
    if (first && keeps_lines && opens_its_line(s, first) &&
        !slice_ends_with(slice_range(s->source->text, 0, metadata->start + 1), SLICE("{")) &&
        !slice_contains(lines_of(s, metadata), SLICE("\t"))) {
        indent = column_of(s, first);
        buffer_add(out, lines_of(s, metadata));
    } else {
        buffer_add_string(out, "metadata:\n");
        for (const YamlNode *value = first; value; value = value->next)
            add_anew(out, value, indent);
    }
    for (const YamlNode *value = root->first; value; value = value->next)
        if (must_move(value))
            add_moved(s, out, value, indent);
}

static bool stays_in_place(const YamlNode *value) {
    return !must_move(value) && !slice_is(value->key->text, "metadata");
}

static void add_lines_that_stay(const Splitter *s, Buffer *out) {
    uint32_t at = s->skill->frontmatter_text.start;
    for (const YamlNode *value = s->skill->frontmatter->first; value; value = value->next) {
        if (stays_in_place(value))
            continue;
        Place cut = place_of(s->source, lines_of(s, value));
        buffer_add(out, slice_range(s->source->text, at, cut.start));
        at = cut.end;
    }
    buffer_add(out, slice_range(s->source->text, at, s->skill->frontmatter_text.end));
}

void rewrite_frontmatter(Splitter *s) {
    Slice text = s->source->text;
    const YamlNode *value = s->skill->frontmatter->first;
    s->frontmatter = slice_range(text, 0, s->source->body);
    while (value && !must_move(value))
        value = value->next;
    if (!value)
        return;
    Buffer out = arena_buffer(s->arena);
    buffer_add(&out, slice_range(text, 0, s->skill->frontmatter_text.start));
    bool keeps_lines = can_edit_lines(s);
    if (keeps_lines)
        add_lines_that_stay(s, &out);
    for (value = s->skill->frontmatter->first; value && !keeps_lines; value = value->next)
        if (stays_in_place(value))
            add_anew(&out, value, 0);
    add_metadata(s, &out, keeps_lines);
    buffer_add(&out, slice_range(text, s->skill->frontmatter_text.end, s->source->body));
    s->frontmatter = buffer_slice(&out);
}
