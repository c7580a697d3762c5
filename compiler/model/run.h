/* What a command was asked to do, the threads and memory that it has, and how it is going. */
#ifndef COMPILER_MODEL_RUN_H
#define COMPILER_MODEL_RUN_H

#include "compiler/model/config.h"
#include "compiler/support/pool.h"
#include "runtime/host/exit_status.h"

/* A further folder, or SKILL.md, that the command was given. */
typedef struct {
    const char *operand;
    bool is_met; /* some compilation has reported on it */
} ScopeRequest;

typedef ARRAY(ScopeRequest) ScopeRequests;

/* What to do about the sources that skillc.yaml lists. */
typedef enum {
    PINS_OBEY,
    PINS_COMPLETE, /* pin those that have no pin which stands */
    PINS_MOVE,     /* the same, and move all of them, or the one that is named */
    PINS_NO_SOURCES
} PinPolicy;

/* What the command line asks for. */
typedef struct {
    const char *directory;
    ScopeRequests more_scopes; /* reported on too, where they lie in the same library */
    const char *root;          /* or NULL */
    const char *revision;      /* REV[:SUBDIR], or NULL for the working tree */
    bool no_git;               /* read the folder as it is, even inside a repository */
    const char *output;        /* the artifact, or NULL; never read as an input */
    const char *depfile;       /* likewise */
    const char *embed_model;   /* a Model2Vec folder, or NULL */
    const char *encoder;       /* a sentence-transformers folder, or NULL */
    const char *cache;         /* a folder; "" for none; NULL for the one in skillc.yaml */
    unsigned threads;          /* 0 means one for each core */
    PinPolicy pins;
    const char *moved_source; /* or NULL for all */
    bool offline, shows_source_warnings;
    bool skip_invalid;
    bool keep_mtime; /* leave the output alone if its bytes would not change */
    bool show_progress, time_passes;
    ConfigOverrides overrides; /* these win over skillc.yaml */
} Options;

typedef struct {
    Options options;
    Pool *pool;
    Worker *worker; /* the calling thread's */
    Arena *arena;   /* that worker's; not for use inside a job */

    ARRAY(const char *) watched; /* absolute: what else on disk, beside the tree, was read */

    Strings notes; /* worth telling the user, but not findings */

    struct Cache *cache; /* or NULL */

    ExitStatus status;   /* once it is not EXIT_OK, no further pass runs */
    const char *failure; /* what stopped the work, if diagnostics do not say */
} Run;

/* Stops the work for a cause that has no place in the source. Not for use inside a job. */
void run_fail(Run *run, ExitStatus status, const char *format, ...) PRINTF_LIKE(3, 4);

void run_note(Run *run, const char *format, ...) PRINTF_LIKE(2, 3);

/* Notes an absolute path for the depfile. False if nothing is there. */
bool run_watch(Run *run, const char *path);

#endif
