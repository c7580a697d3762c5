/* The passes of `skillc package`, which follow the analysis. */
#ifndef COMPILER_TOOLS_PACKAGE_PACKAGE_H
#define COMPILER_TOOLS_PACKAGE_PACKAGE_H

#include "compiler/driver/driver.h"

typedef struct {
    const char *folder;
    bool brings_in; /* the files outside a skill that it links to */

    uint32_t written, left_out, brought_in; /* once it has run */
    ARRAY(const char *) unlicensed;         /* the skills with no licence file */
    ARRAY(const char *) dead_links;         /* in the files that were brought in */
} Packaging;

/* Makes an error of every link that would lead nowhere once its skill is unpacked alone. */
void refuse_outward_links(Compilation *c, bool brings_in);

/* Writes a .skill file for each sound skill in scope. Nothing is written unless all can be made. */
void write_packages(Compilation *c, Packaging *packaging);

#endif
