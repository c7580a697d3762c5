/* One character of any script as text analysis sees it: a base with its marks, folded. */
#ifndef FORMATS_TEXT_ANALYSIS_CHARACTER_H
#define FORMATS_TEXT_ANALYSIS_CHARACTER_H

#include "formats/base/slice.h"

enum {
    MAX_CHARACTER = 24 /* code points of a decomposed character that count */
};

typedef enum {
    CHARACTER_GAP,
    CHARACTER_PAUSE,    /* punctuation that ends a clause */
    CHARACTER_LETTER,   /* or digit */
    CHARACTER_SYLLABLE, /* of a script that puts no spaces between words */
    CHARACTER_HAN,      /* the same, and with a meaning of its own */
} CharacterClass;

typedef struct {
    CharacterClass kind;
    size_t start, end;
    int32_t points[MAX_CHARACTER];
    size_t count;
} Character;

/* The character that starts at `at`; past the end of the text, an empty gap. */
void character_read(Character *character, Slice text, size_t at);

#endif
