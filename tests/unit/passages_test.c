/* Which texts stand for a skill, how a task is compared with them, and what damage can do. */
#include "formats/text/encoder.h"
#include "formats/text/encoder_passages.h"
#include "tests/unit/tiny_artifact.h"

#include <stdlib.h>

#define BODY                                                                                       \
    "# Locks\n\nThe **first** paragraph has a [link](https://example.com/a).\n\n"                  \
    "```\nlock table in a code block\n```\n\n- An item outside any list of uses\n\n"               \
    "A paragraph that leads to a list:\n\n## When to use\n\n- When a `migration` hangs "           \
    "forever\n\n"                                                                                  \
    "## When not to use\n\nQuestions about the weather today.\n\n## More\n\n"                      \
    "The second paragraph\nruns over two lines.\n\nThe third paragraph is left out.\n"

typedef struct {
    skillrt_library *library;
    Cursor *cursor;
    EncoderSearch *search;
} Reader;

/* The skill "table-locks" comes last, after some others. */
static Reader open_reader(Sandbox *sandbox, unsigned others) {
    for (unsigned i = 0; i < others; i++)
        tiny_skill(sandbox, arena_format(&sandbox->arena, "backup-%c", 'a' + i),
                   "Restore the backup of the index.", "Restore it.");
    tiny_skill(sandbox, "table-locks",
               "Finds who holds a lock. Ends the blocking session. Not for slow disks", BODY);
    Reader reader = {.library = tiny_artifact(sandbox)};
    reader.cursor = cursor_new(reader.library);
    reader.search = encoder_search_new(reader.cursor);
    assert_non_null(reader.search);
    return reader;
}

static void close_reader(Reader reader) {
    encoder_search_free(reader.search);
    cursor_free(reader.cursor);
    skillrt_close(reader.library);
}

/* A task that is a passage, word for word, has a cosine of 1 with it. */
static void stores_the_passages_that_say_when(void **state) {
    static const char *const passages[] = {
        "table locks. Finds who holds a lock. Ends the blocking session.",
        "table locks",
        "Finds who holds a lock.",
        "Ends the blocking session.",
        "The first paragraph has a link.",
        "When a migration hangs forever",
        "The second paragraph runs over two lines.",
    };
    Reader reader = open_reader(*state, 17);
    for (size_t i = 0; i < COUNT_OF(passages); i++) {
        assert_true(encoder_search_run(reader.search, slice_of(passages[i])));
        assert_true(encoder_best_passage(reader.search, 17) > 0.995F);
        assert_true(encoder_best_passage(reader.search, 16) < 0.9F);
        assert_true(encoder_best_exclusion(reader.search, 17) < 0.9F);
    }
    const PassageRange *ranges =
        (const void *)(reader.library->sections[SECTION_PASSAGES].data + sizeof(PassagesHeader));
    assert_int_equal(ranges[17].excluded - ranges[17].first, COUNT_OF(passages));

    assert_true(encoder_search_run(reader.search, SLICE("slow disks")));
    assert_true(encoder_best_exclusion(reader.search, 17) > 0.995F);
    assert_true(encoder_best_exclusion(reader.search, 16) == 0);
    assert_true(encoder_search_run(reader.search, SLICE("restore the backup of the index")));
    assert_true(encoder_centroid(reader.search, 0) > encoder_centroid(reader.search, 17) + 0.3F);
    assert_false(encoder_search_run(reader.search, SLICE("🦀")));
    assert_true(encoder_centroid(reader.search, 0) == 0 &&
                encoder_best_passage(reader.search, 0) == 0);
    close_reader(reader);
}

static float cosine_with_word(Reader reader, Buffer task, size_t at) {
    memset(task.data + at, 'x', strlen("lock"));
    assert_true(encoder_search_run(reader.search, buffer_slice(&task)));
    memcpy(task.data + at, "lock", sizeof "lock" - 1);
    return encoder_centroid(reader.search, 0);
}

static void a_long_task_is_read_at_both_ends(void **state) {
    Reader reader = open_reader(*state, 0);
    for (size_t words = 200; words < 300000; words *= 30) {
        Buffer task = arena_buffer(&((Sandbox *)*state)->arena);
        for (size_t i = 0; i < words; i++)
            buffer_add_string(&task, "lock ");
        assert_true(encoder_search_run(reader.search, buffer_slice(&task)));
        float plain = encoder_centroid(reader.search, 0);
        assert_true(cosine_with_word(reader, task, 0) != plain);
        assert_true(cosine_with_word(reader, task, words / 2 * 5) == plain);
        assert_true(cosine_with_word(reader, task, task.size - 5) != plain);
    }
    assert_false(encoder_search_run(reader.search, (Slice){0}));
    close_reader(reader);
}

static void cosines_do_not_depend_on_other_skills(void **state) {
    float cosines[2][2];
    for (unsigned i = 0; i < 2; i++) {
        Reader reader = open_reader(*state, 5 * i);
        assert_true(encoder_search_run(reader.search, SLICE("who holds the lock")));
        cosines[i][0] = encoder_centroid(reader.search, 5 * i);
        cosines[i][1] = encoder_best_passage(reader.search, 5 * i);
        close_reader(reader);
    }
    assert_memory_equal(cosines[0], cosines[1], sizeof cosines[0]);
}

/* An allocation of its own, so that a sanitizer sees any read past its end. Half of the damage is
 * aimed at the headers: the section's, or that of the encoder's words. */
static SectionView damaged_copy(SectionView view, size_t header, Random *random) {
    size_t size =
        random_below(random, 16) ? view.size : 1 + random_below(random, (uint32_t)view.size);
    char *copy = malloc(size);
    assert_non_null(copy);
    memcpy(copy, view.data, size);
    for (uint32_t left = 1 + random_below(random, 3); left; left--) {
        size_t at = random_below(random, 2) ? header + random_below(random, sizeof(EncoderHeader))
                                            : random_below(random, (uint32_t)size);
        size_t run = random_below(random, 4) ? 1 : 400;
        memset(copy + at % size, (int)random_below(random, 256), MIN(run, size - at % size));
    }
    return (SectionView){.data = copy, .size = size};
}

static void damage_is_reported_or_leaves_cosines(void **state) {
    Reader reader = open_reader(*state, 2);
    size_t words =
        encoder_weights_size((const void *)reader.library->sections[SECTION_ENCODER].data);
    Random random = {5};
    unsigned refused = 0;
    for (unsigned trial = 0; trial < 1200; trial++) {
        skillrt_library library = *reader.library;
        SectionView *view = &library.sections[trial % 3 ? SECTION_ENCODER : SECTION_PASSAGES];
        *view = damaged_copy(*view, trial % 3 == 1 ? words : 0, &random);
        skillrt_status status;
        assert_null(check_cosines(&library, SLICE("lock the table, zap 🦀"), &status));
        refused += status != SKILLRT_OK;
        free((void *)view->data);
    }
    assert_in_range(refused, 100, 600);
    close_reader(reader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOXED(stores_the_passages_that_say_when),
        SANDBOXED(a_long_task_is_read_at_both_ends),
        SANDBOXED(cosines_do_not_depend_on_other_skills),
        SANDBOXED(damage_is_reported_or_leaves_cosines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
