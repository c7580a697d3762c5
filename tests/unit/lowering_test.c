/* Atoms tile any Markdown, and blocks and links are found on the lines where they were written. */
#include "compiler/passes/lower/lower.h"
#include "compiler/passes/parse/parse.h"
#include "tests/support/invariants.h"
#include "tests/support/testing.h"

typedef struct {
    const char *text;
    BlockType type;
} Sample;

/* Each is one top-level block wherever it stands, if blank lines set it off. */
static const Sample samples[] = {
    {"Plain words.\n", BLOCK_PARAGRAPH},
    {"Never do that.\nNot ever.\n", BLOCK_PARAGRAPH},
    {"Run this:\n", BLOCK_PARAGRAPH},
    {"[a link](\nfar/away.md\n)\n", BLOCK_PARAGRAPH},
    {"![](empty.png)\n", BLOCK_PARAGRAPH},
    {"`code` first\n", BLOCK_PARAGRAPH},
    {"# Title\n", BLOCK_HEADING},
    {"## Same\n", BLOCK_HEADING},
    {"### Same ###\n", BLOCK_HEADING},
    {"##\n", BLOCK_HEADING},
    {"Two\nlines\n-----\n", BLOCK_HEADING},
    {"```sh\n# no heading\n\n- no item\n```\n", BLOCK_CODE},
    {"````\n```\n````\n", BLOCK_CODE},
    {"~~~\n~~~\n", BLOCK_CODE},
    {"```\nx\n```\t\n", BLOCK_CODE},
    {"> quoted\n>\n> - item\n>\n", BLOCK_QUOTE},
    {"> ```\n> code\n> ```\n", BLOCK_QUOTE},
    {">\n", BLOCK_QUOTE},
    {"| a | b |\n|---|---|\n| 1 | 2 |\n", BLOCK_TABLE},
    {"| a |\n|---|\n", BLOCK_TABLE},
    {"a|b\n-:|:-\n||`x`|\n", BLOCK_TABLE},
    {"```\nText\n|a|\n|-|\n# no heading\n```\n", BLOCK_CODE},
    {"> Text\n> |a|\n> |-|\n> # Title\n", BLOCK_QUOTE},
    {"***\n", BLOCK_BREAK},
    {"- - -\n", BLOCK_BREAK},
    {"- item\n  - nested\n\n  more\n", BLOCK_BULLET},
    {"- ```\n  code\n  ```\n", BLOCK_BULLET},
    {"- ```\n  closed carelessly\n```\n", BLOCK_BULLET},
    {"* - deep\n", BLOCK_BULLET},
    {"1. step\n   ```\n   2. no step\n   ```\n", BLOCK_STEP},
};

static const char *const shreds[] = {
    "\n",
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    " ",
    "    ",
    "\t",
    "# ",
    "## Same",
    "===",
    "---",
    "- ",
    "1. ",
    "> ",
    "```",
    "~~~",
    "`",
    "|",
    "|---|",
    "\n|a|\n|-|\n",
    "[",
    "]",
    "](",
    ")",
    "![",
    "<",
    ">",
    "[x]: y",
    "[x]",
    "<div>",
    "<!--",
    "-->",
    "<!-- atom: rule id=same -->",
    "<!-- atom: id=a requires=#b -->",
    "\\",
    "&amp;",
    "&#x41;",
    "**",
    "Never ",
    "word ",
    "Then:",
    "é",
    "漢字。",
    "\xFF",
    "\xEF\xBB\xBF",
    "A sentence that is long enough to be counted as one by the summary. ",
};

static void test_atoms_tile_arbitrary_markdown(void **state) {
    (void)state;
    Random random = {1};
    for (unsigned round = 0; round < 6000; round++) {
        Worker worker = {0};
        Buffer text = arena_buffer(&worker.arena);
        for (uint32_t n = random_below(&random, round % 20 ? 40 : 1500); n > 0; n--)
            buffer_add_string(&text, random_below(&random, 6) ? RANDOM_ITEM(&random, shreds)
                                                              : RANDOM_ITEM(&random, samples).text);
        const char *fault = find_lowering_fault(&worker, lower_text(&worker, buffer_slice(&text)));
        if (fault)
            fail_msg("round %u: %s, in:\n%s", round, fault, buffer_string(&text));
        worker_free(&worker);
    }
}

static void test_every_offset_knows_its_line(void **state) {
    (void)state;
    Random random = {4};
    for (unsigned round = 0; round < 400; round++) {
        Worker worker = {0};
        Buffer text = arena_buffer(&worker.arena);
        for (uint32_t spacing = 1 + round % 7 * 20; text.size <= round;)
            buffer_add_byte(&text, random_below(&random, spacing) ? 'a' : '\n');
        const File *file = lower_text(&worker, buffer_slice(&text));
        uint32_t line = 1;
        for (uint32_t at = 0; at < text.size; at++) {
            line += at > 0 && text.data[at - 1] == '\n';
            assert_int_equal(file_line_at(file, at), line);
        }
        assert_int_equal(file_last_line(file), line);
        worker_free(&worker);
    }
}

static void test_blocks_start_where_they_were_written(void **state) {
    (void)state;
    Random random = {2};
    for (unsigned round = 0; round < 1500; round++) {
        Worker worker = {0};
        Buffer text = arena_buffer(&worker.arena);
        Block written[12];
        buffer_add_string(&text, "\n");
        for (size_t i = 0; i < COUNT_OF(written); i++) {
            Sample sample = RANDOM_ITEM(&random, samples);
            written[i] = (Block){(uint32_t)text.size, .type = sample.type};
            buffer_format(&text, "%s\n%s", sample.text,
                          random_below(&random, 5) ? "" : "[unused]: definition.md\n\n");
        }
        const Markdown *found = &lower_text(&worker, buffer_slice(&text))->markdown;
        for (size_t i = 0; i < COUNT_OF(written); i++)
            if (i >= found->blocks.count || found->blocks.items[i].start != written[i].start ||
                found->blocks.items[i].type != written[i].type)
                fail_msg("round %u, block %zu of:\n%s", round, i, buffer_string(&text));
        assert_int_equal(found->blocks.count, COUNT_OF(written));
        worker_free(&worker);
    }
}

static void test_a_table_needs_no_blank_line_around_it(void **state) {
    (void)state;
    static const Sample parts[] = {
        {"Text:\n", BLOCK_PARAGRAPH},
        {"|a|b|\n|-|-|\n||[x](y.md)|\n", BLOCK_TABLE},
        {"## Title\n", BLOCK_HEADING},
        {"|a|\n|---|\n", BLOCK_TABLE},
        {"```\nText\n|a|\n|-|\n```\n", BLOCK_CODE},
        {"a | b\n--|--\n", BLOCK_TABLE},
        {"<!-- atom: rule -->\n", BLOCK_HTML},
        {"Not | a table\n|-|\n", BLOCK_PARAGRAPH},
    };
    Worker worker = {0};
    Buffer text = arena_buffer(&worker.arena);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        buffer_add_string(&text, parts[i].text);
    const File *file = lower_text(&worker, buffer_slice(&text));
    assert_int_equal(file->markdown.blocks.count, COUNT_OF(parts));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const Block *block = &file->markdown.blocks.items[i];
        assert_true(slice_is(slice_range(file->text, block->start, block->end), parts[i].text));
        assert_int_equal(block->type, parts[i].type);
    }
    const Mark *link = &file->markdown.marks.items[0];
    assert_true(slice_is(slice_range(file->text, link->start, link->end), "[x](y.md)"));
    worker_free(&worker);
}

static void test_links_know_their_line_and_destination(void **state) {
    (void)state;
    static const struct {
        uint32_t line;
        const char *value, *written;
    } links[] = {
        {1, "a.md", "a.md"},
        {2, "b (1).md", "b \\(1\\).md"},
        {3, "c&d.md", "c&amp;d.md"},
        {3, "site", "site"},
        {3, "badge.png", "badge.png"},
        {5, "far.md", "far.md"},
        {8, "defined.md", "defined.md"},
        {9, "nameless.md", "nameless.md"},
    };
    Worker worker = {0};
    const File *file = lower_text(&worker, SLICE("See [a](a.md \"title\") and\n"
                                                 "[*b*](<b \\(1\\).md>),\n"
                                                 "[c](c&amp;d.md) [![badge](badge.png)](site)\n"
                                                 "\n"
                                                 "> [two\n"
                                                 "> lines](far.md)\n"
                                                 "\n"
                                                 "- [used][key]\n"
                                                 "- [](nameless.md)\n"
                                                 "\n"
                                                 "[key]: defined.md\n"));
    assert_int_equal(file->markdown.marks.count, COUNT_OF(links));
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        const Mark *mark = &file->markdown.marks.items[i];
        Slice written = slice_range(file->text, mark->target_start, mark->target_end);
        assert_string_equal(arena_string(&worker.arena, mark->value), links[i].value);
        assert_string_equal(arena_string(&worker.arena, written), links[i].written);
        assert_int_equal(file_line_at(file, mark->start), links[i].line);
        assert_int_equal(file->text.data[mark->start], '[');
    }
    worker_free(&worker);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_atoms_tile_arbitrary_markdown),
        cmocka_unit_test(test_every_offset_knows_its_line),
        cmocka_unit_test(test_blocks_start_where_they_were_written),
        cmocka_unit_test(test_a_table_needs_no_blank_line_around_it),
        cmocka_unit_test(test_links_know_their_line_and_destination),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
