/* Text analysis: which spellings meet in one term, and which stay apart. */
#include "formats/artifact/ids.h"
#include "formats/base/hash.h"
#include "formats/text/analysis.h"
#include "formats/text/utf8.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Token items[1024];
    size_t count;
} Tokens;

static void collect(void *context, const Token *token) {
    Tokens *tokens = context;
    assert_true(tokens->count < COUNT_OF(tokens->items));
    tokens->items[tokens->count++] = *token;
}

static Tokens tokens_of(Analyzer *analyzer, Slice text) {
    Tokens tokens = {.count = 0};
    analyze_with_compounds(analyzer, text, collect, &tokens);
    return tokens;
}

/* Parts are marked "-", compounds "+", stop words "~", and each later clause "|". */
static void assert_splits(Analyzer *analyzer, const char *text, const char *expected) {
    static const char *const marks[] = {[TOKEN_WORD] = "", [TOKEN_PART] = "-", "+"};
    Tokens tokens = tokens_of(analyzer, slice_of(text));
    char actual[256] = "";
    for (size_t i = 0; i < tokens.count; i++) {
        const Token *token = &tokens.items[i];
        size_t used = strlen(actual);
        (void)snprintf(actual + used, sizeof actual - used, "%s%s%s%s%.*s", i ? " " : "",
                       i && token->opens_clause ? "| " : "", marks[token->kind],
                       token->is_stop ? "~" : "", SLICE_ARGS(token->text));
    }
    assert_string_equal(actual, expected);
}

/* Whether the first term of `query` is among those of `text`. */
static bool finds(Analyzer *analyzer, const char *query, const char *text) {
    Tokens wanted = tokens_of(analyzer, slice_of(query));
    Tokens tokens = tokens_of(analyzer, slice_of(text));
    assert_true(wanted.count > 0);
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].term == wanted.items[0].term)
            return true;
    return false;
}

static void splits_identifiers(void **state) {
    assert_splits(*state, "parseHTMLPage", "parseHTMLPage -parse -HTML -Page");
    assert_splits(*state, "PDFs Word", "PDFs Word");
    assert_splits(*state, "snake_case d3.js", "snake case +snake_case d3 js +d3.js");
    assert_splits(*state, "C++ C# x#y page#", "C++ C# x y page");
    assert_splits(*state, "“useState”", "useState -use -State");
}

static void marks_clauses_and_stop_words(void **state) {
    assert_splits(*state, "Read my file, then stop. Go", "Read ~my file | ~then stop | Go");
    assert_splits(*state, "", "");
    assert_splits(*state, "--- 🙂 \xFF", "");
}

static void pairs_unspaced_scripts(void **state) {
    assert_splits(*state, "数据库", "数据 -数 据库 -据 -库");
    assert_splits(*state, "用PDF，テスト", "用 PDF | テス スト");
}

static void joins_spellings_of_one_word(void **state) {
    static const char *const same[][2] = {
        {"running", "RUNS"},    {"cafe", "Café"},
        {"café", "cafe\u0301"}, {"strasse", "Straße"},
        {"pdf", "ＰＤＦ"},      {"file", "ﬁles"},
        {"d3js", "D3.js"},      {"snakeCase", "snake_case"},
        {"привет", "ПРИВЕТ"},   {"한글", "\u1112\u1161\u11AB\u1100\u1173\u11AF"},
        {"データ", "ﾃﾞｰﾀ"},     {"hyphen", "hy\u00ADphen"},
        {"acme", "Acme™"},      {"图", "画图表"},
        {"query", "queries…"},  {"internationalization", "Internationalizations"},
    };
    for (size_t i = 0; i < COUNT_OF(same); i++)
        if (!finds(*state, same[i][0], same[i][1]))
            fail_msg("%s does not find %s", same[i][0], same[i][1]);
}

static void keeps_different_words_apart(void **state) {
    assert_false(finds(*state, "c++", "C C#"));
    assert_false(finds(*state, "ガス", "カス"));
    assert_false(finds(*state, "sha256", "sha512"));
    assert_false(finds(*state, "abcdefghijklmnopq1", "abcdefghijklmnopq2"));
}

static void where_a_text_stands_changes_no_term(void **state) {
    Slice text = SLICE("One. two, C++ x#y parseHTML naïve w123456789w123456789w123456789w123456789"
                       "w123456789w123456789ab — end.");
    Tokens expected = tokens_of(*state, text);
    for (size_t shift = 1; shift < 140; shift++) {
        char moved[256];
        memcpy((char *)memset(moved, ' ', shift) + shift, text.data, text.size);
        Tokens actual = tokens_of(*state, (Slice){moved, shift + text.size});
        assert_int_equal(actual.count, expected.count);
        for (size_t i = 0; i < actual.count; i++) {
            assert_int_equal(actual.items[i].term, expected.items[i].term);
            assert_int_equal(actual.items[i].opens_clause, expected.items[i].opens_clause);
        }
    }
}

static void any_bytes_give_the_same_terms_with_any_cache(void **state) {
    static const char *const pieces[] = {"a", "ing", "Z",  "7", " ", "_",    ".",    "+",
                                         "#", "é",   "库", "ﷺ", ",", "\xCC", "\x81", "\u0301"};
    Analyzer *forgetful = analyzer_new(2);
    Random random = {1};
    for (int round = 0; round < 3000; round++) {
        char text[512];
        size_t size = 0;
        for (int i = 0; i <= round % 120; i++) {
            Slice piece = slice_of(pieces[random_below(&random, round % 3 ? COUNT_OF(pieces) : 4)]);
            memcpy(text + size, piece.data, piece.size);
            size += piece.size;
        }
        char *exact = malloc(size); /* so that ASan sees any read past the end */
        assert_non_null(exact);
        memcpy(exact, text, size);
        Tokens a = tokens_of(*state, (Slice){exact, size});
        Tokens b = tokens_of(forgetful, (Slice){exact, size});
        assert_int_equal(a.count, b.count);
        for (size_t i = 0; i < a.count; i++) {
            Slice place = a.items[i].text;
            assert_int_equal(a.items[i].term, b.items[i].term);
            assert_true(place.size && place.data >= exact &&
                        place.data + place.size <= exact + size);
        }
        free(exact);
    }
    assert_int_equal(analyzer_probe(*state), analyzer_probe(forgetful));
    analyzer_free(forgetful);
}

static void add_to_digest(void *context, const Token *token) {
    uint64_t *digest = context;
    *digest = *digest * 31 + token->term + token->kind + token->opens_clause;
}

/* The digests are those of the first release, with Unicode 15.0. Should a later Unicode change an
 * old character, this fails, and formats/text/unicode.c must undo the change. */
static void every_character_reads_as_in_unicode_15(void **state) {
    Buffer text = {0}, slug = {0};
    for (int32_t code = 1; code < 0xE1000; code = code == 0x3FFFF ? 0xE0000 : code + 1) {
        utf8_add(&text, code);
        buffer_add_string(&text, " a");
        utf8_add(&text, code);
        buffer_add_string(&text, "b ");
    }
    uint64_t terms = 0;
    analyze(*state, buffer_slice(&text), add_to_digest, &terms);
    slug_add(&slug, buffer_slice(&text));
    uint64_t slugs = hash_bytes(slug.data, slug.size);
    buffer_free(&text);
    buffer_free(&slug);
    assert_int_equal(terms, UINT64_C(0xe0d6e2ff6f817080));
    assert_int_equal(slugs, UINT64_C(0xc0f4242969b59b4a));
}

static int set_up(void **state) {
    *state = analyzer_new(12);
    return *state ? 0 : -1;
}

static int tear_down(void **state) {
    analyzer_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_identifiers),
        cmocka_unit_test(marks_clauses_and_stop_words),
        cmocka_unit_test(pairs_unspaced_scripts),
        cmocka_unit_test(joins_spellings_of_one_word),
        cmocka_unit_test(keeps_different_words_apart),
        cmocka_unit_test(where_a_text_stands_changes_no_term),
        cmocka_unit_test(any_bytes_give_the_same_terms_with_any_cache),
        cmocka_unit_test(every_character_reads_as_in_unicode_15),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
