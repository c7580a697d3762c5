/*
 * libskillrt: maps an artifact built by skillc, and answers "given this task and this many tokens,
 * what should the agent read?"
 *
 *     skillrt_open("skills.skb", 0, &library, &error);
 *     skillrt_context_new(library, &context);
 *     skillrt_query query = {sizeof query, .text = "add a column to a large table"};
 *     skillrt_budget budget = {sizeof budget, .tokens = 4000};
 *     skillrt_bundle(context, &query, &budget, &brief);    // then read brief->text
 *
 * Threads    A library is immutable: any number of threads may share it. A context is scratch space
 *            for one thread at a time. Free every context before closing its library.
 * Lifetimes  Strings are NUL-terminated. Those in skillrt_info, _skill, _file, _atom, _edge and
 *            _source live until the library is closed. Anything else that a call returns belongs to
 *            the context, and each call says for how long.
 * Growth     A struct that you allocate begins with `size`: set that to its sizeof, and zero what
 *            you do not use. One that the library allocates is reached through a pointer. Either
 *            kind may gain fields at its end, and enums may gain values.
 * Damage     No artifact makes a call crash or return wrong text. Replace an open artifact by
 *            renaming a new file over it; to survive writes in place, use SKILLRT_OPEN_COPY.
 *
 * The library never prints, exits or keeps global state.
 */
#ifndef SKILLRT_H
#define SKILLRT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef struct skillrt_library skillrt_library;
typedef struct skillrt_context skillrt_context;

/* ---- Errors ---- */

typedef enum {
    SKILLRT_OK,
    SKILLRT_INVALID,      /* a bad argument */
    SKILLRT_NO_MEMORY,    /* the library and the context stay usable */
    SKILLRT_IO,           /* the file cannot be opened or mapped */
    SKILLRT_NOT_ARTIFACT, /* some other kind of file */
    SKILLRT_UNSUPPORTED,  /* it needs a newer reader, or a different text analyser */
    SKILLRT_DAMAGED,
    SKILLRT_NOT_FOUND, /* no such id */
    SKILLRT_AMBIGUOUS  /* several skills have that name; the message lists their ids */
} skillrt_status;

typedef struct {
    char message[256];
} skillrt_error;

const char *skillrt_version(void);
const char *skillrt_strerror(skillrt_status status);

/* What exactly the context's last failed call ran into. Valid until the next call. */
const char *skillrt_message(const skillrt_context *context);

/* ---- Opening ---- */

enum {
    SKILLRT_OPEN_VERIFY = 1, /* hash every byte now, instead of what is used when it is used */
    SKILLRT_OPEN_COPY = 2    /* read the file into private memory instead of mapping it */
};

/* With no flags, takes the same time whatever the file's size. `error` may be NULL. */
skillrt_status skillrt_open(const char *path, unsigned flags, skillrt_library **library,
                            skillrt_error *error);

/* Unless copied, `bytes` must be aligned to 16 and outlive the library. */
skillrt_status skillrt_open_memory(const void *bytes, size_t size, unsigned flags,
                                   skillrt_library **library, skillrt_error *error);
void skillrt_close(skillrt_library *library);

skillrt_status skillrt_context_new(const skillrt_library *library, skillrt_context **context);
void skillrt_context_free(skillrt_context *context);

/* ---- Finding skills for a task ---- */

#define SKILLRT_NONE UINT32_MAX

typedef struct {
    const char *skill; /* id or name */
    double weight;     /* 1 counts as much as the best match of the text */
} skillrt_seed;

enum {
    SKILLRT_STAGE_LEXICAL = 1,
    SKILLRT_STAGE_SEMANTIC = 2,
    SKILLRT_STAGE_SPREAD = 4,
    SKILLRT_STAGE_CLOSE = 8,
    SKILLRT_STAGE_ENCODER = 16
};

/* Values of min_confidence. Left at 0, it is the first for a bundle and the second for a search. */
#define SKILLRT_DEFAULT_CONFIDENCE 0.2
#define SKILLRT_ANY_CONFIDENCE (-1.0)

/* Each list of strings ends with NULL, or is NULL. */
typedef struct {
    size_t size;
    const char *text;            /* the task, in UTF-8; may be NULL */
    uint32_t limit;              /* the most hits to return; 0 means 10 */
    uint32_t skip_stages;        /* SKILLRT_STAGE_*, to measure what each one adds */
    const skillrt_seed *seeds;   /* the host's own matches */
    size_t seed_count;           /* how many */
    const char *const *pin;      /* skills that come first, even those kept from the model */
    const char *const *exclude;  /* skills that never come */
    const char *const *paths;    /* only skills that match one of these globs, or lie under it */
    const char *const *metadata; /* only skills that match "key=value" for every key given */
    double min_confidence;       /* below it, a search lists no hit and a bundle abstains */
    const char *const *earlier;  /* the turns before this one, oldest first; they count for less */
} skillrt_query;

typedef struct {
    uint32_t skill;
    uint32_t required_by; /* the skill that pulled this one in, or SKILLRT_NONE */
    double score;         /* beside the best hit's, which is 1 */
    double confidence;    /* from 0 to 1: how likely it is to be right, in any library */
    uint32_t copies;      /* how many other skills are copies of it, and so are not listed */
    uint32_t need; /* the part of the task that it serves best, from 0; SKILLRT_NONE if none */
} skillrt_hit;

typedef enum {
    SKILLRT_SHOWN,
    SKILLRT_OVER_BUDGET,
    SKILLRT_EXCLUDED,
    SKILLRT_FILTERED, /* by path or metadata */
    SKILLRT_MANUAL,   /* marked disable-model-invocation, and not pinned */
    SKILLRT_CONFLICT, /* with something better */
    SKILLRT_UNLIKELY  /* its confidence is too low */
} skillrt_reason;

const char *skillrt_reason_name(skillrt_reason reason);

/* The best skills first, with their prerequisites; none if nothing matches. Allocates nothing once
 * the context is warm. Hits live until the context's next search or bundle. */
skillrt_status skillrt_search(skillrt_context *context, const skillrt_query *query,
                              const skillrt_hit *const **hits, size_t *count);

/* Why the last search or bundle chose a skill: the matching words, or the edges that led to it.
 * Lives until the next skillrt_why. */
skillrt_status skillrt_why(skillrt_context *context, uint32_t skill, const char **why);

/* Whether the query's pins, exclusions and filters let a skill be seen. */
skillrt_status skillrt_visibility(skillrt_context *context, const skillrt_query *query,
                                  uint32_t skill, skillrt_reason *reason);

/* ---- Text for the agent ---- */

typedef enum {
    SKILLRT_MARKDOWN,
    SKILLRT_XML
} skillrt_format;
typedef enum {
    SKILLRT_FULL,
    SKILLRT_CORE,
    SKILLRT_SUMMARY
} skillrt_level;
typedef enum {
    SKILLRT_SKILL,
    SKILLRT_FILE,
    SKILLRT_ATOM
} skillrt_type;

typedef struct {
    skillrt_type type;
    uint32_t index;
} skillrt_ref;

#define SKILLRT_MAX_DELIVERED 2048 /* bytes of a brief's `delivered` */

typedef struct {
    size_t size;
    uint64_t tokens;         /* estimated, framing included; 0 means no limit */
    uint64_t bytes;          /* exact; 0 means no limit */
    const char *const *have; /* ids of what the agent has read, even stale; ends with NULL */
    skillrt_format format;
    const char *delivered; /* from the conversation's last brief; NULL at first */
    const char *folder;    /* each skill's files are, or will be, on disk in FOLDER/ID */
} skillrt_budget;

typedef struct {
    skillrt_ref ref;
    skillrt_level level;   /* of what is in the text; SUMMARY for a skill that is only named */
    skillrt_reason reason; /* why an omitted one is not */
    uint32_t tokens;       /* that it takes in the text; for one to fetch next, its body's */
    uint32_t required_by;  /* a skill, or SKILLRT_NONE */
    uint32_t contradicts;  /* another atom in the text, or SKILLRT_NONE */
    bool required;         /* an omitted one makes the brief incomplete */
    double score;          /* of a skill that the search found */
    double confidence;     /* likewise */
    uint32_t copies;       /* likewise */
} skillrt_item;

typedef struct {
    const char *text;
    size_t text_size;
    uint64_t tokens;
    bool complete;                                    /* nothing required is omitted */
    const skillrt_item *const *skills, *const *atoms; /* in the order of the text */
    const skillrt_item *const *omitted;               /* required or relevant, but left out */
    const skillrt_item *const *next;                  /* what the text gives only the id of */
    size_t skill_count, atom_count, omitted_count, next_count;
    bool abstained;        /* no skill fits the task; the text says so, and names the nearest */
    const char *delivered; /* all that the conversation has been given now, as one short word */
} skillrt_brief;

/* The skills that the task needs, whole where they fit, prerequisites first, within the budget.
 * The brief lives until the context's next bundle or catalog. */
skillrt_status skillrt_bundle(skillrt_context *context, const skillrt_query *query,
                              const skillrt_budget *budget, const skillrt_brief **brief);

/* The name and description of every visible skill that fits; as XML, an <available_skills> block.
 * Pinned skills come first; the query's text is not used. Lives as a bundle does. */
skillrt_status skillrt_catalog(skillrt_context *context, const skillrt_query *query,
                               const skillrt_budget *budget, const skillrt_brief **brief);

/* Takes SKILL, SKILL:FILE, SKILL#fragment or SKILL:FILE#fragment; SKILL is an id or a name. */
skillrt_status skillrt_find(skillrt_context *context, const char *id, skillrt_ref *ref);

/* Lives until the next skillrt_id. */
skillrt_status skillrt_id(skillrt_context *context, skillrt_ref ref, const char **id);

/* FULL is an atom as written, a file's original bytes, or a skill's SKILL.md. CORE cuts each atom
 * to about 150 tokens, sparing rules and code. SUMMARY is an atom's gist, or an outline of a file's
 * or skill's atoms with their ids. Lives until the next read. */
skillrt_status skillrt_read(skillrt_context *context, skillrt_ref ref, skillrt_level level,
                            const char **text, size_t *size);

/* Fills in ${CLAUDE_SKILL_DIR}, ${CLAUDE_PLUGIN_ROOT} and {baseDir} in a skill's text, as a bundle
 * does for a budget's `folder`. The result lives until the next skillrt_expand. */
skillrt_status skillrt_expand(skillrt_context *context, uint32_t skill, const char *folder,
                              const char *text, size_t size, const char **out, size_t *out_size);

/* A skill's frontmatter as JSON, with YAML's own types. Lives as the result of skillrt_read does.
 */
skillrt_status skillrt_frontmatter(skillrt_context *context, uint32_t skill, const char **json);

/* The estimate that budgets are held to. */
uint64_t skillrt_tokens(const char *text, size_t size);

/* ---- Walking the library: each kind of thing is numbered from 0 ---- */

typedef struct {
    uint32_t first, count;
} skillrt_range;

typedef struct {
    size_t size;
    uint32_t format, format_minor;
    uint32_t skills, files, atoms, edges, sections;
    const uint8_t *source_digest; /* 32 bytes: SHA-256 over paths, modes and contents */
    const char *commit;           /* "" unless built from a revision */
    const char *compiler, *options;
    const void *bytes; /* the whole artifact */
    uint64_t byte_count;
    uint32_t licences, sources; /* for skillrt_licence_at and skillrt_source_at */
} skillrt_info;

typedef struct {
    size_t size;
    const char *id; /* its folder, from the library's root */
    const char *name, *description;
    skillrt_range files;        /* SKILL.md is the first */
    skillrt_range atoms, edges; /* its own, and those that leave it */
    skillrt_range incoming;     /* for skillrt_incoming_at */
    uint32_t successor;         /* by metadata.replaced-by, or SKILLRT_NONE */
    bool meets_spec, manual, name_is_shared;
    uint32_t source; /* that it was linked from, or SKILLRT_NONE */
} skillrt_skill;

/* Where the skills under the folder @NAME came from. A string that does not apply is "". */
typedef struct {
    size_t size;
    const char *name, *kind; /* git, path or artifact */
    const char *location, *ref, *subdir, *commit, *digest;
    const char *patches; /* their paths, each followed by a newline */
} skillrt_source;

typedef struct {
    size_t size;
    const char *path;      /* from its skill's folder; a linked file may lie outside, under ../ */
    const uint8_t *sha256; /* 32 bytes */
    uint64_t byte_count;
    uint32_t skill, mode; /* 0644 or 0755 */
    skillrt_range atoms;
    bool is_markdown;
} skillrt_file;

typedef struct {
    size_t size;
    const char *kind, *heading;
    uint32_t skill, file;
    uint32_t parent; /* the atom that opens the enclosing section, or SKILLRT_NONE */
    uint32_t level;  /* of its heading; 0 above the first */
    uint32_t part;   /* from 1, within its section */
    uint32_t first_line, last_line;
    uint32_t body_offset;  /* in its FULL text: past frontmatter, heading and annotation */
    uint32_t tokens, hash; /* of the body */
    bool binding;          /* a rule that holds whenever the skill is used */
} skillrt_atom;

typedef struct {
    size_t size;
    const char *verb, *origin;
    uint32_t from, to;           /* skills */
    uint32_t from_atom, to_atom; /* SKILLRT_NONE for the skill as a whole */
    uint32_t file, line;         /* where it was written */
    double weight;
} skillrt_edge;

skillrt_status skillrt_describe(skillrt_context *context, skillrt_info *info);
skillrt_status skillrt_skill_at(skillrt_context *context, uint32_t index, skillrt_skill *skill);
skillrt_status skillrt_file_at(skillrt_context *context, uint32_t index, skillrt_file *file);
skillrt_status skillrt_atom_at(skillrt_context *context, uint32_t index, skillrt_atom *atom);
skillrt_status skillrt_edge_at(skillrt_context *context, uint32_t index, skillrt_edge *edge);
skillrt_status skillrt_incoming_at(skillrt_context *context, uint32_t index, skillrt_edge *edge);
skillrt_status skillrt_source_at(skillrt_context *context, uint32_t index, skillrt_source *source);
skillrt_status skillrt_section_at(skillrt_context *context, uint32_t index, const char **name,
                                  uint64_t *byte_count);

/* A licence file or notice, with its path from the root. Those in the nearest folder at or above a
 * skill cover it. Both live until the library is closed. */
skillrt_status skillrt_licence_at(skillrt_context *context, uint32_t index, const char **path,
                                  const char **bytes, size_t *size);

/* Unlike the other structs, it comes in arrays and never grows. */
typedef struct {
    uint32_t skill;
    float impact; /* how much the word tells about the skill, up to 1 */
} skillrt_posting;

/* What the index holds for a word, to rank where this library cannot run: its inverse document
 * frequency, and the skills that have it, in order. They live as the result of skillrt_read does.
 */
skillrt_status skillrt_postings(skillrt_context *context, const char *word, double *rarity,
                                const skillrt_posting **postings, size_t *count);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
