#include "formats/artifact/vocabulary.h"

typedef char Name[16];

static const Name kinds[KIND_COUNT] = {
    "fact",    "term",  "rule",   "method", "pattern", "anti-pattern",
    "example", "check", "source", "index",  "tool",    "asset",
};

static const Name verbs[VERB_COUNT] = {
    "requires",       "conflicts",   "contradicts",    "precedes", "supplies-to", "enhances",
    "validates-with", "specializes", "alternative-to", "see-also", "similar-to",  "includes",
};

static const Name origins[ORIGIN_COUNT] = {"declared", "stated", "inferred"};

const char *kind_name(unsigned kind) {
    return kind < KIND_COUNT ? kinds[kind] : "unknown";
}

const char *verb_name(unsigned verb) {
    return verb < VERB_COUNT ? verbs[verb] : "unknown";
}

const char *origin_name(unsigned origin) {
    return origin < ORIGIN_COUNT ? origins[origin] : "unknown";
}

static unsigned find_name(const Name *names, unsigned count, Slice written) {
    Name name = {0};
    if (written.size >= sizeof name)
        return count;
    for (size_t i = 0; i < written.size; i++)
        name[i] = (char)(written.data[i] == '_' ? '-' : ascii_lower(written.data[i]));
    unsigned at = 0;
    while (at < count && memcmp(names[at], name, sizeof name) != 0)
        at++;
    return at;
}

Kind kind_from_name(Slice name) {
    return (Kind)find_name(kinds, KIND_COUNT, name);
}

Verb verb_from_name(Slice name) {
    return (Verb)find_name(verbs, VERB_COUNT, name);
}
