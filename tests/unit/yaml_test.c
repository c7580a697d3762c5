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
        {"a:\n\tb:\n\t\t- 1\n", "{\"a\":{\"b\":[1]}}"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Yaml yaml = read_all(&arena, slice_of(cases[i][0]));
        assert_non_null(yaml.root);
        Buffer json = arena_buffer(&arena);
        yaml_add_json(&json, yaml.root);
        assert_string_equal(buffer_string(&json), cases[i][1]);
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
        "\\", "é",   "\u00A0", "\uFF1A", "\u2028", "\x7F", "\n---\n", "\uFEFF", "%"};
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
        cmocka_unit_test(offsets_stay_inside_any_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
