/* A fixed set of threads that share out numbered jobs. */
#ifndef COMPILER_SUPPORT_POOL_H
#define COMPILER_SUPPORT_POOL_H

#include "compiler/support/arena.h"

/* What one thread owns. Which worker gets which job varies, so results must not depend on it. */
typedef struct {
    unsigned index; /* below pool_size; 0 is the thread that made the pool */
    Arena arena;    /* lives as long as the pool */
    Arena analysis; /* for what only analysis reads, such as Markdown; a build frees it early */
    Arena scratch;  /* reset after each job, and after each pass */
    struct Diagnostic *diagnostics; /* the latest that it reported */
} Worker;

typedef struct Pool Pool;
typedef void Job(Worker *worker, void *context, size_t index);

/* 0 threads means one for each core. The pool lives in `arena`, and shares its escape. */
Pool *pool_new(Arena *arena, unsigned threads);

/* Ends the threads, and with them whatever libraries keep for each. The arenas live on. */
void pool_stop(Pool *pool);
void pool_free(Pool *pool); /* stops it, if need be */

void pool_free_analysis(Pool *pool);

unsigned pool_size(const Pool *pool);
Worker *pool_worker(Pool *pool, unsigned index);

/* Runs jobs 0 to count - 1, started in that order, and waits for all. Not for use inside a job. */
void pool_run(Pool *pool, size_t count, Job *job, void *context);

/* The same in two halves, one such round at a time. Between them the caller goes on, and the other
 * threads take these jobs whenever they would be idle. */
void pool_start_background(Pool *pool, size_t count, Job *job, void *context);
void pool_finish_background(Pool *pool);

#endif
