/* What the wording of a heading or a block says about its kind. */
#ifndef COMPILER_PASSES_LOWER_WORDING_H
#define COMPILER_PASSES_LOWER_WORDING_H

#include "formats/artifact/vocabulary.h"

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

/* Whether a block opens as a rule does: "Never ...", "IMPORTANT: ...". */
bool opens_with_rule(Slice block);

/* Prose without the quote marks, list markers, emphasis and emoji that it opens with. */
Slice strip_decoration(Slice text);

#endif
