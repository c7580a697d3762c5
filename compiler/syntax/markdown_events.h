/* Reads any Markdown, through md4c. */
#ifndef COMPILER_SYNTAX_MARKDOWN_EVENTS_H
#define COMPILER_SYNTAX_MARKDOWN_EVENTS_H

#include "compiler/syntax/markdown.h"

/* Adds the blocks from `start` on to `markdown`, whose arrays are in `scratch`. */
bool read_with_md4c(Arena *arena, Arena *scratch, Slice text, uint32_t start, Markdown *markdown,
                    MarkdownRefusal *refusal);

#endif
