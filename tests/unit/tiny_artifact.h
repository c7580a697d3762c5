/* Artifacts with the tiny encoder, and a check that holds however their sections are damaged. */
#ifndef TESTS_UNIT_TINY_ARTIFACT_H
#define TESTS_UNIT_TINY_ARTIFACT_H

#include "compiler/driver/driver.h"
#include "runtime/search/encoder.h"
#include "tests/unit/tiny_bert.h"

#include <math.h>

/* Compiles the sandbox's folder "tree". */
static inline skillrt_library *tiny_artifact(Sandbox *sandbox) {
    Arena *arena = &sandbox->arena;
    TinyBert bert = tiny_bert(arena, (TinyChange){0});
    for (const ModelFile *file = bert.files; file->name; file++)
        sandbox_write(sandbox, arena_format(arena, "model/%s", file->name), file->bytes);
    Options options = {.directory = arena_format(arena, "%s/tree", sandbox->folder),
                       .encoder = arena_format(arena, "%s/model", sandbox->folder),
                       .output = arena_format(arena, "%s/tree.skb", sandbox->folder),
                       .no_git = true};
    Compilation *c = compilation_new(arena, &options);
    analyse(c);
    generate(c);
    compilation_free(c);
    skillrt_library *library = NULL;
    assert_int_equal(skillrt_open(options.output, SKILLRT_OPEN_COPY, &library, NULL), SKILLRT_OK);
    return library;
}

static inline void tiny_skill(Sandbox *sandbox, const char *name, const char *description,
                              const char *body) {
    const char *text = arena_format(&sandbox->arena, "---\nname: %s\ndescription: %s\n---\n\n%s\n",
                                    name, description, body);
    sandbox_write(sandbox, arena_format(&sandbox->arena, "tree/%s/SKILL.md", name), slice_of(text));
}

/* Returns what is wrong, or NULL. `status` tells whether the reader met damage. */
static inline const char *check_cosines(const skillrt_library *library, Slice task,
                                        skillrt_status *status) {
    Cursor *cursor = cursor_new(library);
    EncoderSearch *search = encoder_search_new(cursor);
    *status = cursor->status;
    const char *fault =
        *status == (search ? SKILLRT_OK : SKILLRT_DAMAGED) ? NULL : "a wrong status";
    if (search)
        encoder_search_run(search, task);
    for (uint32_t skill = 0; search && skill < library->skill_count; skill++)
        if (!(fabsf(encoder_centroid(search, skill)) <= 1 &&
              fabsf(encoder_best_passage(search, skill)) <= 1 &&
              fabsf(encoder_best_exclusion(search, skill)) <= 1))
            fault = "a cosine is out of range";
    encoder_search_free(search);
    cursor_free(cursor);
    return fault;
}

#endif
