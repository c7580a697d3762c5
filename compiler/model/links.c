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

/* The value of an attribute in a tag, or an empty slice. */
static Slice attribute_of(Slice tag, Slice name) {
    for (size_t at = 1; at < tag.size; at++) {
        if (!ascii_is_space(tag.data[at - 1]) || !slice_starts_caseless(slice_from(tag, at), name))
            continue;
        Slice rest = slice_trim_start(slice_from(tag, at + name.size));
        if (!slice_starts_with(rest, SLICE("=")))
            continue;
        rest = slice_trim_start(slice_from(rest, 1));
        bool is_quoted = rest.size && is_one_of(rest.data[0], "\"'");
        size_t end = is_quoted;
        while (end < rest.size &&
               (is_quoted ? rest.data[end] != rest.data[0] : !ascii_is_space(rest.data[end])))
            end++;
        return slice_range(rest, is_quoted, end);
    }
    return SLICE("");
}

bool take_html_link(const File *file, Slice *html, Mark *link) {
    while (slice_take(html, '<'), html->size) {
        size_t size = 0;
        while (size < html->size && ascii_is_letter(html->data[size]))
            size++;
        Slice name = slice_range(*html, 0, size);
        if (slice_starts_with(*html, SLICE("!--")))
            *html = slice_from(*html, slice_find(*html, SLICE("-->")));
        if (!slice_is_any(name, "a img source video audio embed iframe"))
            continue;
        Slice value = attribute_of(slice_take(html, '>'), size == 1 ? SLICE("href") : SLICE("src"));
        if (value.size) {
            Place place = place_of(file, value);
            *link = (Mark){MARK_LINK, place.start, place.end, value, place.start, place.end};
            return true;
        }
    }
    return false;
}

/* The root may be in quotes of its own, and in JSON those have a backslash. */
Slice take_plugin_path(Slice *text) {
    const Slice root = SLICE("CLAUDE_PLUGIN_ROOT");
    while (slice_take(text, '$'), text->size) {
        Slice rest = slice_from(*text, text->data[0] == '{');
        if (!slice_starts_with(rest, root))
            continue;
        size_t start = root.size;
        while (start < rest.size && is_one_of(rest.data[start], "}\\\""))
            start++;
        if (start == rest.size || rest.data[start++] != '/')
            continue;
        size_t end = start;
        while (end < rest.size && (unsigned char)rest.data[end] > ' ' &&
               !is_one_of(rest.data[end], "`\"'(),;:\\#&|]"))
            end++;
        while (is_one_of(rest.data[end - 1], ".!?"))
            end--;
        if (end > start)
            return slice_range(rest, start, end);
    }
    return SLICE("");
}

const Entry *manifest_folder(const Entry *folder) {
    for (Slice names = SLICE(MANIFEST_FOLDERS); names.size;) {
        const Entry *found = entry_followed(entry_child(folder, slice_take(&names, ' ')));
        if (found)
            return found;
    }
    return NULL;
}

/* A manifest is optional, so short of one, each folder above that could be the root is tried. */
LinkTarget resolve_plugin_path(const Tree *tree, Arena *arena, const Entry *user, Slice written) {
    LinkTarget nearest = {0};
    for (const Entry *part = user; part->parent && part->parent->mount == user->mount;
         part = part->parent) {
        const Entry *manifests = manifest_folder(part->parent);
        if (!manifests && !slice_is_any(part->name, "skills commands agents hooks"))
            continue;
        LinkTarget target = {.is_local = true, .written = written};
        look_from(tree, arena, slice_of(part->parent->path), &target);
        if (target.entry && target.entry->mount != user->mount)
            target = (LinkTarget){.is_local = true, .written = written};
        if (target.entry || (manifests && entry_child(manifests, SLICE("plugin.json"))))
            return target;
        nearest = nearest.is_local ? nearest : target;
    }
    return nearest;
}
