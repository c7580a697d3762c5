#include "compiler/model/tree.h"

Entry *entry_child(const Entry *folder, Slice name) {
    for (uint32_t low = 0, high = folder->children.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = slice_compare(folder->children.items[middle]->name, name);
        if (order == 0)
            return folder->children.items[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

Entry *tree_find(const Tree *tree, Slice path) {
    uint32_t index = map_get(&tree->by_path, path);
    if (index != NONE)
        return entry_followed(tree->entries.items[index]);
    Entry *entry = tree->root;
    while (entry && path.size)
        entry = entry_followed(entry_child(entry, slice_take(&path, '/')));
    return entry;
}

Skill *entry_skill(const Entry *entry) {
    while (entry && !entry->skill)
        entry = entry->parent && entry->parent->mount == entry->mount ? entry->parent : NULL;
    return entry ? entry->skill : NULL;
}
