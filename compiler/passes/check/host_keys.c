/* Settings that a host reads otherwise than they were meant. model/keys.c says who reads what. */
#include "compiler/model/keys.h"
#include "compiler/model/yaml_findings.h"
#include "compiler/passes/check/checks.h"
#include "formats/text/utf8.h"

#define MAX_LISTED 1536 /* characters of description and when_to_use, in Claude Code */

/* The frontmatter, or a host's own file. */
typedef struct {
    const File *file;
    const YamlNode *root;
} Settings;

/* By the order of the bits. */
static const char *const type_names[] = {"a string", "a list", "a map", "true or false",
                                         "a number"};

static unsigned type_of(const YamlNode *node) {
    if (node->type != YAML_SCALAR)
        return node->type == YAML_LIST ? TAKES_LIST : TAKES_MAP;
    if (!yaml_is_typed(node))
        return TAKES_TEXT;
    return slice_is_any(node->text, "true false") ? TAKES_SWITCH : TAKES_NUMBER;
}

static const char *name_types(Arena *arena, unsigned types) {
    Buffer out = arena_buffer(arena);
    for (size_t i = 0; i < COUNT_OF(type_names); i++)
        if (types & 1U << i)
            buffer_format(&out, "%s%s", out.size ? " or " : "", type_names[i]);
    return buffer_string(&out);
}

static Place written_place(Settings settings, const YamlNode *node) {
    Slice written = slice_range(settings.file->text, node->start, node->end);
    return place_of(settings.file, slice_take(&written, '\n'));
}

/* The value as the host wants it, where it can mean only that; else an empty slice. */
static Slice retyped(Arena *arena, const HostKey *row, const YamlNode *value, Slice written) {
    if (row->takes == TAKES_SWITCH)
        return slice_of(switch_is_on(value) ? "true" : switch_is_off(value) ? "false" : "");
    if (row->takes == TAKES_LIST && type_of(value) == TAKES_TEXT &&
        !contains_any(value->text, ", [") && slice_find_byte(value->text, ' ') == value->text.size)
        return slice_of(arena_format(arena, "[%.*s]", SLICE_ARGS(written)));
    /* A hint shows its brackets to the user; elsewhere they may or may not belong to the text. */
    bool is_hint = strcmp(row->path, "argument-hint") == 0 && is_one_of(written.data[0], "[{");
    return row->takes == TAKES_TEXT && !row->choices && (is_hint || type_of(value) == TAKES_NUMBER)
               ? yaml_quote(arena, written)
               : SLICE("");
}

static void report_type(Inspection *in, Settings settings, const HostKey *row,
                        const YamlNode *value) {
    Place place = written_place(settings, value);
    unsigned type = type_of(value);
    const char *wanted = name_types(in->scratch, row->takes);
    Diagnostic *diagnostic = report(
        in->worker, CODE_HOST_KEY_TYPE, place, "YAML reads '%s' as %s, but %s takes %s", row->path,
        type == TAKES_SWITCH ? "a boolean" : name_types(in->scratch, type), row->host, wanted);
    Slice better = place.end == value->end && !is_one_of(place_text(place).data[0], "&*!|>")
                       ? retyped(&in->worker->arena, row, value, place_text(place))
                       : SLICE("");
    add_help(in->worker, diagnostic, "write %.*s",
             SLICE_ARGS(better.size ? better : slice_of(wanted)));
    if (better.size)
        diagnostic->fix = (Fix){FIX_REPLACE, place, better};
}

static void check_value(Inspection *in, Settings settings, const HostKey *row,
                        const YamlNode *value) {
    if (!(type_of(value) & row->takes)) {
        report_type(in, settings, row, value);
    } else if (row->choices && !slice_is_any(value->text, row->choices)) {
        add_help(in->worker,
                 report(in->worker, CODE_IGNORED_SETTING, written_place(settings, value),
                        "%s does not know this value of '%s'", row->host, row->path),
                 "write one of: %s; or move a key of your own under 'metadata'", row->choices);
    } else if (value->type == YAML_LIST && !(row->takes & TAKES_MAP)) {
        const YamlNode *item = value->first;
        while (item && item->type == YAML_SCALAR)
            item = item->next;
        if (item)
            add_help(in->worker,
                     report(in->worker, CODE_HOST_KEY_TYPE, written_place(settings, item),
                            "YAML reads this item of '%s' as %s, but %s takes a string", row->path,
                            name_types(in->scratch, type_of(item)), row->host),
                     "put it in quotes");
    }
}

/* A name that is no text is missing, and a strict profile has its own finding for the rest. */
static bool is_judged_elsewhere(const Inspection *in, const HostKey *row, const YamlNode *value) {
    Slice key = slice_of(row->path);
    if (slice_is_any(key, "name description") && value->type != YAML_SCALAR)
        return true;
    return is_enabled(in->config, CODE_FIELD_TYPE) && !row->file && key_is_specified(key) &&
           (value->type != YAML_SCALAR || slice_is_any(key, "name description metadata"));
}

static void check_values(Inspection *in, Settings settings) {
    for (const HostKey *row = host_keys; row->path; row++) {
        bool is_here = (row->file == NULL) == (settings.file == in->entry);
        const YamlNode *value = is_here ? yaml_descend(settings.root, row->path) : NULL;
        if (value && (value->type != YAML_SCALAR || yaml_text(value).size) &&
            !is_judged_elsewhere(in, row, value))
            check_value(in, settings, row, value);
    }
}

static void check_codex_settings(Inspection *in, const File *saved) {
    const File *file = decoded_copy(&in->worker->arena, saved);
    Yaml yaml = yaml_read(in->scratch, in->scratch, file->text, 0, (uint32_t)file->text.size);
    uint32_t fault = yaml.error         ? yaml.error_at
                     : yaml.slips.count ? yaml.slips.items[0].start
                                        : NONE;
    if (fault != NONE)
        add_help(in->worker,
                 report(in->worker, CODE_IGNORED_SETTING, line_place_at(file, fault),
                        "this is not valid YAML, so Codex ignores the whole file"),
                 YAML_HELP "; put a value that has ': ' in quotes");
    check_values(in, (Settings){file, yaml.root});
    const YamlNode *astray = yaml_child(yaml.root, "allow_implicit_invocation");
    if (astray)
        add_help(in->worker,
                 report(in->worker, CODE_IGNORED_SETTING, line_place_at(file, astray->key->start),
                        "Codex reads this switch only under 'policy'"),
                 "indent it under a line 'policy:'");
}

static void report_ignored(Inspection *in, const YamlNode *value, const char *message,
                           const char *help) {
    add_help(
        in->worker,
        report(in->worker, CODE_IGNORED_SETTING, node_place(in->skill, value->key), "%s", message),
        "%s", help);
}

static void check_combinations(Inspection *in) {
    const YamlNode *root = in->skill->frontmatter, *agent = yaml_child(root, "agent");
    const YamlNode *when = yaml_child(root, "when_to_use"),
                   *by_user = yaml_child(root, "user-invocable");
    const YamlNode *by_model = yaml_child(root, "disable-model-invocation");
    if (switch_is_off(by_user) && switch_is_on(by_model)) {
        Diagnostic *diagnostic = report(
            in->worker, CODE_UNREACHABLE_SKILL, line_place_at(in->entry, by_user->key->start),
            "in Claude Code nobody can start this skill: 'user-invocable' hides it from the user, "
            "and 'disable-model-invocation' from the model");
        add_note(in->worker, diagnostic, line_place_at(in->entry, by_model->key->start),
                 "the other switch");
        add_help(in->worker, diagnostic, "remove one of the two");
    }
    if (yaml_text(agent).size && !yaml_child(root, "context"))
        report_ignored(in, agent, "Claude Code reads 'agent' only beside 'context: fork'",
                       "add 'context: fork', or remove this key");
    if (yaml_text(when).size &&
        utf8_length(in->skill->description) + utf8_length(when->text) > MAX_LISTED)
        report_ignored(
            in, when,
            "Claude Code cuts 'description' and 'when_to_use' together at 1,536 characters",
            "shorten them, with the most telling words first");
    const YamlNode *nested = yaml_descend(root, "metadata.disable-model-invocation");
    if (switch_is_on(nested) && !by_model && !is_enabled(in->config, CODE_UNKNOWN_KEY))
        report_ignored(in, nested,
                       "Claude Code reads 'disable-model-invocation' only at the top level, so the "
                       "model may still choose this skill",
                       "move it out of 'metadata'");
}

void check_host_keys(Inspection *in) {
    check_values(in, (Settings){in->entry, in->skill->frontmatter});
    check_combinations(in);
    const File *codex = skill_find_file(in->skill, SLICE(CODEX_SETTINGS));
    if (codex)
        check_codex_settings(in, codex);
}
