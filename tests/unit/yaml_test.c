/* YAML becomes JSON by the core schema, and any text at all gives offsets that lie inside it. */
#include "compiler/syntax/yaml.h"
#include "tests/support/testing.h"

static Yaml read_all(Arena *arena, Slice text) {
    return yaml_read(arena, arena, text, 0, (uint32_t)text.size);
}

static void values_are_typed_by_the_core_schema(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"[~, null, NULL, nULL, 'null', '']", "[null,null,null,\"nULL\",\"null\",\"\"]"},
        {"[true, False, yes, no, on, \"true\"]", "[true,false,\"yes\",\"no\",\"on\",\"true\"]"},
        {"[0, -7, +7, 017, 0o17, 0xfF]", "[0,-7,7,17,15,255]"},
        {"[1.5, .5, 2., 1e3, -25E-2]", "[1.5,0.5,2.0,1000.0,-0.25]"},
        {"[1.2.3, 1_000, 0b1, -0x1, 2024-01-02, 1:30, e, ., +]",
         "[\"1.2.3\",\"1_000\",\"0b1\",\"-0x1\",\"2024-01-02\",\"1:30\",\"e\",\".\",\"+\"]"},
        {"[.inf, .nan, 1e999]", "[\".inf\",\".nan\",\"1e999\"]"},
        {"[!!str 1, !!int '1', !!bool \"true\"]", "[\"1\",1,true]"},
        {"a:\n1: x\na: 2\n", "{\"a\":2,\"1\":\"x\"}"},
        {"a: &x {b: [1]}\nc: *x\n", "{\"a\":{\"b\":[1]},\"c\":{\"b\":[1]}}"},
        {"a: &x\n  b: c: d\ne: *x\n", "{\"a\":{\"b\":\"c: d\"},\"e\":{\"b\":\"c: d\"}}"},
        {"a: |+\n  1\n\nb: \"\\0\"\n", "{\"a\":\"1\\n\\n\",\"b\":\"\uFFFD\"}"},
        {"{ ?foo: bar,\nbar: 42\n}", "{\"?foo\":\"bar\",\"bar\":42}"},
        {"[?a, c?, ?1, ? d : e]", "[\"?a\",\"c?\",\"?1\",{\"d\":\"e\"}]"},
        {"{a?: b?, c?}", "{\"a?\":\"b?\",\"c?\":null}"},
        {"key: &an:chor value\n", "{\"key\":\"value\"}"},
        {"[&a:b 1, &axb 2, &a?b [3], *a:b, *axb, *a?b]", "[1,2,[3],1,2,[3]]"},
        {"a: !!str &b:c 1\nd: *b:c\n", "{\"a\":\"1\",\"d\":\"1\"}"},
        {"a:\n\tb:\n\t\t- 1\n", "{\"a\":{\"b\":[1]}}"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Yaml yaml = read_all(&arena, slice_of(cases[i][0]));
        if (!yaml.root)
            fail_msg("%s: %s", cases[i][0], yaml.error);
        Buffer json = arena_buffer(&arena);
        yaml_add_json(&json, yaml.root);
        assert_string_equal(buffer_string(&json), cases[i][1]);
    }
    arena_free(&arena);
}

static Yaml read_repeated(Arena *arena, const char *before, const char *piece, size_t count,
                          const char *closer) {
    Buffer text = arena_buffer(arena);
    buffer_add_string(&text, before);
    for (size_t i = 0; i < count; i++)
        buffer_add_string(&text, piece);
    for (size_t i = 0; i < count; i++)
        buffer_add_string(&text, closer);
    return read_all(arena, buffer_slice(&text));
}

static void each_limit_is_exact_and_named(void **state) {
    (void)state;
    static const struct {
        const char *before, *piece, *closer;
        size_t most;
        const char *named;
    } limits[] = {
        {"", "a", "", 256 << 10, "256 KiB"},
        {"", "[", "]", 32, "32 deep"},
        {"", "- abcdefgh\n", "", 19999, "20000 values"}, /* the list is one too */
        {"a:\n\t- b\n", "c: d: e\n", "", 32, "32 values"},
        {"", "- [?a]\n", "", 32, "32 values"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        for (size_t more = 0; more < 2; more++) {
            Yaml yaml = read_repeated(&arena, limits[i].before, limits[i].piece,
                                      limits[i].most + more, limits[i].closer);
            assert_int_equal(yaml.over_limit, more);
            assert_true(more ? strstr(yaml.error, limits[i].named) != NULL : yaml.root != NULL);
        }
    arena_free(&arena);
}

static void assert_inside(const YamlNode *node, size_t size) {
    for (; node; node = node->next) {
        assert_in_range(node->end, node->start, size);
        assert_inside(node->first, size);
    }
}

static void offsets_stay_inside_any_text(void **state) {
    (void)state;
    static const char *const pieces[] = {
        "a",  "a: ", "\n",     "\n  ",   "\n\t",   "- ",   ": ",      "[",      "]",  "{", "}",
        ",",  "\"",  "'",      "#",      " ",      "|",    ">",       "&a ",    "*a", "!", "? ",
        "\\", "é",   "\u00A0", "\uFF1A", "\u2028", "\x7F", "\n---\n", "\uFEFF", "%",  "?", ":"};
    Random random = {1};
    Arena arena = {0};
    for (int round = 0; round < 20000; round++) {
        Buffer text = arena_buffer(&arena);
        for (uint32_t count = random_below(&random, 12) + 1; count; count--)
            buffer_add_string(&text, RANDOM_ITEM(&random, pieces));
        Yaml yaml = read_all(&arena, buffer_slice(&text));
        assert_in_range(yaml.error_at, 0, text.size);
        assert_inside(yaml.root, text.size);
        FOR_EACH (const YamlSlip, slip, yaml.slips)
            assert_in_range(slip->end, slip->start, text.size);
        arena_reset(&arena);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_typed_by_the_core_schema),
        cmocka_unit_test(each_limit_is_exact_and_named),
        cmocka_unit_test(offsets_stay_inside_any_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
