/* Prints the tokens and vector of each NUL-terminated text on standard input, as JSON Lines. */
#include "compiler/passes/embed/model2vec.h"
#include "formats/text/wordpiece.h"

#include <stdio.h>
#include <stdlib.h>

static void print_token(void *separator, uint32_t piece) {
    printf("%s%u", *(const char **)separator, piece);
    *(const char **)separator = ",";
}

static void print_encoding(const WordpieceModel *model, Slice text) {
    float vector[WORDPIECE_MAX_DIMENSIONS];
    const char *separator = "";
    printf("{\"tokens\":[");
    wordpiece_tokenize(model, text, print_token, (void *)&separator);
    printf("],\"vector\":[");
    wordpiece_embed(model, text, vector);
    for (uint32_t i = 0; i < model->header.dimensions; i++)
        printf("%s%g", i ? "," : "", (double)vector[i]);
    printf("]}\n");
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: embed_texts MODEL_FOLDER < TEXTS\n");
        return EXIT_USAGE;
    }
    Arena arena = {0};
    LoadedModel loaded = model2vec_load(&arena, argv[1]);
    WordpieceModel model;
    char *text = NULL;
    size_t capacity = 0;
    if (wordpiece_open(&model, loaded.bytes))
        for (ssize_t size; (size = getdelim(&text, &capacity, '\0', stdin)) > 0;)
            print_encoding(&model, (Slice){text, (size_t)size - 1});
    else
        fprintf(stderr, "%s\n", loaded.error);
    free(text);
    arena_free(&arena);
    return (int)loaded.status;
}
