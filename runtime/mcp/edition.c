#include "runtime/mcp/edition.h"

#include "formats/artifact/ids.h"
#include "runtime/mcp/resources.h"

#include <stdlib.h>

static void survey_skills(Edition *edition, const skillrt_query *view) {
    Reader *reader = &edition->reader;
    edition->skills = calloc(reader->info.skills + (size_t)1, sizeof *edition->skills);
    if (!edition->skills) {
        reader_check(reader, SKILLRT_NO_MEMORY);
        return;
    }
    for (uint32_t i = 0; i < reader->info.skills && reader_ok(reader); i++) {
        skillrt_skill skill = reader_skill(reader, i);
        skillrt_reason reason = SKILLRT_FILTERED;
        reader_check(reader, skillrt_visibility(reader->context, view, i, &reason));
        edition->skills[i] = (Listed){slice_of(skill.id), slice_of(skill.name),
                                      reason == SKILLRT_SHOWN, !skill.name_is_shared};
    }
}

/* An artifact that needs another text analyser opens well, and only a search finds it out. */
static void try_search(Reader *reader, const skillrt_query *view) {
    const skillrt_hit *const *hits = NULL;
    size_t count = 0;
    reader_check(reader, skillrt_search(reader->context, view, &hits, &count));
}

ExitStatus edition_open(Edition *edition, const Arguments *arguments, const char *path,
                        const skillrt_query *view) {
    *edition = (Edition){0};
    if (reader_open(&edition->reader, arguments, path, SKILLRT_OPEN_COPY | SKILLRT_OPEN_VERIFY)) {
        survey_skills(edition, view);
        try_search(&edition->reader, view);
    }
    ExitStatus status = edition->reader.status;
    if (status != EXIT_OK)
        edition_close(edition);
    return status;
}

void edition_close(Edition *edition) {
    resources_free(edition->resources);
    free(edition->skills);
    reader_close(&edition->reader);
    *edition = (Edition){0};
}

uint32_t edition_owner(Edition *edition, skillrt_ref ref) {
    if (ref.type == SKILLRT_FILE)
        return reader_file(&edition->reader, ref.index).skill;
    return ref.type == SKILLRT_ATOM ? reader_atom(&edition->reader, ref.index).skill : ref.index;
}

void edition_add_id(Edition *edition, Buffer *out, skillrt_ref ref) {
    uint32_t owner = edition_owner(edition, ref);
    if (!edition_shows(edition, owner))
        return;
    const Listed *skill = &edition->skills[owner];
    id_add_file(out, skill->goes_by_name ? skill->name : skill->id, SLICE(""));
    if (ref.type != SKILLRT_SKILL) {
        Slice id = slice_of(reader_id(&edition->reader, ref.type, ref.index));
        buffer_add(out, slice_from(id, id_split(id).skill.size));
    }
}
