/* Tells the agent what a bundle lacks, and what else there is. */
#ifndef RUNTIME_BUNDLE_TRAILERS_H
#define RUNTIME_BUNDLE_TRAILERS_H

#include "runtime/bundle/hydrator.h"

/* Leaves in h->omitted just what is absent in the end, and lists the required part of that. */
void list_absences(Hydrator *h);

/* Spends what is left on the ids of scripts, of the best atoms that did not fit, and of references.
 */
void list_pointers(Hydrator *h);

#endif
