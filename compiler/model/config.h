/* How a library is read and judged: the defaults, then skillc.yaml, then the command line. */
#ifndef COMPILER_MODEL_CONFIG_H
#define COMPILER_MODEL_CONFIG_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/mount.h"
#include "compiler/support/ignore.h"

#define CONFIG_NAME "skillc.yaml"

typedef struct {
    uint32_t file_size, markdown_size; /* in bytes */
    uint64_t cache_size;
    uint32_t files, depth; /* of the whole tree */
} Limits;

/* The codes that someone has given a severity. */
typedef struct {
    bool is_set[CODE_COUNT];
    Severity severity[CODE_COUNT];
} SeverityChoices;

typedef struct {
    const char *profile; /* or NULL */
    bool warnings_are_errors;
    SeverityChoices severities;
    const char *baseline;    /* a file on disk; "" for none; NULL for the one in skillc.yaml */
    const char *colour;      /* "always", "never", "auto" or NULL */
    Profile minimum_profile; /* what this adds to the default's errors cannot be switched off */
    bool release;            /* content that is absent is an error */
    bool only_reports;       /* nothing is made from the skills */
} ConfigOverrides;

typedef struct {
    Profile profile;
    bool warnings_are_errors;
    Severity severity[CODE_COUNT];
    bool is_locked[CODE_COUNT]; /* an error, whatever a comment or the baseline says */
    const IgnoreRule *exclude;  /* for paths from the root, with a slash before them */
    Limits limits;
    ARRAY(Mount *) mounts;     /* by name */
    const char *cache_path;    /* as skillc.yaml has it, or NULL */
    const char *baseline_path; /* from the root, if skillc.yaml names one */
} Config;

#endif
