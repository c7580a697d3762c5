#include "compiler/report/explain.h"

#include "compiler/model/config.h"

#define TERMINAL_WIDTH 80
#define PAGE_WIDTH 100

static const char page_top[] =
    "# Diagnostics\n\n"
    "Everything that `skillc check` and `skillc build` can report. `skillc explain CODE` prints "
    "one\n"
    "entry, and `skillc explain --format markdown` makes this page.\n\n"
    "The `default` profile fails only on a skill that cannot be read or an ill-typed declaration.\n"
    "`spec` also fails on a breach of the Agent Skills specification, and `graph` on a breach of "
    "the\n"
    "six skill-graph invariants as well:\n\n"
    "1. The frontmatter has a valid name, a short description without angle brackets, and no "
    "other\n"
    "   keys than the specification's.\n"
    "2. SKILL.md has at most 100 lines.\n"
    "3. Every relative link resolves.\n"
    "4. Every file under `references/` and `scripts/` is reachable from SKILL.md.\n"
    "5. Every reference is within two hops of it.\n"
    "6. `references/` nests one folder deep at most.\n\n"
    "| code | default | spec | graph | meaning |\n"
    "|---|---|---|---|---|\n";

static void add_wrapped(Buffer *out, const char *paragraph, size_t width) {
    size_t column = 0;
    for (Slice rest = slice_of(paragraph); rest.size;) {
        Slice word = slice_take(&rest, ' ');
        if (column)
            buffer_add_byte(out, column + 1 + word.size > width ? '\n' : ' ');
        column = column && column + 1 + word.size <= width ? column + 1 + word.size : word.size;
        buffer_add(out, word);
    }
    buffer_add(out, SLICE("\n\n"));
}

void explain_all(Buffer *out) {
    for (const CodeInfo *info = codes; info < codes + CODE_COUNT; info++)
        buffer_format(out, "%-27s %-8s %s\n", info->name,
                      severity_name(info->severity[PROFILE_DEFAULT]), info->summary);
}

void explain_code(Buffer *out, Code code) {
    const CodeInfo *info = &codes[code];
    buffer_format(out, "%s: %s\n\n", info->name, info->summary);
    add_wrapped(out, info->explanation, TERMINAL_WIDTH);
    buffer_add(out, SLICE("Example:\n"));
    for (Slice rest = slice_of(info->example); rest.size;) {
        Slice line = slice_take(&rest, '\n');
        buffer_format(out, "    %.*s\n", SLICE_ARGS(line));
    }
    buffer_add(out, SLICE("\nSeverity by profile:"));
    for (Profile profile = 0; profile < PROFILE_COUNT; profile++)
        buffer_format(out, " %s %s%s", profile_name(profile),
                      severity_name(info->severity[profile]),
                      profile + 1 < PROFILE_COUNT ? "," : "\n");
}

void explain_code_in_markdown(Buffer *out, Code code) {
    const CodeInfo *info = &codes[code];
    buffer_format(out, "## %s\n\n%s.\n\n", info->name, info->summary);
    add_wrapped(out, info->explanation, PAGE_WIDTH);
    buffer_format(out, "```text\n%s```\n", info->example);
}

void explain_all_in_markdown(Buffer *out) {
    buffer_add_string(out, page_top);
    for (const CodeInfo *info = codes; info < codes + CODE_COUNT; info++) {
        buffer_format(out, "| [%s](#%s) |", info->name, info->name);
        for (Profile profile = 0; profile < PROFILE_COUNT; profile++)
            buffer_format(out, " %s |", severity_name(info->severity[profile]));
        buffer_format(out, " %s |\n", info->summary);
    }
    for (Code code = 0; code < CODE_COUNT; code++) {
        buffer_add_byte(out, '\n');
        explain_code_in_markdown(out, code);
    }
}
