/* What a link or a written path points at. */
#ifndef COMPILER_MODEL_LINKS_H
#define COMPILER_MODEL_LINKS_H

#include "compiler/model/tree.h"

typedef struct {
    bool is_local;        /* not a URL or an absolute path; else nothing below is set */
    bool has_placeholder; /* began with ${CLAUDE_SKILL_DIR} or {baseDir} */
    Slice written;        /* the path, decoded, without placeholder, query and fragment */
    Slice fragment;       /* decoded; NULL data if there is no `#` */
    const char *path;     /* from the root; NULL if it leads above it */
    Entry *entry;         /* NULL if nothing is there */
} LinkTarget;

/* A link or image is relative to its file. A code span may also be relative to its skill. */
LinkTarget resolve_link(const Tree *tree, Arena *arena, const File *file, const Mark *mark);

/* A path as prose or a command has it: relative to the file, or else to its skill. */
LinkTarget resolve_path(const Tree *tree, Arena *arena, const File *file, Slice written);

/* Cheaply rules out most marks. */
bool mark_may_leave_skill(const Mark *mark);

/* Takes the next `href` or `src` out of a file's HTML, as a link. False at the end. */
bool take_html_link(const File *file, Slice *html, Mark *link);

/* Takes the next path behind ${CLAUDE_PLUGIN_ROOT}, without that; empty at the end. */
Slice take_plugin_path(Slice *text);

/* Such a path, as the plugin that holds `user` sees it. Not local if the tree has no such plugin.
 */
LinkTarget resolve_plugin_path(const Tree *tree, Arena *arena, const Entry *user, Slice written);

/* Where a host keeps the manifests of a plugin or a marketplace. */
#define MANIFEST_FOLDERS ".claude-plugin .codex-plugin .cursor-plugin"

/* The one of those that a folder holds, or NULL. */
const Entry *manifest_folder(const Entry *folder);

#endif
