/* Gives each tool a skill name that the specification allows, and that no other tool has. */
#include "compiler/tools/import/import.h"
#include "formats/base/hash.h"
#include "formats/text/utf8.h"

#include <utf8proc.h>

#define MAX_NAME_SIZE 64
#define MAX_SUFFIX_SIZE 16

/* The ASCII letter under any accent, or else a character that parts words. */
static char base_character(int32_t code) {
    utf8proc_int32_t parts[4] = {0};
    int boundary = 0;
    if (code > 0)
        utf8proc_decompose_char(code, parts, COUNT_OF(parts), UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT,
                                &boundary);
    return (char)(parts[0] < 0x80 && ascii_is_alnum((char)parts[0]) ? parts[0] : '-');
}

static bool is_lower(char c) {
    return ascii_is_letter(c) && !ascii_is_upper(c);
}

/* "getHTTPStatus" has words at H and S. */
static bool begins_word(const char *text, size_t at) {
    return at && ascii_is_upper(text[at]) &&
           (!ascii_is_upper(text[at - 1]) || (is_lower(text[at + 1]) && text[at + 1] != 's'));
}

static Slice shortened(Slice slug, size_t size) {
    slug = slice_range(slug, 0, size);
    slug.size -= slice_ends_with(slug, SLICE("-"));
    return slug;
}

static Slice slug_of(Arena *arena, Slice name) {
    Buffer plain = arena_buffer(arena), slug = arena_buffer(arena);
    for (size_t at = 0; at < name.size;)
        buffer_add_byte(&plain, base_character(utf8_next(name, &at)));
    const char *text = buffer_string(&plain);
    for (size_t at = 0; text[at]; at++) {
        bool is_in_word = slug.size && slug.data[slug.size - 1] != '-';
        if (is_in_word && (text[at] == '-' || begins_word(text, at)))
            buffer_add_byte(&slug, '-');
        if (text[at] != '-')
            buffer_add_byte(&slug, ascii_lower(text[at]));
    }
    return slug.size ? shortened(buffer_slice(&slug), MAX_NAME_SIZE) : SLICE("tool");
}

static bool claim(Import *import, Map *taken, Tool *tool, Slice name) {
    uint32_t *holder = map_at(import->arena, taken, name);
    if (*holder != NONE)
        return false;
    *holder = 0;
    tool->skill = arena_string(import->arena, name);
    return true;
}

/* The suffix comes from the tool's name, so it does not depend on the order of the list. */
static void claim_with_suffix(Import *import, Map *taken, Map *tries, Tool *tool, Slice slug) {
    slug = shortened(slug, MAX_NAME_SIZE - MAX_SUFFIX_SIZE);
    unsigned hash = (unsigned)(hash_bytes(tool->name.data, tool->name.size) & 0xFFFFFF);
    const char *stem = arena_format(import->arena, "%.*s-%06x", SLICE_ARGS(slug), hash);
    uint32_t *number = map_at(import->arena, tries, slice_of(stem));
    *number = *number == NONE ? 1 : *number;
    for (const char *name = stem; !claim(import, taken, tool, slice_of(name));)
        name = arena_format(import->arena, "%s-%u", stem, ++*number);
}

void name_skills(Import *import) {
    Slice *slugs = NEW_ARRAY(import->arena, Slice, import->tools.count);
    Map wanted = {0}, taken = {0}, tries = {0};
    for (uint32_t i = 0; i < import->tools.count; i++) {
        slugs[i] = slug_of(import->arena, import->tools.items[i].name);
        uint32_t *count = map_at(import->arena, &wanted, slugs[i]);
        *count = *count == NONE ? 1 : *count + 1;
    }
    for (uint32_t i = 0; i < import->tools.count; i++)
        if (map_get(&wanted, slugs[i]) == 1 || slice_equal(slugs[i], import->tools.items[i].name))
            claim(import, &taken, &import->tools.items[i], slugs[i]);
    for (uint32_t i = 0; i < import->tools.count; i++)
        if (!import->tools.items[i].skill)
            claim_with_suffix(import, &taken, &tries, &import->tools.items[i], slugs[i]);
}
