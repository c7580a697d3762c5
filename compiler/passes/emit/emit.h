/* The passes that turn the model into an artifact, in order. */
#ifndef COMPILER_PASSES_EMIT_EMIT_H
#define COMPILER_PASSES_EMIT_EMIT_H

#include "compiler/model/artifact.h"
#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

#define SECTION_OF(items, count)                                                                   \
    ((Slice){(items) ? (const char *)(items) : "", (count) * sizeof *(items)})

/* Does nothing unless a depfile is asked for. It comes first, so that skills which are left out
 * count too, and so that the artifact is the last thing written. */
void write_depfile(Run *run, const Library *library);

/* Keeps the skills in scope that have no errors, with what they require, and numbers everything. */
void select_skills(Run *run, Library *library);

/* Says where each file will be stored, and starts to train the dictionary in the background. */
void cut_text(Run *run, const Library *library, Artifact *artifact);

/* Says which skills are copies of which, if any are. */
void emit_originals(Run *run, const Library *library, Artifact *artifact);

/* Fills the string section, the manifest, and the records of skills and files. */
void emit_records(Run *run, const Library *library, Artifact *artifact);

/* Notes all that the edges need of text and atoms, while those are there. */
void record_edges(Run *run, Library *library, Artifact *artifact);

/* Waits for the dictionary, and packs the atoms. */
void emit_atoms(Run *run, const Library *library, Artifact *artifact);

/* A job for each skill, once nothing else will read its files. */
void compress_and_release(Worker *worker, void *artifact, size_t skill);

/* When all of those are done. */
void emit_frames(Run *run, Artifact *artifact);

/* Once the index has added its own. */
void emit_edges(Run *run, const Library *library, Artifact *artifact);

/* Puts the sections into an LMDB file with a trailer, and renames that over the output. */
void write_artifact(Run *run, Artifact *artifact);

/* A heading too long for a block of atoms stands among the strings. */
bool has_long_heading(const Atom *atom);
Slice heading_and_fragment(Arena *arena, const Atom *atom);

/* For the manifest. The digest is SHA-256 over "MODE SHA256 PATH\0" for each stored file, by path.
 */
const char *describe_compiler(Arena *arena);
const char *describe_options(const Run *run, const Library *library);
void digest_sources(const Run *run, const Library *library, uint8_t digest[SHA256_SIZE]);

#endif
