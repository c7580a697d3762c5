/* Loads a tiny generated BERT. Expected vectors are those of sentence-transformers 5.3. */
#include "formats/base/hash.h"
#include "formats/text/encoder_batch.h"
#include "tests/unit/tiny_bert.h"

#include <math.h>
#include <stdlib.h>

#define SENTENCE "Lock the table: restore the backup, then reindex it 🦀."
#define BY_CLS ((TinyChange){"pooling_mode_mean_tokens", "pooling_mode_cls_token"})
#define PROMPTED                                                                                   \
    ((TinyChange){"'prompts':{", "'prompts':{'query':'query: ','document':'passage: '"})

typedef struct {
    float values[TINY_WIDTH];
} Vector;

static Arena arena;

static Encoder open_files(const ModelFile *files) {
    LoadedModel loaded = bert_parse(&arena, files);
    assert_string_equal(loaded.error ? loaded.error : "", "");
    Encoder encoder;
    assert_true(encoder_open(&encoder, loaded.bytes));
    return encoder;
}

static Encoder open_tiny(TinyChange change) {
    TinyBert bert = tiny_bert(&arena, change);
    return open_files(bert.files);
}

static Vector *encode_all(const Encoder *encoder, EncoderRole role, const Slice *texts,
                          size_t count) {
    float *vectors = NEW_ARRAY(&arena, float, count *TINY_WIDTH);
    encoder_run(encoder, arena_allocate(&arena, 1, encoder_scratch_size(encoder)), role, texts,
                count, vectors);
    return (Vector *)vectors;
}

static Vector *encode(const Encoder *encoder, EncoderRole role, const char *text) {
    Slice slice = slice_of(text);
    return encode_all(encoder, role, &slice, 1);
}

static void expect_thousandths(TinyChange change, const int expected[TINY_WIDTH]) {
    Encoder encoder = open_tiny(change);
    const Vector *vector = encode(&encoder, ENCODE_QUERY, SENTENCE);
    for (size_t i = 0; i < TINY_WIDTH; i++)
        assert_in_range(labs(lroundf(vector->values[i] * 1000) - expected[i]), 0, 8);
}

static void gives_the_vectors_of_the_package(void **state) {
    (void)state;
    static const int by_mean[] = {
        -126, 201, -257, -25,  -156, -50,  97,   80,   278, 92,   -69,  -90, 64,   -200, 23,  24,
        99,   178, 100,  262,  91,   121,  -21,  46,   25,  -62,  -137, 100, 176,  -60,  -38, -74,
        132,  20,  -172, -109, 115,  -206, -233, -163, -63, -121, 183,  83,  -80,  66,   30,  -31,
        45,   63,  102,  -30,  -1,   115,  -130, 4,    86,  -31,  22,   -83, -364, -46,  -68, -31};
    static const int by_cls[] = {
        -170, 68,   -103, -87, -78, -196, 121,  -26,  196, 78,  29,  6,    132,  -115, -22, 178,
        50,   33,   50,   125, 83,  118,  138,  119,  363, -79, -68, 106,  124,  43,   21,  -64,
        -179, -131, -97,  -84, 53,  -219, -171, -190, -63, -97, 196, -174, 75,   76,   59,  88,
        50,   207,  -53,  -37, 10,  133,  -52,  -60,  9,   -17, -22, -179, -365, 19,   -42, -27};
    expect_thousandths((TinyChange){0}, by_mean);
    expect_thousandths(BY_CLS, by_cls);
    expect_thousandths((TinyChange){"'pooling_mode_mean_tokens':true", "'pooling_mode':'cls'"},
                       by_cls);
}

/* Text n has n tokens, so there is one for each remainder of every tile, and some are too long. */
enum {
    TEXT_COUNT = ENCODER_MAX_TOKENS + 2
};

static const Slice *texts_of_every_length(void) {
    Random random = {3};
    Slice *texts = NEW_ARRAY(&arena, Slice, TEXT_COUNT);
    for (size_t n = 0; n < TEXT_COUNT; n++) {
        Buffer text = arena_buffer(&arena);
        for (size_t i = 0; (n < 36 || n > 124) && i < n; i++)
            buffer_format(&text, "%c ", 'a' + random_below(&random, 26));
        texts[n] = buffer_slice(&text);
    }
    return texts;
}

static void expect_known_bits(EncoderPass *pass) {
    const TinyChange shapes[] = {{0}, {"heads':2", "heads':4"}, {"heads':2", "heads':1"}};
    uint64_t hashes[COUNT_OF(shapes)];
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Encoder encoder = open_tiny(shapes[i]);
        encoder.pass = pass;
        hashes[i] =
            hash_bytes(encode_all(&encoder, ENCODE_QUERY, texts_of_every_length(), TEXT_COUNT),
                       TEXT_COUNT * sizeof(Vector));
    }
    /* If this changes, so does what stored vectors mean: raise ENCODER_VERSION. */
    assert_int_equal(hash_bytes(hashes, sizeof hashes), UINT64_C(0xBD49A175B9E3AD0F));
}

static void every_instruction_set_gives_the_same_bits(void **state) {
    (void)state;
    expect_known_bits(encoder_pass_plain);
#if defined(__x86_64__)
    if (simd_kernels(SIMD_AVX2))
        expect_known_bits(encoder_pass_avx2);
    if (simd_kernels(SIMD_AVX512))
        expect_known_bits(encoder_pass_avx512);
    if (simd_kernels(SIMD_AVX512) && __builtin_cpu_supports("avx512vnni"))
        expect_known_bits(encoder_pass_vnni);
#elif defined(__aarch64__)
    expect_known_bits(encoder_pass_neon);
#endif
}

static void expect_sums_to_fit(const Linear *linear) {
    for (size_t output = 0; output < linear->outputs; output++)
        for (size_t run = 0; run < linear->inputs; run += ENCODER_WEIGHT_RUN) {
            int sums[2][2] = {0}; /* by group, and by sign */
            for (size_t i = 0; i < ENCODER_WEIGHT_RUN; i++) {
                int weight = +linear->weights[simd_place(output, run + i, linear->inputs)];
                assert_in_range(sums[i / 2 % 2][weight < 0] += abs(weight), 0,
                                ENCODER_MAX_WEIGHT_SUM);
            }
        }
}

/* Else an instruction set that sums in 16 bits would differ from the others on some rare text. */
static void no_bytes_can_overflow_a_sum(void **state) {
    (void)state;
    Encoder encoder = open_tiny((TinyChange){0});
    for (const EncoderLayer *layer = encoder.layers; layer < encoder.layers + TINY_LAYERS;
         layer++) {
        expect_sums_to_fit(&layer->attend);
        expect_sums_to_fit(&layer->merge);
        expect_sums_to_fit(&layer->expand);
        expect_sums_to_fit(&layer->contract);
        assert_int_equal(layer->expand.exact_inputs[0], 37);
    }
}

static void no_text_affects_another(void **state) {
    (void)state;
    Encoder encoder = open_tiny((TinyChange){0});
    const Slice *texts = texts_of_every_length();
    const Vector *together = encode_all(&encoder, ENCODE_QUERY, texts, TEXT_COUNT);
    for (size_t i = 0; i < TEXT_COUNT; i++)
        assert_memory_equal(encode_all(&encoder, ENCODE_QUERY, &texts[i], 1), &together[i],
                            sizeof(Vector));
}

static const char *repeated(const char *word, size_t count, const char *end) {
    Buffer text = arena_buffer(&arena);
    while (count--)
        buffer_add_string(&text, word);
    buffer_add_string(&text, end);
    return buffer_string(&text);
}

static void expect_limit(TinyChange change, size_t words) {
    Encoder encoder = open_tiny(change);
    const Vector *full = encode(&encoder, ENCODE_QUERY, repeated("lock ", words, ""));
    assert_memory_equal(encode(&encoder, ENCODE_QUERY, repeated("lock ", words, "table")), full,
                        sizeof *full);
    assert_memory_not_equal(encode(&encoder, ENCODE_QUERY, repeated("lock ", words - 1, "table")),
                            full, sizeof *full);
}

static void reads_only_the_start_of_a_long_text(void **state) {
    (void)state;
    expect_limit((TinyChange){0}, 126);
    expect_limit(PROMPTED, 124);
    expect_limit((TinyChange){"length':256", "length':20"}, 18);
    expect_limit((TinyChange){"embeddings':128", "embeddings':32"}, 30);
}

static void unknown_text_has_no_vector(void **state) {
    (void)state;
    Encoder encoder = open_tiny(PROMPTED);
    const char *texts[] = {"", " \n", "🦀 索引 \xFF", repeated(" ", 5000, "lock")};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Vector *vector = encode(&encoder, ENCODE_QUERY, texts[i]);
        assert_false(encoder_subtract_background(&encoder, ENCODE_QUERY, vector->values));
        assert_memory_equal(vector, &(Vector){0}, sizeof *vector);
    }
}

static void expect_prefixes(const ModelFile *files, const char *query, const char *passage) {
    Encoder plain = open_tiny((TinyChange){0}), prompted = open_files(files);
    assert_memory_equal(encode(&prompted, ENCODE_QUERY, "lock"),
                        encode(&plain, ENCODE_QUERY, query), sizeof(Vector));
    assert_memory_equal(encode(&prompted, ENCODE_PASSAGE, "lock"),
                        encode(&plain, ENCODE_QUERY, passage), sizeof(Vector));
}

static void follows_the_folder(void **state) {
    (void)state;
    TinyBert bert = tiny_bert(&arena, PROMPTED);
    expect_prefixes(bert.files, "query: lock", "passage: lock");
    bert = tiny_bert(&arena, (TinyChange){"{}", "{'all':'the '},'default_prompt_name':'all'"});
    expect_prefixes(bert.files, "the lock", "the lock");
    bert = tiny_bert(&arena, (TinyChange){0});
    bert.files[5] = (ModelFile){"README.md", SLICE("Start with \"query: \" or \"passage: \".")};
    expect_prefixes(bert.files, "query: lock", "passage: lock");
    bert.files[5].bytes = SLICE("A query: what a user types. A passage: what is found.");
    expect_prefixes(bert.files, "lock", "lock");
}

static void refuses_with_the_file_and_cause(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"'bert'", "'mpnet'", "config.json: unsupported model_type \"mpnet\""},
        {"'bert'", "'model2vec'", "goes with --embed-model"},
        {"'bert'", "'bert','is_decoder':true", "is_decoder"},
        {"'bert'", "'bert','position_embedding_type':'relative_key'", "\"relative_key\""},
        {"'gelu'", "'relu'", "unsupported hidden_act \"relu\""},
        {"'gelu'", "7", "unsupported hidden_act"},
        {"size':64", "size':312", "hidden_size is not a multiple of 64 up to 1024"},
        {"size':128", "size':64", "is 128 by 64, but the other files call for 64 by 64"},
        {"layers':2", "layers':25", "num_hidden_layers is not an integer from 1 to 24"},
        {"layers':2", "layers':3", "model.safetensors: no tensor \"encoder.layer.2."},
        {"layers':2", "layers':1", "more layers than"},
        {"layers':2", "layers':24", "too small for what config.json describes"},
        {"heads':2", "heads':8", "hidden_size over num_attention_heads"},
        {"1e-12", "0", "layer_norm_eps"},
        {"models.Normalize", "models.Dense", "modules.json: unsupported module \"Dense\""},
        {"models.Pooling", "models.Normalize", "there is no Pooling module"},
        {"'1_Pooling'", "'../x'", "path \"../x\" is not a plain name"},
        {"mean_tokens", "max_tokens", "1_Pooling/config.json: only pooling by"},
        {"mean_tokens':true", "mean_tokens':true,'pooling_mode_cls_token':true", "only pooling by"},
        {"mean_tokens':true", "mean_tokens':true,'include_prompt':false", "without the prompt"},
        {"length':256", "length':4", "sentence_bert_config.json: max_seq_length"},
        {"{}", "{'query':'abcdefghijklmnop'}", "transformers.json: a prompt has more than 14"},
        {"WordPiece", "Unigram", "tokenizer.json: unsupported tokenizer model \"Unigram\""},
        {"[SEP]", "[END]", "tokenizer.json: there is no token [SEP]"},
        {"'##z':65", "'##z':65,'zz':66", "is 66 by 64, but the other files call for 67 by 64"},
        {"'F32'", "'F8_E4M3'", "unsupported dtype"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TinyBert bert = tiny_bert(&arena, (TinyChange){cases[i][0], cases[i][1]});
        LoadedModel loaded = bert_parse(&arena, bert.files);
        if (!slice_contains(slice_of(loaded.error), slice_of(cases[i][2])))
            fail_msg("wanted \"%s\", got \"%s\"", cases[i][2], loaded.error);
        assert_int_equal(loaded.status, EXIT_BAD_INPUT);
        assert_int_equal(loaded.bytes.size, 0);
    }
}

static const char *error_with_last_weight(float value, size_t cut) {
    TinyBert bert = tiny_bert(&arena, (TinyChange){0});
    Slice *tensors = &bert.files[0].bytes;
    size_t after = (3 * TINY_WIDTH + 1) * sizeof value; /* its bias, and a norm */
    memcpy((char *)tensors->data + tensors->size - after, &value, sizeof value);
    tensors->size -= cut;
    const char *error = bert_parse(&arena, bert.files).error;
    return error ? error : "";
}

static void refuses_damaged_weights(void **state) {
    (void)state;
    assert_non_null(strstr(error_with_last_weight(NAN, 0), "not a finite float"));
    assert_non_null(
        strstr(error_with_last_weight(1e37F, 0), "model.safetensors: the weights overflow"));
    assert_non_null(strstr(error_with_last_weight(0, 1), "lacks 1 bytes"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_vectors_of_the_package),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
        cmocka_unit_test(no_bytes_can_overflow_a_sum),
        cmocka_unit_test(no_text_affects_another),
        cmocka_unit_test(reads_only_the_start_of_a_long_text),
        cmocka_unit_test(unknown_text_has_no_vector),
        cmocka_unit_test(follows_the_folder),
        cmocka_unit_test(refuses_with_the_file_and_cause),
        cmocka_unit_test(refuses_damaged_weights),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
