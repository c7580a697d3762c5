/* What the wording of a heading or a block says about its kind. */
#ifndef COMPILER_PASSES_LOWER_WORDING_H
#define COMPILER_PASSES_LOWER_WORDING_H

#include "formats/artifact/vocabulary.h"

/* A phrase matches whole words in any case. A final `*` allows any ending, and a final `$` asks for
 * the whole text. */
#define PHRASES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    Kind kind;
    bool is_inherited; /* by subsections */
    const char *reason;
    const char *const *phrases; /* ends with NULL */
} HeadingCue;

/* Rules out nearly every cue at once: which of them have a phrase that opens with these bytes. */
typedef struct {
    uint16_t cues[1024]; /* a bit for each, by a hash of four bytes */
} CueIndex;

void index_heading_cues(CueIndex *index);

/* NULL if the heading names no kind. */
const HeadingCue *find_heading_cue(const CueIndex *index, Slice heading);

/* Whether a heading holds one of the PHRASES. */
bool has_phrase(Slice heading, const char *const *phrases);

/* Whether a heading announces steps to take in order. */
bool names_procedure(Slice heading);

typedef enum {
    MOOD_STATEMENT,
    MOOD_ACTION, /* "Run ...", "Create ..." */
    MOOD_ADVICE, /* "Prefer ...", "Keep ..." */
} Mood;

/* By the first word of some prose. */
Mood mood_of(Slice text);

/* Whether a block opens as a rule does: "Never ...", "IMPORTANT: ...". */
bool opens_with_rule(Slice block);

/* Prose without the quote marks, list markers, emphasis and emoji that it opens with. */
Slice strip_decoration(Slice text);

#endif
