#include "runtime/mcp/materialize.h"

#include "runtime/host/extract.h"
#include "runtime/host/sha256.h"
#include "runtime/host/target.h"

#include <stdlib.h>

#define VERSION_DIGITS 12

static void add_version(const Snapshot *snapshot, Buffer *out) {
    buffer_append(out, sha256_hex(snapshot->reader.info.source_digest).text, VERSION_DIGITS);
}

/* From the folder that the user gave. */
static void add_path(Snapshot *snapshot, const skillrt_file *file, Buffer *out) {
    add_version(snapshot, out);
    buffer_add_byte(out, '/');
    file_add_root_path(out, reader_skill(&snapshot->reader, file->skill).id, file->path);
}

void add_materialized_path(Snapshot *snapshot, const char *folder, uint32_t file, Buffer *out) {
    skillrt_file record = reader_file(&snapshot->reader, file);
    buffer_format(out, "%s/", folder);
    add_path(snapshot, &record, out);
}

static Standing write_file(Snapshot *snapshot, Target *target, uint32_t index) {
    Reader *reader = &snapshot->reader;
    skillrt_file file = reader_file(reader, index);
    Buffer path = {0};
    add_path(snapshot, &file, &path);
    Slice bytes = reader_text(reader, SKILLRT_FILE, index, SKILLRT_FULL);
    Standing standing = reader_check(reader, path.failed ? SKILLRT_NO_MEMORY : SKILLRT_OK)
                            ? target_write(target, buffer_slice(&path), bytes, file.mode, false)
                            : STANDING_FAILURE;
    buffer_free(&path);
    return standing;
}

static bool write_skill(Snapshot *snapshot, Target *target, uint32_t skill, Buffer *note) {
    skillrt_range files = reader_skill(&snapshot->reader, skill).files;
    for (uint32_t i = 0; i < files.count; i++) {
        Standing standing = write_file(snapshot, target, files.first + i);
        if (standing == STANDING_DIFFERENT)
            buffer_format(note, "Changed on disk, and left so: %s\n",
                          buffer_string(&target->failure));
        if (standing > STANDING_DIFFERENT) {
            buffer_format(note, "Cannot write %s\n", buffer_string(&target->failure));
            return false;
        }
    }
    return true;
}

/* A script may reach into a prerequisite by a relative path. */
static void write_prerequisites(Snapshot *snapshot, Target *target, uint32_t skill, Buffer *note) {
    Reader *reader = &snapshot->reader;
    bool *chosen = calloc(reader->info.skills, sizeof *chosen);
    if (!chosen)
        reader_check(reader, SKILLRT_NO_MEMORY);
    else if (choose_with_requirements(reader, skill, chosen))
        for (uint32_t i = 0; i < reader->info.skills; i++)
            if (chosen[i] && i != skill && snapshot_shows(snapshot, i))
                write_skill(snapshot, target, i, note);
    free(chosen);
}

static void tell_folder(Snapshot *snapshot, const char *folder, uint32_t skill, Buffer *note) {
    Slice id = snapshot->skills[skill].id;
    buffer_add_string(note, "The files of ");
    snapshot_add_id(snapshot, note, (skillrt_ref){SKILLRT_SKILL, skill});
    buffer_format(note, " are in %s/", folder);
    add_version(snapshot, note);
    if (!slice_is(id, "."))
        buffer_format(note, "/%.*s", SLICE_ARGS(id));
    buffer_add_byte(note, '\n');
}

bool materialize(Snapshot *snapshot, const char *folder, uint32_t skill, Buffer *note) {
    if (!snapshot_shows(snapshot, skill))
        return false;
    Target target = {.path = folder};
    bool is_written = write_skill(snapshot, &target, skill, note);
    if (is_written) {
        write_prerequisites(snapshot, &target, skill, note);
        tell_folder(snapshot, folder, skill, note);
    }
    target_close(&target);
    return is_written;
}
