/* Puts a bundle's skills in reading order. */
#ifndef RUNTIME_BUNDLE_ORDER_H
#define RUNTIME_BUNDLE_ORDER_H

#include "runtime/bundle/bundler.h"

/* Prerequisites first; then earlier steps; then better hits. Regroups the draft's pieces so. */
void order_skills(Bundler *b);

#endif
