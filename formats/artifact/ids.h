/* How skills, files and atoms are named: SKILL, SKILL:FILE, SKILL#fragment, SKILL:FILE#fragment. */
#ifndef FORMATS_ARTIFACT_IDS_H
#define FORMATS_ARTIFACT_IDS_H

#include "formats/base/buffer.h"

#define PREAMBLE_FRAGMENT "_top"

/* The parts of an id, still percent-encoded. An absent part has NULL data. */
typedef struct {
    Slice skill, file, fragment;
} IdParts;

IdParts id_split(Slice id);

/* Adds SKILL, or SKILL:FILE if `file` is not empty. */
void id_add_file(Buffer *out, Slice skill, Slice file);

/* Adds a fragment without its `#`: `name`, or else the heading's slug; then ~part from 2 on. */
void id_add_fragment(Buffer *out, Slice name, Slice heading, unsigned part);

/* Adds the slug of a heading's plain text. Readers work it out too, so it never changes. */
void slug_add(Buffer *out, Slice heading);

/* Adds `text` with each %XX decoded. */
void percent_decode(Buffer *out, Slice text);

#endif
