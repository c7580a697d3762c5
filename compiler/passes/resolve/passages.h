/* Walks the prose of a Markdown file, with the labels that stand over each piece of it. */
#ifndef COMPILER_PASSES_RESOLVE_PASSAGES_H
#define COMPILER_PASSES_RESOLVE_PASSAGES_H

#include "compiler/model/library.h"

#define MAX_LABELS 16

/* A heading, or a line that leads into a list or table. */
typedef struct {
    Slice text;
    bool announces_skills;
    unsigned depth; /* a heading's level; more for a lead-in, by its indentation */
} Label;

/* A paragraph, a heading, a table's row, or a list item without what is nested in it. */
typedef struct {
    Slice text;               /* without list and quote markers before it */
    Slice table_header;       /* for a row */
    bool is_step;             /* it stands in an item of a numbered list, or under "Step 2" */
    Label labels[MAX_LABELS]; /* the nearest is last */
    unsigned label_count;
} Passage;

typedef void PassageVisitor(void *context, const Passage *passage);

void for_each_passage(const File *file, PassageVisitor *visit, void *context);

#endif
