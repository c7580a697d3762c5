/* A static web site for an artifact. */
#ifndef COMPILER_TOOLS_SITE_SITE_H
#define COMPILER_TOOLS_SITE_SITE_H

#include "compiler/support/arena.h"
#include "runtime/host/reader.h"

typedef struct {
    const char *folder, *title;
    const char *base_url; /* where it will be served, without a slash at the end; may be NULL */
    unsigned threads;     /* 0 means one for each core */
    bool force;           /* replace files that no earlier site wrote */
} SiteOptions;

typedef struct {
    uint32_t files, removed;
    uint32_t listed; /* skills in the discovery index */
} SiteSummary;

/* Failures go to the reader. */
bool write_site(Arena *arena, Reader *reader, const SiteOptions *options, SiteSummary *summary);

#endif
