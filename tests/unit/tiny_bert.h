/* A sentence-transformers folder with two narrow layers of seeded weights, made in memory. */
#ifndef TESTS_UNIT_TINY_BERT_H
#define TESTS_UNIT_TINY_BERT_H

#include "compiler/passes/embed/models.h"
#include "tests/support/testing.h"

enum {
    TINY_WIDTH = 64,
    TINY_INNER_WIDTH = 128,
    TINY_LAYERS = 2,
    TINY_POSITIONS = 128,
    TINY_FILES = 7,
};

/* Each letter is a token too, so any word can be spelt. */
#define TINY_WORDS "[PAD] [UNK] [CLS] [SEP] : . query passage the lock table index backup restore"

typedef struct {
    ModelFile files[TINY_FILES + 1];
} TinyBert;

/* In every file's JSON, the first `from` becomes `to`. JSON is written with ' for ". */
typedef struct {
    const char *from, *to;
} TinyChange;

typedef struct {
    Random random;
    Buffer header, data;
} TinyTensors;

static inline Slice tiny_json(Arena *arena, TinyChange change, const char *text) {
    const char *at = change.from ? strstr(text, change.from) : NULL;
    char *json = at ? arena_format(arena, "%.*s%s%s", (int)(at - text), text, change.to,
                                   at + strlen(change.from))
                    : arena_string(arena, slice_of(text));
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return slice_of(json);
}

static inline const char *tiny_tokenizer(Arena *arena, unsigned *count) {
    Buffer json = arena_buffer(arena);
    buffer_add_string(&json, "{'added_tokens':[],'normalizer':{'type':'BertNormalizer',"
                             "'lowercase':true},'pre_tokenizer':{'type':'BertPreTokenizer'},"
                             "'model':{'type':'WordPiece','unk_token':'[UNK]',"
                             "'continuing_subword_prefix':'##','max_input_chars_per_word':100,"
                             "'vocab':{");
    *count = 0;
    for (Slice rest = SLICE(TINY_WORDS), word; (word = slice_take(&rest, ' ')).size; ++*count)
        buffer_format(&json, "'%.*s':%u,", SLICE_ARGS(word), *count);
    for (int letter = 'a'; letter <= 'z'; letter++, *count += 2)
        buffer_format(&json, "'%c':%u,'##%c':%u%s", letter, *count, letter, *count + 1,
                      letter < 'z' ? "," : "}}}");
    return buffer_string(&json);
}

/* A vector if `columns` is 0. Returns its values, which lie within `spread` of `centre`. */
static inline float *tiny_tensor(TinyTensors *t, const char *module, const char *part,
                                 unsigned rows, unsigned columns, float centre, float spread) {
    size_t start = t->data.size, count = (size_t)rows * MAX(columns, 1);
    float *values = buffer_extend(&t->data, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = centre + spread * ((float)random_below(&t->random, 2001) - 1000) / 1000;
    buffer_format(&t->header, "%c'%s.%s':{'dtype':'F32','shape':[%u", start ? ',' : '{', module,
                  part, rows);
    if (columns)
        buffer_format(&t->header, ",%u", columns);
    buffer_format(&t->header, "],'data_offsets':[%zu,%zu]}", start, t->data.size);
    return values;
}

static inline void tiny_linear(TinyTensors *t, const char *module, unsigned in, unsigned out) {
    tiny_tensor(t, module, "weight", out, in, 0, 0.2F);
    tiny_tensor(t, module, "bias", out, 0, 0, 0.1F);
}

/* As in a trained model, one feature is amplified far beyond the others. */
static inline void tiny_norm(TinyTensors *t, const char *module, float amplified) {
    tiny_tensor(t, module, "weight", TINY_WIDTH, 0, 1, 0.3F)[37] = amplified;
    tiny_tensor(t, module, "bias", TINY_WIDTH, 0, 0, 0.1F);
}

static inline Slice tiny_tensors(Arena *arena, TinyChange change, unsigned tokens) {
    TinyTensors t = {{7}, arena_buffer(arena), arena_buffer(arena)};
    tiny_tensor(&t, "embeddings.word_embeddings", "weight", tokens, TINY_WIDTH, 0, 1);
    tiny_tensor(&t, "embeddings.position_embeddings", "weight", TINY_POSITIONS, TINY_WIDTH, 0, .5F);
    tiny_tensor(&t, "embeddings.token_type_embeddings", "weight", 2, TINY_WIDTH, 0, 0.2F);
    tiny_norm(&t, "embeddings.LayerNorm", 1);
    for (unsigned i = 0; i < TINY_LAYERS; i++) {
#define NAME(module) arena_format(arena, "encoder.layer.%u." module, i)
        tiny_linear(&t, NAME("attention.self.query"), TINY_WIDTH, TINY_WIDTH);
        tiny_linear(&t, NAME("attention.self.key"), TINY_WIDTH, TINY_WIDTH);
        tiny_linear(&t, NAME("attention.self.value"), TINY_WIDTH, TINY_WIDTH);
        tiny_linear(&t, NAME("attention.output.dense"), TINY_WIDTH, TINY_WIDTH);
        tiny_norm(&t, NAME("attention.output.LayerNorm"), 6);
        tiny_linear(&t, NAME("intermediate.dense"), TINY_WIDTH, TINY_INNER_WIDTH);
        tiny_linear(&t, NAME("output.dense"), TINY_INNER_WIDTH, TINY_WIDTH);
        tiny_norm(&t, NAME("output.LayerNorm"), 0.5F);
#undef NAME
    }
    buffer_add_byte(&t.header, '}');
    Slice header = tiny_json(arena, change, buffer_string(&t.header));
    Buffer file = arena_buffer(arena);
    buffer_append(&file, &(uint64_t){header.size}, sizeof(uint64_t));
    buffer_add(&file, header);
    buffer_add(&file, buffer_slice(&t.data));
    return buffer_slice(&file);
}

static inline TinyBert tiny_bert(Arena *arena, TinyChange change) {
    unsigned tokens;
    const char *const texts[TINY_FILES - 1][2] = {
        {"config.json", "{'model_type':'bert','hidden_act':'gelu','hidden_size':64,"
                        "'intermediate_size':128,'num_hidden_layers':2,'num_attention_heads':2,"
                        "'max_position_embeddings':128,'layer_norm_eps':1e-12,'vocab_size':66}"},
        {"modules.json", "[{'path':'','type':'sentence_transformers.models.Transformer'},"
                         "{'path':'1_Pooling','type':'sentence_transformers.models.Pooling'},"
                         "{'path':'2_Normalize','type':'sentence_transformers.models.Normalize'}]"},
        {"1_Pooling/config.json", "{'pooling_mode_mean_tokens':true}"},
        {"sentence_bert_config.json", "{'max_seq_length':256,'do_lower_case':false}"},
        {"config_sentence_transformers.json", "{'prompts':{}}"},
        {"tokenizer.json", tiny_tokenizer(arena, &tokens)},
    };
    TinyBert bert = {{{"model.safetensors", tiny_tensors(arena, change, tokens)}}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        bert.files[i + 1] = (ModelFile){texts[i][0], tiny_json(arena, change, texts[i][1])};
    return bert;
}

#endif
