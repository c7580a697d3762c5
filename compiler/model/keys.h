/* The keys that say how a skill is loaded, and which host reads each as what. */
#ifndef COMPILER_MODEL_KEYS_H
#define COMPILER_MODEL_KEYS_H

#include "compiler/model/unit.h"

/* Codex keeps its own settings for a skill in this file. */
#define CODEX_SETTINGS "agents/openai.yaml"
#define CODEX_SWITCH "policy.allow_implicit_invocation"

enum {
    TAKES_TEXT = 1,
    TAKES_LIST = 2, /* of text */
    TAKES_MAP = 4,
    TAKES_SWITCH = 8,
    TAKES_NUMBER = 16,
};

typedef struct {
    const char *path; /* with a dot before each nested key */
    const char *host; /* one that reads it */
    unsigned takes;
    const char *choices; /* the only words that it takes, or NULL */
    const char *file;    /* from the skill's folder; NULL for the frontmatter */
} HostKey;

/* Ends with a row of zeroes. */
extern const HostKey host_keys[];

bool key_is_specified(Slice key);

/* Whether the specification lacks this top-level key, and a host acts on it. */
bool key_is_for_hosts(Slice key);

/* The known key, absent from `frontmatter`, that this one is a slip for; or an empty slice. */
Slice key_meant(const YamlNode *frontmatter, Slice key);

/* Whether they differ only in letter case and in what stands between their words. */
bool has_same_letters(Slice a, Slice b);

/* NULL if the specification allows it. */
const char *why_name_is_invalid(Slice name);

/* A switch as it was meant, however it is typed: `yes`, `"true"` and `1` are all on. */
static inline bool switch_is_on(const YamlNode *value) {
    return slice_is_any(slice_trim(yaml_text(value)), "true yes on y 1");
}

static inline bool switch_is_off(const YamlNode *value) {
    return slice_is_any(slice_trim(yaml_text(value)), "false no off n 0");
}

/* Whether frontmatter, or Codex's settings, try to keep the model from choosing the skill. */
bool says_manual_only(const YamlNode *settings);

#endif
