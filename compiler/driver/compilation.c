#include "compiler/driver/compilation.h"

#include "compiler/passes/source/source.h"

Compilation *compilation_new(Arena *arena, const Options *options) {
    Compilation *c = NEW(arena, Compilation);
    c->options = *options;
    c->pool = pool_new(arena, options->threads);
    c->worker = pool_worker(c->pool, 0);
    c->arena = &c->worker->arena;
    return c;
}

void compilation_free(Compilation *c) {
    pool_stop(c->pool);
    source_close(c->tree.source);
    pool_free(c->pool);
}

void compilation_fail(Compilation *c, ExitStatus status, const char *format, ...) {
    if (c->failure)
        return;
    va_list arguments;
    va_start(arguments, format);
    c->failure = arena_vformat(c->arena, format, arguments);
    va_end(arguments);
    c->status = status;
}

typedef struct {
    const Compilation *c;
    FileJob *file_job;
    SkillJob *skill_job;
} Round;

static void run_file_job(Worker *worker, void *context, size_t index) {
    const Round *round = context;
    round->file_job(round->c, worker, round->c->files.items[index]);
}

static void run_skill_job(Worker *worker, void *context, size_t index) {
    const Round *round = context;
    round->skill_job(round->c, worker, round->c->skills.items[index]);
}

void for_each_file(Compilation *c, FileJob *job) {
    pool_run(c->pool, c->files.count, run_file_job, &(Round){c, .file_job = job});
}

void for_each_skill(Compilation *c, SkillJob *job) {
    pool_run(c->pool, c->skills.count, run_skill_job, &(Round){c, .skill_job = job});
}

void compilation_list_files(Compilation *c) {
    c->files.count = 0;
    for (uint32_t i = 0; i < c->skills.count; i++) {
        Skill *skill = c->skills.items[i];
        skill->index = i;
        FOR_EACH (File *, file, skill->files) {
            (*file)->index = c->files.count;
            PUSH(c->arena, c->files, *file);
        }
    }
}
