/*
 * The parts of the inventory. inventory.c walks a skill's files and hands each script or fenced
 * block to the scanner for its language. A scanner knows only enough syntax to tell code from
 * comments and quoted text, and notes what it finds. They call each other where one language holds
 * another, as in `python -c` or subprocess.run.
 */
#ifndef COMPILER_TOOLS_INVENTORY_SCANNER_H
#define COMPILER_TOOLS_INVENTORY_SCANNER_H

#include "compiler/tools/inventory/inventory.h"

typedef enum {
    LANGUAGE_NONE, /* prose or data */
    LANGUAGE_UNLABELLED,
    LANGUAGE_SHELL,
    LANGUAGE_POWERSHELL,
    LANGUAGE_PYTHON,
    LANGUAGE_JAVASCRIPT,
    LANGUAGE_R,
    LANGUAGE_OTHER_CODE,
    LANGUAGE_DOCKERFILE,
    LANGUAGE_MAKEFILE,
    LANGUAGE_SETTINGS, /* JSON, YAML or TOML */
    LANGUAGE_DOTENV,
    LANGUAGE_REQUIREMENTS,
} Language;

typedef struct {
    CapabilityKind kind;
    Slice name;
    size_t offset;
    bool may_be_local; /* it does not count if the file turns out to define it */
} Sighting;

typedef struct {
    Arena *arena; /* lasts for one file */
    const Inventory *inventory;
    const Map *modules; /* what the skill's own files can be imported as */
    Slice text;
    size_t anchor; /* a name that is not a part of the text is looked for from here */
    ARRAY(Sighting) sightings;
    Map locals; /* the shell variables that the file defines */
    ARRAY(Slice) functions;
    unsigned depth;
    size_t scanned; /* bytes, counting again those that are read in a second language */
} Scanner;

typedef struct {
    Slice *items;
    uint32_t count, capacity;
} Words;

/* inventory.c */
Language language_named(Slice name); /* a fence's label, a file's extension or an interpreter */
void scan(Scanner *scanner, Language language, Slice code);
void note(Scanner *scanner, CapabilityKind kind, Slice name);
void note_expansion(Scanner *scanner, Slice variable); /* unless the file turns out to define it */
void define_local(Scanner *scanner, Slice variable);
void define_function(Scanner *scanner, Slice name); /* then it is no program, in any file */

/* names.c: each passes over what is not such a name. */
void note_package(Scanner *scanner, Slice requirement); /* drops a version */
void note_variable(Scanner *scanner, Slice name);
void note_host(Scanner *scanner, Slice address); /* [USER@]HOST[:PORT][/PATH] */
void note_urls(Scanner *scanner, Slice text);
void note_mcp_tools(Scanner *scanner, Slice text);
bool is_variable_name(Slice name);

/* shell.c */
void scan_shell(Scanner *scanner, Language language, Slice code);

/* commands.c. The first returns the program that does the work: python, in `sudo python x`. */
Slice note_command(Scanner *scanner, Words words);
bool looks_like_command(Scanner *scanner, Slice line);

/* code.c */
void scan_code(Scanner *scanner, Language language, Slice code);

/* settings.c */
void scan_declarations(Scanner *scanner, json_t *object); /* frontmatter, or a package.json */
void scan_settings(Scanner *scanner, Slice code);
void scan_lines(Scanner *scanner, Language language, Slice code); /* those with a line each */

/* The letters, digits and `extra` characters that the text begins with. */
static inline Slice leading(Slice text, const char *extra) {
    size_t size = 0;
    while (size < text.size &&
           (ascii_is_alnum(text.data[size]) || (text.data[size] && strchr(extra, text.data[size]))))
        size++;
    return slice_range(text, 0, size);
}

static inline bool begins(Slice text, const char *prefix) {
    return slice_starts_with(text, slice_of(prefix));
}

/* Moves past a prefix, and the spaces after it. */
static inline bool skip(Slice *text, const char *prefix) {
    bool found = begins(*text, prefix);
    if (found)
        *text = slice_trim_start(slice_from(*text, strlen(prefix)));
    return found;
}

static inline Slice unquoted(Slice word) {
    bool is_quoted = word.size >= 2 && is_one_of(word.data[0], "\"'") &&
                     word.data[word.size - 1] == word.data[0];
    return is_quoted ? slice_range(word, 1, word.size - 1) : word;
}

/* The next line, with those that a backslash joins to it. */
static inline Slice take_joined_line(Slice *rest) {
    Slice line = slice_take(rest, '\n');
    while (rest->size && slice_ends_with(slice_trim_end(line), SLICE("\\")))
        line.size += 1 + slice_take(rest, '\n').size;
    return line;
}

#endif
