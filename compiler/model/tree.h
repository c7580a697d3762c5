/* Every file and folder under the library's root, wherever they were read from. */
#ifndef COMPILER_MODEL_TREE_H
#define COMPILER_MODEL_TREE_H

#include "compiler/model/licences.h"
#include "compiler/model/mount.h"
#include "compiler/model/unit.h"
#include "compiler/support/map.h"

#define OBJECT_ID_SIZE 20

typedef enum {
    ENTRY_FILE,
    ENTRY_FOLDER,
    ENTRY_SYMLINK,
    ENTRY_SUBMODULE
} EntryType;

typedef struct Entry {
    const char *path; /* from the root; "" for the root itself */
    Slice name;
    EntryType type;   /* ENTRY_SUBMODULE only where its content is absent */
    bool is_leftover; /* of some tool, or inside such a folder: stored only if linked to */
    bool executable;  /* when read from a revision; else its Content says it */
    uint8_t object[OBJECT_ID_SIZE]; /* when read from a revision */
    struct Entry *parent;
    ARRAY(struct Entry *) children; /* by name */
    const char *link;               /* what a symlink says */
    struct Entry *target;           /* where it ends; NULL if it cannot be followed */
    struct Checkout *checkout;      /* of a listed folder in a working tree */
    const Mount *mount;             /* that it is part of, or NULL */
    Slice bytes;                    /* of a mounted file */
    Skill *skill;                   /* of a skill's own folder */
    File *file;                     /* the first stored file that has this content */
} Entry;

typedef struct Source Source;
struct Lister;

typedef struct {
    enum {
        READ_OK,
        READ_ABSENT,
        READ_TOO_LARGE,
        READ_FAILED
    } outcome;
    Slice bytes;
    bool executable;
    const char *cause; /* unless READ_OK */
} Content;

/* Where a tree is read from: a plain folder, a working tree, or a revision's objects. */
struct Source {
    /* For the source pass: adds what these folders hold. Their parents are listed already. */
    void (*list)(Source *source, const struct Lister *lister, Entry *const *folders,
                 uint32_t count);

    /* For any thread. Takes an entry, or, with a NULL entry, a path from the root. */
    Content (*read)(Source *source, Arena *arena, const Entry *entry, const char *path,
                    size_t limit);

    /* The path from the root of a folder that a user names; NULL unless it is of this library. */
    const char *(*locate)(Source *source, Arena *arena, const char *named);

    void (*close)(Source *source);
};

typedef struct {
    Source *source;
    const char *root_path; /* on disk, absolute; NULL when read from a revision */
    const char *disk_root; /* the same, or where a revision's root would be checked out */
    const char *root_name; /* the root folder's own name */
    const char *scope;     /* the folder that the command was given, from the root; "" for all */
    ARRAY(const char *) more_scopes; /* likewise, those of Options.more_scopes that it holds */
    bool root_is_repository, has_leftovers;
    const char *commit; /* NULL unless read from a revision */
    Entry *root;
    ARRAY(Entry *) entries; /* each folder before what it holds */
    Map by_path;
    Licences licences;       /* set by read_licences */
    Licences outer_licences; /* of the nearest folder above the root, in its repository */
} Tree;

static inline Content source_read(const Tree *tree, Arena *arena, const Entry *entry,
                                  size_t limit) {
    if (!entry->mount)
        return tree->source->read(tree->source, arena, entry, entry->path, limit);
    return entry->bytes.size > limit
               ? (Content){READ_TOO_LARGE, .cause = "it is too large"}
               : (Content){READ_OK, entry->bytes, .executable = entry->executable};
}

/* Works before the tree is listed, as reading skillc.yaml must. */
static inline Content source_read_path(const Tree *tree, Arena *arena, const char *path,
                                       size_t limit) {
    return tree->source->read(tree->source, arena, NULL, path, limit);
}

/* The file or folder at a normalised path from the root, through any symlinks; or NULL. */
Entry *tree_find(const Tree *tree, Slice path);

/* What a folder holds under that name, itself if it is a symlink; or NULL. */
Entry *entry_child(const Entry *folder, Slice name);

/* A symlink's target; anything else, NULL too, as it is. */
static inline Entry *entry_followed(Entry *entry) {
    return entry && entry->type == ENTRY_SYMLINK ? entry->target : entry;
}

/* The skill whose folder is nearest above or at the entry, or NULL. */
Skill *entry_skill(const Entry *entry);

#endif
