/* The licence files of a library, and which of them cover a skill. */
#ifndef COMPILER_MODEL_LICENCES_H
#define COMPILER_MODEL_LICENCES_H

#include "compiler/support/map.h"
#include "formats/artifact/layout.h"

#define MAX_LICENCE_SIZE (1U << 20)

typedef struct {
    const char *path; /* from the root; one from above the root is taken to lie in it */
    Slice bytes;
} Licence;

/* A zeroed Licences is empty. */
typedef struct {
    ARRAY(Licence) files; /* those of one folder stand together */
    Map by_folder;        /* the first of them, if the folder has a licence and not only notices */
} Licences;

/* Whether a file is named like a licence; the second also takes the notices that go with one. */
bool is_licence_name(Slice name);
bool is_legal_name(Slice name);

void licences_add(Arena *arena, Licences *licences, const char *path, Slice bytes);

/* The files of the nearest folder, at or above this one, that has a licence. The search stays
 * inside a top folder such as @acme, which is another repository. */
Range covering_licences(const Licences *licences, Slice folder);

#endif
