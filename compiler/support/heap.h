/* Hints to glibc's allocator; elsewhere they do nothing. */
#ifndef COMPILER_SUPPORT_HEAP_H
#define COMPILER_SUPPORT_HEAP_H

/* Freed memory is kept for reuse: mapping it afresh for each large file slows every thread. */
void heap_keep_freed(void);

#endif
