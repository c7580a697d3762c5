/* Reads skillc.yaml. */
#include "compiler/passes/config/settings.h"

#include "compiler/model/yaml_findings.h"
#include "compiler/support/path.h"
#include "compiler/syntax/encoding.h"
#include "runtime/host/spelling.h"

#define MISNAMED_CONFIG "skillc.yml"

static Place place_of_node(const Settings *s, const YamlNode *node) {
    return (Place){s->file, node->start, node->end};
}

/* Going on with half a configuration would check the wrong files by the wrong rules. */
Diagnostic *reject(Settings *s, const YamlNode *node, const char *message) {
    s->run->status = EXIT_BAD_INPUT;
    return report(s->run->worker, CODE_INVALID_CONFIG, place_of_node(s, node), "%s", message);
}

static void reject_word(Settings *s, const YamlNode *node, const char *message, const char *words) {
    Diagnostic *diagnostic = reject(s, node, message);
    Guess guess = guess_begin(yaml_text(node));
    for (Slice rest = slice_of(words); rest.size;)
        guess_offer(&guess, slice_take(&rest, ' '));
    if (guess.best.size)
        add_help(s->run->worker, diagnostic, "did you mean '%.*s'?", SLICE_ARGS(guess.best));
}

static bool is_empty(const YamlNode *node) {
    return node->type == YAML_SCALAR && !yaml_text(node).size;
}

Slice word_of(const YamlNode *node) {
    return slice_trim(yaml_text(node));
}

static void take_key(Settings *s, const YamlNode *value, const Key *keys) {
    Guess guess = guess_begin(value->key->text);
    Buffer known = arena_buffer(s->run->arena);
    for (const Key *key = keys; key->name; key++) {
        if (slice_is_any(value->key->text, key->name)) {
            if (!is_empty(value))
                key->take(s, value);
            return;
        }
        guess_offer(&guess, slice_of(key->name));
        buffer_format(&known, "%s%s", known.size ? ", " : "", key->name);
    }
    Worker *worker = s->run->worker;
    Diagnostic *diagnostic =
        report(worker, CODE_UNKNOWN_CONFIG_KEY, place_of_node(s, value->key),
               "the key '%.*s' is unknown, and has no effect", SLICE_ARGS(value->key->text));
    if (guess.best.size)
        add_help(worker, diagnostic, "did you mean '%.*s'?", SLICE_ARGS(guess.best));
    else
        add_help(worker, diagnostic, "the keys here are %s", buffer_string(&known));
}

const YamlNode *first_of_map(Settings *s, const YamlNode *map) {
    if (map->type == YAML_MAP)
        return map->first;
    reject(s, map, "this must be 'key: value' lines");
    return NULL;
}

void take_keys(Settings *s, const YamlNode *map, const Key *keys) {
    for (const YamlNode *value = first_of_map(s, map); value; value = value->next)
        take_key(s, value, keys);
}

static void take_profile(Settings *s, const YamlNode *value) {
    if (!profile_from_name(word_of(value), &s->config->profile))
        reject_word(s, value, "the profile must be default, spec or graph", "default spec graph");
}

static void take_warnings_as_errors(Settings *s, const YamlNode *value) {
    s->config->warnings_are_errors = yaml_is_true(value);
    if (!yaml_is_true(value) && !slice_is_any(word_of(value), "false no off"))
        reject_word(s, value, "this must be true or false", "true false");
}

static void take_one_severity(Settings *s, const YamlNode *value) {
    Code code;
    Severity severity;
    if (!code_at_place(s->run->worker, place_of_node(s, value->key), value->key->text, &code))
        return;
    if (!severity_from_name(word_of(value), &severity)) {
        reject_word(s, value, "a severity must be off, warning or error", "off warning error");
    } else if (code_is_fatal(code) && severity != SEVERITY_ERROR) {
        add_help(s->run->worker,
                 reject(s, value, "this code is always an error: such a skill cannot be read"),
                 "list the skill under 'exclude', or build with --skip-invalid");
    } else {
        s->severities->is_set[code] = true;
        s->severities->severity[code] = severity;
    }
}

static void take_severity(Settings *s, const YamlNode *map) {
    for (const YamlNode *value = first_of_map(s, map); value; value = value->next)
        take_one_severity(s, value);
}

/* Unlike git, this takes `./old` and `drafts\old` for the paths that they look like. */
static void add_pattern(Settings *s, Slice written) {
    char *pattern = arena_string(s->run->arena, slice_trim(written));
    for (char *backslash = pattern; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    bool negates = pattern[0] == '!';
    if (strncmp(pattern + negates, "./", 2) == 0)
        *++pattern = negates ? '!' : '/';
    *s->exclude =
        ignore_rules_add(s->run->arena, *s->exclude, SLICE("/"), slice_of(pattern), false);
}

static void take_patterns(Settings *s, const YamlNode *value) {
    if (value->type != YAML_SCALAR)
        reject(s, value, "'exclude' must be a list of patterns");
    for (Slice lines = yaml_text(value); lines.size;)
        add_pattern(s, slice_take(&lines, '\n'));
}

void take_exclude(Settings *s, const YamlNode *value) {
    Slice text = yaml_text(value);
    if (slice_starts_with(text, SLICE("[")) && slice_ends_with(text, SLICE("]")) &&
        s->file->text.data[value->start] == '[')
        add_help(s->run->worker, reject(s, value, "this list of patterns cannot be read"),
                 "put each pattern in quotes, or on a line of its own after '- '");
    else if (value->type != YAML_LIST)
        take_patterns(s, value);
    else
        for (const YamlNode *item = value->first; item; item = item->next)
            take_patterns(s, item);
}

static uint64_t bytes_in_unit(Slice unit) {
    static const struct {
        const char *names;
        uint64_t bytes;
    } units[] = {{"B bytes", 1},      {"kB", 1000},        {"MB", 1000000},    {"GB", 1000000000},
                 {"K KiB", 1U << 10}, {"M MiB", 1U << 20}, {"G GiB", 1U << 30}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (slice_is_any(unit, units[i].names))
            return units[i].bytes;
    return 0;
}

/* 0 unless it is a whole number, with a unit if it may have one. */
static uint64_t amount_of(Slice text, bool is_size) {
    uint64_t amount = 0;
    size_t at = 0;
    for (; at < text.size && amount <= UINT32_MAX; at++)
        if (ascii_is_digit(text.data[at]))
            amount = amount * 10 + (uint64_t)(text.data[at] - '0');
        else if (text.data[at] != '_')
            break;
    Slice unit = slice_trim(slice_from(text, at));
    if (amount > UINT32_MAX || (unit.size && !is_size))
        return 0;
    return unit.size ? amount * bytes_in_unit(unit) : amount;
}

static void take_size(Settings *s, const YamlNode *value, uint32_t *limit) {
    uint64_t size = amount_of(word_of(value), true);
    if (size && size <= 1U << 30)
        *limit = (uint32_t)size;
    else
        reject(s, value, "a size must be a whole number from 1 byte to 1 GiB, such as 20 MiB");
}

static void take_count(Settings *s, const YamlNode *value, uint32_t *limit, uint32_t most) {
    uint64_t count = amount_of(word_of(value), false);
    if (count && count <= most)
        *limit = (uint32_t)count;
    else
        reject(s, value, arena_format(s->run->arena, "this must be a number from 1 to %u", most));
}

static void take_file_size(Settings *s, const YamlNode *value) {
    take_size(s, value, &s->config->limits.file_size);
}

static void take_markdown_size(Settings *s, const YamlNode *value) {
    take_size(s, value, &s->config->limits.markdown_size);
}

static void take_files(Settings *s, const YamlNode *value) {
    take_count(s, value, &s->config->limits.files, 100000000);
}

static void take_depth(Settings *s, const YamlNode *value) {
    take_count(s, value, &s->config->limits.depth, 1000);
}

static void take_cache_size(Settings *s, const YamlNode *value) {
    s->config->limits.cache_size = amount_of(word_of(value), true);
    if (!s->config->limits.cache_size)
        reject(s, value, "a size must be a whole number, such as 500 MB");
}

static void take_limits(Settings *s, const YamlNode *map) {
    static const Key keys[] = {
        {"file-size", take_file_size}, {"markdown-size", take_markdown_size}, {"files", take_files},
        {"depth", take_depth},         {"cache-size", take_cache_size},       {0}};
    take_keys(s, map, keys);
}

static void take_baseline(Settings *s, const YamlNode *value) {
    const char *path = path_resolve(s->run->arena, SLICE(""), word_of(value));
    if (path && *path && word_of(value).data[0] != '/')
        s->config->baseline_path = path;
    else
        reject(s, value, "the baseline must be a file inside the library, named from its root");
}

static void take_cache(Settings *s, const YamlNode *value) {
    if (!word_of(value).size)
        reject(s, value, "the cache must be the path of a folder");
    s->config->cache_path = arena_string(s->run->arena, word_of(value));
}

static const Key top_keys[] = {
    {"profile", take_profile},
    {"warnings-as-errors", take_warnings_as_errors},
    {"severity", take_severity},
    {"exclude", take_exclude},
    {"limits", take_limits},
    {"baseline", take_baseline},
    {"sources", take_sources},
    {"cache", take_cache},
    {0},
};

static void notice_misnamed_file(Run *run, const Tree *tree) {
    if (source_read_path(tree, run->arena, MISNAMED_CONFIG, MAX_YAML_SIZE).outcome == READ_OK)
        add_help(run->worker,
                 report_path(run->worker, CODE_UNKNOWN_CONFIG_KEY, NULL, MISNAMED_CONFIG,
                             "this file is not read, so its keys have no effect"),
                 "rename it to " CONFIG_NAME);
}

void read_config_file(Run *run, const Tree *tree, Config *config, SeverityChoices *severities) {
    Content content = source_read_path(tree, run->arena, CONFIG_NAME, MAX_YAML_SIZE);
    if (content.outcome == READ_ABSENT)
        notice_misnamed_file(run, tree);
    else if (content.outcome == READ_TOO_LARGE)
        run_fail(run, EXIT_BAD_INPUT, CONFIG_NAME " is larger than %u KiB", MAX_YAML_SIZE >> 10);
    else if (content.outcome != READ_OK)
        run_fail(run, EXIT_IO, "cannot read " CONFIG_NAME ": %s", content.cause);
    if (content.outcome != READ_OK)
        return;

    File *file = NEW(run->arena, File);
    *file = (File){.path = CONFIG_NAME, .bytes = content.bytes};
    file_decode(run->arena, file);
    bool readable;
    const YamlNode *root =
        parse_yaml(run->worker, (Place){file, 0, (uint32_t)file->text.size}, &readable);
    if (!readable)
        run->status = EXIT_BAD_INPUT;
    else if (root && !is_empty(root))
        take_keys(&(Settings){run, config, file, severities, .exclude = &config->exclude}, root,
                  top_keys);
}
