/*
 * The record lists each file that was written, with its digest. A file whose digest is listed is
 * ours to replace or remove; any other is the user's. Before anything changes, the new digests are
 * added to the record, and the old ones are dropped only at the end. So wherever a run is killed,
 * the next one still knows every file, and finishes the work. Each skill changes in one step.
 */
#include "compiler/tools/install/install.h"

#include "compiler/support/path.h"
#include "compiler/tools/install/staging.h"
#include "compiler/tools/install/stored_library.h"
#include "compiler/tools/package/copy.h"
#include "formats/artifact/ids.h"
#include "runtime/host/sha256.h"

#define RECORD_HEADING "# skillc install wrote these files, and will replace or remove them.\n"
#define MAX_FOLDER_SIZE 200

typedef struct {
    CopiedFile file;
    TargetState state;
} Output;

typedef struct {
    Slice path;
    const CopiedFile *file; /* to write; NULL removes the path */
    uint32_t number;
} Step;

typedef ARRAY(Step) Steps;

typedef struct {
    Arena *arena, scratch;
    Reader *reader;
    Installation *installation;
    Batch batch;
    ARRAY(Output) outputs;
    Map wanted;       /* the outputs, by path */
    Buffer record;    /* its new lines */
    Slice old_record; /* and its old ones */
    Map old_lines, old_paths;
    ARRAY(Slice) stale;     /* written before, and no longer wanted */
    Map stale_folders;      /* that hold those */
    ARRAY(Slice) overruled; /* the user's files that --force replaces or removes */
    ARRAY(const char *) warnings;
} Installer;

static bool holds(const Map *set, Slice key) {
    return map_get(set, key) != NONE;
}

static bool is_folder_name(Slice name) {
    for (size_t i = 0; i < name.size; i++)
        if (is_ascii(name.data[i]) && !ascii_is_alnum(name.data[i]) &&
            !is_one_of(name.data[i], i ? "-_." : "_"))
            return false;
    return name.size && name.size <= MAX_FOLDER_SIZE;
}

/* Letter case does not set two folders apart on every system. */
static bool claim(Arena *arena, Map *taken, Slice name) {
    char *key = arena_string(arena, name);
    for (char *c = key; *c; c++)
        *c = ascii_lower(*c);
    bool is_free = !holds(taken, slice_of(key));
    *map_at(arena, taken, slice_of(key)) = 0;
    return is_free;
}

/* For a skill that cannot have its name: @acme/pdf gives acme-pdf. */
static const char *folder_from_id(Arena *arena, Map *taken, const char *id) {
    Buffer name = arena_buffer(arena);
    for (const char *c = id; *c && name.size < MAX_FOLDER_SIZE; c++)
        if (ascii_is_alnum(*c) || name.size)
            buffer_add_byte(&name, (char)(ascii_is_alnum(*c) ? *c : '-'));
    const char *stem = name.size ? buffer_string(&name) : "skill", *folder = stem;
    for (unsigned number = 2; !claim(arena, taken, slice_of(folder)); number++)
        folder = arena_format(arena, "%s-%u", stem, number);
    return folder;
}

/* The library's own skills have the first claim to a name, and then those of other sources. */
static const char **choose_folders(Installer *in, const Library *library) {
    const char **folders = NEW_ARRAY(in->arena, const char *, library->skills.count);
    const bool *chosen = in->installation->chosen;
    Map taken = {0};
    for (int round = 0; round < 3; round++)
        for (uint32_t i = 0; i < library->skills.count; i++) {
            const Skill *skill = library->skills.items[i];
            if (folders[i] || (chosen && !chosen[i]) || (round == 0 && skill->path[0] == '@'))
                continue;
            Slice name =
                is_folder_name(skill->name) ? skill->name : path_name(slice_of(skill->path));
            if (is_folder_name(name) && claim(in->arena, &taken, name)) {
                folders[i] = arena_string(in->arena, name);
            } else if (round == 2) {
                folders[i] = folder_from_id(in->arena, &taken, skill->path);
                PUSH(in->arena, in->warnings,
                     arena_format(in->arena, "%s is in the folder %s, since its name '%.*s' is %s",
                                  skill->path, folders[i], SLICE_ARGS(skill->name),
                                  is_folder_name(name) ? "taken" : "no name for a folder"));
            }
        }
    return folders;
}

/* SKILL.md comes last, since a folder is no skill without it. */
static void plan_skill(Installer *in, const Library *library, const Skill *skill,
                       const char *const *folders) {
    SkillCopy copy = {in->arena, library, skill, folders[skill->index], .neighbours = folders};
    FOR_EACH (File *, file, skill->files)
        if (!file_is_outside(*file))
            copy_add_file(&copy, load_file(in->arena, library, *file));
    copy_add_licences(&copy);
    copy_mend_links(&copy);
    for (uint32_t i = copy.files.count; i--;) {
        *map_at(in->arena, &in->wanted, slice_of(copy.files.items[i].path)) = 0;
        PUSH(in->arena, in->outputs, (Output){.file = copy.files.items[i]});
    }
    FOR_EACH (const char *, message, copy.dead_links)
        PUSH(in->arena, in->warnings, *message);
}

/* The digest, a space, and the path. */
static Slice record_line(Arena *arena, Slice path, Slice bytes) {
    uint8_t digest[SHA256_SIZE];
    sha256_of(bytes, digest);
    Buffer line = arena_buffer(arena);
    buffer_format(&line, "%s ", sha256_hex(digest).text);
    for (size_t i = 0; i < path.size; i++)
        if (is_one_of(path.data[i], "%\r\n"))
            buffer_format(&line, "%%%02X", (unsigned)path.data[i]);
        else
            buffer_add_byte(&line, path.data[i]);
    return buffer_slice(&line);
}

static void take_line(Installer *in, Slice line) {
    *map_at(in->arena, &in->old_lines, line) = 0;
    Buffer decoded = arena_buffer(in->arena);
    percent_decode(&decoded, slice_from(line, 2 * SHA256_SIZE + 1));
    Slice path = buffer_slice(&decoded);
    if (!path_is_safe(path) || holds(&in->old_paths, path))
        return;
    *map_at(in->arena, &in->old_paths, path) = 0;
    if (holds(&in->wanted, path))
        return;
    PUSH(in->arena, in->stale, path);
    while ((path = path_folder(path)).size)
        *map_at(in->arena, &in->stale_folders, path) = 0;
}

static void read_record(Installer *in) {
    Slice path = slice_of(in->installation->record);
    Buffer text = arena_buffer(in->arena);
    target_read(&in->batch.target, path, &text);
    Slice lines = buffer_slice(&text);
    if (!slice_equal(slice_trim(slice_take(&lines, '\n')), slice_trim(SLICE(RECORD_HEADING)))) {
        batch_check(&in->batch, path, SLICE(""), 0644);
        return;
    }
    for (in->old_record = lines; lines.size;) {
        Slice line = slice_take(&lines, '\n');
        line.size -= slice_ends_with(line, SLICE("\r"));
        take_line(in, line);
    }
}

static void write_record(Installer *in, Slice old_lines) {
    Buffer text = arena_buffer(in->arena);
    buffer_add_string(&text, RECORD_HEADING);
    buffer_add(&text, buffer_slice(&in->record));
    buffer_add(&text, old_lines);
    batch_write(&in->batch, slice_of(in->installation->record), buffer_slice(&text), 0644);
}

/* Of a file that is about to be replaced or removed. */
static void check_is_ours(Installer *in, Slice path) {
    arena_reset(&in->scratch);
    Buffer bytes = arena_buffer(&in->scratch);
    bool is_ours =
        target_read(&in->batch.target, path, &bytes)
            ? holds(&in->old_lines, record_line(&in->scratch, path, buffer_slice(&bytes)))
            : target_inspect(&in->batch.target, path, SLICE(""), 0) != TARGET_DIFFERENT;
    if (is_ours) /* or it is gone; one that cannot be read may be anyone's */
        return;
    if (in->installation->force)
        PUSH(in->arena, in->overruled, path);
    else
        batch_refuse(&in->batch, path,
                     holds(&in->old_paths, path) ? "has been edited since it was installed"
                                                 : "exists, and skillc install did not write it");
}

/* Whether a file takes the place of a stale folder, or its folder that of a stale file. */
static bool replaces_stale(const Installer *in, Slice path) {
    bool found = holds(&in->stale_folders, path);
    while (!found && (path = path_folder(path)).size)
        found = holds(&in->old_paths, path);
    return found;
}

static void check_output(Installer *in, Output *output) {
    const CopiedFile *file = &output->file;
    Slice path = slice_of(file->path);
    if (!replaces_stale(in, path))
        output->state = batch_check(&in->batch, path, file->bytes, file->mode);
    if (output->state == TARGET_DIFFERENT)
        check_is_ours(in, path);
    /* The user's own copy of the same bytes stays the user's. */
    if (output->state != TARGET_SAME || holds(&in->old_paths, path)) {
        buffer_add(&in->record, record_line(in->arena, path, file->bytes));
        buffer_add_byte(&in->record, '\n');
    }
}

static Slice top_folder(Slice path) {
    return slice_contains(path, SLICE("/")) ? slice_take(&path, '/') : SLICE("");
}

static int compare_steps(const void *left, const void *right) {
    const Step *a = left, *b = right;
    int order = slice_compare(top_folder(a->path), top_folder(b->path));
    return order ? order : ORDER(a->number, b->number);
}

/* Skill by skill, removals first. The record has each SKILL.md after its other files, so even where
 * a folder cannot be staged, going backwards ends a skill at once. */
static Steps plan_steps(Installer *in) {
    Steps steps = {0};
    for (uint32_t i = in->stale.count, number = 0; i--; number++)
        PUSH(in->arena, steps, (Step){in->stale.items[i], NULL, number});
    FOR_EACH (const Output, output, in->outputs) {
        Step step = {slice_of(output->file.path), &output->file, steps.count};
        if (output->state == TARGET_SAME)
            in->installation->unchanged++;
        else
            PUSH(in->arena, steps, step);
    }
    SORT(steps, compare_steps);
    return steps;
}

static void take_step(Installer *in, const Step *step) {
    Installation *installation = in->installation;
    Slice rest = step->path, folder = slice_take(&rest, '/');
    if (step->file) {
        installation->written += batch_write(&in->batch, step->path, step->file->bytes,
                                             step->file->mode) == TARGET_ABSENT;
    } else if (batch_remove(&in->batch, step->path)) {
        installation->removed++;
        if (slice_is(rest, ENTRY_FILE_NAME))
            print_warning(in->reader->arguments, "%s/%.*s is removed", installation->folder,
                          SLICE_ARGS(folder));
    }
}

static void apply(Installer *in) {
    Steps steps = plan_steps(in);
    Staging staging = staging_begin(in->arena, &in->batch);
    if (steps.count)
        write_record(in, in->old_record);
    FOR_EACH (const Slice, path, in->overruled)
        print_warning(in->reader->arguments, "%s/%.*s had changes of yours, and is %s",
                      in->installation->folder, SLICE_ARGS(*path),
                      holds(&in->wanted, *path) ? "replaced" : "removed");
    FOR_EACH (const Step, step, steps) {
        staging_enter(&staging, top_folder(step->path));
        take_step(in, step);
    }
    staging_end(&staging);
    write_record(in, SLICE(""));
}

bool install_skills(Arena *arena, Reader *reader, Installation *installation) {
    Installer in = {
        arena,
        {.escape = arena->escape},
        reader,
        installation,
        {reader->arguments, {.path = installation->folder}, .force = installation->force},
        .record = arena_buffer(arena)};
    const Library *library = stored_library(arena, reader);
    const char **folders = choose_folders(&in, library);
    FOR_EACH (Skill *, skill, library->skills)
        if (reader_ok(reader) && folders[(*skill)->index])
            plan_skill(&in, library, *skill, folders);
    if (!reader_ok(reader))
        return false;
    read_record(&in);
    in.batch.force = true; /* from here on, check_is_ours decides */
    FOR_EACH (Output, output, in.outputs)
        check_output(&in, output);
    FOR_EACH (const Slice, path, in.stale)
        check_is_ours(&in, *path);
    if (batch_is_clear(&in.batch))
        apply(&in);
    FOR_EACH (const char *, warning, in.warnings)
        if (batch_is_clear(&in.batch))
            print_warning(reader->arguments, "%s", *warning);
    arena_free(&in.scratch);
    reader->status = batch_close(&in.batch);
    return reader_ok(reader);
}
