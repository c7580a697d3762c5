/* For whatever takes skills out of an artifact: which skills go along, and where files go. */
#ifndef RUNTIME_HOST_EXTRACT_H
#define RUNTIME_HOST_EXTRACT_H

#include "formats/base/buffer.h"
#include "runtime/skillrt.h"

/* Marks a skill, and all that it requires by declared and stated edges. */
skillrt_status mark_requirements(skillrt_context *context, uint32_t skill, bool *chosen);

/* Adds a file's path from the library's root. False if it does not lie safely inside. */
bool file_add_root_path(Buffer *out, const char *skill_id, const char *file_path);

#endif
