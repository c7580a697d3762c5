/* The YAML block that opens a Markdown file. */
#ifndef COMPILER_PASSES_PARSE_FRONTMATTER_H
#define COMPILER_PASSES_PARSE_FRONTMATTER_H

#include "compiler/model/library.h"
#include "compiler/support/pool.h"

/* Sets where the file's body begins; for a SKILL.md, also what its skill says about itself. */
void parse_frontmatter(Worker *worker, File *file);

/* Parses YAML in any file and reports its faults. NULL if it cannot be read, or is empty. */
const YamlNode *parse_yaml(Worker *worker, Place place, bool *readable);

#endif
