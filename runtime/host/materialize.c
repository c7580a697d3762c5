#include "runtime/host/materialize.h"

#include "runtime/host/extract.h"
#include "runtime/host/target.h"

#include <stdlib.h>

#define VERSION_DIGITS 12

typedef struct {
    skillrt_context *context;
    skillrt_status status; /* the first failure */
    skillrt_info info;
    bool *chosen; /* for each skill */
    const char *folder;
    char version[VERSION_DIGITS + 1];
    Buffer *notes;
} Job;

static bool check(Job *job, skillrt_status status) {
    if (job->status == SKILLRT_OK)
        job->status = status;
    return job->status == SKILLRT_OK;
}

bool add_absolute_path(Buffer *out, const char *path) {
    size_t start = out->size;
    if (path[0] != '/') {
        char *here = realpath(".", NULL);
        if (!here)
            return false;
        buffer_add_string(out, strcmp(here, "/") == 0 ? "" : here);
        free(here);
    }
    for (Slice rest = slice_of(path); rest.size;) {
        Slice name = slice_take(&rest, '/');
        if (name.size && !slice_is(name, "."))
            buffer_format(out, "/%.*s", SLICE_ARGS(name));
    }
    buffer_add_string(out, out->size > start ? "" : "/");
    return !out->failed;
}

static Job begin(skillrt_context *context, const char *folder, Buffer *root, Buffer *notes) {
    Job job = {context, .info.size = sizeof job.info, .folder = folder, .notes = notes};
    if (!check(&job, skillrt_describe(context, &job.info)))
        return job;
    for (size_t i = 0; i < VERSION_DIGITS; i++)
        job.version[i] = "0123456789abcdef"[job.info.source_digest[i / 2] >> (i % 2 ? 0 : 4) & 15];
    if (!*folder || !add_absolute_path(root, folder)) {
        buffer_format(notes, "Cannot find the folder '%s'\n", folder);
        check(&job, SKILLRT_IO);
    }
    buffer_format(root, "/%s", job.version);
    job.chosen = calloc(job.info.skills + (size_t)1, sizeof *job.chosen);
    check(&job, job.chosen && !root->failed ? SKILLRT_OK : SKILLRT_NO_MEMORY);
    return job;
}

static void write_file(Job *job, Target *target, const char *skill_id, uint32_t index) {
    skillrt_file file = {.size = sizeof file};
    Slice bytes = {0};
    if (!check(job, skillrt_file_at(job->context, index, &file)) ||
        !check(job, skillrt_read(job->context, (skillrt_ref){SKILLRT_FILE, index}, SKILLRT_FULL,
                                 &bytes.data, &bytes.size)))
        return;
    Buffer path = {0};
    buffer_format(&path, "%s/", job->version);
    file_add_root_path(&path, skill_id, file.path);
    TargetState state = check(job, path.failed ? SKILLRT_NO_MEMORY : SKILLRT_OK)
                            ? target_write(target, buffer_slice(&path), bytes, file.mode, false)
                            : TARGET_ABSENT;
    if (state >= TARGET_DIFFERENT)
        buffer_format(job->notes, "%s %s\n",
                      state == TARGET_DIFFERENT ? "Changed on disk, and left so:" : "Cannot write",
                      buffer_string(&target->failure));
    check(job, state > TARGET_DIFFERENT ? SKILLRT_IO : SKILLRT_OK);
    buffer_free(&path);
}

/* A script may reach into a prerequisite by a relative path. */
static void choose(Job *job, uint32_t skill) {
    if (job->status == SKILLRT_OK && !job->chosen[skill])
        check(job, mark_requirements(job->context, skill, job->chosen));
}

static skillrt_status finish(Job *job, const skillrt_query *view) {
    Target target = {.path = job->folder};
    for (uint32_t i = 0; job->status == SKILLRT_OK && i < job->info.skills; i++) {
        skillrt_skill skill = {.size = sizeof skill};
        skillrt_reason reason = SKILLRT_SHOWN;
        if (job->chosen[i] &&
            (!view || check(job, skillrt_visibility(job->context, view, i, &reason))) &&
            reason == SKILLRT_SHOWN)
            check(job, skillrt_skill_at(job->context, i, &skill));
        for (uint32_t k = 0; job->status == SKILLRT_OK && k < skill.files.count; k++)
            write_file(job, &target, skill.id, skill.files.first + k);
    }
    target_close(&target);
    free(job->chosen);
    return job->status;
}

/* `path` begins where a path in the text leaves FOLDER/VERSION. */
static void choose_along(Job *job, Slice path) {
    Buffer id = {0};
    for (size_t i = 0; i < path.size; i++) {
        skillrt_ref ref;
        bool ends = ascii_is_space(path.data[i]) || is_one_of(path.data[i], "`),;<");
        if ((ends || path.data[i] == '/') && id.size > 1 &&
            skillrt_find(job->context, buffer_string(&id) + 1, &ref) == SKILLRT_OK &&
            ref.type == SKILLRT_SKILL)
            choose(job, ref.index);
        if (ends)
            break;
        if (!is_one_of(path.data[i], "'\""))
            buffer_add_byte(&id, path.data[i]);
    }
    buffer_free(&id);
}

/* By ${CLAUDE_PLUGIN_ROOT}, a skill may name the script of one that it does not require. */
static void choose_named(Job *job, Slice text) {
    while (text.size) {
        text = slice_from(text, slice_find(text, slice_of(job->version)) + VERSION_DIGITS);
        choose_along(job, text);
    }
}

static void choose_for(Job *job, const skillrt_brief *brief) {
    for (size_t i = 0; i < brief->skill_count; i++) {
        skillrt_skill skill = {.size = sizeof skill};
        uint32_t index = brief->skills[i]->ref.index;
        if (check(job, skillrt_skill_at(job->context, index, &skill)) && skill.files.count > 1 &&
            brief->skills[i]->level != SKILLRT_SUMMARY)
            choose(job, index);
    }
    choose_named(job, (Slice){brief->text, brief->text_size});
}

skillrt_status materialize_bundle(skillrt_context *context, const skillrt_query *query,
                                  skillrt_budget budget, const char *folder,
                                  const skillrt_brief **brief, Buffer *notes) {
    if (!folder)
        return skillrt_bundle(context, query, &budget, brief);
    Buffer root = {0};
    Job job = begin(context, folder, &root, notes);
    budget.folder = buffer_string(&root);
    if (job.status == SKILLRT_OK && check(&job, skillrt_bundle(context, query, &budget, brief)))
        choose_for(&job, *brief);
    buffer_free(&root);
    return finish(&job, query);
}

static skillrt_file file_of(Job *job, skillrt_ref ref) {
    skillrt_skill skill = {.size = sizeof skill};
    skillrt_atom atom = {.size = sizeof atom};
    skillrt_file file = {.size = sizeof file};
    if (ref.type == SKILLRT_SKILL && check(job, skillrt_skill_at(job->context, ref.index, &skill)))
        ref.index = skill.files.first;
    if (ref.type == SKILLRT_ATOM && check(job, skillrt_atom_at(job->context, ref.index, &atom)))
        ref.index = atom.file;
    check(job, skillrt_file_at(job->context, ref.index, &file));
    return file;
}

skillrt_status materialize_read(skillrt_context *context, const skillrt_query *view,
                                skillrt_ref ref, skillrt_level level, const char *folder,
                                Slice *text, Buffer *root, Buffer *notes) {
    skillrt_status status = skillrt_read(context, ref, level, &text->data, &text->size);
    if (!folder || status != SKILLRT_OK)
        return status;
    Job job = begin(context, folder, root, notes);
    skillrt_file file = file_of(&job, ref);
    if (file.is_markdown &&
        check(&job, skillrt_expand(context, file.skill, buffer_string(root), text->data, text->size,
                                   &text->data, &text->size)))
        choose_named(&job, *text);
    choose(&job, file.skill);
    status = finish(&job, view);
    if (status != SKILLRT_OK || file.is_markdown)
        return status;
    return skillrt_read(context, ref, level, &text->data,
                        &text->size); /* writing has read others */
}
