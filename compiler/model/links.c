#include "compiler/model/links.h"

#include "compiler/support/path.h"
#include "formats/artifact/ids.h"
#include "formats/text/placeholders.h"

static bool has_scheme(Slice destination) {
    size_t size = 0;
    while (size < destination.size &&
           (ascii_is_alnum(destination.data[size]) || is_one_of(destination.data[size], "+.-")))
        size++;
    return size > 0 && size < destination.size && destination.data[size] == ':';
}

static Slice decoded(Arena *arena, Slice text) {
    if (slice_find_byte(text, '%') == text.size)
        return text;
    Buffer plain = arena_buffer(arena);
    percent_decode(&plain, text);
    return buffer_slice(&plain);
}

static void look_from(const Tree *tree, Arena *arena, Slice folder, LinkTarget *target) {
    target->path = path_resolve(arena, folder, target->written);
    target->entry = target->path ? tree_find(tree, slice_of(target->path)) : NULL;
}

static LinkTarget resolve(const Tree *tree, Arena *arena, const File *file, Slice text,
                          bool is_url) {
    LinkTarget target = {.has_placeholder = strip_placeholder(&text)};
    if (has_scheme(text) || slice_starts_with(text, SLICE("/")))
        return (LinkTarget){0};
    target.is_local = true;
    size_t hash = slice_find_byte(text, '#');
    if (hash < text.size)
        target.fragment = decoded(arena, slice_from(text, hash + 1));
    text.size = hash;
    target.written = is_url ? decoded(arena, slice_take(&text, '?')) : text;
    if (!target.written.size && !target.has_placeholder) {
        target.path = file->path;
        target.entry = file->entry;
        return target;
    }
    Slice skill_folder = slice_of(file->skill->path), folder = path_folder(slice_of(file->path));
    look_from(tree, arena, target.has_placeholder ? skill_folder : folder, &target);
    if (!target.entry && !is_url && !target.has_placeholder && !file_is_entry(file))
        look_from(tree, arena, skill_folder, &target);
    return target;
}

LinkTarget resolve_link(const Tree *tree, Arena *arena, const File *file, const Mark *mark) {
    return resolve(tree, arena, file, mark->value, mark->type != MARK_CODE_SPAN);
}

LinkTarget resolve_path(const Tree *tree, Arena *arena, const File *file, Slice written) {
    return resolve(tree, arena, file, written, false);
}

bool mark_may_leave_skill(const Mark *mark) {
    return mark->type != MARK_CODE_BLOCK && mark->type != MARK_HTML &&
           slice_contains(mark->value, SLICE("../"));
}
