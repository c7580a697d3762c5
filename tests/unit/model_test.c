/* Loads a tiny generated model. Expected tokens and vectors are those of model2vec 0.13. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "compiler/passes/embed/models.h"
#include "formats/text/utf8.h"
#include "formats/text/wordpiece.h"

enum {
    DIMENSIONS = 4,
    MAPPED_ROWS = 5
};

static const char *const SPELLINGS[] = {"[PAD]", "[UNK]", "[CLS]",  "the",   "cafe", "café", "Café",
                                        "un",    "unf",   "##fold", "##old", "##ed", "##s",  "a",
                                        "##a",   "i",     "i̇",      ",",     "$",    "=",    "—",
                                        "中",    "文",    "中文",   "ᄒ",    "##ᅡ", "##ᆫ", "σ"};

#define TOKEN_COUNT ((int)COUNT_OF(SPELLINGS))

static const char TOKENIZER[] =
    "{'version':'1.0','added_tokens':[{'id':2,'content':'[CLS]','special':true,'normalized':false,"
    "'single_word':false,'lstrip':false,'rstrip':false}],"
    "'normalizer':{'type':'BertNormalizer','clean_text':true,'handle_chinese_chars':true,"
    "'strip_accents':null,'lowercase':true},'pre_tokenizer':{'type':'BertPreTokenizer'},"
    "'model':{'type':'WordPiece','unk_token':'[UNK]','continuing_subword_prefix':'##',"
    "'max_input_chars_per_word':10,'vocab':{";

/* How a model differs from the plain one. JSON is written with ' for ". */
typedef struct {
    const char *dtype;
    bool is_mapped;        /* has the tensors "weights" and "mapping" */
    const char *from, *to; /* a replacement in its JSON */
} Recipe;

static Arena arena;

static Slice json_text(Recipe recipe, const char *text) {
    const char *at = recipe.from ? strstr(text, recipe.from) : NULL;
    char *json = at ? arena_format(&arena, "%.*s%s%s", (int)(at - text), text, recipe.to,
                                   at + strlen(recipe.from))
                    : arena_string(&arena, slice_of(text));
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return slice_of(json);
}

static Slice make_tokenizer(Recipe recipe) {
    Buffer text = arena_buffer(&arena);
    buffer_add_string(&text, TOKENIZER);
    for (int id = 0; id < TOKEN_COUNT; id++)
        buffer_format(&text, "'%s':%d%s", SPELLINGS[id], id, id + 1 < TOKEN_COUNT ? "," : "}}}");
    return json_text(recipe, buffer_string(&text));
}

/* In half precision the value counts units of 2^-17, so that those below 8 are subnormal. */
static uint16_t half_of(int value) {
    unsigned fraction = (unsigned)abs(value) << 7, exponent = 0;
    for (; fraction >= 0x800; fraction >>= 1)
        exponent++;
    return (uint16_t)((value < 0 ? 0x8000U : 0) + (exponent << 10) + fraction);
}

static void add_element(Buffer *data, Slice dtype, int value) {
    if (slice_is(dtype, "F64"))
        buffer_append(data, &(double){value}, 8);
    else if (slice_is(dtype, "F16"))
        buffer_append(data, &(uint16_t){half_of(value)}, 2);
    else if (slice_is(dtype, "I8"))
        buffer_add_byte(data, (char)value);
    else
        buffer_append(data, &(float){(float)value}, 4);
}

static void add_mapping(Buffer *header, Buffer *data) {
    size_t weights = data->size;
    for (int id = 0; id < TOKEN_COUNT; id++)
        buffer_append(data, &(double){0.25 * (id % 7 + 1)}, 8);
    size_t mapping = data->size;
    for (int id = 0; id < TOKEN_COUNT; id++)
        buffer_append(data, &(int32_t){id % MAPPED_ROWS}, 4);
    buffer_format(header, ",'weights':{'dtype':'F64','shape':[%d],'data_offsets':[%zu,%zu]}",
                  TOKEN_COUNT, weights, mapping);
    buffer_format(header, ",'mapping':{'dtype':'I32','shape':[%d],'data_offsets':[%zu,%zu]}",
                  TOKEN_COUNT, mapping, data->size);
}

static Slice make_tensors(Recipe recipe) {
    Buffer header = arena_buffer(&arena), data = arena_buffer(&arena), file = arena_buffer(&arena);
    const char *dtype = recipe.dtype ? recipe.dtype : "F32";
    int rows = recipe.is_mapped ? MAPPED_ROWS : TOKEN_COUNT;
    for (int i = 0; i < rows * DIMENSIONS; i++)
        add_element(&data, slice_of(dtype), (i * i * 7 + i) % 61 - 30);
    buffer_format(&header, "{'embeddings':{'dtype':'%s','shape':[%d,4],'data_offsets':[0,%zu]}",
                  dtype, rows, data.size);
    if (recipe.is_mapped)
        add_mapping(&header, &data);
    buffer_add_byte(&header, '}');
    Slice json = json_text(recipe, buffer_string(&header));
    buffer_append(&file, &(uint64_t){json.size}, 8);
    buffer_add(&file, json);
    buffer_add(&file, buffer_slice(&data));
    return buffer_slice(&file);
}

enum {
    CONFIG,
    TOKENS,
    TENSORS,
};

typedef struct {
    ModelFile list[TENSORS + 2];
} ModelFiles;

static ModelFiles make_files(Recipe recipe) {
    return (ModelFiles){{{"config.json", json_text(recipe, "{'normalize':true}")},
                         {"tokenizer.json", make_tokenizer(recipe)},
                         {"model.safetensors", make_tensors(recipe)}}};
}

static LoadedModel load(Recipe recipe) {
    ModelFiles files = make_files(recipe);
    return model2vec_parse(&arena, files.list);
}

static WordpieceModel open_model(Recipe recipe) {
    LoadedModel loaded = load(recipe);
    assert_string_equal(loaded.error ? loaded.error : "", "");
    WordpieceModel model;
    assert_true(wordpiece_open(&model, loaded.bytes));
    return model;
}

static void add_spelling(void *out, uint32_t piece) {
    buffer_format(out, "%s%s", ((Buffer *)out)->size ? " " : "", SPELLINGS[piece]);
}

static void expect_tokens(Recipe recipe, const char *text, const char *expected) {
    WordpieceModel model = open_model(recipe);
    Buffer tokens = arena_buffer(&arena);
    wordpiece_tokenize(&model, slice_of(text), add_spelling, &tokens);
    assert_string_equal(buffer_string(&tokens), expected);
}

static void splits_as_bert_does(void **state) {
    (void)state;
    Recipe plain = {0};
    expect_tokens(plain, "The CAFÉS,\tunfolded", "the cafe ##s , unf ##old ##ed");
    expect_tokens(plain, "a$a—a≠a", "a $ a — a = a");
    expect_tokens(plain, "a中文a 한 Σ İ", "a 中 文 a ᄒ ##ᅡ ##ᆫ σ i");
    expect_tokens(plain, "t\u200Bh\ve\u00A0a\u2028a", "the a a");
    expect_tokens(plain, "unfoldx the🦀 a", "a");
    expect_tokens(plain, "aaaaaaaaaa aaaaaaaaaaa", "a ##a ##a ##a ##a ##a ##a ##a ##a ##a");
    expect_tokens(plain, "a[CLS]a [cls]", "a [CLS] a");
    expect_tokens(plain, "th\377e", "the");
}

static void follows_the_tokenizer_options(void **state) {
    (void)state;
    expect_tokens((Recipe){.from = "'lowercase':true", .to = "'lowercase':false"}, "Café The",
                  "Café");
    expect_tokens((Recipe){.from = "null", .to = "false"}, "Café İ", "café i̇");
    expect_tokens((Recipe){.from = "chars':true", .to = "chars':false"}, "中文", "中文");
    expect_tokens((Recipe){.from = "text':true", .to = "text':false"}, "a\va", "a a");
    expect_tokens((Recipe){.from = "'##'", .to = "''"}, "theun", "the un");
}

/* The median token has three characters. */
static void cuts_long_texts(void **state) {
    (void)state;
    Recipe three = {.from = "'normalize':true", .to = "'max_length':3"};
    expect_tokens(three, "a a a a", "a a a");
    expect_tokens(three, "x a a a", "a a");
    expect_tokens(three, "中    cafes", "中 cafe");

    const char *text = arena_format(&arena, "%*sa the", 512 * 3 - 1, "");
    expect_tokens((Recipe){0}, text, "a");
    expect_tokens((Recipe){.from = three.from, .to = "'max_length':null"}, text, "a the");
}

static void expect_vector(Recipe recipe, const float expected[DIMENSIONS]) {
    WordpieceModel model = open_model(recipe);
    float vector[DIMENSIONS];
    assert_true(wordpiece_embed(&model, SLICE("The cafés unfolded, 中文 🦀"), vector));
    for (size_t i = 0; i < DIMENSIONS; i++)
        assert_true(fabsf(vector[i] - expected[i]) < 0.005F);
}

static void gives_the_vectors_of_the_package(void **state) {
    (void)state;
    const char *dtypes[] = {"F32", "F16", "F64", "I8"};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        expect_vector((Recipe){.dtype = dtypes[i]},
                      (float[]){-0.7177F, -0.4187F, -0.0598F, -0.5532F});
        expect_vector((Recipe){.dtype = dtypes[i], .is_mapped = true},
                      (float[]){0.3309F, 0.1598F, 0.2048F, -0.9072F});
    }
}

static void unknown_text_has_no_vector(void **state) {
    (void)state;
    WordpieceModel model = open_model((Recipe){0});
    float vector[DIMENSIONS] = {1, 1, 1, 1};
    assert_false(wordpiece_embed(&model, SLICE("xyz 🦀"), vector));
    assert_memory_equal(vector, (float[DIMENSIONS]){0}, sizeof vector);
    assert_false(wordpiece_embed(&model, (Slice){0}, vector));
}

static void expect_failure(LoadedModel loaded, ExitStatus status, const char *message) {
    if (!slice_contains(slice_of(loaded.error), slice_of(message)))
        fail_msg("wanted \"%s\", got \"%s\"", message, loaded.error ? loaded.error : "success");
    assert_int_equal(loaded.status, status);
    assert_int_equal(loaded.bytes.size, 0);
}

static void refuses_with_the_file_and_cause(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"WordPiece", "Unigram", "tokenizer.json: unsupported tokenizer model \"Unigram\""},
        {"WordPiece", "\\u001b[2J", "model \"?[2J\""},
        {"BertNormalizer", "NFKC", "unsupported normalizer \"NFKC\""},
        {"BertPreTokenizer", "Metaspace", "unsupported pre_tokenizer \"Metaspace\""},
        {"'special':true", "'special':false", "unsupported added token \"[CLS]\""},
        {"'unk_token':'[UNK]'", "'unk_token':'?'", "unk_token \"?\" is not in the vocab"},
        {"word':10", "word':257", "max_input_chars_per_word"},
        {"'##'", "'#########'", "continuing_subword_prefix"},
        {"'the':3", "'the':4", "two tokens have the id 4"},
        {"'the':3", "'the':-3", "token \"the\" has no id"},
        {"'the':3", "'the' 3", "tokenizer.json: invalid JSON at line 1"},
        {"'σ':27", "'σ':27,'z':28", "28 vectors for the tokenizer's 29 tokens"},
        {"'normalize':true", "'max_length':0", "config.json: max_length"},
        {"{'normalize':true}", "[]", "config.json: the JSON is not an object"},
        {"{'normalize'", "version https://git-lfs", "Git LFS pointer"},
        {"{'normalize'", "\xFF\xFE{", "config.json: the JSON is in UTF-16"},
        {"embeddings", "encoder", "model.safetensors: no tensor \"embeddings\""},
        {"F32", "F8_E4M3", "unsupported dtype \"F8_E4M3\""},
        {"[28,4]", "[112]", "not two positive sizes"},
        {"[28,4]", "[2147483647,2147483647]", "do not match its shape"},
        {"[0,448]", "[8,456]", "cut short: tensor \"embeddings\" lacks 8 bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_failure(load((Recipe){.from = cases[i][0], .to = cases[i][1]}), EXIT_BAD_INPUT,
                       cases[i][2]);
}

static LoadedModel load_with_last_value(Recipe recipe, const void *value) {
    ModelFiles files = make_files(recipe);
    memcpy((char *)files.list[TENSORS].bytes.data + files.list[TENSORS].bytes.size - 4, value, 4);
    return model2vec_parse(&arena, files.list);
}

static void refuses_impossible_values(void **state) {
    (void)state;
    expect_failure(load_with_last_value((Recipe){0}, &(float){NAN}), EXIT_BAD_INPUT,
                   "row 27 of tensor \"embeddings\"");
    expect_failure(load_with_last_value((Recipe){.is_mapped = true}, &(int32_t){MAPPED_ROWS}),
                   EXIT_BAD_INPUT, "sends token 27 to row 5");
}

static const char *write_file(const char *folder, const char *name, Slice bytes) {
    const char *path = arena_format(&arena, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes.data, 1, bytes.size, file), bytes.size);
    assert_int_equal(fclose(file), 0);
    return path;
}

static void expect_layout(Recipe recipe, const char *root, const char *config, const char *folder) {
    ModelFiles files = make_files(recipe);
    const char *paths[] = {write_file(root, config, files.list[CONFIG].bytes),
                           write_file(folder, "tokenizer.json", files.list[TOKENS].bytes),
                           write_file(folder, "model.safetensors", files.list[TENSORS].bytes)};
    LoadedModel loaded = model2vec_load(&arena, root);
    expect_failure(model2vec_load(&arena, paths[0]), EXIT_BAD_INPUT, "not a folder");
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_int_equal(unlink(paths[i]), 0);
    assert_true(slice_equal(loaded.bytes, load((Recipe){0}).bytes));
}

static void reads_every_layout_alike(void **state) {
    (void)state;
    char root[] = "/tmp/skillc-model-XXXXXX";
    assert_non_null(mkdtemp(root));
    const char *nested = arena_format(&arena, "%s/0_StaticEmbedding", root);
    assert_int_equal(mkdir(nested, 0700), 0);
    Recipe renamed = {.from = "embeddings", .to = "embedding.weight"};
    expect_layout((Recipe){0}, root, "config.json", root);
    expect_layout((Recipe){.from = "{'version'", .to = UTF8_BOM "{\r\n'version'"}, root,
                  "config.json", root);
    expect_layout(renamed, root, "config_sentence_transformers.json", root);
    expect_layout(renamed, root, "config_sentence_transformers.json", nested);
    expect_failure(model2vec_load(&arena, root), EXIT_IO, "/model.safetensors: No such file");
    assert_int_equal(rmdir(nested) || rmdir(root), 0);
}

static size_t random_below(uint64_t *seed, size_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % limit;
}

/* An allocation of its own, so that a sanitizer sees any read past its end. */
static Slice damaged_copy(Slice bytes, uint64_t *seed) {
    size_t size = random_below(seed, 8) ? bytes.size : 1 + random_below(seed, bytes.size);
    char *copy = malloc(size);
    assert_non_null(copy);
    memcpy(copy, bytes.data, size);
    for (size_t left = 1 + random_below(seed, 3); left; left--) {
        size_t at = random_below(seed, size), run = random_below(seed, 4) ? 1 : 40;
        memset(copy + at, (int)random_below(seed, 256), MIN(run, size - at));
    }
    return (Slice){copy, size};
}

static bool embeds_soundly(Slice bytes) {
    WordpieceModel model;
    if (!wordpiece_open(&model, bytes))
        return false;
    float vector[WORDPIECE_MAX_DIMENSIONS], squares = 0;
    const char *text =
        arena_format(&arena, "[CLS] The cafés unfolded, 中文 한 aaaaaaaaaa %01100d", 0);
    bool found = wordpiece_embed(&model, slice_of(text), vector);
    for (uint32_t i = 0; i < model.header.dimensions; i++)
        squares += vector[i] * vector[i];
    assert_true(fabsf(squares - (float)found) < 0.001F);
    return true;
}

static void damaged_tables_give_a_unit_vector_or_none(void **state) {
    (void)state;
    Slice whole = load((Recipe){0}).bytes;
    uint64_t seed = 1;
    int opened = 0;
    for (int round = 0; round < 20000; round++) {
        Slice damaged = damaged_copy(whole, &seed);
        opened += embeds_soundly(damaged);
        free((void *)damaged.data);
    }
    assert_in_range(opened, 10000, 19000);
}

static void damaged_files_load_or_are_refused(void **state) {
    (void)state;
    ModelFiles whole = make_files((Recipe){.is_mapped = true});
    uint64_t seed = 2;
    for (int round = 0; round < 4000; round++) {
        ModelFiles files = whole;
        ModelFile *file = round % 2 ? &files.list[TENSORS] : &files.list[TOKENS];
        file->bytes = damaged_copy(file->bytes, &seed);
        LoadedModel loaded = model2vec_parse(&arena, files.list);
        free((void *)file->bytes.data);
        assert_true(embeds_soundly(loaded.bytes) == (loaded.error == NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_as_bert_does),
        cmocka_unit_test(follows_the_tokenizer_options),
        cmocka_unit_test(cuts_long_texts),
        cmocka_unit_test(gives_the_vectors_of_the_package),
        cmocka_unit_test(unknown_text_has_no_vector),
        cmocka_unit_test(refuses_with_the_file_and_cause),
        cmocka_unit_test(refuses_impossible_values),
        cmocka_unit_test(reads_every_layout_alike),
        cmocka_unit_test(damaged_tables_give_a_unit_vector_or_none),
        cmocka_unit_test(damaged_files_load_or_are_refused),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
