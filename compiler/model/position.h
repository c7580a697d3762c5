/* Lines and columns, as findings give them. */
#ifndef COMPILER_MODEL_POSITION_H
#define COMPILER_MODEL_POSITION_H

#include "compiler/model/unit.h"

/* From 1, the column in characters. Both are 0 for a whole path. */
typedef struct {
    uint32_t line, column;
} Position;

/* `end` is just past the last character. */
typedef struct {
    Position start, end;
} Span;

Position position_after(Position start, Slice text);
Position place_position(Place place);

/* Takes the position of the place's start. Trailing space is not part of a span. */
Span place_span(Place place, Position start);

#endif
