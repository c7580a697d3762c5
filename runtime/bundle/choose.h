/* Decides how a bundle's budget is spent. */
#ifndef RUNTIME_BUNDLE_CHOOSE_H
#define RUNTIME_BUNDLE_CHOOSE_H

#include "runtime/bundle/bundler.h"
#include "runtime/search/search.h"

/* The first `leading` hits are the pinned ones, or else just the best. */
void choose_contents(Bundler *b, Ranking ranking, size_t leading, size_t task_size);

#endif
