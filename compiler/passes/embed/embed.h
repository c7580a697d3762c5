/* Puts the pretrained model that the options name into the artifact. */
#ifndef COMPILER_PASSES_EMBED_EMBED_H
#define COMPILER_PASSES_EMBED_EMBED_H

#include "compiler/model/artifact.h"
#include "compiler/model/run.h"

void load_model(Run *run, Artifact *artifact);

#endif
