#include "compiler/passes/embed/bert_config.h"

#define PROMPTS_FILE "config_sentence_transformers.json"
#define SETTINGS_FILE "sentence_bert_config.json"
#define MIN_TOKENS (ENCODER_MAX_OPENING + 2)

static const char *string_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* An absent key has the wanted value. */
static bool expect_string(Loader *loader, const json_t *object, const char *key,
                          const char *wanted) {
    return !json_object_get(object, key) || slice_is(slice_of(string_at(object, key)), wanted) ||
           loader_refuse(loader, "unsupported %s %s; only \"%s\" is supported", key,
                         loader_quote(loader, string_at(object, key)), wanted);
}

static bool read_size(Loader *loader, const json_t *object, const char *key, uint32_t unit,
                      uint32_t most, uint32_t *size) {
    const json_t *value = json_object_get(object, key);
    *size = is_count(value, most) ? (uint32_t)json_integer_value(value) : 0;
    if (*size && *size % unit == 0)
        return true;
    return unit == 1
               ? loader_refuse(loader, "%s is not an integer from 1 to %u", key, most)
               : loader_refuse(loader, "%s is not a multiple of %u up to %u", key, unit, most);
}

static bool limit_tokens(Loader *loader, const json_t *object, const char *key,
                         EncoderHeader *header) {
    const json_t *limit = json_object_get(object, key);
    if (!limit || json_is_null(limit))
        return true;
    if (json_integer_value(limit) < MIN_TOKENS)
        return loader_refuse(loader, "%s is not an integer of at least %d", key, MIN_TOKENS);
    header->max_tokens = (uint32_t)MIN(json_integer_value(limit), header->max_tokens);
    return true;
}

static bool read_shape(Loader *loader, const json_t *config, EncoderHeader *h) {
    if (!read_size(loader, config, "num_hidden_layers", 1, ENCODER_MAX_LAYERS, &h->layer_count) ||
        !read_size(loader, config, "hidden_size", ENCODER_WIDTH_UNIT, ENCODER_MAX_WIDTH,
                   &h->width) ||
        !read_size(loader, config, "intermediate_size", ENCODER_WIDTH_UNIT, ENCODER_MAX_INNER_WIDTH,
                   &h->inner_width) ||
        !read_size(loader, config, "num_attention_heads", 1, h->width, &h->head_count) ||
        !limit_tokens(loader, config, "max_position_embeddings", h))
        return false;
    return encoder_weights_size(h) ||
           loader_refuse(loader,
                         "hidden_size over num_attention_heads is not a multiple of %d up to %d",
                         SIMD_LANES, ENCODER_MAX_HEAD_WIDTH);
}

static bool read_architecture(Loader *loader, EncoderHeader *header) {
    const json_t *config = loader_read_object(loader, "config.json");
    if (!config)
        return false;
    if (slice_is(slice_of(string_at(config, "model_type")), "model2vec"))
        return loader_refuse(loader, "this is a Model2Vec model, which goes with --embed-model");
    const json_t *epsilon = json_object_get(config, "layer_norm_eps");
    double value = epsilon ? json_number_value(epsilon) : 1e-12;
    if (!(value > 0 && value < 1))
        return loader_refuse(loader, "layer_norm_eps is not a number between 0 and 1");
    header->epsilon = (float)value;
    if (json_is_true(json_object_get(config, "is_decoder")))
        return loader_refuse(loader, "is_decoder is set; only an encoder is supported");
    return expect_string(loader, config, "model_type", "bert") &&
           expect_string(loader, config, "hidden_act", "gelu") &&
           expect_string(loader, config, "position_embedding_type", "absolute") &&
           read_shape(loader, config, header);
}

/* Older files have a boolean for each mode, and newer ones name the mode. */
static bool read_pooling(Loader *loader, const char *folder, EncoderHeader *header) {
    json_t *pooling =
        loader_read_object(loader, arena_format(&loader->scratch, "%s/config.json", folder));
    if (!pooling)
        return false;
    Slice mode = slice_of(string_at(pooling, "pooling_mode")), start = SLICE("pooling_mode_");
    unsigned count = mode.size > 0;
    for (void *at = json_object_iter(pooling); at; at = json_object_iter_next(pooling, at)) {
        Slice key = slice_of(json_object_iter_key(at));
        if (slice_starts_with(key, start) && json_is_true(json_object_iter_value(at))) {
            mode = slice_from(key, start.size);
            count++;
        }
    }
    header->pools_first = slice_is_any(mode, "cls cls_token");
    if (count != 1 || !slice_is_any(mode, "cls cls_token mean mean_tokens"))
        return loader_refuse(loader, "only pooling by the mean or by [CLS] is supported");
    return !json_is_false(json_object_get(pooling, "include_prompt")) ||
           loader_refuse(loader, "pooling without the prompt is not supported");
}

static bool read_modules(Loader *loader, EncoderHeader *header) {
    if (!loader_has(loader, "modules.json"))
        return loader_refuse(loader, "no modules.json lies beside it, so this is not a "
                                     "sentence-transformers model, or not all of one");
    const json_t *modules = loader_read_json(loader, "modules.json");
    if (!modules)
        return false;
    const char *pooling = NULL;
    for (size_t i = 0; i < json_array_size(modules); i++) {
        const json_t *module = json_array_get(modules, i);
        const char *type = string_at(module, "type"), *dot = type ? strrchr(type, '.') : NULL;
        const char *name = dot ? dot + 1 : type;
        if (!slice_is_any(slice_of(name), "Transformer Pooling Normalize"))
            return loader_refuse(loader, "unsupported module %s", loader_quote(loader, name));
        if (slice_is(slice_of(name), "Pooling"))
            pooling = string_at(module, "path");
    }
    for (const char *c = pooling; c && *c; c++)
        if (!ascii_is_alnum(*c) && !is_one_of(*c, "_-"))
            return loader_refuse(loader, "the Pooling module's path %s is not a plain name",
                                 loader_quote(loader, pooling));
    return pooling ? read_pooling(loader, pooling, header)
                   : loader_refuse(loader, "there is no Pooling module");
}

static bool read_settings(Loader *loader, BertConfig *config) {
    if (!loader_has(loader, SETTINGS_FILE))
        return true;
    const json_t *settings = loader_read_object(loader, SETTINGS_FILE);
    config->lowers_case = json_is_true(json_object_get(settings, "do_lower_case"));
    return settings && limit_tokens(loader, settings, "max_seq_length", &config->header);
}

static const char *first_prompt(const json_t *prompts, const char *const *names) {
    for (; *names; names++)
        if (slice_of(string_at(prompts, *names)).size)
            return string_at(prompts, *names);
    return NULL;
}

static bool read_prompts(Loader *loader, BertConfig *config) {
    if (!loader_has(loader, PROMPTS_FILE))
        return true;
    const json_t *root = loader_read_object(loader, PROMPTS_FILE);
    const json_t *prompts = json_object_get(root, "prompts");
    const char *usual = string_at(root, "default_prompt_name");
    config->prefixes[ENCODE_QUERY] = first_prompt(prompts, (const char *[]){"query", usual, NULL});
    config->prefixes[ENCODE_PASSAGE] =
        first_prompt(prompts, (const char *[]){"document", "passage", "corpus", usual, NULL});
    config->prefixes_path = loader->path;
    return root != NULL;
}

bool bert_config_read(Loader *loader, BertConfig *config) {
    *config =
        (BertConfig){.header = {.version = ENCODER_VERSION, .max_tokens = ENCODER_MAX_TOKENS}};
    return read_architecture(loader, &config->header) && read_modules(loader, &config->header) &&
           read_settings(loader, config) && read_prompts(loader, config);
}
