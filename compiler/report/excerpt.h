/* A source line as a terminal will show it, and where to draw the caret under it. */
#ifndef COMPILER_REPORT_EXCERPT_H
#define COMPILER_REPORT_EXCERPT_H

#include "compiler/model/library.h"

typedef struct {
    size_t indent, width; /* in columns; the width is at least 1 */
} Caret;

/* Adds the line on which the place begins, or the part of a long line around it. Tabs become
 * spaces, and characters that are invisible or act on a terminal are spelled out. */
Caret excerpt_add(Buffer *out, Place place);

#endif
