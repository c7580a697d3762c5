/* Gives a Markdown file its text, frontmatter and structure. */
#ifndef COMPILER_PASSES_PARSE_PARSE_H
#define COMPILER_PASSES_PARSE_PARSE_H

#include "compiler/model/diagnostic.h"

/* Takes a file that has been read; of others than Markdown, only a host's settings matter. */
void parse_head(Worker *worker, File *file); /* its text and frontmatter */
void parse_body(Worker *worker, File *file); /* only its `markdown`, which the cache can hold */

/* Two of its steps. */
void check_encoding(Worker *worker, const File *file);

/* Sets where the file's body begins; for a SKILL.md, also what its skill says about itself. */
void parse_frontmatter(Worker *worker, File *file);

#endif
