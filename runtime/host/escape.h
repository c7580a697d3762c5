/* Keeps other people's text from acting on a terminal. */
#ifndef RUNTIME_HOST_ESCAPE_H
#define RUNTIME_HOST_ESCAPE_H

#include "formats/base/buffer.h"

/* Adds `text` with controls, bidirectional overrides and invalid bytes spelled out, as in <U+001B>.
 * The first gives one line; the second keeps newlines and tabs. */
void escape_terminal(Buffer *out, Slice text);
void escape_terminal_lines(Buffer *out, Slice text);

/* Writes to standard output: escaped if that is a terminal, else byte for byte. */
void print_text(Slice text);

#endif
