#include "compiler/model/keys.h"

#include "runtime/host/spelling.h"

#define SPEC_KEYS "name description license allowed-tools metadata compatibility"
#define HOST_KEYS                                                                                  \
    "when_to_use argument-hint arguments disable-model-invocation user-invocable "                 \
    "disallowed-tools model effort context agent background hooks paths shell display-name "       \
    "default-enabled fallback icon color globs homepage command-dispatch command-tool "            \
    "command-arg-mode"

/* Keys that are spelled almost like one of those, and are words in their own right. */
#define OTHER_WORDS "agents models mode content contexts path colors icons books names game date"

static bool is_listed(Slice key, Slice keys) {
    while (keys.size)
        if (slice_equal(key, slice_take(&keys, ' ')))
            return true;
    return false;
}

bool key_is_specified(Slice key) {
    return is_listed(key, SLICE(SPEC_KEYS));
}

bool key_is_for_hosts(Slice key) {
    return is_listed(key, SLICE(HOST_KEYS));
}

Slice key_meant(const YamlNode *frontmatter, Slice key) {
    Slice known = SLICE(SPEC_KEYS " " HOST_KEYS);
    if (is_listed(key, known) || slice_is_any(key, OTHER_WORDS))
        return SLICE("");
    Guess guess = guess_begin(key);
    guess.distance = key.size < 10 ? 2 : 3;
    while (known.size)
        guess_offer(&guess, slice_take(&known, ' '));
    for (const YamlNode *value = frontmatter->first; value && guess.best.size; value = value->next)
        if (slice_equal(value->key->text, guess.best))
            return SLICE("");
    /* No host that reads a display name agrees with another on its spelling. */
    return slice_is(guess.best, "display-name") ? SLICE("") : guess.best;
}
