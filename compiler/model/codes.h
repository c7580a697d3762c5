/* The codes of findings, which code_table.h lists, and their severities. */
#ifndef COMPILER_MODEL_CODES_H
#define COMPILER_MODEL_CODES_H

#include "formats/base/slice.h"

typedef enum {
    SEVERITY_OFF,
    SEVERITY_WARNING,
    SEVERITY_ERROR
} Severity;
typedef enum {
    PROFILE_DEFAULT,
    PROFILE_SPEC,
    PROFILE_GRAPH,
    PROFILE_COUNT
} Profile;

typedef enum {
#define CODE(constant, ...) CODE_##constant,
#include "compiler/model/code_table.h"
#undef CODE
    CODE_COUNT
} Code;

typedef struct {
    const char *name;
    Severity severity[PROFILE_COUNT];
    const char *summary;     /* one line, without a full stop */
    const char *explanation; /* why it matters and what to do: a paragraph of Markdown */
    const char *example;     /* a few lines that have the fault */
} CodeInfo;

/* The one table, from which `skillc explain` and docs/diagnostics.md are made. */
extern const CodeInfo codes[CODE_COUNT];

const char *profile_name(Profile profile);
const char *severity_name(Severity severity);

/* Each ignores letter case, and is false for an unknown word. */
bool profile_from_name(Slice name, Profile *profile);
bool severity_from_name(Slice name, Severity *severity);
bool code_from_name(Slice name, Code *code);

/* The code with the most similar name; empty if none is near. */
Slice code_guess(Slice name);

/* Whether it means that a skill, or the configuration, could not be read. */
bool code_is_fatal(Code code);

#endif
