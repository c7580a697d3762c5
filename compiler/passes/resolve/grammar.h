/* The cues, made ready to match: each word has a set of classes, each pattern is a row of sets. */
#ifndef COMPILER_PASSES_RESOLVE_GRAMMAR_H
#define COMPILER_PASSES_RESOLVE_GRAMMAR_H

#include "compiler/passes/resolve/cues.h"
#include "compiler/support/map.h"

#define MAX_CUE_SIZE 32

typedef uint64_t Classes;

/* The classes that code knows; the cues add theirs. */
enum {
    CLASS_EDGE = 1 << 0, /* of a sentence */
    CLASS_NAME = 1 << 1,
    CLASS_PAUSE = 1 << 2,
    CLASS_COLON = 1 << 3,
    CLASS_BAR = 1 << 4,
    CLASS_QUOTE = 1 << 5,
    CLASS_SELF = 1 << 6,
    CLASS_FILLER = 1 << 7,
    CLASS_AND = 1 << 8,
    CLASS_OR = 1 << 9,
    CLASS_PROGRAM = 1 << 10,
    CLASS_GLOSS = 1 << 11,
};

/* A text as the classes of its words, with an edge at either end. */
typedef ARRAY(Classes) Tokens;

typedef struct {
    Sense sense;
    bool is_conditional;
    bool speaks_of_programs;
} Reading;

typedef struct Grammar Grammar;

const Grammar *grammar_new(Arena *arena);

/* Adds a word to a cue as the grammar spells it. False if that makes it too long to be one. */
bool cue_extend(char *cue, size_t *size, Slice word);

/* False if no cue begins so; else `classes` are the cue's, or 0 if it is only a beginning. */
bool grammar_find(const Grammar *grammar, Slice cue, Classes *classes);

/* What the tokens say of the name at `at`. Each looks only a bounded way to either side. */
Reading read_sentence(const Grammar *grammar, const Tokens *tokens, uint32_t at);
Reading read_reference(const Grammar *grammar, const Tokens *tokens, uint32_t at);
Reading read_label(const Grammar *grammar, const Tokens *tokens, uint32_t at);

#endif
