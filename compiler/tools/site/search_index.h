/*
 * What the catalog's search needs, as a script, since a page at file:// may load nothing else.
 *
 * It is the artifact's own index of terms, so that the site ranks much as skillq does. That index
 * holds only hashes of stems, so the library's text is analysed again to learn how each term is
 * spelled. A browser then needs no stemmer: it looks a word up as it was typed.
 *
 * The script is assets/search.js, and then a Search made from the skills' names, ids and successors
 * and from a line for each term: its spellings, a tab, and digits of base 64. The first is its
 * rarity. Then for each skill come the number of skills passed over, five bits to a digit with the
 * sixth set on all but the last, and a digit for the impact. A stop word has no digits.
 */
#ifndef COMPILER_TOOLS_SITE_SEARCH_INDEX_H
#define COMPILER_TOOLS_SITE_SEARCH_INDEX_H

#include "compiler/tools/site/plan.h"

/* Failures go to the reader. */
Slice search_script(Arena *arena, Reader *reader, const Plan *plan);

#endif
