#include "compiler/support/ignore.h"

#include "compiler/support/path.h"
#include "formats/base/glob.h"

struct IgnoreRule {
    const IgnoreRule *next;
    Slice glob;
    size_t base; /* how much of a path comes before what the glob describes */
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
    /* At the end, `**` stands for at least one name. To git, `./x` matches nothing. */
    bool is_open = slice_is(path_name(pattern), "**");
    bool is_void = slice_starts_with(pattern, SLICE("./")) ||
                   slice_contains(pattern, SLICE("/./")) || slice_contains(pattern, SLICE("//"));
    rule->glob =
        is_void ? SLICE("")
                : slice_of(arena_format(arena, "%.*s%s", SLICE_ARGS(pattern), is_open ? "/*" : ""));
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

bool ignore_rules_match(const IgnoreRule *rules, Slice path, bool is_folder) {
    Slice name = path_name(path);
    for (const IgnoreRule *rule = rules; rule; rule = rule->next)
        if ((is_folder || !rule->only_folders) &&
            glob_matches(rule->glob, rule->any_depth ? name : slice_from(path, rule->base),
                         rule->caseless ? GLOB_CASELESS : 0))
            return !rule->negates;
    return false;
}
