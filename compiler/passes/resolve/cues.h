/* The words and phrasings by which prose relates one skill to another. */
#ifndef COMPILER_PASSES_RESOLVE_CUES_H
#define COMPILER_PASSES_RESOLVE_CUES_H

#include <stddef.h>

/* What a sentence says about a skill that it names, from the side of the skill that speaks. */
typedef enum {
    SENSE_NONE,
    SENSE_DISMISSED,   /* negated, or an example */
    SENSE_CONDITIONAL, /* holds only sometimes; the phrasings below it say what */
    SENSE_LABELLED,    /* a prerequisite by its own label, whatever list it stands in */
    SENSE_REQUIRED,
    SENSE_CONFLICTING,
    SENSE_EARLIER,
    SENSE_LATER,
    SENSE_ALTERNATIVE,
    SENSE_COMPANION,
    SENSE_VALIDATOR,
    SENSE_GENERAL, /* the speaker is a narrower form of it */
    SENSE_RELATED,
    SENSE_INVOKED, /* the reader is told to use it, as one step among others */
    SENSE_STEP,    /* likewise, and the steps are numbered */
    SENSE_COUNT
} Sense;

/* Words that phrasings treat alike. Letter case, hyphens and apostrophes do not matter. */
typedef struct {
    const char *name;
    const char *words; /* separated by commas */
} CueWords;

/*
 * Each item of a pattern is the name of some CueWords, a plain word, or one of these:
 *
 *     @      the skill in question, or a list of skills that holds it
 *     name   another skill                ^ $   the start and end of the sentence
 *     ,      a pause, dash or bracket     :     a colon or arrow
 *     bar    the edge of a table cell     "     an opening quote that holds more than a name
 *     *      a few words of one clause    **    any part of the sentence
 *     ~      as **, but not into a gloss such as "which explains ..."
 *
 * `a|b` is either, and `a?` may be absent.
 */
typedef struct {
    Sense sense;
    const char *pattern;
} Phrasing;

typedef struct {
    const CueWords *words;
    const Phrasing *sentences;  /* the first that fits wins */
    const Phrasing *references; /* likewise, with @ for a file, step or section of the same skill */
    const Phrasing *labels;     /* for a heading or lead-in, with @ for what it introduces */
    size_t word_count, sentence_count, reference_count, label_count;
} Cues;

extern const Cues cues;

#endif
