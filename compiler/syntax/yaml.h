/* YAML as a small tree that knows where each node was written. */
#ifndef COMPILER_SYNTAX_YAML_H
#define COMPILER_SYNTAX_YAML_H

#include "compiler/support/arena.h"

#define MAX_YAML_SIZE (256U << 10)
#define MAX_YAML_DEPTH 32
#define MAX_YAML_NODES 20000 /* with aliases expanded */
#define MAX_YAML_REPAIRS 32  /* each costs another parse */

typedef enum {
    YAML_SCALAR,
    YAML_LIST,
    YAML_MAP
} YamlType;

typedef struct YamlNode {
    YamlType type;
    bool plain;                    /* a scalar without quotes, which may be a number, say */
    Slice text;                    /* a scalar's value; NUL-terminated, valid UTF-8 */
    uint32_t start, end;           /* offsets in the file's text */
    const struct YamlNode *key;    /* of a map's child: a scalar */
    struct YamlNode *first, *next; /* children, in order; of repeated keys only the last is kept */
} YamlNode;

typedef enum {
    YAML_REQUOTED,      /* YAML rejects this value, so it was read as text */
    YAML_DUPLICATE_KEY, /* `earlier` is the key that lost */
    YAML_TAB_INDENT,    /* tabs were read as spaces */
    YAML_LOOKALIKE,     /* a no-break space or full-width colon was read as the plain one */
} YamlSlipType;

/* Something that was read as meant, though a stricter reader would trip. */
typedef struct {
    YamlSlipType type;
    uint32_t start, end, earlier;
    Slice key;
} YamlSlip;

typedef struct {
    const YamlNode *root; /* NULL if there is an error, or no content */
    ARRAY(YamlSlip) slips;
    const char *error; /* NULL on success */
    uint32_t error_at;
    bool over_limit; /* the error is one of the limits above */
} Yaml;

/* Parses bytes [start, end) of normalised text. */
Yaml yaml_read(Arena *arena, Arena *scratch, Slice text, uint32_t start, uint32_t end);

/* A value that YAML rejects, less any quotes that were meant to enclose it: `'It's late'` loses
 * them, and `"This" or "that"` does not. Its lines are not folded. */
Slice yaml_meant_text(Arena *arena, Slice written);

/* Whether it opens a quote or bracket that it never closes. */
bool yaml_is_left_open(Slice written);

/* The text in quotes of the kind that needs the fewest escapes. Its lines stay as they are. */
Slice yaml_quote(Arena *arena, Slice text);

/* Each takes NULL, or a node of another type, and gives NULL, "" or false for it. */
const YamlNode *yaml_child(const YamlNode *map, const char *key);
const YamlNode *yaml_descend(const YamlNode *map, const char *dotted_path);
Slice yaml_text(const YamlNode *scalar); /* "" for null too */
bool yaml_is_true(const YamlNode *scalar);

/* Whether YAML's core schema makes this scalar a number or a boolean. */
bool yaml_is_typed(const YamlNode *scalar);

/* Whether JSON can say all that the node does: it has no `.nan` and no NUL, say. `text` is the
 * file's. */
bool yaml_fits_json(const YamlNode *node, Slice text);

/* Adds the node as compact JSON, typed by YAML 1.2's core schema. */
void yaml_add_json(Buffer *out, const YamlNode *node);

#endif
