/*
 * Compares a task with the skills by the artifact's sentence encoder, if it has one. A cosine
 * depends on the task and the skill alone, and is near 0 for unrelated texts whatever the model.
 */
#ifndef RUNTIME_SEARCH_ENCODER_H
#define RUNTIME_SEARCH_ENCODER_H

#include "formats/base/slice.h"
#include "runtime/artifact/cursor.h"

typedef struct EncoderSearch EncoderSearch;

/* NULL if the artifact has no encoder; NULL and a fault if it is damaged or memory runs out. */
EncoderSearch *encoder_search_new(Cursor *cursor);
void encoder_search_free(EncoderSearch *search);

/* Encodes the task, which takes milliseconds unless it is the same as the last, and compares it
 * with every centroid. False if the task has no vector; the functions below then give 0. */
bool encoder_search_run(EncoderSearch *search, Slice task);

/* The cosine with the skill as a whole. This only looks up what the run found. */
float encoder_centroid(const EncoderSearch *search, uint32_t skill);

/* With the closest of the skill's passages. This reads them, so ask about candidates only. */
float encoder_best_passage(const EncoderSearch *search, uint32_t skill);

/* With the closest clause that says what the skill is not for; 0 if there is none. */
float encoder_best_exclusion(const EncoderSearch *search, uint32_t skill);

#endif
