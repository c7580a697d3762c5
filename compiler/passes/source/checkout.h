/* What git says about the folders of a working tree. */
#ifndef COMPILER_PASSES_SOURCE_CHECKOUT_H
#define COMPILER_PASSES_SOURCE_CHECKOUT_H

#include "compiler/model/run.h"

/* One folder, and through it those above. NULL stands for a folder outside any repository. */
typedef struct Checkout Checkout;

/* Each takes a checkout at the folder's parent, or NULL, and an absolute path. `enter_top` is for a
 * folder with a repository of its own, and returns `outer` if that fails the run. */
Checkout *checkout_enter_top(Run *run, Checkout *outer, const char *path);
Checkout *checkout_enter(Run *run, Checkout *outer, const char *path, bool may_have_rules);

/* Returns `to`, and closes the repository of `from` unless they share it: a tree may hold more
 * repositories than can be open at once. It opens again when needed. */
Checkout *checkout_switch(Checkout *from, Checkout *to);

/* If the folder is ignored and not tracked, drops the rules that hide what it holds. */
void checkout_reveal(Run *run, Checkout *checkout);

/* Each takes the absolute path of the checkout's folder, or of something in it. */
bool checkout_ignores(const Checkout *checkout, const char *path, bool is_folder);
bool checkout_has_committed(Run *run, const Checkout *checkout, const char *path);
bool checkout_tracks(Run *run, const Checkout *checkout, const char *path); /* or staged */
bool checkout_has_submodule(Run *run, const Checkout *checkout, const char *path);

#endif
