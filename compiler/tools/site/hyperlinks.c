#include "compiler/tools/site/hyperlinks.h"

#include "compiler/support/path.h"
#include "compiler/syntax/anchors.h"
#include "formats/artifact/ids.h"
#include "formats/text/placeholders.h"

#include <nettle/base64.h>

#define MAX_MENTION_SIZE 300
#define MAX_INLINE_PICTURE_SIZE (256U << 10)
#define MAX_PAGE_SIZE_TO_INLINE (8U << 20) /* each use of a picture costs its size again */

static const Hyperlink nowhere = {.file = NONE};

static Slice decoded(Arena *arena, Slice text) {
    Buffer plain = arena_buffer(arena);
    percent_decode(&plain, text);
    return buffer_slice(&plain);
}

static bool starts_with_any(Slice text, const char *prefixes) {
    for (Slice rest = slice_of(prefixes); rest.size;)
        if (slice_starts_caseless(text, slice_take(&rest, ' ')))
            return true;
    return false;
}

/* Each skill that links to an outside file has a page for it; a reader stays with this skill. */
static uint32_t own_copy(const Plan *plan, const SiteSkill *skill, uint32_t file) {
    if (file == NONE || !site_file_is_outside(&plan->files[file]))
        return file;
    skillrt_range own = skill->record.files;
    for (uint32_t i = own.first; i < own.first + own.count; i++)
        if (strcmp(plan->files[i].path, plan->files[file].path) == 0)
            return i;
    return file;
}

/* What a map has for a path, which agents take from the skill's folder as readily as from the
 * file's. Sets `full` to the path from the root. */
static uint32_t look_up(const Page *page, const Map *map, uint32_t from, Slice path,
                        const char **full) {
    const SiteFile *file = &page->plan->files[from];
    Slice folders[] = {path_folder(slice_of(file->path)),
                       slice_of(page->plan->skills[file->record.skill].record.id)};
    uint32_t found = NONE;
    if (slice_starts_with(path, SLICE("/")))
        return NONE;
    for (size_t i = strip_placeholder(&path); i < COUNT_OF(folders) && found == NONE; i++)
        if ((*full = path_resolve(page->arena, folders[i], path)))
            found = map_get(map, slice_of(*full));
    return found;
}

static uint32_t find_file(const Page *page, uint32_t from, Slice path) {
    const Plan *plan = page->plan;
    const char *full = NULL;
    return own_copy(plan, &plan->skills[plan->files[from].record.skill],
                    look_up(page, &plan->files_by_path, from, path, &full));
}

/* A folder of skills leads to the catalog; any other, to its first file in a skill's list. */
static Hyperlink link_to_folder(const Page *page, uint32_t from, Slice path) {
    const Plan *plan = page->plan;
    const char *folder = NULL;
    uint32_t file = own_copy(plan, &plan->skills[plan->files[from].record.skill],
                             look_up(page, &plan->folders, from, path, &folder));
    if (file == NONE)
        return nowhere;
    const SiteSkill *skill = &plan->skills[plan->files[file].record.skill];
    if (path_is_within(slice_of(skill->record.id), slice_of(folder)))
        return (Hyperlink){url_to_folder(page, slice_of(folder)), .file = NONE};
    const char *anchor = file_list_anchor(page, &plan->files[file]);
    return (Hyperlink){url_with_fragment(page, skill->page, slice_of(anchor)), .file = NONE};
}

/* As on GitHub, #Usage finds "usage". Only Markdown has anchors to miss. */
static Hyperlink link_to(const Page *page, uint32_t index, Slice fragment) {
    if (index == NONE)
        return nowhere;
    const SiteFile *file = &page->plan->files[index];
    if (map_get(&file->anchors, fragment) == NONE)
        fragment = anchor_folded(page->arena, fragment);
    if (map_get(&file->anchors, fragment) != NONE)
        return (Hyperlink){url_with_fragment(page, file->page, fragment), .file = index};
    bool lacks_anchor = file->record.is_markdown && fragment.size && !slice_is(fragment, "top");
    if (lacks_anchor && file->page == page->path)
        return nowhere;
    return (Hyperlink){url_to(page, file->page), false, index, lacks_anchor};
}

Hyperlink follow_destination(const Page *page, uint32_t file, Slice destination) {
    if (starts_with_any(destination, "http:// https:// mailto:"))
        return (Hyperlink){arena_string(page->arena, destination), true, .file = NONE};
    Slice path = slice_take(&destination, '#');
    path = decoded(page->arena, slice_take(&path, '?'));
    uint32_t found = path.size ? find_file(page, file, path) : file;
    return found == NONE ? link_to_folder(page, file, path)
                         : link_to(page, found, decoded(page->arena, destination));
}

static uint32_t find_related_skill(const Plan *plan, uint32_t file, Slice name) {
    const SiteSkill *skill = &plan->skills[plan->files[file].record.skill];
    FOR_EACH (const Relation, relation, skill->relations[OUTGOING]) {
        const skillrt_skill *other = &plan->skills[relation->skill].record;
        if (relation->origin != ORIGIN_INFERRED &&
            (slice_is(name, other->name) || slice_is(name, other->id)))
            return other->files.first;
    }
    return NONE;
}

Hyperlink follow_mention(const Page *page, uint32_t file, Slice text) {
    if (text.size > MAX_MENTION_SIZE)
        return nowhere;
    Slice path = slice_take(&text, '#');
    uint32_t found = path_extension(path).size ? find_file(page, file, path) : NONE;
    if (found == NONE)
        found = find_related_skill(page->plan, file, path);
    return link_to(page, found == file ? NONE : found, text);
}

/* As a file of the site an SVG could be opened alone, and its scripts would run. */
const char *picture_url(const Page *page, uint32_t index) {
    const SiteFile *file = &page->plan->files[index];
    if (file->image)
        return url_to(page, file->image);
    if (!slice_ends_caseless(slice_of(file->path), SLICE(".svg")) ||
        file->record.byte_count > MAX_INLINE_PICTURE_SIZE ||
        page->html.size > MAX_PAGE_SIZE_TO_INLINE)
        return NULL;
    Slice bytes = reader_text(page->reader, SKILLRT_FILE, index, SKILLRT_FULL);
    Buffer url = arena_buffer(page->arena);
    buffer_add(&url, SLICE("data:image/svg+xml;base64,"));
    base64_encode_raw(buffer_extend(&url, BASE64_ENCODE_RAW_LENGTH(bytes.size)), bytes.size,
                      (const uint8_t *)bytes.data);
    return buffer_string(&url);
}
