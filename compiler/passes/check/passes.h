/* The passes of run_checks, each in a file of its name, and what they share. */
#ifndef COMPILER_PASSES_CHECK_PASSES_H
#define COMPILER_PASSES_CHECK_PASSES_H

#include "compiler/driver/compilation.h"

/* An "always X" or a "never X". */
typedef struct {
    Slice subject; /* X, normalised */
    bool forbids;
    const Atom *atom;
    Place place;
} Commandment;

/* What the passes know of a skill beyond the model. */
typedef struct {
    bool has_parse_breach; /* its SKILL.md was read as meant, but a strict reader refuses it */
    bool has_placeholder;  /* for a description */
    const Skill *original; /* that it was reported to repeat, by name or by text; or NULL */
    ARRAY(Commandment) commandments;
} Record;

typedef struct {
    Compilation *c;
    Record *records; /* for each skill */
    Map ***anchors;  /* for each worker, for each file: made when a link first asks */
} Checker;

/* One skill under the passes that need no other. These run on the pool. */
typedef struct {
    const Checker *checker;
    const Compilation *c;
    Worker *worker;
    Arena *scratch;
    Skill *skill;
    File *entry; /* its SKILL.md */
    Record *record;
    Map by_name;         /* see first_file_named */
    uint32_t *namesakes; /* for each of its files, the next of that name, or NONE */
    ARRAY(File *) meant; /* its files, but for SKILL.md, that a misspelt path was taken to mean */
} Inspection;

void check_lfs_pointers(Inspection *in);
void check_hidden_characters(Inspection *in);
void check_skill_files(Inspection *in);
void check_specification(Inspection *in);
void check_placeholders(Inspection *in);
void check_links(Inspection *in);
void check_written_paths(Inspection *in);
void check_exec_bits(Inspection *in);
void check_reachability(Inspection *in);
void check_size(Inspection *in);
void check_references(Inspection *in);
void check_passages(Inspection *in);
void collect_commandments(Inspection *in);

/* The passes over the whole library. */
void check_edge_kinds(Checker *checker);
void check_cycles(Checker *checker);
void check_conflicts(Checker *checker);
void check_contradictions(Checker *checker);
void check_commandments(Checker *checker);
void check_duplicate_names(Checker *checker);
void check_similar_bodies(Checker *checker);
void check_similar_descriptions(Checker *checker);

static inline bool is_enabled(const Compilation *c, Code code) {
    return c->config.severity[code] != SEVERITY_OFF;
}

/* Whether the skill-graph invariants are taken to the letter. */
static inline bool is_strict(const Compilation *c) {
    return c->config.profile == PROFILE_GRAPH;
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
