/* What tools leave behind in a folder: never a skill, and never a part of one unless linked to. */
#ifndef COMPILER_SUPPORT_LEFTOVERS_H
#define COMPILER_SUPPORT_LEFTOVERS_H

#include "formats/base/slice.h"

bool name_is_leftover(Slice name, bool is_folder);

/* Whether a file or folder of this name shows that the folder which holds it is a tool's. */
bool name_marks_leftover_folder(Slice name);

#endif
