/* The checks, each in a file of its name, and what they share. */
#ifndef COMPILER_PASSES_CHECK_CHECKS_H
#define COMPILER_PASSES_CHECK_CHECKS_H

#include "compiler/model/folders.h"
#include "compiler/passes/check/check.h"

#define SHELLS "sh bash zsh shell console terminal" /* as the language of a code block */

/* An "always X" or a "never X". */
typedef struct {
    Slice subject; /* X, normalised */
    bool forbids;
    const Atom *atom;
    Place place;
} Rule;

typedef ARRAY(const File *) Files;

/* What the checks of the whole library know of a skill beyond the model. */
typedef struct {
    const Skill *original; /* that it was reported to repeat, by name or by text; or NULL */
    ARRAY(Rule) rules;
    Files uses;    /* of any skill, in ways that the walk from their own SKILL.md does not see */
    Files reached; /* of its own, by what any skill or plugin uses */
} SkillNotes;

/* The whole library under check. */
typedef struct {
    const Library *library;
    Pool *pool;
    Worker *worker;    /* the calling thread's */
    Arena *arena;      /* that worker's */
    SkillNotes *notes; /* for each skill */
    Map ***anchors;    /* for each worker, for each file: made when a link first asks */
    Files used_by_plugins;
    CacheTable *silent;     /* the checks that had nothing to say of each skill */
    CacheTable *walks;      /* how far each of its files is from its SKILL.md */
    bool has_only_markdown; /* a copy for reading, in which the other files were emptied */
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

/* Where a file's first faulty code block begins, past which a sample may be read as prose. */
uint32_t sound_fences_end(const File *file);

/* Also for a plugin's scripts, which no skill holds. */
void report_not_executable(Worker *worker, Place place, const File *script);
void check_script_endings_of(Worker *worker, const File *file);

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

/* What stands before an offset on its line; of a long line, only the last few words. */
Slice line_before(const File *file, size_t offset);

/* The code span or code block that holds an offset, or NULL. */
const Mark *code_at(const File *file, uint32_t offset);

/* A script, and not a compiled program. */
bool file_is_text_script(const File *file);

/* Only Markdown comes with its lines counted; this gives any other file as a copy that has them. */
const File *with_lines(Arena *arena, const File *file);

/* Whether the file is the first to hold its content, so that a shared one is looked at once. */
static inline bool file_is_original(const File *file) {
    return file->entry->file == file;
}

/* Whether the file lies under one of these space-separated folders of its skill. */
bool file_is_under(const File *file, const char *folders);

bool file_is_sample(const File *file);

/* Markdown that speaks for the skill: not a sample or a template, whose paths lead elsewhere. */
bool file_is_instructions(const File *file);

/* Keeps the file of an entry, if any, from being called an orphan. */
void note_used(Inspection *in, const Entry *entry);

/* The index in the skill's files of the first with this last component, in any case; or NONE. */
uint32_t first_file_named(Inspection *in, Slice name);

/* The next run of letters and digits, counting all that is not ASCII; empty at the end. */
Slice take_alnum(Slice *rest);

/* Whether any word of `text` is among the space-separated `words`. */
bool has_any_word(Slice text, const char *words);

/* Whether `text` holds any of the space-separated `parts`, even inside a word. */
bool contains_any(Slice text, const char *parts);

Slice lower_copy(Arena *arena, Slice text);

/* Uses the map as a set, which copies its keys. False if the key was there. */
bool set_add(Arena *arena, Map *set, const void *key, size_t size);

#endif
