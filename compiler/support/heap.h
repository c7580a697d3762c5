/* Hints about memory. Where the system does not take them, they do nothing. */
#ifndef COMPILER_SUPPORT_HEAP_H
#define COMPILER_SUPPORT_HEAP_H

#include "formats/base/slice.h"

/* Freed memory is kept for reuse: mapping it afresh for each large file slows every thread. */
void heap_keep_freed(void);

#define HUGE_PAGE_SIZE (2U << 20)

/* As malloc, for so many bytes that the system may map with one fault instead of hundreds. */
void *heap_huge_page(void);

/* Gives back what has been freed so far, which lies in pieces too small for what comes next. */
void heap_return_freed(void);

/* Gives back the pages of a part of an allocation that will never be read again. */
void heap_discard(Slice bytes);

#endif
