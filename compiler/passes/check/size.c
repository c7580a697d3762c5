/* A SKILL.md is loaded whole, so its length is paid on every use. */
#include "compiler/passes/check/checks.h"

#define MAX_ROUTER_LINES 100
#define MAX_LINES 500
#define MAX_WORDS 5000
#define BLOCK 64

/* Returns where the first word past the limit starts. Bullets and table rules are not words. */
static uint32_t count_words(const File *file, uint32_t *words) {
    uint32_t past_limit = 0, count = 0;
    bool counted = false;
    for (uint32_t at = file->body; at < file->text.size; at++) {
        char c = file->text.data[at];
        bool is_letter = (unsigned)((c | 0x20) - 'a') < 26 || !is_ascii(c);
        count += is_letter & !counted;
        counted = (counted | is_letter) & ((unsigned char)c > ' ');
        past_limit = count <= MAX_WORDS ? at + 1 : past_limit;
    }
    *words = count;
    return past_limit;
}

/* A bound on the words that is quick to take, since the compiler does a block at once. */
static bool may_have_many_words(Slice text) {
    size_t starts = 1, at = 0;
    for (; at + BLOCK < text.size; at += BLOCK) {
        const unsigned char *block = (const unsigned char *)text.data + at;
        uint8_t count = 0;
        for (size_t i = 0; i < BLOCK; i++)
            count += (uint8_t)((block[i] <= ' ') & (block[i + 1] > ' '));
        starts += count;
    }
    return starts + BLOCK > MAX_WORDS;
}

static uint32_t skip_lines(const File *file, uint32_t count) {
    uint32_t at = 0;
    while (count--)
        at = line_end(file->text, at);
    return at;
}

static void report_size(Inspection *in, Code code, uint32_t offset, uint32_t count,
                        const char *unit, uint32_t limit) {
    add_help(in->worker,
             report(in->worker, code, line_place_at(in->entry, offset),
                    "%s has %u %s, and passes the limit of %u here", in->entry->local_path, count,
                    unit, limit),
             "move what only some tasks need into references/; `skillc split` does it");
}

void check_size(Inspection *in) {
    const File *file = in->entry;
    uint32_t lines = file_last_line(file), words = 0;
    if (lines > MAX_ROUTER_LINES && is_enabled(in->config, CODE_ROUTER_TOO_LONG)) {
        report_size(in, CODE_ROUTER_TOO_LONG, skip_lines(file, MAX_ROUTER_LINES), lines, "lines",
                    MAX_ROUTER_LINES);
    } else if (lines > MAX_LINES) {
        report_size(in, CODE_SKILL_TOO_LONG, skip_lines(file, MAX_LINES), lines, "lines",
                    MAX_LINES);
    } else if (may_have_many_words(file->text)) {
        uint32_t past_limit = count_words(file, &words);
        if (words > MAX_WORDS)
            report_size(in, CODE_SKILL_TOO_LONG, past_limit, words, "words", MAX_WORDS);
    }
}
