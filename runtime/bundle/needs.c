/* The frontmatter is stored as JSON, and only its strings and their keys matter here. */
#include "runtime/bundle/needs.h"

#include "formats/text/utf8.h"
#include "runtime/artifact/text.h"

#define MAX_DEPTH 8
#define MAX_NEEDS_SIZE 600 /* the specification allows `compatibility` 500 characters */

typedef struct {
    const char *keys;
    const char *parents; /* the keys that it may stand under; NULL for any, or none */
    const char *label;
} Need;

#define REQUIRES "requires requirements prerequisites compatibility"

static const Need needs[] = {
    {"compatibility", NULL, ""},
    {"bins commands programs tools", REQUIRES, "programs: "},
    {"anyBins", REQUIRES, "one of the programs: "},
    {"env env_vars", REQUIRES, "variables: "},
    {"config", REQUIRES, "settings: "},
    {"os platforms", NULL, "systems: "},
};

/* Under `install`, a system is that of one installer. */
static const Need *need_at(const Slice *keys, size_t depth) {
    Slice key = keys[depth], parent = depth ? keys[depth - 1] : SLICE("");
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (slice_is_any(key, needs[i].keys) &&
            (needs[i].parents ? slice_is_any(parent, needs[i].parents)
                              : !slice_is(parent, "install")))
            return &needs[i];
    return slice_is(parent, "compatibility") ? &needs[0] : NULL;
}

/* `*at` is just past its opening quote, and moves to the closing one. */
static Slice take_string(Slice json, size_t *at) {
    size_t start = *at;
    while (*at < json.size && json.data[*at] != '"')
        *at += json.data[*at] == '\\' ? 2 : 1;
    return slice_range(json, start, *at);
}

/* Only quotes, backslashes and control characters are escaped; the last become spaces. */
static void add_unescaped(Buffer *out, Slice text) {
    for (size_t at = 0; at < text.size; at++) {
        char c = text.data[at];
        if (c == '\\' && ++at < text.size) {
            c = is_one_of(text.data[at], "\"\\/") ? text.data[at] : (char)' ';
            at += text.data[at] == 'u' ? 4 : 0;
        }
        buffer_add_byte(out, c);
    }
}

static void add_value(Buffer *out, const Need *need, const Need **last, Slice value) {
    if (!need || !value.size)
        return;
    while (out->size && is_one_of(out->data[out->size - 1], ". "))
        out->size--;
    buffer_add_string(out, !*last ? "" : need == *last ? ", " : "; ");
    buffer_add_string(out, need == *last ? "" : need->label);
    add_unescaped(out, value);
    *last = need;
}

void needs_add(Cursor *cursor, Buffer *out, Buffer *scratch, uint32_t skill) {
    frontmatter_add(cursor, buffer_clear(scratch), skill_at(cursor, skill));
    Slice json = slice_of(cursor_string(cursor, scratch)), keys[MAX_DEPTH] = {0};
    const Need *last = NULL;
    for (size_t at = 0, depth = SIZE_MAX; at < json.size; at++) {
        depth += (size_t)(json.data[at] == '{') - (size_t)(json.data[at] == '}');
        if (json.data[at] != '"')
            continue;
        at++;
        Slice string = take_string(json, &at);
        if (depth < MAX_DEPTH && slice_starts_with(slice_from(json, at), SLICE("\":")))
            keys[depth] = string;
        else if (depth < MAX_DEPTH)
            add_value(out, need_at(keys, depth), &last, string);
    }
    if (out->size > MAX_NEEDS_SIZE) {
        out->size = utf8_fit_words(buffer_slice(out), MAX_NEEDS_SIZE).size;
        buffer_add(out, SLICE("…"));
    }
}
