/* What all pages know of each other: where each lies, and how the skills relate. Read-only once
 * made. */
#ifndef COMPILER_TOOLS_SITE_PLAN_H
#define COMPILER_TOOLS_SITE_PLAN_H

#include "compiler/model/licences.h"
#include "compiler/tools/site/site.h"
#include "formats/artifact/vocabulary.h"

#define CATALOG_PAGE "index.html"
#define SEARCH_SCRIPT "search.js"
#define ARTIFACT_COPY "all-skills.skb"
#define DISCOVERY_FOLDER ".well-known/agent-skills/"
#define DISCOVERY_INDEX DISCOVERY_FOLDER "index.json"

typedef enum {
    OUTGOING,
    INCOMING
} Direction;

/* An edge, seen from one of its ends. */
typedef struct {
    uint32_t skill, atom; /* the other end; the atom may be NONE */
    Verb verb;
    Origin origin;
    uint32_t file, line; /* where it was written */
    double weight;
} Relation;

typedef ARRAY(Relation) Relations;

typedef struct {
    skillrt_skill record;
    const char *page, *archive; /* paths in the site */
    Relations relations[2]; /* by Direction: one for each other skill and verb, strongest first */
    uint64_t tokens;        /* of SKILL.md */
    Slice licence;          /* its name; empty if the skill has none */
    uint32_t listed_as;     /* the skill that has its name in the discovery index, or NONE */
} SiteSkill;

typedef struct {
    skillrt_file record;
    const char *path;  /* from the library's root */
    const char *page;  /* a SKILL.md has its skill's */
    const char *image; /* where a picture's own bytes lie in the site, or NULL */
    uint64_t tokens;
    Map anchors; /* the ids on its page, once write_site has found them */
} SiteFile;

typedef struct {
    const char *title;
    const char *base_url; /* without a slash at its end; NULL if unknown */
    skillrt_info info;
    SiteSkill *skills;
    SiteFile *files;
    Licences licences;
    Map files_by_path;    /* a skill's folder gives its SKILL.md */
    Map folders;          /* each to the first file under it */
    Map atoms_with_edges; /* an atom's number, as bytes, to its place in atom_relations */
    ARRAY(Relations) atom_relations; /* in pairs, by Direction */
    ARRAY(const char *) outputs;     /* every path in the site */
} Plan;

Plan *plan_site(Arena *arena, Reader *reader, const SiteOptions *options);

/* The pair for an atom, by Direction; NULL if no edge meets it. */
const Relations *atom_relations(const Plan *plan, uint32_t atom);

static inline bool relation_obliges(const Relation *relation) {
    return relation->verb == VERB_REQUIRES && relation->origin != ORIGIN_INFERRED;
}

static inline bool site_file_is_outside(const SiteFile *file) {
    return strncmp(file->record.path, "../", 3) == 0;
}

#endif
