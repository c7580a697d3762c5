/* What changed from one artifact to another. */
#ifndef COMPILER_TOOLS_DIFF_DIFF_H
#define COMPILER_TOOLS_DIFF_DIFF_H

#include "compiler/tools/inventory/inventory.h"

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
    uint32_t index;
    Slice id;
    Slice name;           /* of a skill, if a look-up by it succeeds */
    struct Item *owner;   /* a file's skill, an atom's file, or the skill that an edge leaves */
    Slice local_id;       /* what its id adds to its skill's */
    uint64_t content;     /* a hash of what it says; 0 if that is too little to know it by */
    uint64_t traits;      /* a hash of the rest: mode, kind, origin */
    uint64_t licence;     /* a hash of the licence files that cover a skill, or 0 */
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

/* One of the two artifacts. */
typedef struct {
    Reader *reader;
    Items of[ITEM_COUNT];
    Licences licences;
    int64_t tokens;
} Contents;

/* A key of the frontmatter. Each value is JSON, or empty if the key is absent. */
typedef struct {
    Slice key, old, new;
} KeyChange;

typedef struct {
    CapabilityKind kind;
    Capability capability;
} Gain;

typedef struct {
    ItemType item_type;
    ChangeType type;
    const Item *old, *new; /* one is NULL for an addition or a removal */
    int64_t tokens;        /* more, or fewer */
    bool loses_id;         /* a look-up that worked would now fail */
    bool is_breaking;      /* and it is of a skill, a file, or an id that the author wrote */
    bool is_implied;       /* by the same change to its owner */

    /* Of a skill. */
    ARRAY(KeyChange) keys;
    ARRAY(Gain) gains;
    bool has_new_licence;
    Slice old_licence, new_licence;

    Slice patch; /* of a file, after add_patches */
} Change;

/* A query whose best skill is another one now. */
typedef struct {
    Slice query;
    const Item *old, *new; /* NULL for no skill */
} NewAnswer;

typedef struct {
    Contents old, new;
    ARRAY(Change) changes; /* by item type */
    uint32_t counts[ITEM_COUNT][CHANGE_COUNT];
    uint32_t breaking, lost_ids, gains;
    uint32_t listed_breaking; /* without those that are implied */

    uint32_t query_count;
    ARRAY(NewAnswer) new_answers;
} Diff;

/* Fills in all but patches and queries. The readers' statuses say whether it is whole, here and
 * below. Its strings live until they are closed. */
Diff compare_artifacts(Arena *arena, Reader *old, Reader *new);

void add_patches(Arena *arena, Diff *diff);

/* Takes the file of `skillc eval`, or one with a query on each line. A failure has been printed. */
ExitStatus compare_answers(Arena *arena, Diff *diff, const char *path);

typedef struct {
    bool is_markdown;
    bool lists_atoms; /* else only those whose change is breaking */
} DiffStyle;

void add_diff_text(Arena *arena, Buffer *out, const Diff *diff, DiffStyle style);
json_t *diff_json(const Diff *diff);

/* The steps of compare_artifacts. */
Contents list_contents(Arena *arena, Reader *reader);
void review_skill(Arena *arena, const Diff *diff, Change *change);

#endif
