#include "runtime/mcp/snapshot.h"

#include "formats/artifact/ids.h"
#include "runtime/mcp/resources.h"

#include <stdlib.h>

static void list_skills(Snapshot *snapshot, const skillrt_query *view) {
    Reader *reader = &snapshot->reader;
    snapshot->skills = calloc(reader->info.skills + (size_t)1, sizeof *snapshot->skills);
    if (!snapshot->skills) {
        reader_check(reader, SKILLRT_NO_MEMORY);
        return;
    }
    for (uint32_t i = 0; i < reader->info.skills && reader_ok(reader); i++) {
        skillrt_skill skill = reader_skill(reader, i);
        skillrt_reason reason = SKILLRT_FILTERED;
        reader_check(reader, skillrt_visibility(reader->context, view, i, &reason));
        snapshot->skills[i] = (SnapshotSkill){slice_of(skill.id), slice_of(skill.name),
                                              reason == SKILLRT_SHOWN, !skill.name_is_shared};
    }
}

ExitStatus snapshot_open(Snapshot *snapshot, const Arguments *arguments, const char *path,
                         const skillrt_query *view) {
    *snapshot = (Snapshot){0};
    if (reader_open(&snapshot->reader, arguments, path, SKILLRT_OPEN_COPY | SKILLRT_OPEN_VERIFY)) {
        list_skills(snapshot, view);
        reader_try_search(&snapshot->reader, view);
    }
    ExitStatus status = snapshot->reader.status;
    if (status != EXIT_OK)
        snapshot_close(snapshot);
    return status;
}

void snapshot_close(Snapshot *snapshot) {
    resources_free(snapshot->resources);
    free(snapshot->skills);
    reader_close(&snapshot->reader);
    *snapshot = (Snapshot){0};
}

void snapshot_add_id(Snapshot *snapshot, Buffer *out, skillrt_ref ref) {
    uint32_t owner = reader_owner(&snapshot->reader, ref);
    if (!snapshot_shows(snapshot, owner))
        return;
    const SnapshotSkill *skill = &snapshot->skills[owner];
    id_add_file(out, skill->goes_by_name ? skill->name : skill->id, SLICE(""));
    if (ref.type != SKILLRT_SKILL) {
        Slice id = slice_of(reader_id(&snapshot->reader, ref.type, ref.index));
        buffer_add(out, slice_from(id, id_split(id).skill.size));
    }
}
