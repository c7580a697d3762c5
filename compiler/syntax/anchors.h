/* The anchors that a link into a Markdown file may name. */
#ifndef COMPILER_SYNTAX_ANCHORS_H
#define COMPILER_SYNTAX_ANCHORS_H

#include "compiler/support/map.h"
#include "compiler/syntax/markdown.h"

/* Adds the anchor that GitHub gives the first heading with this plain text. Returns whether
 * that is the format's slug too. */
bool anchor_add(Buffer *out, Slice heading);

/* GitHub's anchor for each of the file's headings, in their order. */
Slice *heading_anchors(Arena *arena, const Markdown *markdown);

/* Those, and the id and name attributes in its HTML, each mapped to its offset. */
Map markdown_anchors(Arena *arena, const Markdown *markdown);

/* A link's fragment in lower case, which GitHub tries too. */
Slice anchor_folded(Arena *arena, Slice fragment);

#endif
