/* Searching a library that is just large enough for only some of its vectors to be read. */
#include "runtime/api/context.h"
#include "runtime/search/searcher.h"
#include "tests/support/testing.h"

enum {
    SKILLS = SHORTLIST * REACH_PER_HIT * SKILLS_PER_REACH + 9,
    WIDE_LIMIT = SHORTLIST + 1, /* with so many hits asked for, it is not large */
    TOPICS = 100,               /* skill i is on topic i % TOPICS */
    TOPIC_WORDS = 12,
    COMMON_WORDS = 16,
    LONER = 4321, /* the only skill with the word "unique" */
};

typedef struct {
    Sandbox *sandbox;
    skillrt_library *library;
    skillrt_context *context, *reference;
} Fixture;

static const char *words_on(Arena *arena, Random *random, uint32_t topic, uint32_t count) {
    Buffer text = arena_buffer(arena);
    while (count-- > 0)
        buffer_format(&text, "t%uw%u c%u ", topic, random_below(random, TOPIC_WORDS),
                      random_below(random, 1 + random_below(random, COMMON_WORDS)));
    return buffer_string(&text);
}

/* Some require a skill on another topic, which the words do not lead to. */
static void write_skill(Sandbox *sandbox, Random *random, uint32_t i) {
    Arena *arena = &sandbox->arena;
    Buffer text = arena_buffer(arena);
    buffer_format(&text, "---\nname: s%04u\ndescription: %s%s\n", i,
                  words_on(arena, random, i % TOPICS, 4), i == LONER ? "unique" : "");
    if (i % TOPICS < 10 && i < 4000)
        buffer_format(&text, "metadata:\n  requires: s%04u\n", i + 4060);
    buffer_add_string(&text, "---\n");
    sandbox_write(sandbox, arena_format(arena, "tree/s%04u/SKILL.md", i), buffer_slice(&text));
}

static int open_library(void **state) {
    sandbox_setup(state);
    Sandbox *sandbox = *state;
    Arena *arena = &sandbox->arena;
    Random random = {1};
    for (uint32_t i = 0; i < SKILLS; i++)
        write_skill(sandbox, &random, i);
    Fixture *fixture = *state = NEW_ARRAY(arena, Fixture, 1);
    fixture->sandbox = sandbox;
    const char *path = sandbox_build(sandbox, "tree");
    return skillrt_open(path, SKILLRT_OPEN_COPY, &fixture->library, NULL) ||
           skillrt_context_new(fixture->library, &fixture->context) ||
           skillrt_context_new(fixture->library, &fixture->reference);
}

static int close_library(void **state) {
    Fixture *fixture = *state;
    skillrt_context_free(fixture->context);
    skillrt_context_free(fixture->reference);
    skillrt_close(fixture->library);
    *state = fixture->sandbox;
    return sandbox_teardown(state);
}

static Ranking run(skillrt_context *context, skillrt_query query, uint32_t limit) {
    const skillrt_hit *const *hits;
    size_t count;
    query.size = sizeof query;
    query.limit = limit;
    assert_int_equal(skillrt_search(context, &query, &hits, &count), SKILLRT_OK);
    return (Ranking){hits[0], count};
}

/* Checks the hits against those of reading every vector. Returns how many skills scored less. */
static uint32_t check_hits(const Fixture *fixture, skillrt_query query) {
    Ranking actual = run(fixture->context, query, DEFAULT_HIT_LIMIT);
    Ranking expected = run(fixture->reference, query, WIDE_LIMIT);
    assert_int_equal(actual.count, DEFAULT_HIT_LIMIT);
    assert_memory_equal(actual.hits, expected.hits, actual.count * sizeof *actual.hits);
    uint32_t unread = 0;
    for (uint32_t i = 0; i < SKILLS; i++)
        unread += fixture->context->searcher->scores[i] < fixture->reference->searcher->scores[i];
    return unread;
}

static void the_best_seeds_are_enough(void **state) {
    const Fixture *fixture = *state;
    Random random = {2};
    for (uint32_t topic = 0; topic < TOPICS; topic++) {
        const char *paths[] = {topic % 4 ? NULL : "s[1357]*", NULL};
        const char *text = words_on(&fixture->sandbox->arena, &random, topic, 3);
        assert_true(check_hits(fixture, (skillrt_query){.text = text, .paths = paths}) > 0);
    }
}

static void a_narrow_view_is_searched_to_its_end(void **state) {
    const char *paths[] = {"s12*", NULL};
    assert_int_equal(check_hits(*state, (skillrt_query){.text = "t7w1 c9 c2", .paths = paths}), 0);
}

static void the_hosts_seeds_are_reached_too(void **state) {
    skillrt_seed seeds[] = {{"s0050", 3}, {"s7150", 2.9}};
    skillrt_query query = {.text = "t7w1 t7w2 c9", .seeds = seeds, .seed_count = COUNT_OF(seeds)};
    assert_true(check_hits(*state, query) > 0);
}

static void a_rare_word_finds_companions_anywhere(void **state) {
    const Fixture *fixture = *state;
    skillrt_query query = {.text = "unique"};
    assert_int_equal(check_hits(fixture, query), 0);
    Ranking ranking = run(fixture->context, query, DEFAULT_HIT_LIMIT);
    assert_int_equal(ranking.hits[0].skill, LONER);
    for (size_t i = 1; i < ranking.count; i++)
        assert_int_equal(ranking.hits[i].skill % TOPICS, LONER % TOPICS);
}

/* skillrt_postings reads them one by one, and a search by blocks. */
static void long_postings_are_read_whole(void **state) {
    const Fixture *fixture = *state;
    const char *words[] = {"c0", "c9", "c15", "t0w0", "t99w11", "unique"};
    for (size_t w = 0; w < COUNT_OF(words); w++) {
        const skillrt_posting *postings;
        size_t count;
        double rarity;
        assert_int_equal(skillrt_postings(fixture->reference, words[w], &rarity, &postings, &count),
                         SKILLRT_OK);
        uint32_t stages = SKILLRT_STAGE_SEMANTIC | SKILLRT_STAGE_SPREAD;
        run(fixture->context, (skillrt_query){.text = words[w], .skip_stages = stages}, 1);
        const Searcher *searcher = fixture->context->searcher;
        const IndexTerm *term = &searcher->query->terms[0].found;
        size_t seen = 0;
        for (uint32_t skill = 0; skill < SKILLS; skill++) {
            bool has_word = seen < count && postings[seen].skill == skill;
            assert_int_equal(searcher->scores[skill] > 0, has_word);
            assert_int_equal(index_term_in(&searcher->index, term, skill), has_word);
            for (uint32_t c = 0; has_word && c < searcher->candidate_count; c++)
                if (searcher->candidates[c].skill == skill)
                    assert_true((float)searcher->impacts[0][c] / IMPACT_UNIT ==
                                postings[seen].impact);
            seen += has_word;
        }
        assert_true(seen > 0 && seen == count);
    }
}

static void damage_only_changes_the_ranking(void **state) {
    const Fixture *fixture = *state;
    Arena *arena = &fixture->sandbox->arena;
    Random random = {3};
    const Section sections[] = {SECTION_POSTINGS, SECTION_PROFILES, SECTION_SPREAD};
    for (size_t s = 0; s < COUNT_OF(sections); s++) {
        SectionView view = fixture->library->sections[sections[s]];
        uint8_t *bytes = (uint8_t *)view.data; /* a private copy */
        void *sound = arena_copy(arena, bytes, view.size);
        for (uint32_t round = 0; round < TOPICS; round++) {
            for (size_t i = 0; i < view.size / 500; i++)
                bytes[random_below(&random, (uint32_t)view.size)] =
                    (uint8_t)(i % 2 ? random_below(&random, 256) : 0);
            skillrt_query query = {.text = words_on(arena, &random, round, 3)};
            Ranking ranking = run(fixture->context, query, DEFAULT_HIT_LIMIT);
            for (size_t i = 0; i < ranking.count; i++)
                assert_true(ranking.hits[i].skill < SKILLS);
        }
        memcpy(bytes, sound, view.size);
    }
    check_hits(fixture, (skillrt_query){.text = "t7w1 t7w2 c9"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_seeds_are_enough),
        cmocka_unit_test(a_narrow_view_is_searched_to_its_end),
        cmocka_unit_test(the_hosts_seeds_are_reached_too),
        cmocka_unit_test(a_rare_word_finds_companions_anywhere),
        cmocka_unit_test(long_postings_are_read_whole),
        cmocka_unit_test(damage_only_changes_the_ranking),
    };
    return cmocka_run_group_tests(tests, open_library, close_library);
}
