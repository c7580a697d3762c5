/* Writes a stranger's text into YAML, Markdown and JSON so that it stays text. */
#ifndef COMPILER_TOOLS_IMPORT_QUOTE_H
#define COMPILER_TOOLS_IMPORT_QUOTE_H

#include "compiler/support/arena.h"

#include <jansson.h>

/* Without controls and invisible marks, but for newlines and tabs; and trimmed. */
Slice printable(Arena *arena, Slice text);

/* Printable, on one line, and cut at a word to at most `limit` characters, "..." included. */
Slice one_line(Arena *arena, Slice text, size_t limit);

/* Each takes what one_line gave. */
void quote_yaml(Buffer *out, Slice line);
void quote_prose(Buffer *out, Slice line); /* anywhere but at the start of a line */
void quote_code(Buffer *out, Slice line);

/* Takes what printable gave, and adds a block: fenced, unless it holds nothing like markup. */
void quote_block(Buffer *out, Slice text);
void quote_fenced(Buffer *out, const char *language, Slice text);

/* Takes Jansson's flags for layout. */
void quote_json(Buffer *out, const json_t *value, size_t flags);

#endif
