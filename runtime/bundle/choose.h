/* Decides how a bundle's budget is spent. */
#ifndef RUNTIME_BUNDLE_CHOOSE_H
#define RUNTIME_BUNDLE_CHOOSE_H

#include "runtime/bundle/lineup.h"

void choose_contents(Bundler *b, const Lineup *lineup);

#endif
