#include "compiler/model/codes.h"

#include "runtime/host/spelling.h"

const CodeInfo codes[CODE_COUNT] = {
#define CODE(constant, name, by_default, spec, graph, check, ...)                                  \
    {name, {SEVERITY_##by_default, SEVERITY_##spec, SEVERITY_##graph}, __VA_ARGS__},
#include "compiler/model/code_table.h"
#undef CODE
};

static const char *const profile_names[PROFILE_COUNT] = {"default", "spec", "graph"};
static const char *const severity_names[] = {"off", "warning", "error"};
static const char *const severity_spellings[] = {"off false allow ignore", "warning warn",
                                                 "error deny"};

const char *profile_name(Profile profile) {
    return profile_names[profile];
}

const char *severity_name(Severity severity) {
    return severity_names[severity];
}

bool profile_from_name(Slice name, Profile *profile) {
    for (Profile each = 0; each < PROFILE_COUNT; each++)
        if (slice_is_any(name, profile_names[each])) {
            *profile = each;
            return true;
        }
    return false;
}

bool severity_from_name(Slice name, Severity *severity) {
    for (Severity each = SEVERITY_OFF; each <= SEVERITY_ERROR; each++)
        if (slice_is_any(name, severity_spellings[each])) {
            *severity = each;
            return true;
        }
    return false;
}

bool code_from_name(Slice name, Code *code) {
    for (Code each = 0; each < CODE_COUNT; each++)
        if (slice_equal_caseless(name, slice_of(codes[each].name))) {
            *code = each;
            return true;
        }
    return false;
}

Slice code_guess(Slice name) {
    Guess guess = guess_begin(name);
    for (Code code = 0; code < CODE_COUNT; code++)
        guess_offer(&guess, slice_of(codes[code].name));
    return guess.best;
}

bool code_is_fatal(Code code) {
    switch (code) {
    case CODE_UNREADABLE_FILE:
    case CODE_OVER_LIMIT:
    case CODE_INVALID_CONFIG:
    case CODE_MISSING_FRONTMATTER:
    case CODE_UNCLOSED_FRONTMATTER:
    case CODE_INVALID_YAML:
    case CODE_MISSING_DESCRIPTION: return true;
    default: return false;
    }
}
