/* Lays out a model's tokenizer and vectors as the tables of formats/text/wordpiece.h. */
#ifndef COMPILER_PASSES_EMBED_TABLES_H
#define COMPILER_PASSES_EMBED_TABLES_H

#include "compiler/passes/embed/loader.h"

/* Sets loader->result, whether it succeeds or not. */
bool tables_build(Loader *loader, const ModelFiles *files);

#endif
