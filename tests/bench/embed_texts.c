/* Prints the tokens and vector of each NUL-terminated text on standard input, as JSON Lines. An
 * encoder takes the texts one at a time, as a search does, and adds the processor's time. */
#include "compiler/passes/embed/models.h"
#include "formats/text/encoder.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void print_token(void *separator, uint32_t piece) {
    printf("%s%u", *(const char **)separator, piece);
    *(const char **)separator = ",";
}

static void print_encoding(const WordpieceModel *model, Slice text, const float *vector,
                           double seconds) {
    const char *separator = "";
    printf("{\"seconds\":%g,\"tokens\":[", seconds);
    wordpiece_tokenize(model, text, print_token, (void *)&separator);
    printf("],\"vector\":[");
    for (uint32_t i = 0; i < model->header.dimensions; i++)
        printf("%s%.9g", i ? "," : "", (double)vector[i]);
    printf("]}\n");
    fflush(stdout);
}

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* With no scratch space, only the encoder's words are set: it is a static model. */
static void print_all(const Encoder *encoder, void *scratch, EncoderRole role) {
    float vector[WORDPIECE_MAX_DIMENSIONS];
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t size; (size = getdelim(&line, &capacity, '\0', stdin)) > 0;) {
        Slice text = {line, (size_t)size - 1};
        double started = thread_seconds();
        if (scratch)
            encoder_run(encoder, scratch, role, &text, 1, vector);
        else
            wordpiece_embed(&encoder->words, text, vector);
        print_encoding(&encoder->words, text, vector, thread_seconds() - started);
    }
    free(line);
}

int main(int argc, char **argv) {
    if (argc != 3 || !slice_is_any(slice_of(argv[1]), "static query passage")) {
        fprintf(stderr, "usage: embed_texts static|query|passage MODEL_FOLDER < TEXTS\n");
        return EXIT_USAGE;
    }
    Arena arena = {0};
    bool is_static = strcmp(argv[1], "static") == 0;
    LoadedModel loaded = is_static ? model2vec_load(&arena, argv[2]) : bert_load(&arena, argv[2]);
    Encoder encoder;
    if (is_static ? wordpiece_open(&encoder.words, loaded.bytes)
                  : encoder_open(&encoder, loaded.bytes))
        print_all(&encoder,
                  is_static ? NULL : arena_allocate(&arena, 1, encoder_scratch_size(&encoder)),
                  strcmp(argv[1], "query") == 0 ? ENCODE_QUERY : ENCODE_PASSAGE);
    else
        fprintf(stderr, "%s\n", loaded.error);
    arena_free(&arena);
    return (int)loaded.status;
}
