/* Turns each parsed file into the typed atoms that tile it. */
#ifndef COMPILER_PASSES_LOWER_LOWER_H
#define COMPILER_PASSES_LOWER_LOWER_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/passes/lower/wording.h"

/* Flags the atoms that a template has put into many skills. */
void mark_boilerplate(Arena *arena, const Library *library);

/* The steps for one file, in order. */
void lower_file(Worker *worker, File *file);
void split_into_atoms(Worker *worker, File *file);
void apply_annotations(Worker *worker, File *file);
void name_atoms(Worker *worker, File *file);
void mark_steps(Worker *worker, File *file);
void infer_kinds(Worker *worker, File *file);

/* A command that only reports needs none of these. */
void mark_counterexamples(File *file);
void link_outline(Worker *worker, File *file);
void project_atoms(File *file);

/* Whether a block is nothing but comments to the compiler, one of them an annotation. */
bool block_is_annotation(const File *file, const Block *block);

/* Whether a block leads in to the next one, so that nothing may part them. */
bool block_leads_in(const File *file, const Block *block);

#endif
