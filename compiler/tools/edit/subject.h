/* The one skill that split or revise works on, and how text is written back into it. */
#ifndef COMPILER_TOOLS_EDIT_SUBJECT_H
#define COMPILER_TOOLS_EDIT_SUBJECT_H

#include "compiler/driver/driver.h"
#include "compiler/support/say.h"
#include "runtime/host/arguments.h"

/* The skill whose folder was given. NULL, and the compilation has failed, if there is none. */
Skill *subject_find(Compilation *c);

/* Prints any failure and frees the compilation. The library's other faults do not count. */
ExitStatus subject_conclude(const Arguments *arguments, Compilation *c);

Entry *subject_entry(const Compilation *c, const Skill *skill);

/* On disk, absolute. */
const char *subject_folder(const Compilation *c, const Skill *skill);

/* Normalised text with the encoding, BOM and line endings of a file. NULL data if that file is in
 * a legacy encoding: which one is only a guess, so a snapshot refuses to write it. */
Slice text_as_saved(Arena *arena, const File *file, Slice text);

/* Ends what is there, if anything, with a blank line. */
void add_blank_line(Buffer *out);

/* Adds a YAML scalar that reads back as exactly this string, in quotes only if it needs them. */
void add_yaml_string(Buffer *out, Slice text);

#endif
