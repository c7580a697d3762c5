/* An artifact while it is being made: the sections that the index and the emitter fill. */
#ifndef COMPILER_MODEL_ARTIFACT_H
#define COMPILER_MODEL_ARTIFACT_H

#include "formats/artifact/layout.h"

typedef struct {
    Slice sections[SECTION_COUNT]; /* an absent one has NULL data */
    Manifest manifest;

    Blob *texts, *originals; /* for each file: where its text and its bytes are stored */
    Range *frontmatters;     /* for each skill, as in SkillRecord */
    struct Packer *packer;   /* while text is being compressed */

    uint64_t size; /* of the file, once it is written */
} Artifact;

#endif
