/* The kinds of atoms, and the verbs and origins of edges. The numbers are stored: only append. */
#ifndef FORMATS_ARTIFACT_VOCABULARY_H
#define FORMATS_ARTIFACT_VOCABULARY_H

#include "formats/base/slice.h"

typedef enum {
    KIND_FACT,
    KIND_TERM,
    KIND_RULE,
    KIND_METHOD,
    KIND_PATTERN,
    KIND_ANTI_PATTERN,
    KIND_EXAMPLE,
    KIND_CHECK,
    KIND_SOURCE,
    KIND_INDEX,
    KIND_TOOL,  /* a script */
    KIND_ASSET, /* any other file that is not Markdown */
    KIND_COUNT
} Kind;

/* Read each as "from VERB to". The two that bind a bundle come first, and so sort first. */
typedef enum {
    VERB_REQUIRES,       /* `from` is unusable without `to` */
    VERB_CONFLICTS,      /* never load both */
    VERB_CONTRADICTS,    /* opposing claims */
    VERB_PRECEDES,       /* `from` is the earlier step */
    VERB_SUPPLIES_TO,    /* the output of `from` is the input of `to` */
    VERB_ENHANCES,       /* `to` improves `from` */
    VERB_VALIDATES_WITH, /* `to` verifies `from` */
    VERB_SPECIALIZES,    /* `from` is a narrower `to` */
    VERB_ALTERNATIVE_TO,
    VERB_SEE_ALSO,
    VERB_SIMILAR_TO,
    VERB_INCLUDES, /* `from` contains `to` */
    VERB_COUNT
} Verb;

/* From the most certain to the least. Only the first two oblige. */
typedef enum {
    ORIGIN_DECLARED, /* an annotation or frontmatter */
    ORIGIN_STATED,   /* plain prose */
    ORIGIN_INFERRED, /* similarity, or matching inputs and outputs */
    ORIGIN_COUNT
} Origin;

/* "unknown" for a number that this version does not know. */
const char *kind_name(unsigned kind);
const char *verb_name(unsigned verb);
const char *origin_name(unsigned origin);

/* KIND_COUNT or VERB_COUNT for an unknown name. `_` may stand for `-`, and case is ignored. */
Kind kind_from_name(Slice name);
Verb verb_from_name(Slice name);

#endif
