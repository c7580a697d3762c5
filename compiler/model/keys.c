#include "compiler/model/keys.h"

#include "runtime/host/spelling.h"

#define MAX_NAME 64
#define SPEC_KEYS "name description license allowed-tools metadata compatibility"

/* Keys that are spelled almost like a known one, and are words in their own right. */
#define OTHER_WORDS "agents models mode content contexts path colors icons books names game date"

#define ANYTHING (~0U)

/* clang-format off */
const HostKey host_keys[] = {
    {"name",                         "`npx skills`", .takes = TAKES_TEXT},
    {"description",                  "`npx skills`", .takes = TAKES_TEXT},
    {"license",                      "OpenCode",     .takes = TAKES_TEXT},
    {"compatibility",                "OpenCode",     .takes = TAKES_TEXT},
    {"metadata",                     "Codex",        .takes = TAKES_MAP},
    {"metadata.short-description",   "Codex",        .takes = TAKES_TEXT},
    {"metadata.internal",            "`npx skills`", .takes = TAKES_SWITCH},
    {"allowed-tools",                "Claude Code",  .takes = TAKES_TEXT | TAKES_LIST},
    {"disallowed-tools",             "Claude Code",  .takes = TAKES_TEXT | TAKES_LIST},
    {"when_to_use",                  "Claude Code",  .takes = TAKES_TEXT},
    {"argument-hint",                "Copilot",      .takes = TAKES_TEXT},
    {"arguments",                    "Claude Code",  .takes = TAKES_TEXT | TAKES_LIST},
    {"disable-model-invocation",     "Claude Code",  .takes = TAKES_SWITCH},
    {"user-invocable",               "Claude Code",  .takes = TAKES_SWITCH},
    {"model",                        "Claude Code",  .takes = TAKES_TEXT},
    {"effort",                       "Claude Code",  .takes = TAKES_TEXT | TAKES_NUMBER},
    {"context",                      "Claude Code",  TAKES_TEXT, .choices = "fork inline"},
    {"agent",                        "Claude Code",  .takes = TAKES_TEXT},
    {"background",                   "Claude Code",  .takes = TAKES_SWITCH},
    {"hooks",                        "Claude Code",  .takes = TAKES_MAP},
    {"paths",                        "Claude Code",  .takes = TAKES_TEXT | TAKES_LIST},
    {"shell",                        "Claude Code",  TAKES_TEXT, .choices = "bash powershell"},
    {"display-name",                 "Claude Code",  .takes = ANYTHING},
    {"default-enabled",              "Claude Code",  .takes = ANYTHING},
    {"fallback",                     "Claude Code",  .takes = ANYTHING},
    {"icon",                         "Cursor",       .takes = TAKES_TEXT},
    {"color",                        "Cursor",       .takes = TAKES_TEXT},
    {"globs",                        "Cursor",       .takes = TAKES_TEXT | TAKES_LIST},
    {"homepage",                     "OpenClaw",     .takes = TAKES_TEXT},
    {"command-dispatch",             "OpenClaw",     TAKES_TEXT, .choices = "tool"},
    {"command-tool",                 "OpenClaw",     .takes = TAKES_TEXT},
    {"command-arg-mode",             "OpenClaw",     TAKES_TEXT, .choices = "raw"},
    {"metadata.openclaw",            "OpenClaw",     .takes = TAKES_MAP},
    {"metadata.openclaw.always",     "OpenClaw",     .takes = TAKES_SWITCH},
    {"metadata.openclaw.os",         "OpenClaw",     .takes = TAKES_LIST},
    {"metadata.openclaw.primaryEnv", "OpenClaw",     .takes = TAKES_TEXT},
    {"metadata.openclaw.requires",   "OpenClaw",     .takes = TAKES_MAP},
    {"metadata.openclaw.requires.bins",    "OpenClaw", .takes = TAKES_LIST},
    {"metadata.openclaw.requires.anyBins", "OpenClaw", .takes = TAKES_LIST},
    {"metadata.openclaw.requires.env",     "OpenClaw", .takes = TAKES_LIST},
    {"metadata.openclaw.requires.config",  "OpenClaw", .takes = TAKES_LIST},
    {"interface",                    "Codex", TAKES_MAP,    .file = CODEX_SETTINGS},
    {"interface.display_name",       "Codex", TAKES_TEXT,   .file = CODEX_SETTINGS},
    {"interface.short_description",  "Codex", TAKES_TEXT,   .file = CODEX_SETTINGS},
    {"interface.default_prompt",     "Codex", TAKES_TEXT,   .file = CODEX_SETTINGS},
    {"dependencies",                 "Codex", TAKES_MAP,    .file = CODEX_SETTINGS},
    {"policy",                       "Codex", TAKES_MAP,    .file = CODEX_SETTINGS},
    {CODEX_SWITCH,                   "Codex", TAKES_SWITCH, .file = CODEX_SETTINGS},
    {0},
};
/* clang-format on */

static bool is_top_level(const HostKey *row) {
    return !row->file && !strchr(row->path, '.');
}

static bool is_known(Slice key) {
    for (const HostKey *row = host_keys; row->path; row++)
        if (slice_is(key, row->path))
            return is_top_level(row);
    return false;
}

bool key_is_specified(Slice key) {
    return slice_is_any(key, SPEC_KEYS) && is_known(key); /* the first ignores letter case */
}

bool key_is_for_hosts(Slice key) {
    return !slice_is_any(key, SPEC_KEYS) && is_known(key);
}

Slice key_meant(const YamlNode *frontmatter, Slice key) {
    if (is_known(key) || slice_is_any(key, OTHER_WORDS))
        return SLICE("");
    Guess guess = guess_begin(key);
    guess.distance = key.size < 10 ? 2 : 3;
    for (const HostKey *row = host_keys; row->path; row++)
        if (is_top_level(row))
            guess_offer(&guess, slice_of(row->path));
    for (const YamlNode *value = frontmatter->first; value && guess.best.size; value = value->next)
        if (slice_equal(value->key->text, guess.best))
            return SLICE("");
    /* No host that reads a display name agrees with another on its spelling. */
    return slice_is(guess.best, "display-name") ? SLICE("") : guess.best;
}

bool has_same_letters(Slice a, Slice b) {
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.size && is_one_of(a.data[i], "-_ .:&/"))
            i++;
        while (j < b.size && is_one_of(b.data[j], "-_ .:&/"))
            j++;
        if (i == a.size || j == b.size || ascii_lower(a.data[i]) != ascii_lower(b.data[j]))
            return i == a.size && j == b.size;
    }
}

const char *why_name_is_invalid(Slice name) {
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        if (ascii_is_upper(c))
            return "has capital letters";
        if (!ascii_is_alnum(c) && c != '-')
            return "has characters other than a-z, 0-9 and '-'";
    }
    if (!name.size || name.data[0] == '-' || name.data[name.size - 1] == '-')
        return "begins or ends with a hyphen";
    if (slice_contains(name, SLICE("--")))
        return "has two hyphens in a row";
    return name.size > MAX_NAME ? "is longer than 64 characters" : NULL;
}

static bool has_manual_switch(const YamlNode *map) {
    for (const YamlNode *value = map && map->type == YAML_MAP ? map->first : NULL; value;
         value = value->next)
        if ((has_same_letters(value->key->text, SLICE("disable-model-invocation")) &&
             switch_is_on(value)) ||
            (has_same_letters(value->key->text, SLICE("allow_implicit_invocation")) &&
             switch_is_off(value)))
            return true;
    return false;
}

/* A switch in the wrong place or spelling counts: offering such a skill is the worse mistake. */
bool says_manual_only(const YamlNode *settings) {
    return has_manual_switch(settings) || has_manual_switch(yaml_child(settings, "metadata")) ||
           has_manual_switch(yaml_child(settings, "policy"));
}
