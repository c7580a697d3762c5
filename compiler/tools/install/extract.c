#include "compiler/tools/install/extract.h"

#include "compiler/tools/import/batch.h"
#include "runtime/host/extract.h"

typedef struct {
    const char *path; /* from the root */
    uint32_t file;
    bool is_wanted; /* not yet there, and not written for another skill */
} Destination;

typedef ARRAY(Destination) Destinations;

static void reject(Reader *reader, const char *path, const char *cause) {
    reader->status = command_error(reader->arguments, EXIT_BAD_INPUT,
                                   "%s: '%s' %s; nothing is written", reader->path, path, cause);
}

/* A slash sorts first, so that a path stands right before any that would lie under it. */
static int compare_destinations(const void *left, const void *right) {
    const char *a = ((const Destination *)left)->path, *b = ((const Destination *)right)->path;
    for (; *a && *a == *b; a++)
        b++;
    if (*a && *b && (*a == '/' || *b == '/'))
        return *a == '/' ? -1 : 1;
    return (unsigned char)*a - (unsigned char)*b;
}

/* Several skills may hold one linked file; only a forged artifact has them disagree on it. */
static bool repeats(Reader *reader, const Destination *earlier, const Destination *later) {
    size_t size = strlen(earlier->path);
    if (strncmp(earlier->path, later->path, size) != 0)
        return false;
    skillrt_file a = reader_file(reader, earlier->file), b = reader_file(reader, later->file);
    if (later->path[size] == '/')
        reject(reader, earlier->path, "is both a file and a folder");
    else if (!later->path[size] && (a.mode != b.mode || memcmp(a.sha256, b.sha256, 32) != 0))
        reject(reader, earlier->path, "is two different files");
    return !later->path[size];
}

static Destinations list_destinations(Arena *arena, Reader *reader, const bool *chosen) {
    Destinations all = {0};
    for (uint32_t i = 0; i < reader->info.files && reader_ok(reader); i++) {
        skillrt_file file = reader_file(reader, i);
        const char *skill_id = reader_skill(reader, file.skill).id;
        if (!reader_ok(reader) || (chosen && !chosen[file.skill]))
            continue;
        Buffer path = arena_buffer(arena);
        if (!file_add_root_path(&path, skill_id, file.path))
            reject(reader, buffer_string(&path), "is not a path that may be written");
        PUSH(arena, all, (Destination){.path = buffer_string(&path), .file = i});
    }
    SORT(all, compare_destinations);
    FOR_EACH (Destination, d, all)
        d->is_wanted = reader_ok(reader) && (d == all.items || !repeats(reader, d - 1, d));
    return all;
}

static Standing visit(Reader *reader, Batch *batch, const Destination *destination, bool write) {
    if (!destination->is_wanted || !reader_ok(reader))
        return STANDING_FAILURE;
    unsigned mode = reader_file(reader, destination->file).mode;
    Slice bytes = reader_text(reader, SKILLRT_FILE, destination->file, SKILLRT_FULL);
    if (!reader_ok(reader))
        return STANDING_FAILURE;
    return (write ? batch_write : batch_check)(batch, slice_of(destination->path), bytes, mode);
}

bool extract_skills(Arena *arena, Reader *reader, Extraction *extraction) {
    Destinations all = list_destinations(arena, reader, extraction->chosen);
    Batch batch = {reader->arguments, {.path = extraction->folder}, .force = extraction->force};
    FOR_EACH (Destination, destination, all)
        if (visit(reader, &batch, destination, false) == STANDING_SAME) {
            destination->is_wanted = false;
            extraction->unchanged++;
        }
    FOR_EACH (const Destination, destination, all)
        extraction->written += visit(reader, &batch, destination, true) == STANDING_NOTHING;
    ExitStatus status = batch_close(&batch);
    reader->status = MAX(reader->status, status);
    return reader_ok(reader);
}
