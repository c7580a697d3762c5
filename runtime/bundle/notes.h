/* Tells the agent what a bundle lacks, and what else there is. */
#ifndef RUNTIME_BUNDLE_NOTES_H
#define RUNTIME_BUNDLE_NOTES_H

#include "runtime/bundle/bundler.h"

/* Marks the gaps in sections and sequences of steps, and lists what is required and absent. Gives
 * up the last choices, if that is what it takes. What room is left goes to ids worth fetching. */
void place_notes(Bundler *b);

#endif
