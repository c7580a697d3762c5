/* Comments that speak to the compiler: <!-- atom: ... --> and <!-- skillc: ... -->. */
#ifndef FORMATS_TEXT_DIRECTIVES_H
#define FORMATS_TEXT_DIRECTIVES_H

#include "formats/base/slice.h"

typedef struct {
    Slice whole; /* from <!-- to -->, or to the end of the text if it is not closed */
    Slice words; /* after the colon */
    bool is_annotation;
} Directive;

/* Finds the next one and moves `rest` past it. */
bool directive_next(Slice *rest, Directive *directive);

/* The next item of a list that commas or spaces separate; empty at the end. */
Slice take_listed(Slice *rest);

#endif
