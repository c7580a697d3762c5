/* What the agent has from earlier turns: by the ids of `have`, and by the `delivered` token. */
#ifndef RUNTIME_BUNDLE_DELIVERED_H
#define RUNTIME_BUNDLE_DELIVERED_H

#include "runtime/bundle/bundler.h"

/* Marks it all as had. Whatever does not belong to this artifact is passed over. */
void delivered_read(Bundler *b, const skillrt_budget *budget);

/* Sets the brief's token, from the states. */
void delivered_write(Bundler *b);

#endif
