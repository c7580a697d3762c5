/* What changed from one artifact to another. */
#ifndef COMPILER_TOOLS_DIFF_DIFF_H
#define COMPILER_TOOLS_DIFF_DIFF_H

#include "compiler/support/arena.h"
#include "runtime/host/json.h"
#include "runtime/host/reader.h"

/* Each lies in one of an earlier type, and is compared after it. */
typedef enum {
    ITEM_SKILL,
    ITEM_FILE,
    ITEM_ATOM,
    ITEM_EDGE,
    ITEM_COUNT
} ItemType;

typedef enum {
    CHANGE_NONE,
    CHANGE_ADDED,
    CHANGE_REMOVED,
    CHANGE_MOVED, /* to another id; its content may have changed too */
    CHANGE_CHANGED,
    CHANGE_COUNT
} ChangeType;

/* A skill, file, atom or edge of one artifact. */
typedef struct Item {
    Slice id;
    Slice name;           /* of a skill, if a look-up by it succeeds */
    struct Item *owner;   /* a file's skill, an atom's file, or the skill that an edge leaves */
    Slice local_id;       /* what its id adds to its skill's */
    uint64_t content;     /* a hash of what it says; 0 if that is too little to know it by */
    uint64_t traits;      /* a hash of the rest: mode, kind, origin */
    int64_t tokens;       /* of its Markdown */
    bool is_listed;       /* else it goes without saying, as the one atom of a script does */
    struct Item *partner; /* in the other artifact, or NULL */
    struct Item *ends[2]; /* of an edge */
    const char *verb, *origin;
} Item;

typedef struct {
    Item *items;
    uint32_t count;
} Items;

typedef struct {
    Items of[ITEM_COUNT];
    int64_t tokens;
} Contents;

typedef struct {
    ItemType item_type;
    ChangeType type;
    const Item *old, *new; /* one is NULL for an addition or a removal */
    int64_t tokens;        /* more, or fewer */
    bool is_breaking;      /* an id or name that a host may hold is gone */
    bool is_implied;       /* by the same change to its owner */
} Change;

typedef struct {
    Contents old, new;
    ARRAY(Change) changes; /* by item type */
    uint32_t counts[ITEM_COUNT][CHANGE_COUNT];
    uint32_t breaking;
} Diff;

/* The reader's status says whether it is whole. Strings live until the reader is closed. */
Contents list_contents(Arena *arena, Reader *reader);

/* Pairs the items of the two artifacts, and fills in the rest. */
void compare_contents(Arena *arena, Diff *diff);

void add_diff_text(Buffer *out, const Diff *diff);
void add_diff_markdown(Buffer *out, const Diff *diff);
json_t *diff_json(const Diff *diff);

#endif
