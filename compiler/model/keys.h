/* The top-level keys of a skill's frontmatter, and who reads them. */
#ifndef COMPILER_MODEL_KEYS_H
#define COMPILER_MODEL_KEYS_H

#include "compiler/syntax/yaml.h"

bool key_is_specified(Slice key);

/* Whether the specification lacks it, and Claude Code, Copilot, Cursor or OpenClaw acts on it. */
bool key_is_for_hosts(Slice key);

/* The known key, absent from `frontmatter`, that this one is a slip for; or an empty slice. */
Slice key_meant(const YamlNode *frontmatter, Slice key);

#endif
