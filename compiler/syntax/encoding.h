/* From a file as someone saved it to normalised text: UTF-8, LF, no BOM. */
#ifndef COMPILER_SYNTAX_ENCODING_H
#define COMPILER_SYNTAX_ENCODING_H

#include "compiler/model/library.h"
#include "compiler/support/pool.h"

/* Sets the file's text, encoding and line starts from its bytes, and reports a wrong encoding. */
void decode_file(Worker *worker, File *file);

/* The same with no report, for a file that only skillc reads. */
void decode_own_file(Worker *worker, File *file);

/* Just the text. */
Slice decode_text(Arena *arena, Slice bytes);

/* The bytes of a decoded file as UTF-8, with its own line endings. */
Slice file_as_utf8(Arena *arena, const File *file);

#endif
