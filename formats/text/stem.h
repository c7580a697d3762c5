/* The English stemmer of Snowball 2.2. It is part of the format, so it never changes. */
#ifndef FORMATS_TEXT_STEM_H
#define FORMATS_TEXT_STEM_H

#include <stddef.h>

#define MAX_STEMMED_SIZE 64

/* Rewrites a word in place, and returns the size of its stem, which is never more. The word is
 * UTF-8 in lower case, without apostrophes, of at most MAX_STEMMED_SIZE bytes. */
size_t stem_english(char *word, size_t size);

#endif
