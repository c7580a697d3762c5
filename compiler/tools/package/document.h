/* A Markdown file outside the compiler's passes, such as one from an artifact. */
#ifndef COMPILER_TOOLS_PACKAGE_DOCUMENT_H
#define COMPILER_TOOLS_PACKAGE_DOCUMENT_H

#include "compiler/syntax/markdown.h"

typedef struct {
    Slice text;
    Markdown markdown; /* of what follows any frontmatter; empty if the parser refuses the text */
} Document;

/* Takes normalised text. */
Document parse_document(Arena *arena, Slice text);

#endif
