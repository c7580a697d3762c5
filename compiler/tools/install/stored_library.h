/* An artifact's skills and files as the compiler's own model, so that links resolve as they did. */
#ifndef COMPILER_TOOLS_INSTALL_STORED_LIBRARY_H
#define COMPILER_TOOLS_INSTALL_STORED_LIBRARY_H

#include "compiler/model/library.h"
#include "runtime/host/reader.h"

/* Fills in the tree, the licences, the skills and their files, without bytes. It refuses paths that
 * could not all be written, which only a forged artifact has. Failures go to the reader. */
Library *stored_library(Arena *arena, Reader *reader);

/* A copy of a file of that library, with its bytes. */
File *load_file(Arena *arena, const Library *library, const File *file);

/* Only the licences, for covering_licences. They live until the reader is closed. */
Licences stored_licences(Arena *arena, Reader *reader);

#endif
