#include "runtime/host/extract.h"

#include "formats/artifact/vocabulary.h"
#include "runtime/host/target.h"

#include <stdlib.h>

#define MAX_CONFLICTS_SHOWN 20

typedef struct {
    char *path; /* from the root */
    uint32_t file;
    bool is_wanted; /* not yet there, and not written for another skill */
} Placement;

typedef struct {
    Reader *reader;
    Extraction *extraction;
    Target target;
    Placement *placements; /* by path */
    uint32_t count;
} Plan;

static void fail(Reader *reader, ExitStatus status, const char *message) {
    reader->status = command_error(reader->arguments, status, "%s", message);
}

static void reject(Reader *reader, const char *path, const char *cause) {
    reader->status = command_error(reader->arguments, EXIT_BAD_INPUT,
                                   "%s: '%s' %s; nothing is written", reader->path, path, cause);
}

bool choose_with_requirements(Reader *reader, uint32_t skill, bool *chosen) {
    uint32_t *pending = malloc((reader->info.skills + (size_t)1) * sizeof *pending), count = 0;
    if (!pending)
        return reader_check(reader, SKILLRT_NO_MEMORY);
    chosen[pending[count++] = skill] = true;
    while (count && reader_ok(reader)) {
        skillrt_range edges = reader_skill(reader, pending[--count]).edges;
        for (uint32_t i = 0; i < edges.count && reader_ok(reader); i++) {
            skillrt_edge edge = reader_edge(reader, edges.first + i);
            if (strcmp(edge.verb, verb_name(VERB_REQUIRES)) == 0 &&
                strcmp(edge.origin, origin_name(ORIGIN_INFERRED)) != 0 &&
                edge.to < reader->info.skills && !chosen[edge.to])
                chosen[pending[count++] = edge.to] = true;
        }
    }
    free(pending);
    return reader_ok(reader);
}

bool file_add_root_path(Buffer *out, const char *skill_id, const char *file_path) {
    Slice folder = slice_of(strcmp(skill_id, ".") == 0 ? "" : skill_id), rest = slice_of(file_path);
    for (; folder.size && slice_starts_with(rest, SLICE("../")); rest = slice_from(rest, 3))
        while (folder.size && folder.data[--folder.size] != '/')
            continue;
    size_t start = out->size;
    buffer_add(out, folder);
    buffer_add_repeated(out, '/', folder.size > 0);
    buffer_add(out, rest);
    return path_is_safe(slice_from(buffer_slice(out), start));
}

static void place_file(Plan *plan, uint32_t index, Buffer *path) {
    Reader *reader = plan->reader;
    skillrt_file file = reader_file(reader, index);
    const char *skill_id = reader_skill(reader, file.skill).id;
    if (!reader_ok(reader) || (plan->extraction->chosen && !plan->extraction->chosen[file.skill]))
        return;
    bool is_safe = file_add_root_path(buffer_clear(path), skill_id, file.path);
    char *copy = strdup(buffer_string(path));
    if (!copy || path->failed)
        reader_check(reader, SKILLRT_NO_MEMORY);
    else if (!is_safe)
        reject(reader, copy, "is not a path that may be written");
    plan->placements[plan->count++] = (Placement){.path = copy, .file = index};
}

/* A slash sorts first, so that a path stands right before any that would lie under it. */
static int compare_placements(const void *left, const void *right) {
    const char *a = ((const Placement *)left)->path, *b = ((const Placement *)right)->path;
    for (; *a && *a == *b; a++)
        b++;
    if (*a && *b && (*a == '/' || *b == '/'))
        return *a == '/' ? -1 : 1;
    return (unsigned char)*a - (unsigned char)*b;
}

/* Several skills may hold one linked file; only a forged artifact has them disagree on it. */
static bool repeats(Reader *reader, const Placement *earlier, const Placement *later) {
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

static void place_files(Plan *plan) {
    Reader *reader = plan->reader;
    Buffer path = {0};
    for (uint32_t i = 0; i < reader->info.files && reader_ok(reader); i++)
        place_file(plan, i, &path);
    buffer_free(&path);
    if (reader_ok(reader))
        qsort(plan->placements, plan->count, sizeof *plan->placements, compare_placements);
    for (Placement *p = plan->placements; p < plan->placements + plan->count; p++)
        p->is_wanted = reader_ok(reader) && (p == plan->placements || !repeats(reader, p - 1, p));
}

static Standing visit(Plan *plan, const Placement *placement, bool write) {
    Slice path = slice_of(placement->path);
    unsigned mode = reader_file(plan->reader, placement->file).mode;
    Slice bytes = reader_text(plan->reader, SKILLRT_FILE, placement->file, SKILLRT_FULL);
    if (!reader_ok(plan->reader))
        return STANDING_NOTHING;
    Standing standing =
        write ? target_write(&plan->target, path, bytes, mode, plan->extraction->force)
              : target_inspect(&plan->target, path, bytes, mode);
    if (standing == STANDING_FAILURE || (write && standing >= STANDING_DIFFERENT))
        fail(plan->reader, EXIT_IO, buffer_string(&plan->target.failure));
    return standing;
}

static void find_conflicts(Plan *plan) {
    Reader *reader = plan->reader;
    uint32_t conflicts = 0, differing = 0;
    Buffer last = {0}; /* one obstacle may stand in the way of many files */
    for (uint32_t i = 0; i < plan->count && reader_ok(reader); i++) {
        Placement *placement = &plan->placements[i];
        Standing standing = placement->is_wanted ? visit(plan, placement, false) : STANDING_NOTHING;
        plan->extraction->unchanged += standing == STANDING_SAME;
        placement->is_wanted &= standing != STANDING_SAME;
        bool differs = standing == STANDING_DIFFERENT && !plan->extraction->force;
        if ((!differs && standing != STANDING_OBSTACLE) ||
            slice_equal(buffer_slice(&last), buffer_slice(&plan->target.failure)))
            continue;
        differing += differs;
        buffer_add(buffer_clear(&last), buffer_slice(&plan->target.failure));
        if (++conflicts <= MAX_CONFLICTS_SHOWN)
            command_error(reader->arguments, EXIT_BAD_INPUT, "%s", buffer_string(&last));
    }
    buffer_free(&last);
    if (conflicts && reader_ok(reader))
        reader->status = command_error(
            reader->arguments, EXIT_BAD_INPUT, "%u conflict%s, so nothing is written%s", conflicts,
            conflicts == 1 ? "" : "s", differing ? "; --force replaces files that differ" : "");
}

bool extract_skills(Reader *reader, Extraction *extraction) {
    Plan plan = {reader, extraction, .target.path = extraction->folder,
                 .placements = calloc(reader->info.files + (size_t)1, sizeof(Placement))};
    if (!plan.placements)
        return reader_check(reader, SKILLRT_NO_MEMORY);
    place_files(&plan);
    find_conflicts(&plan);
    for (uint32_t i = 0; i < plan.count; i++) {
        if (plan.placements[i].is_wanted && reader_ok(reader))
            extraction->written += visit(&plan, &plan.placements[i], true) == STANDING_NOTHING;
        free(plan.placements[i].path);
    }
    free(plan.placements);
    target_close(&plan.target);
    return reader_ok(reader);
}
