/* Hints to glibc's allocator; elsewhere they do nothing. */
#ifndef COMPILER_SUPPORT_HEAP_H
#define COMPILER_SUPPORT_HEAP_H

/* Freed memory is kept for reuse: mapping it afresh for each large file slows every thread. */
void heap_keep_freed(void);

/* Hands freed memory back to the system, once, before a stage that cannot reuse it. */
void heap_release_freed(void);

#endif
