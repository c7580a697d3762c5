#include "compiler/tools/install/extract.h"

#include "compiler/support/path.h"
#include "compiler/tools/install/staging.h"
#include "compiler/tools/install/stored_library.h"
#include "compiler/tools/package/written_paths.h"

/* A file of a skill, or else a licence. */
typedef struct {
    const char *path;
    const File *file;
    Slice bytes;
    Slice folder;      /* of its skill, if it lies in that */
    TargetState state; /* what was there before */
} Output;

typedef struct {
    Arena *arena, scratch;
    const Library *library;
    ARRAY(Output) outputs;
    Map paths; /* of the outputs, and of the folders that hold them */
} Extractor;

static bool is_output(const Extractor *e, const char *path) {
    return map_get(&e->paths, slice_of(path)) != NONE;
}

static void add_output(Extractor *e, const Skill *skill, Output output) {
    if (is_output(e, output.path))
        return;
    if (strcmp(skill->path, ".") != 0 &&
        path_is_within(slice_of(output.path), slice_of(skill->path)))
        output.folder = slice_of(skill->path);
    *map_at(e->arena, &e->paths, slice_of(output.path)) = 0;
    for (const Entry *entry = output.file ? output.file->entry : NULL; entry; entry = entry->parent)
        *map_at(e->arena, &e->paths, slice_of(entry->path)) = 0;
    PUSH(e->arena, e->outputs, output);
}

/* SKILL.md comes last, since a folder is no skill without it. */
static void add_skill(Extractor *e, const Skill *skill) {
    const Tree *tree = &e->library->tree;
    Range licences = covering_licences(&tree->licences, slice_of(skill->path));
    for (uint32_t i = licences.first; i < licences.first + licences.count; i++) {
        const Licence *licence = &tree->licences.files.items[i];
        const Entry *stored = tree_find(tree, slice_of(licence->path));
        add_output(e, skill,
                   (Output){licence->path, stored ? stored->file : NULL, .bytes = licence->bytes});
    }
    for (uint32_t i = skill->files.count; i--;)
        add_output(e, skill, (Output){skill->files.items[i]->path, .file = skill->files.items[i]});
}

static TargetState visit(Extractor *e, Reader *reader, Batch *batch, const Output *output,
                         bool write) {
    arena_reset(&e->scratch);
    const File *file = output->file;
    Slice bytes = file ? load_file(&e->scratch, e->library, file)->bytes : output->bytes;
    batch->status = MAX(batch->status, reader->status);
    return (write ? batch_write : batch_check)(batch, slice_of(output->path), bytes,
                                               file && file->entry->executable ? 0755 : 0644);
}

static void report_dead_links(Extractor *e, const Arguments *arguments, const File *stored) {
    arena_reset(&e->scratch);
    File *file = load_file(&e->scratch, e->library, stored);
    parse_loose_file(&e->scratch, file);
    WrittenPaths paths = find_written_paths(&e->scratch, &e->library->tree, file);
    FOR_EACH (const WrittenPath, written, paths) {
        const Entry *entry = written->target.entry;
        if (entry && is_output(e, entry->path))
            continue;
        const Skill *owner = entry ? entry_skill(entry) : NULL;
        const char *cause = entry ? "it is not extracted" : "the artifact holds no such file";
        print_warning(arguments, "%s:%u: the link to '%.*s' is dead: %s%s%s", file->path,
                      file_line_at(file, written->place.start), SLICE_ARGS(written->target.written),
                      cause, owner ? "; add --only " : "", owner ? owner->path : "");
    }
}

/* What lies outside the skills comes first, so that each skill changes in one step. */
static void write_outputs(Extractor *e, Reader *reader, Batch *batch, Extraction *extraction) {
    Staging staging = staging_begin(e->arena, batch);
    for (int in_skills = 0; in_skills <= 1; in_skills++)
        FOR_EACH (const Output, output, e->outputs) {
            if (output->state == TARGET_SAME || (output->folder.size > 0) != in_skills)
                continue;
            staging_enter(&staging, output->folder);
            if (visit(e, reader, batch, output, true) != TARGET_ABSENT)
                continue;
            extraction->written++;
            if (output->state == TARGET_DIFFERENT)
                print_warning(reader->arguments, "%s/%s differed, and is replaced",
                              extraction->folder, output->path);
        }
    staging_end(&staging);
}

bool extract_skills(Arena *arena, Reader *reader, Extraction *extraction) {
    Extractor e = {arena, {.escape = arena->escape}, .library = stored_library(arena, reader)};
    if (!reader_ok(reader))
        return false;
    FOR_EACH (Skill *, skill, e.library->skills)
        if (!extraction->chosen || extraction->chosen[(*skill)->index])
            add_skill(&e, *skill);
    Batch batch = {reader->arguments, {.path = extraction->folder}, .force = extraction->force};
    FOR_EACH (Output, output, e.outputs) {
        output->state = visit(&e, reader, &batch, output, false);
        extraction->unchanged += output->state == TARGET_SAME;
    }
    if (batch_is_clear(&batch))
        write_outputs(&e, reader, &batch, extraction);
    reader->status = batch_close(&batch);
    FOR_EACH (const Output, output, e.outputs)
        if (reader_ok(reader) && output->file && file_is_markdown(output->file))
            report_dead_links(&e, reader->arguments, output->file);
    arena_free(&e.scratch);
    return reader_ok(reader);
}
