/*
 * Makes md4c see the tables that GitHub sees.
 *
 * md4c wants a blank line before a table, and after it if a heading, a fence or HTML follows. It
 * also wants three characters in each cell of the rule under the header, and it drops a cell that
 * is written `||`. So its copy of the text gains those blank lines, dashes and spaces.
 *
 * Tables are first found by the shape of their lines, but such lines may be code. A trial parse
 * settles that: md4c never hands over the rule of a real table as text.
 */
#ifndef COMPILER_SYNTAX_MARKDOWN_TABLES_H
#define COMPILER_SYNTAX_MARKDOWN_TABLES_H

#include "compiler/syntax/markdown_guard.h"

#define MAX_EMPTY_CELLS 100000 /* in one text; each takes far more memory than its one byte */

/* How many cells a header has, if the line under it is a rule with as many; else 0. */
size_t table_columns(Slice header, Slice rule);

/* For a copy that has no insertions yet. */
void mend_tables(Arena *arena, GuardedCopy *copy);

#endif
