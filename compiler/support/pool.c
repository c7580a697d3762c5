#define _GNU_SOURCE /* NOLINT: for sched_getaffinity, where there is one */
#include "compiler/support/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <unistd.h>

#define STACK_SIZE (2U << 20)

typedef struct {
    Worker worker;
    Pool *pool;
    pthread_t id;
    char padding[64]; /* keeps neighbours' arenas off one cache line */
} Thread;

/* Jobs that workers share out. All but `next` changes only under the pool's lock. */
typedef struct {
    Job *job;
    void *context;
    size_t count;
    atomic_size_t next;
    unsigned busy; /* workers that are taking from it */
} Round;

struct Pool {
    Thread *threads;
    unsigned size;
    pthread_mutex_t lock;
    pthread_cond_t started, finished;
    Round foreground, background;
    bool closing;
    atomic_bool exhausted;
};

static unsigned core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

static bool has_jobs(const Pool *pool, const Round *round) {
    return round->next < round->count && !pool->exhausted;
}

static void run_jobs(Pool *pool, Round *round, Worker *worker, bool just_one) {
    jmp_buf escape;
    jmp_buf *outer = worker->arena.escape;
    worker->arena.escape = worker->analysis.escape = worker->scratch.escape = &escape;
    if (setjmp(escape) == 0) {
        for (size_t index; !pool->exhausted && (index = round->next++) < round->count;) {
            round->job(worker, round->context, index);
            arena_reset(&worker->scratch);
            if (just_one)
                break;
        }
    } else {
        pool->exhausted = true;
    }
    worker->arena.escape = worker->analysis.escape = worker->scratch.escape = outer;
}

/* Called, and returns, with the lock held. */
static void join(Pool *pool, Round *round, Worker *worker, bool just_one) {
    round->busy++;
    pthread_mutex_unlock(&pool->lock);
    run_jobs(pool, round, worker, just_one);
    pthread_mutex_lock(&pool->lock);
    if (--round->busy == 0)
        pthread_cond_signal(&pool->finished);
}

static void *serve(void *argument) {
    Thread *thread = argument;
    Pool *pool = thread->pool;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing)
        if (has_jobs(pool, &pool->foreground))
            join(pool, &pool->foreground, &thread->worker, false);
        else if (has_jobs(pool, &pool->background))
            join(pool, &pool->background, &thread->worker, true);
        else
            pthread_cond_wait(&pool->started, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

Pool *pool_new(Arena *arena, unsigned threads) {
    unsigned wanted = threads ? threads : core_count();
    Pool *pool = NEW(arena, Pool);
    pool->threads = NEW_ARRAY(arena, Thread, wanted);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->started, NULL);
    pthread_cond_init(&pool->finished, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    /* If the system grants fewer threads, the work only takes longer. */
    for (; pool->size < wanted; pool->size++) {
        Thread *thread = &pool->threads[pool->size];
        Arena empty = {.escape = arena->escape};
        thread->worker =
            (Worker){.index = pool->size, .arena = empty, .analysis = empty, .scratch = empty};
        thread->pool = pool;
        if (pool->size > 0 && pthread_create(&thread->id, &attributes, serve, thread) != 0)
            break;
    }
    pthread_attr_destroy(&attributes);
    return pool;
}

void pool_stop(Pool *pool) {
    if (pool->closing)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->started);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 1; i < pool->size; i++)
        pthread_join(pool->threads[i].id, NULL);
}

void pool_free_analysis(Pool *pool) {
    for (unsigned i = 0; i < pool->size; i++)
        arena_free(&pool->threads[i].worker.analysis);
}

void pool_free(Pool *pool) {
    pool_stop(pool);
    pool_free_analysis(pool);
    for (unsigned i = 0; i < pool->size; i++) {
        arena_free(&pool->threads[i].worker.arena);
        arena_free(&pool->threads[i].worker.scratch);
    }
    pthread_cond_destroy(&pool->started);
    pthread_cond_destroy(&pool->finished);
    pthread_mutex_destroy(&pool->lock);
}

unsigned pool_size(const Pool *pool) {
    return pool->size;
}

Worker *pool_worker(Pool *pool, unsigned index) {
    return &pool->threads[index].worker;
}

static void start(Pool *pool, Round *round, size_t count, Job *job, void *context) {
    pthread_mutex_lock(&pool->lock);
    round->job = job;
    round->context = context;
    round->count = count;
    round->next = 0;
    pthread_cond_broadcast(&pool->started);
    pthread_mutex_unlock(&pool->lock);
}

static void finish(Pool *pool, Round *round) {
    pthread_mutex_lock(&pool->lock);
    join(pool, round, pool_worker(pool, 0), false);
    while (round->busy)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    if (pool->exhausted)
        arena_exhausted(&pool_worker(pool, 0)->arena);
}

void pool_run(Pool *pool, size_t count, Job *job, void *context) {
    start(pool, &pool->foreground, count, job, context);
    finish(pool, &pool->foreground);
}

void pool_start_background(Pool *pool, size_t count, Job *job, void *context) {
    start(pool, &pool->background, count, job, context);
}

void pool_finish_background(Pool *pool) {
    finish(pool, &pool->background);
}
