#define _GNU_SOURCE /* for FNM_CASEFOLD */
#include "compiler/passes/source/ignore.h"

#include "compiler/support/path.h"

#include <fnmatch.h>

#define MAX_NAME_SIZE 1024

struct IgnoreRule {
    const IgnoreRule *next;
    ARRAY(const char *) parts; /* a glob for each component of the path; NULL stands for `**` */
    size_t base;               /* how much of a path comes before what the parts describe */
    bool negates, only_folders, any_depth, caseless;
};

/* Spaces at the end do not count, unless a backslash quotes them. */
static Slice trim_line(Slice line) {
    line.size -= slice_ends_with(line, SLICE("\r"));
    size_t size = 0;
    for (size_t i = 0; i < line.size; i++) {
        bool quotes = line.data[i] == '\\' && i + 1 < line.size;
        if (line.data[i] != ' ')
            size = i + 1 + quotes;
        i += quotes;
    }
    return slice_range(line, 0, size);
}

static void parse_pattern(Arena *arena, IgnoreRule *rule, Slice pattern) {
    rule->negates = slice_starts_with(pattern, SLICE("!"));
    pattern = slice_from(pattern, rule->negates);
    rule->only_folders = slice_ends_with(pattern, SLICE("/"));
    pattern.size -= rule->only_folders;
    rule->any_depth = !slice_contains(pattern, SLICE("/"));
    pattern = slice_from(pattern, slice_starts_with(pattern, SLICE("/")));
    while (pattern.size) {
        Slice part = slice_take(&pattern, '/');
        bool spans_folders = slice_is(part, "**");
        if (spans_folders)
            PUSH(arena, rule->parts, NULL);
        if (!spans_folders || !pattern.size) /* at the end, it stands for at least one name */
            PUSH(arena, rule->parts, arena_string(arena, part));
    }
}

const IgnoreRule *ignore_rules_add(Arena *arena, const IgnoreRule *outer, Slice folder, Slice text,
                                   bool caseless) {
    if (slice_starts_with(text, SLICE("\xEF\xBB\xBF")))
        text = slice_from(text, 3);
    size_t base = folder.size + !slice_ends_with(folder, SLICE("/"));
    while (text.size) {
        Slice line = trim_line(slice_take(&text, '\n'));
        if (!line.size || line.data[0] == '#')
            continue;
        IgnoreRule *rule = NEW(arena, IgnoreRule);
        *rule = (IgnoreRule){.next = outer, .base = base, .caseless = caseless};
        parse_pattern(arena, rule, line);
        outer = rule;
    }
    return outer;
}

static bool name_matches(const IgnoreRule *rule, const char *glob, Slice name) {
    char string[MAX_NAME_SIZE];
    if (name.size >= sizeof string)
        return false;
    memcpy(string, name.data, name.size);
    string[name.size] = '\0';
    return fnmatch(glob, string, rule->caseless ? FNM_CASEFOLD : 0) == 0;
}

/* After a mismatch only the latest `**` need take one more name, so this is never exponential. */
static bool path_matches(const IgnoreRule *rule, Slice path) {
    uint32_t at = 0, retry_at = 0;
    for (Slice retry_path = path; path.size;) {
        bool has_part = at < rule->parts.count;
        if (has_part && !rule->parts.items[at]) {
            retry_at = ++at;
            retry_path = path;
        } else if (has_part && name_matches(rule, rule->parts.items[at], slice_take(&path, '/'))) {
            at++;
        } else if (retry_at) {
            slice_take(&retry_path, '/');
            at = retry_at;
            path = retry_path;
        } else {
            return false;
        }
    }
    return at == rule->parts.count;
}

bool ignore_rules_match(const IgnoreRule *rules, Slice path, bool is_folder) {
    Slice name = path_name(path);
    for (const IgnoreRule *rule = rules; rule; rule = rule->next)
        if ((is_folder || !rule->only_folders) &&
            path_matches(rule, rule->any_depth ? name : slice_from(path, rule->base)))
            return !rule->negates;
    return false;
}
