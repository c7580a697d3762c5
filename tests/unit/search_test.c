/* Searching through the C interface: atoms' scores, a reused context, and a ruined index. */
#include "runtime/api/context.h"
#include "runtime/artifact/lookup.h"
#include "tests/support/testing.h"

#include <math.h>

typedef struct {
    skillrt_library *library;
    skillrt_context *context;
} Opened;

static Opened open_tree(Sandbox *sandbox) {
    Opened opened;
    const char *path = sandbox_build(sandbox, "tree");
    assert_int_equal(skillrt_open(path, SKILLRT_OPEN_COPY, &opened.library, NULL), SKILLRT_OK);
    assert_int_equal(skillrt_context_new(opened.library, &opened.context), SKILLRT_OK);
    return opened;
}

static void close_tree(Opened opened) {
    skillrt_context_free(opened.context);
    skillrt_close(opened.library);
}

static void write_skill(Sandbox *sandbox, const char *name, const char *extra, const char *body) {
    Arena *arena = &sandbox->arena;
    sandbox_write(sandbox, arena_format(arena, "tree/%s/SKILL.md", name),
                  slice_of(arena_format(arena, "---\nname: %s\ndescription: Helps.\n%s---\n%s",
                                        name, extra, body)));
}

static Ranking run(skillrt_context *context, const skillrt_query *query) {
    const skillrt_hit *const *hits;
    size_t count;
    assert_int_equal(skillrt_search(context, query, &hits, &count), SKILLRT_OK);
    return (Ranking){hits[0], count};
}

static float atom_score(skillrt_context *context, const char *id) {
    skillrt_ref ref;
    float score = -1;
    assert_int_equal(skillrt_find(context, id, &ref), SKILLRT_OK);
    search_score_atoms(context->searcher, (Range){ref.index, 1}, &score);
    return score;
}

static void atoms_score_by_their_own_words(void **state) {
    Buffer filler = arena_buffer(&((Sandbox *)*state)->arena);
    for (int i = 0; i < 2 * GROUP_ATOMS; i++)
        buffer_format(&filler, "# Part %d\n\nWord%d.\n\n", i, i);
    write_skill(*state, "early", "", buffer_string(&filler));
    write_skill(*state, "db", "",
                "# Vacuum\n\nRun it nightly.\n\n# Locks\n\nA vacuum takes one.\n\n"
                "# Roles\n\nGrant the least.\n");
    Opened opened = open_tree(*state);
    skillrt_query query = {sizeof query, .text = "the vacuums word17"};
    assert_int_equal(run(opened.context, &query).count, 2);
    assert_true(atom_score(opened.context, "db#vacuum") > atom_score(opened.context, "db#locks"));
    assert_true(atom_score(opened.context, "db#locks") > 0);
    assert_true(atom_score(opened.context, "db#roles") == 0);
    assert_true(atom_score(opened.context, "early#part-17") > 0);
    assert_true(atom_score(opened.context, "early#part-16") == 0);
    close_tree(opened);
}

enum {
    SKILLS = 80, /* enough for learned vectors */
    WORDS = 60,
};

static const char *random_words(Arena *arena, Random *random, uint32_t count) {
    Buffer text = arena_buffer(arena);
    while (count-- > 0)
        buffer_format(&text, "w%u%s", random_below(random, 1 + random_below(random, WORDS)),
                      random_below(random, 6) ? " " : ", ");
    return buffer_string(&text);
}

static const char *random_name(Arena *arena, Random *random, uint32_t first, uint32_t count) {
    return arena_format(arena, "s%02u", first + random_below(random, count));
}

/* The first half require one of the third quarter; the last quarter conflict among themselves. */
static Opened open_random_tree(Sandbox *sandbox, Random *random) {
    Arena *arena = &sandbox->arena;
    for (uint32_t i = 0; i < SKILLS; i++) {
        const char *extra = "";
        if (i < SKILLS / 2)
            extra = arena_format(arena, "metadata:\n  requires: %s\n",
                                 random_name(arena, random, SKILLS / 2, SKILLS / 4));
        else if (i >= SKILLS * 3 / 4 && i % 2)
            extra = arena_format(arena, "metadata:\n  conflicts: s%02u\n", i - 1);
        else
            extra =
                arena_format(arena, "when_to_use: Not for %s\nmetadata:\n  example-prompts: %s\n",
                             random_words(arena, random, 3), random_words(arena, random, 5));
        write_skill(sandbox, arena_format(arena, "s%02u", i), extra,
                    random_words(arena, random, 40));
    }
    return open_tree(sandbox);
}

static skillrt_query random_query(Arena *arena, Random *random) {
    const char **lists = NEW_ARRAY(arena, const char *, 6);
    for (size_t i = 0; i < 4; i += 2)
        lists[i] = random_below(random, 3) ? NULL : random_name(arena, random, 0, SKILLS);
    lists[4] = random_below(random, 4) ? NULL : "s[0267]*";
    return (skillrt_query){sizeof(skillrt_query),
                           .text =
                               arena_format(arena, "%s and %s%s",
                                            random_words(arena, random, random_below(random, 8)),
                                            random_words(arena, random, random_below(random, 4)),
                                            random_below(random, 8) ? "" : "helsp"),
                           .limit = 1 + random_below(random, SKILLS + 5),
                           .pin = lists,
                           .exclude = lists + 2,
                           .paths = lists + 4};
}

static void check_hits(skillrt_context *context, const skillrt_query *query, Ranking ranking) {
    bool seen[SKILLS] = {false};
    assert_true(ranking.count <= query->limit);
    for (size_t i = 0; i < ranking.count; i++) {
        skillrt_hit hit = ranking.hits[i];
        const char *why;
        assert_true(hit.skill < SKILLS && !seen[hit.skill]);
        assert_true(hit.skill < SKILLS * 3 / 4 || !seen[hit.skill ^ 1]);
        assert_true(hit.required_by == NONE || seen[hit.required_by]);
        assert_true(hit.score >= 0 && hit.score <= (i ? ranking.hits[i - 1].score : 1));
        assert_true(hit.confidence >= 0 && hit.confidence <= 1);
        assert_int_equal(search_visibility(context->searcher, hit.skill), SKILLRT_SHOWN);
        assert_int_equal(skillrt_why(context, hit.skill, &why), SKILLRT_OK);
        assert_true(*why);
        seen[hit.skill] = true;
    }
}

static void a_used_context_answers_as_a_new_one(void **state) {
    Sandbox *sandbox = *state;
    Random random = {1};
    Opened opened = open_random_tree(sandbox, &random);
    size_t hits = 0;
    for (int round = 0; round < 300; round++) {
        skillrt_query query = random_query(&sandbox->arena, &random);
        skillrt_context *fresh;
        assert_int_equal(skillrt_context_new(opened.library, &fresh), SKILLRT_OK);
        Ranking expected = run(fresh, &query);
        Ranking actual = run(opened.context, &query);
        assert_int_equal(actual.count, expected.count);
        assert_memory_equal(actual.hits, expected.hits, actual.count * sizeof *actual.hits);
        check_hits(opened.context, &query, actual);
        hits += actual.count;
        skillrt_context_free(fresh);
    }
    assert_true(hits > 3000);
    close_tree(opened);
}

static void a_ruined_index_only_changes_the_ranking(void **state) {
    Sandbox *sandbox = *state;
    Random random = {2};
    Opened opened = open_random_tree(sandbox, &random);
    for (unsigned round = 0; round < 900; round++) {
        Section section =
            SECTION_TERM_BUCKETS + round % (SECTION_SPELLINGS + 1 - SECTION_TERM_BUCKETS);
        SectionView view = opened.library->sections[section];
        uint8_t *bytes = (uint8_t *)view.data; /* a private copy */
        void *sound = arena_copy(&sandbox->arena, bytes, view.size);
        uint32_t stride = 1U << random_below(&random, 7);
        for (size_t at = 0; at < view.size; at += 1 + random_below(&random, stride))
            bytes[at] = round % 5 ? (uint8_t)random_below(&random, 256) : UINT8_MAX;
        skillrt_query query = random_query(&sandbox->arena, &random);
        check_hits(opened.context, &query, run(opened.context, &query));
        float scores[SKILLS];
        search_score_atoms(opened.context->searcher, (Range){0, SKILLS}, scores);
        for (size_t i = 0; i < SKILLS; i++)
            assert_true(isfinite(scores[i]) && scores[i] >= 0);
        assert_true(cursor_ok(opened.context->cursor));
        if (view.size)
            memcpy(bytes, sound, view.size);
    }
    close_tree(opened);
}

static void a_seed_must_be_a_number(void **state) {
    write_skill(*state, "only", "", "Text.\n");
    Opened opened = open_tree(*state);
    const double weights[] = {NAN, INFINITY, -1};
    for (size_t i = 0; i < COUNT_OF(weights); i++) {
        skillrt_query query = {sizeof query, .seeds = &(skillrt_seed){"only", weights[i]},
                               .seed_count = 1};
        const skillrt_hit *const *hits;
        size_t count;
        assert_int_equal(skillrt_search(opened.context, &query, &hits, &count), SKILLRT_INVALID);
        assert_int_equal(count, 0);
    }
    close_tree(opened);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, sandbox_setup, sandbox_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(atoms_score_by_their_own_words),
        TEST(a_used_context_answers_as_a_new_one),
        TEST(a_ruined_index_only_changes_the_ranking),
        TEST(a_seed_must_be_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
