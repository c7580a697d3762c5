/* Reads the YAML of a file, frontmatter or configuration, and turns its faults into findings. */
#ifndef COMPILER_MODEL_YAML_FINDINGS_H
#define COMPILER_MODEL_YAML_FINDINGS_H

#include "compiler/model/diagnostic.h"

#define YAML_HELP "write each key as 'key: value', and indent what belongs to it with spaces"

/* Parses YAML in any file and reports its faults. NULL if it cannot be read, or is empty. */
const YamlNode *parse_yaml(Worker *worker, Place place, bool *readable);

/* A copy of a file that is not Markdown, with its text decoded so that findings can have lines. */
File *decoded_copy(Arena *arena, const File *file);

/* Adds a note at the line that most likely caused an error in this YAML, if one stands out. */
void add_likely_cause(Worker *worker, Diagnostic *diagnostic, Place yaml);

bool opens_with_key(Slice yaml);

#endif
