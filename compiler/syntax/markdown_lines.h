/* The shapes of single Markdown lines, for finding what md4c gives no position for. */
#ifndef COMPILER_SYNTAX_MARKDOWN_LINES_H
#define COMPILER_SYNTAX_MARKDOWN_LINES_H

#include "compiler/syntax/markdown.h"

typedef bool LineShape(Slice line);

/* Each looks past the quotes and list markers that a line opens with. */
bool line_is_fence(Slice line);
bool line_is_break(Slice line);
bool line_is_atx_heading(Slice line);
bool line_opens_item(Slice line);
bool line_opens_quote(Slice line);
bool line_has_text(Slice line);
bool line_has_content(Slice line); /* text other than a link definition */

/* The length of the run of backticks or tildes that a text opens with; 0 if under three. */
size_t fence_length(Slice text);

/* The size of the `>` or list marker that a text opens with, or 0. */
size_t container_size(Slice text);

#endif
