/* Tells the agent what a bundle lacks, and what else there is. */
#ifndef RUNTIME_BUNDLE_LISTING_H
#define RUNTIME_BUNDLE_LISTING_H

#include "runtime/bundle/bundler.h"

/* Leaves in b->omitted just what is absent in the end, and lists the required part of that. */
void list_absences(Bundler *b);

/* Spends what is left on the ids of scripts, of the best atoms that did not fit, and of references.
 */
void list_pointers(Bundler *b);

#endif
