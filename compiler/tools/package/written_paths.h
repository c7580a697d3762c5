/* The links of a Markdown file, and the paths in its code and HTML that name a library's files. */
#ifndef COMPILER_TOOLS_PACKAGE_WRITTEN_PATHS_H
#define COMPILER_TOOLS_PACKAGE_WRITTEN_PATHS_H

#include "compiler/model/links.h"

typedef struct {
    Place place; /* of the whole link or path */
    Place path;  /* of what names the file, without placeholder or fragment; empty if not known */
    LinkTarget target;
    bool is_link;
} WrittenPath;

typedef ARRAY(WrittenPath) WrittenPaths;

/* Takes a parsed file, and leaves out URLs and links within the file. */
WrittenPaths find_written_paths(Arena *arena, const Tree *tree, const File *file);

/* Decodes and parses a Markdown file that has its bytes. */
void parse_loose_file(Arena *arena, File *file);

#endif
