/* Reads and parses each file of each skill. */
#ifndef COMPILER_PASSES_PARSE_PARSE_H
#define COMPILER_PASSES_PARSE_PARSE_H

#include "compiler/driver/compilation.h"

/* Also takes in the files outside any skill that a skill links to. Each file goes on to `next`. */
void parse_files(Compilation *c, FileJob *next);

/* For a Markdown file whose `bytes` are set: its text, frontmatter and structure. */
void parse_markdown_file(Worker *worker, File *file);

#endif
