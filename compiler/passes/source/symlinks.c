/* Follows symlinks through the listed tree, so that every source gives the same answer. */
#include "compiler/passes/source/listing.h"

#include "compiler/support/path.h"

#define MAX_HOPS 40

typedef struct {
    const Tree *tree;
    unsigned hops;
    const Entry *chain[MAX_HOPS]; /* the symlinks that have been followed */
    bool is_too_long;             /* and no symlink in it came twice */
    Code fault;                   /* when following fails */
} Chase;

static Entry *give_up(Chase *chase, Code fault) {
    chase->fault = fault;
    return NULL;
}

static Entry *follow(Chase *chase, const Entry *symlink) {
    if (chase->hops == MAX_HOPS) {
        chase->is_too_long = true;
        for (unsigned i = 0; i < MAX_HOPS; i++)
            chase->is_too_long &= chase->chain[i] != symlink;
        return give_up(chase, CODE_SYMLINK_LOOP);
    }
    chase->chain[chase->hops++] = symlink;
    Slice rest = slice_of(symlink->link), root = slice_of(chase->tree->root_path);
    Entry *entry = symlink->parent;
    if (slice_starts_with(rest, SLICE("/"))) {
        if (!root.size || symlink->mount || !path_is_within(rest, root))
            return give_up(chase, CODE_SYMLINK_OUTSIDE_ROOT);
        rest = slice_from(rest, root.size);
        entry = chase->tree->root;
    }
    while (entry && rest.size) {
        Slice name = slice_take(&rest, '/');
        if (slice_is(name, "..") && (!entry->parent || entry->parent->mount != entry->mount))
            return give_up(chase, CODE_SYMLINK_OUTSIDE_ROOT);
        if (slice_is(name, ".."))
            entry = entry->parent;
        else if (name.size && !slice_is(name, "."))
            entry = entry_child(entry, name);
        if (entry && entry->type == ENTRY_SYMLINK)
            entry = follow(chase, entry);
    }
    return entry;
}

static const char *explain(Arena *arena, const Chase *chase) {
    Code fault = chase->fault;
    if (chase->is_too_long)
        return arena_format(arena, "passes the limit of %d symlinks in a row", MAX_HOPS);
    if (fault == CODE_SYMLINK_LOOP)
        return "leads back to itself";
    return fault == CODE_DANGLING_SYMLINK ? "is missing, ignored or excluded"
                                          : "lies outside the library's root";
}

void follow_symlinks(Run *run, Tree *tree) {
    FOR_EACH (Entry *, each, tree->entries) {
        Entry *entry = *each;
        if (entry->type != ENTRY_SYMLINK)
            continue;
        Chase chase = {tree, .fault = CODE_DANGLING_SYMLINK};
        entry->target = follow(&chase, entry);
        if (entry->target && path_is_within(slice_of(entry->path), slice_of(entry->target->path)))
            entry->target = give_up(&chase, CODE_SYMLINK_LOOP);
        if (!entry->target && !entry->is_leftover)
            add_help(run->worker,
                     report_path(run->worker, chase.fault, NULL, entry->path,
                                 "this symlink is not followed: '%s' %s", entry->link,
                                 explain(run->arena, &chase)),
                     "%s",
                     chase.fault == CODE_SYMLINK_OUTSIDE_ROOT
                         ? "copy its target into the library, or name a wider library with --root"
                         : "point it at a file or folder of the library, or remove it");
    }
}
