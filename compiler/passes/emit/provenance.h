/* What an artifact records about how it was made. Nothing here depends on time or place. */
#ifndef COMPILER_PASSES_EMIT_PROVENANCE_H
#define COMPILER_PASSES_EMIT_PROVENANCE_H

#include "compiler/driver/compilation.h"

const char *describe_compiler(Arena *arena);
const char *describe_options(const Compilation *c);

/* SHA-256 over "MODE SHA256 PATH\0" for each stored file, once, by path. */
void digest_sources(const Compilation *c, uint8_t digest[SHA256_SIZE]);

#endif
