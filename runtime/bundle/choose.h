/* Decides how a bundle's budget is spent. */
#ifndef RUNTIME_BUNDLE_CHOOSE_H
#define RUNTIME_BUNDLE_CHOOSE_H

#include "runtime/bundle/hydrator.h"
#include "runtime/search/search.h"

/* The first `leading` hits are the pinned ones, or else just the best. */
void choose_contents(Hydrator *h, Ranking ranking, size_t leading, size_t task_size);

#endif
