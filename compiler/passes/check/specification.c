/* The frontmatter, against the Agent Skills specification. */
#include "compiler/model/keys.h"
#include "compiler/passes/check/checks.h"
#include "compiler/support/path.h"
#include "formats/text/utf8.h"

#define MAX_DESCRIPTION 1024
#define MAX_COMPATIBILITY 500

static Slice kebab_case(Arena *arena, Slice name) {
    Buffer out = arena_buffer(arena);
    for (Slice word; (word = take_alnum(&name)).size;)
        buffer_format(&out, "%s%.*s", out.size ? "-" : "", SLICE_ARGS(word));
    return lower_copy(arena, buffer_slice(&out));
}

static void report_invalid_name(Inspection *in, const YamlNode *node, const char *why) {
    Place place = node_place(in->skill, node);
    Diagnostic *diagnostic = report(in->worker, CODE_INVALID_NAME, place, "the name '%.*s' %s",
                                    SLICE_ARGS(node->text), why);
    Slice folder = in->skill->expected_name, mended = kebab_case(&in->worker->arena, node->text);
    Slice better = why_name_is_invalid(folder) ? mended : folder;
    if (why_name_is_invalid(better)) {
        add_help(in->worker, diagnostic,
                 "use up to 64 of a-z, 0-9 and single hyphens, for the folder too");
        return;
    }
    bool is_enough = !folder.size || slice_equal(better, folder);
    add_help(in->worker, diagnostic, "write 'name: %.*s'%s", SLICE_ARGS(better),
             is_enough ? "" : ", and give the folder that name");
    /* Only a respelling is safe: others may know the skill by its name. */
    if (is_enough && slice_equal(better, mended) && place.end == node->end)
        diagnostic->fix = (Fix){.type = FIX_REPLACE, .place = place, .text = mended};
}

/* A library that puts a prefix before every name has made one decision. */
static Cause naming_scheme(Arena *arena, Slice name, Slice folder) {
    Slice prefix = slice_take(&name, '-');
    if (!name.size || slice_starts_with(folder, prefix))
        return (Cause){0};
    return (Cause){
        arena_format(arena, "names begin with '%.*s-', and their folders do not",
                     SLICE_ARGS(prefix)),
        "give each folder its skill's name: some hosts skip a skill where the two differ",
        .spans_skills = true};
}

/* This and the other checks return whether the specification is met. */
static bool check_name(Inspection *in) {
    const YamlNode *node = yaml_child(in->skill->frontmatter, "name");
    if (!slice_trim(yaml_text(node)).size)
        return false;
    const char *why = why_name_is_invalid(node->text);
    if (why) {
        report_invalid_name(in, node, why);
        return false;
    }
    Slice folder = in->skill->expected_name;
    if (!folder.size || slice_equal(folder, node->text))
        return true;
    Cause cause = naming_scheme(&in->worker->arena, node->text, folder);
    Diagnostic *diagnostic = report(in->worker, CODE_NAME_MISMATCH, node_place(in->skill, node),
                                    "the name '%.*s' is not that of its folder, '%.*s'",
                                    SLICE_ARGS(node->text), SLICE_ARGS(folder));
    add_help(in->worker, diagnostic, "rename the folder to '%.*s'", SLICE_ARGS(node->text));
    if (!why_name_is_invalid(folder))
        add_help(in->worker, diagnostic, "%s, or write 'name: %.*s'", diagnostic->help,
                 SLICE_ARGS(folder));
    diagnostic->cause = cause;
    return !in->skill->folder.size; /* an artifact does not depend on where its root lies */
}

static bool check_length(Inspection *in, const char *key, size_t limit, Code code) {
    size_t length = utf8_length(yaml_text(yaml_child(in->skill->frontmatter, key)));
    if (length > limit)
        add_help(in->worker,
                 report(in->worker, code, field_place(in->skill, key),
                        "'%s' has %zu characters; the limit is %zu", key, length, limit),
                 "shorten it by %zu, and move the details into the body", length - limit);
    return length <= limit;
}

static void check_angle_brackets(Inspection *in) {
    Slice text = in->skill->description;
    size_t first = MIN(slice_find_byte(text, '<'), slice_find_byte(text, '>'));
    if (first == text.size || text.size == 1) /* a lone '>' is a placeholder */
        return;
    size_t tag = slice_find_byte(text, '<');
    while (tag + 1 < text.size && !ascii_is_letter(text.data[tag + 1]) && text.data[tag + 1] != '/')
        tag += 1 + slice_find_byte(slice_from(text, tag + 1), '<');
    if (in->config->profile == PROFILE_DEFAULT &&
        !slice_contains(slice_from(text, tag), SLICE(">")))
        return;
    const YamlNode *node = yaml_child(in->skill->frontmatter, "description");
    Slice written = slice_range(in->entry->text, node->start + !node->plain, node->end);
    size_t at = slice_find_byte(written, text.data[first]);
    Place place = at < written.size ? place_of(in->entry, slice_range(written, at, at + 1))
                                    : node_place(in->skill, node);
    add_help(in->worker,
             report(in->worker, CODE_DESCRIPTION_ANGLE_BRACKETS, place,
                    "the description holds '%c', which some hosts refuse", text.data[first]),
             "say it in words, without '<' and '>'");
}

static bool expect_type(Inspection *in, const YamlNode *node, YamlType type, const char *help) {
    if (!node || node->type == type || (node->type == YAML_SCALAR && !yaml_text(node).size))
        return true;
    static const char *const names[] = {
        [YAML_SCALAR] = "a string", [YAML_LIST] = "a list", [YAML_MAP] = "a map"};
    add_help(in->worker,
             report(in->worker, CODE_FIELD_TYPE, node_place(in->skill, node->key),
                    "'%.*s' is %s, where the specification has %s", SLICE_ARGS(node->key->text),
                    names[node->type], names[type]),
             "%s", help);
    return false;
}

static bool expect_words(Inspection *in, const char *key) {
    const YamlNode *node = yaml_child(in->skill->frontmatter, key);
    if (!yaml_is_typed(node))
        return true;
    add_help(in->worker,
             report(in->worker, CODE_FIELD_TYPE, node_place(in->skill, node),
                    "YAML reads this %s as a number or a boolean, not as a string", key),
             "put it in quotes");
    return false;
}

static bool check_types(Inspection *in) {
    const YamlNode *root = in->skill->frontmatter, *metadata = yaml_child(root, "metadata");
    const char *as_text = "write it as one string";
    bool is_met = expect_type(in, yaml_child(root, "license"), YAML_SCALAR, as_text);
    is_met &= expect_type(in, yaml_child(root, "compatibility"), YAML_SCALAR, as_text);
    is_met &= expect_type(in, yaml_child(root, "allowed-tools"), YAML_SCALAR,
                          "write the tools on one line, with spaces between them");
    is_met &= expect_words(in, "name");
    is_met &= expect_words(in, "description");
    is_met &= expect_type(in, metadata, YAML_MAP, "write indented 'key: value' lines under it");
    if (metadata && metadata->type == YAML_MAP)
        for (const YamlNode *value = metadata->first; value; value = value->next)
            is_met &= expect_type(in, value, YAML_SCALAR, as_text);
    return is_met;
}

static void check_key(Inspection *in, const YamlNode *key) {
    Slice meant = key_meant(in->skill->frontmatter, key->text);
    if (slice_is_any(meant, "name description"))
        return; /* reported as missing */
    Place place = node_place(in->skill, key);
    if (meant.size) {
        Diagnostic *diagnostic = report(in->worker, CODE_MISSPELLED_KEY, place,
                                        "no host reads the key '%.*s'", SLICE_ARGS(key->text));
        add_help(in->worker, diagnostic, "did you mean '%.*s'?", SLICE_ARGS(meant));
        if (has_same_letters(meant, key->text))
            diagnostic->fix = (Fix){.type = FIX_REPLACE, .place = place, .text = meant};
    } else if (is_enabled(in->config, CODE_UNKNOWN_KEY)) {
        add_help(in->worker,
                 report(in->worker, CODE_UNKNOWN_KEY, place,
                        "'%.*s' is not a key of the specification", SLICE_ARGS(key->text)),
                 key_is_for_hosts(key->text)
                     ? "only some hosts read it: remove it, or allow unknown-key if the skill is "
                       "for those"
                     : "move it under 'metadata', as a string");
    }
}

static bool is_plain_fence(Slice line) {
    return slice_is(slice_trim_end(slice_take(&line, '\n')), "---");
}

/* What a host needs to find the frontmatter at all. */
static bool is_well_framed(const Inspection *in) {
    const File *file = in->entry;
    return slice_is(path_name(slice_of(file->path)), ENTRY_FILE_NAME) &&
           is_plain_fence(file->bytes) && file->encoding == ENCODING_UTF8 &&
           is_plain_fence(slice_from(file->text, in->skill->frontmatter_text.end));
}

void check_specification(Inspection *in) {
    bool is_met = is_well_framed(in) && !in->has_parse_breach && in->skill->description.size;
    is_met &= check_name(in);
    is_met &= check_length(in, "description", MAX_DESCRIPTION, CODE_DESCRIPTION_TOO_LONG);
    is_met &= check_length(in, "compatibility", MAX_COMPATIBILITY, CODE_COMPATIBILITY_TOO_LONG);
    is_met &= check_types(in);
    if (is_met && yaml_fits_json(in->skill->frontmatter, in->entry->text))
        in->skill->flags |= SKILL_MEETS_SPEC;
    /* The specification itself forbids neither of these; its validator and some hosts do. */
    check_angle_brackets(in);
    for (const YamlNode *value = in->skill->frontmatter->first; value; value = value->next)
        if (!key_is_specified(value->key->text))
            check_key(in, value->key);
}
