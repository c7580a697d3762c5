/* The passes of `skillc package`, which follow the analysis. */
#ifndef COMPILER_TOOLS_PACKAGE_PACKAGE_H
#define COMPILER_TOOLS_PACKAGE_PACKAGE_H

#include "compiler/driver/driver.h"

/* Makes an error of every link that would lead nowhere once its skill is unpacked alone. */
void refuse_outward_links(Compilation *c);

/* Writes a .skill file for each sound skill in scope, counts the others, and returns how many it
 * wrote. Nothing is written unless all of them can be made. */
uint32_t write_packages(Compilation *c, const char *folder, uint32_t *left_out);

#endif
