/* The checks, each in a file of its name, and what they share. */
#ifndef COMPILER_PASSES_CHECK_CHECKS_H
#define COMPILER_PASSES_CHECK_CHECKS_H

#include "compiler/model/folders.h"
#include "compiler/passes/check/check.h"

/* An "always X" or a "never X". */
typedef struct {
    Slice subject; /* X, normalised */
    bool forbids;
    const Atom *atom;
    Place place;
} Rule;

/* What the checks of the whole library know of a skill beyond the model. */
typedef struct {
    const Skill *original; /* that it was reported to repeat, by name or by text; or NULL */
    ARRAY(Rule) rules;
} SkillNotes;

/* The whole library under check. */
typedef struct {
    const Library *library;
    Pool *pool;
    Worker *worker;    /* the calling thread's */
    Arena *arena;      /* that worker's */
    SkillNotes *notes; /* for each skill */
    Map ***anchors;    /* for each worker, for each file: made when a link first asks */
} Checker;

/* One skill under check, on any thread. */
typedef struct {
    const Config *config;
    Worker *worker;
    Arena *scratch;
    Skill *skill;
    File *entry;           /* its SKILL.md */
    Map by_name;           /* see first_file_named */
    uint32_t *namesakes;   /* for each of its files, the next of that name, or NONE */
    bool has_parse_breach; /* its SKILL.md was read as meant, but a strict reader refuses it */

    /* NULL for the checks of a unit. */
    const Library *library;
    const Checker *checker;
    SkillNotes *notes;
    ARRAY(File *) meant; /* its files, but for SKILL.md, that a misspelt path was taken to mean */
} Inspection;

/* Declares each check that the table of codes names. */
#define CODE(constant, name, by_default, spec, graph, check, ...) check
#define UNIT(function) void function(Inspection *in);
#define LINKED UNIT
#define ANY_UNIT UNIT
#define ANY_LINKED UNIT
#define LIBRARY(function) void function(Checker *checker);
#define ELSEWHERE
#include "compiler/model/code_table.h"
#undef UNIT
#undef LINKED
#undef ANY_UNIT
#undef ANY_LINKED
#undef LIBRARY

static inline bool is_enabled(const Config *config, Code code) {
    return config->severity[code] != SEVERITY_OFF;
}

/* Whether the skill-graph invariants are taken to the letter. */
static inline bool is_strict(const Config *config) {
    return config->profile == PROFILE_GRAPH;
}

/* Of the skill's SKILL.md; to the end of the first line. */
Place node_place(const Skill *skill, const YamlNode *node);

/* A key's value in the frontmatter; without that key, the top of the file. */
Place field_place(const Skill *skill, const char *key);

/* Without its newline. */
Place line_place_at(const File *file, uint32_t offset);

/* Whether the file lies under one of these space-separated folders of its skill. */
bool file_is_under(const File *file, const char *folders);

/* Markdown that speaks for the skill: not a sample or a template, whose paths lead elsewhere. */
bool file_is_instructions(const File *file);

/* The index in the skill's files of the first with this last component, in any case; or NONE. */
uint32_t first_file_named(Inspection *in, Slice name);

/* The next run of letters and digits, counting all that is not ASCII; empty at the end. */
Slice take_alnum(Slice *rest);

/* Whether any word of `text` is among the space-separated `words`. */
bool has_any_word(Slice text, const char *words);

Slice lower_copy(Arena *arena, Slice text);

/* Uses the map as a set, which copies its keys. False if the key was there. */
bool set_add(Arena *arena, Map *set, const void *key, size_t size);

#endif
