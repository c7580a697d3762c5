/* The one context that every pass works on. */
#ifndef COMPILER_DRIVER_COMPILATION_H
#define COMPILER_DRIVER_COMPILATION_H

#include "compiler/model/config.h"
#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/tree.h"
#include "compiler/support/pool.h"
#include "runtime/host/exit_status.h"

/* What the command line asks for. */
typedef struct {
    const char *directory;
    const char *root;        /* or NULL */
    const char *revision;    /* REV[:SUBDIR], or NULL for the working tree */
    bool no_git;             /* read the folder as it is, even inside a repository */
    const char *output;      /* the artifact, or NULL; never read as an input */
    const char *depfile;     /* likewise */
    const char *embed_model; /* a Model2Vec folder, or NULL */
    unsigned threads;        /* 0 means one for each core */
    bool skip_invalid;
    bool keep_mtime; /* leave the output alone if its bytes would not change */
    bool show_progress, time_passes;
    ConfigOverrides overrides; /* these win over skillc.yaml */
} Options;

typedef struct Compilation {
    Options options;
    Config config;
    Pool *pool;
    Worker *worker; /* the calling thread's */
    Arena *arena;   /* that worker's; not for use inside a job */

    Tree tree;
    ARRAY(Skill *) skills; /* by path */
    ARRAY(File *) files;   /* by skill */
    struct Names *names;
    ARRAY(Edge) edges;
    uint32_t atom_count; /* set by select_skills */
    Diagnostics diagnostics;

    Slice sections[SECTION_COUNT]; /* of the artifact; an absent one has NULL data */
    struct Packer *packer;         /* while text is being compressed */
    Manifest manifest;
    uint32_t left_out; /* skills in scope that have errors */
    uint64_t artifact_size;

    ExitStatus status;   /* once it is not EXIT_OK, no further pass runs */
    const char *failure; /* what stopped the work, if diagnostics do not say */
} Compilation;

/* Lives in `arena`, and shares its escape. */
Compilation *compilation_new(Arena *arena, const Options *options);
void compilation_free(Compilation *c);

/* Stops the work for a cause that has no place in the source. Not for use inside a job. */
void compilation_fail(Compilation *c, ExitStatus status, const char *format, ...) PRINTF_LIKE(3, 4);

/* These run on the pool. A job changes only what it is given, and allocates from its worker. */
typedef void FileJob(const Compilation *c, Worker *worker, File *file);
typedef void SkillJob(const Compilation *c, Worker *worker, Skill *skill);
void for_each_file(Compilation *c, FileJob *job);
void for_each_skill(Compilation *c, SkillJob *job);

/* Fills `files` from the skills' own lists, and numbers both. */
void compilation_list_files(Compilation *c);

#endif
