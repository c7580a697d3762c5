/* Puts the pretrained models that the options name into the artifact. */
#ifndef COMPILER_PASSES_EMBED_EMBED_H
#define COMPILER_PASSES_EMBED_EMBED_H

#include "compiler/model/artifact.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

void load_model(Run *run, Artifact *artifact);

/* Adds the vectors of each skill's passages, if the artifact has an encoder. */
void encode_skills(Run *run, const Library *library, Artifact *artifact);

#endif
