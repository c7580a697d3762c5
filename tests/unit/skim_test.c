/* Skimming the plain parts of a text gives what md4c gives for the whole of it. */
#include "compiler/syntax/markdown_skim.h"
#include "tests/support/testing.h"

static const char *const indents[] = {"",   "",   "",    "",  "",     "",
                                      "  ", "  ", "   ", " ", "    ", "      "};

static const char *const openings[] = {
    "",     "",      "",    "",    "- ",   "- ",       "- ",      "* ", "+ ",
    "1. ",  "1. ",   "2. ", "3) ", "10. ", "-   ",     "-      ", "> ", ">",
    "> - ", "> 2. ", "## ", "## ", "# ",   "####### ", "#",       "\t"};

static const char *const plain_words[] = {"word",   " ",        "two words",
                                          "`code`", "**bold**", "[text](a.md)"};

static const char *const odd_words[] = {
    "`",       "``a`b``", "``a``",      "` a `",      "`a `",    "`a|b`",   "`x]:`",    "[", "]",
    "[x]",     "](b)",    "[`a`](b#c)", "[**a**](b)", "[ a](b)", "![a](b)", "[a](b c)", "(", ")",
    "!",       "\\\\",    "\\`",        "\\[",        "\\|",     "<",       "<5",       ">", "<b>",
    "<1@b.c>", "&",       "&amp;",      "_",          "a_b",     "*",       "|",        ":", "#",
    "-",       "=",       "~",          "é",          "  ",      "\t",      "1",        "."};

static const char *const passages[] = {
    "\n",
    "\n",
    "\n",
    "\n## Title\n",
    "---\n",
    "===\n",
    "* * *\n",
    "```\n",
    "```sh x\n# no heading\n\n## none\n```\n",
    "  ```py\n  - code\n\n  ```\n",
    "   ~~~\n   ```\n       ~~~\n   ~~~~ \n",
    "````\n```\n````\n",
    "| a | b |\n|---|---|\n| `c` | [d](e) |\n\n",
    "| a | b |\n|:-|-:|\n| c ",
    "|a|\n|-|\n|b|`c`|\n\n",
    "<div>\n",
    "<!--\n\n## hidden\n-->\n",
};

static void add_line(Buffer *text, Random *random) {
    buffer_add_string(text, RANDOM_ITEM(random, indents));
    buffer_add_string(text, RANDOM_ITEM(random, openings));
    for (uint32_t n = random_below(random, 5); n > 0; n--)
        buffer_add_string(text, random_below(random, 4) ? RANDOM_ITEM(random, plain_words)
                                                        : RANDOM_ITEM(random, odd_words));
    buffer_add_string(text, random_below(random, 20) ? "\n" : "");
}

static Slice random_text(Arena *arena, Random *random) {
    Buffer text = arena_buffer(arena);
    for (uint32_t n = 1 + random_below(random, 8); n > 0; n--)
        if (random_below(random, 3))
            add_line(&text, random);
        else
            buffer_add_string(&text, RANDOM_ITEM(random, passages));
    buffer_add_string(&text, random_below(random, 50) ? "" : "\n\n[x]: defined.md\n");
    return slice_of(buffer_string(&text));
}

static const char *described(Arena *arena, const Markdown *markdown) {
    Buffer out = arena_buffer(arena);
    FOR_EACH (const Block, b, markdown->blocks)
        buffer_format(&out, "block %d at %u-%u: %d %d %d\n", b->type, b->start, b->end,
                      b->continues_list, b->has_code, b->heading);
    FOR_EACH (const Heading, h, markdown->headings)
        buffer_format(&out, "heading %u at %u-%u: %.*s\n", h->level, h->start, h->end,
                      SLICE_ARGS(h->title));
    FOR_EACH (const Mark, m, markdown->marks)
        buffer_format(&out, "mark %d at %u-%u: %u-%u %.*s\n", m->type, m->start, m->end,
                      m->target_start, m->target_end, SLICE_ARGS(m->value));
    return buffer_string(&out);
}

static void test_skimming_agrees_with_md4c(void **state) {
    (void)state;
    enum {
        ROUNDS = 30000
    };
    Random random = {1};
    Arena arena = {0};
    unsigned skimmed = 0;
    for (unsigned round = 0; round < ROUNDS; round++, arena_reset(&arena)) {
        Slice text = random_text(&arena, &random);
        Markdown in_parts, whole;
        assert_true(markdown_parse(&arena, &arena, text, 0, &in_parts, &(MarkdownRefusal){0}));
        assert_true(markdown_parse_whole(&arena, &arena, text, 0, &whole, &(MarkdownRefusal){0}));
        const char *got = described(&arena, &in_parts), *wanted = described(&arena, &whole);
        if (strcmp(got, wanted) != 0)
            fail_msg("round %u:\n%s\ngives\n%sand not\n%s", round, text.data, got, wanted);
        skimmed += markdown_skim(&arena, text, 0, &(Markdown){0}).start == text.size;
    }
    assert_in_range(skimmed, ROUNDS / 10, ROUNDS / 2);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_skimming_agrees_with_md4c)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
