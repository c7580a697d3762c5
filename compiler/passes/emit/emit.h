/* The passes that turn the model into an artifact, in order. */
#ifndef COMPILER_PASSES_EMIT_EMIT_H
#define COMPILER_PASSES_EMIT_EMIT_H

#include "compiler/driver/compilation.h"

#define SECTION_OF(items, count)                                                                   \
    ((Slice){(items) ? (const char *)(items) : "", (count) * sizeof *(items)})

/* Keeps the skills in scope that have no errors, with what they require, and numbers everything. */
void select_skills(Compilation *c);

/* Gives each file its blobs, and starts to train the dictionary in the background. */
void cut_text(Compilation *c);

/* Fills the string section, the records but for their edges, and c->manifest. */
void emit_records(Compilation *c);

/* Between these, idle threads compress. Then the text, frames and dictionary sections are filled.
 */
void start_compression(Compilation *c);
void finish_compression(Compilation *c);

/* Once the index has added its own. */
void emit_edges(Compilation *c);

/* Puts the sections into an LMDB file with a trailer, and renames that over the output. */
void write_artifact(Compilation *c);

#endif
