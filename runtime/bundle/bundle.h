/* Bundles and catalogs, as the rest of the runtime sees them. Faults are recorded in the cursor. */
#ifndef RUNTIME_BUNDLE_BUNDLE_H
#define RUNTIME_BUNDLE_BUNDLE_H

#include "runtime/search/search.h"

typedef struct Bundler Bundler;

/* NULL and a fault if memory has run out. */
Bundler *bundler_new(Cursor *cursor, Searcher *searcher);
void bundler_free(Bundler *b);

/* What skillrt_bundle and skillrt_catalog give; NULL on a fault. */
const skillrt_brief *bundle_make(Bundler *b, const skillrt_query *query,
                                 const skillrt_budget *budget);
const skillrt_brief *catalog_make(Bundler *b, const skillrt_query *query,
                                  const skillrt_budget *budget);

#endif
