/* An artifact while it is being made: the sections that the index and the emitter fill. */
#ifndef COMPILER_MODEL_ARTIFACT_H
#define COMPILER_MODEL_ARTIFACT_H

#include "compiler/support/map.h"
#include "formats/artifact/layout.h"

typedef ARRAY(Slice) Pieces;

typedef struct {
    Slice sections[SECTION_COUNT]; /* an absent one has NULL data */
    Pieces pieces[SECTION_COUNT];  /* of one that is not in one piece, and so has only a size */
    Manifest manifest;

    Blob *texts, *originals; /* for each file: where its text and its bytes are stored */
    Range *frontmatters;     /* for each skill, as in SkillRecord */
    Map string_refs;         /* where each string stands in its section */
    ARRAY(EdgeRecord) edges;
    struct Packer *packer; /* while text is being compressed */
    struct Compressor *compressor;

    uint64_t size; /* of the file, once it is written */
} Artifact;

#endif
