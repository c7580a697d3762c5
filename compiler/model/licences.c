#include "compiler/model/licences.h"

#include "compiler/support/path.h"

/* In capitals anything may follow, as in LICENSE-MIT; in small letters it may be license.py. */
static bool is_named(Slice name, const char *stems) {
    size_t size = 0;
    while (size < name.size && ascii_is_letter(name.data[size]))
        size++;
    return slice_is_any(slice_range(name, 0, size), stems) &&
           (size == name.size || ascii_is_upper(name.data[size - 1]) ||
            slice_is_any(slice_from(name, size), ".md .txt .rst"));
}

bool is_licence_name(Slice name) {
    return is_named(name, "license licence copying unlicense");
}

bool is_legal_name(Slice name) {
    return is_licence_name(name) || is_named(name, "notice");
}

static bool lies_in(const Licences *licences, uint32_t index, Slice folder) {
    return index < licences->files.count &&
           slice_equal(path_folder(slice_of(licences->files.items[index].path)), folder);
}

void licences_add(Arena *arena, Licences *licences, const char *path, Slice bytes) {
    Slice folder = path_folder(slice_of(path));
    uint32_t first = licences->files.count;
    PUSH(arena, licences->files, (Licence){path, bytes});
    if (!is_licence_name(path_name(slice_of(path))) ||
        map_get(&licences->by_folder, folder) != NONE)
        return;
    while (lies_in(licences, first - 1, folder))
        first--;
    *map_at(arena, &licences->by_folder, folder) = first;
}

Range covering_licences(const Licences *licences, Slice folder) {
    bool is_foreign = slice_starts_with(folder, SLICE("@"));
    while (folder.size && map_get(&licences->by_folder, folder) == NONE)
        folder = path_folder(folder);
    Range range = {map_get(&licences->by_folder, folder), 0};
    if (range.first == NONE || (is_foreign && !folder.size))
        return (Range){0};
    while (lies_in(licences, range.first + range.count, folder))
        range.count++;
    return range;
}
