/* Where a tree is read from: a plain folder, a working tree, or a revision's objects. */
#ifndef COMPILER_PASSES_SOURCE_SOURCE_H
#define COMPILER_PASSES_SOURCE_SOURCE_H

#include "compiler/driver/compilation.h"

#define LEAVES_THE_ROOT "it is a symlink that leads outside the library's root"

typedef struct Source Source;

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
} Reading;

struct Source {
    /* Calls tree_add for each thing in these folders, whose parents it has listed before. */
    void (*list)(Source *source, Compilation *c, Entry *const *folders, uint32_t count);
    /* For any thread. Takes an entry, or, with a NULL entry, a path from the root. */
    Reading (*read)(Source *source, Arena *arena, const Entry *entry, const char *path,
                    size_t limit);
    void (*close)(Source *source);
};

/* The pass that finds the library's root and opens the source that the options ask for. */
void open_source(Compilation *c);

/* The pass that fills c->tree. */
void list_tree(Compilation *c);

/* Each sets c->tree's source, scope and root, or fails the compilation. */
void open_folder(Compilation *c);
void open_revision(Compilation *c);

/* For a source's `list`. NULL if the name is skipped or excluded, or a limit is passed. */
Entry *tree_add(Compilation *c, Entry *folder, Slice name, EntryType type);

/* Notes an absolute path for the depfile. False if nothing is there. */
bool tree_watch(Compilation *c, const char *path);

static inline Reading source_read(const Tree *tree, Arena *arena, const Entry *entry,
                                  size_t limit) {
    return tree->source->read(tree->source, arena, entry, entry->path, limit);
}

/* Works before the tree is listed, as reading skillc.yaml must. */
static inline Reading source_read_path(const Tree *tree, Arena *arena, const char *path,
                                       size_t limit) {
    return tree->source->read(tree->source, arena, NULL, path, limit);
}

static inline void source_close(Source *source) {
    if (source)
        source->close(source);
}

#endif
