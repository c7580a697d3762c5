#include "compiler/tools/revise/principles.h"

#include "compiler/driver/driver.h"

#define MAX_PRINCIPLES 2
#define ADVICE_TOKENS 700

static Snapshot built_in_sources(Arena *arena) {
    Snapshot snapshot = {.arena = arena};
#define PRINCIPLE(path, ...)                                                                       \
    {                                                                                              \
        static const unsigned char text[] = {__VA_ARGS__};                                         \
        snapshot_put(&snapshot, path, slice_of((const char *)text));                               \
    }
#include "principles.inc"
#undef PRINCIPLE
    return snapshot;
}

static const char *compile_built_in(const Scratch *scratch) {
    const char *folder = scratch_path(scratch, "principles");
    Snapshot sources = built_in_sources(scratch->c->arena);
    if (!scratch_check(scratch, snapshot_create(&sources, folder)))
        return NULL;
    Options options = {.directory = folder,
                       .root = folder,
                       .no_git = true,
                       .output = scratch_path(scratch, "principles.skb"),
                       .threads = 1};
    Compilation *c = compilation_new(scratch->c->arena, &options);
    analyse(c);
    generate(c);
    if (compilation_outcome(c) != EXIT_OK)
        run_fail(scratch->c->run, EXIT_IO, "cannot compile the repair principles: %s",
                 c->run->failure ? c->run->failure : "they have errors");
    compilation_free(c);
    return scratch->c->run->failure ? NULL : options.output;
}

bool principles_open(Principles *principles, const Scratch *scratch, const char *path) {
    path = path ? path : compile_built_in(scratch);
    if (!path)
        return false;
    skillrt_error error;
    if (skillrt_open(path, SKILLRT_OPEN_VERIFY, &principles->library, &error) != SKILLRT_OK)
        run_fail(scratch->c->run, EXIT_IO, "%s: %s", path, error.message);
    else if (skillrt_context_new(principles->library, &principles->context) != SKILLRT_OK)
        run_fail(scratch->c->run, EXIT_IO, "out of memory");
    return !scratch->c->run->failure;
}

void principles_close(Principles *principles) {
    if (principles->context)
        skillrt_context_free(principles->context);
    if (principles->library)
        skillrt_close(principles->library);
}

Advice principles_advise(const Principles *principles, Compilation *c, Slice evidence) {
    skillrt_query query = {sizeof query, .text = arena_string(c->arena, evidence),
                           .limit = MAX_PRINCIPLES};
    skillrt_budget budget = {sizeof budget, .tokens = ADVICE_TOKENS};
    const skillrt_brief *brief = NULL;
    Advice advice = {0};
    skillrt_status status = skillrt_bundle(principles->context, &query, &budget, &brief);
    for (size_t i = 0; status == SKILLRT_OK && i < brief->skill_count; i++) {
        skillrt_skill skill = {.size = sizeof skill};
        status = skillrt_skill_at(principles->context, brief->skills[i]->ref.index, &skill);
        PUSH(c->arena, advice.names, arena_string(c->arena, slice_of(skill.name)));
    }
    if (status != SKILLRT_OK)
        run_fail(c->run, EXIT_IO, "cannot read the repair principles: %s",
                 skillrt_message(principles->context));
    else if (advice.names.count)
        advice.text = slice_of(arena_string(c->arena, (Slice){brief->text, brief->text_size}));
    return advice;
}
