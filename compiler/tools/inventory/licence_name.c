/* Names the licence of a skill. */
#include "compiler/tools/inventory/inventory.h"

#include "compiler/support/path.h"

#define OPENING_SIZE 1200 /* further down, one licence may quote the title of another */

/* Phrases are written as `squeezed` gives them. The first row whose two phrases occur wins. */
static const struct {
    const char *name, *phrase, *second_phrase;
} known_licences[] = {
    {"AGPL-3.0", "gnuafferogeneralpubliclicenseversion3", "version3"},
    {"LGPL-3.0", "gnulessergeneralpubliclicenseversion3", "version3"},
    {"LGPL-2.1", "gnulessergeneralpubliclicenseversion21", "version21"},
    {"GPL-3.0", "gnugeneralpubliclicenseversion3", "version3"},
    {"GPL-2.0", "gnugeneralpubliclicenseversion2", "version2"},
    {"Apache-2.0", "apachelicense", "version20"},
    {"MPL-2.0", "mozillapubliclicense", "version20"},
    {"MIT", "permissionisherebygrantedfreeofcharge", "shallbeincludedinallcopies"},
    {"BSD-3-Clause", "redistributionanduseinsourceandbinaryforms", "toendorseorpromote"},
    {"BSD-2-Clause", "redistributionanduseinsourceandbinaryforms", "inbinaryformmustreproduce"},
    {"ISC", "permissiontousecopymodifyandordistribute", "appearinallcopies"},
    {"CC0-1.0", "cc010universal", "cc0"},
    {"CC-BY-SA-4.0", "attributionsharealike40international", "creativecommons"},
    {"CC-BY-4.0", "attribution40international", "creativecommons"},
    {"Unlicense", "freeandunencumberedsoftware", "publicdomain"},
    {"MIT", "mitlicense", "copyright"},
};

/* Only its letters and digits, in lower case, so that wrapping and markup do not matter. */
static Slice squeezed(Arena *arena, Slice text) {
    Buffer out = arena_buffer(arena);
    for (size_t i = 0; i < text.size && out.size < OPENING_SIZE; i++)
        if (ascii_is_alnum(text.data[i]))
            buffer_add_byte(&out, ascii_lower(text.data[i]));
    return buffer_slice(&out);
}

static const char *name_of_text(Arena *arena, const Licence *licence) {
    Slice text = squeezed(arena, licence->bytes);
    for (size_t i = 0; i < COUNT_OF(known_licences); i++)
        if (slice_contains(text, slice_of(known_licences[i].phrase)) &&
            slice_contains(text, slice_of(known_licences[i].second_phrase)))
            return known_licences[i].name;
    return licence->path;
}

Slice licence_name(Arena *arena, Reader *reader, const Licences *licences, uint32_t skill) {
    Buffer name = arena_buffer(arena);
    json_t *frontmatter = reader_frontmatter(reader, skill);
    buffer_add(&name,
               slice_trim(slice_of(json_string_value(json_object_get(frontmatter, "license")))));
    json_decref(frontmatter);
    Range files = covering_licences(licences, slice_of(reader_skill(reader, skill).id));
    for (uint32_t i = 0, count = name.size ? 0 : files.count; i < count; i++) {
        const Licence *licence = &licences->files.items[files.first + i];
        if (is_licence_name(path_name(slice_of(licence->path))))
            buffer_format(&name, "%s%s", name.size ? ", " : "", name_of_text(arena, licence));
    }
    return buffer_slice(&name);
}
