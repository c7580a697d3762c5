/*
 * A skill as it is to lie somewhere else, with its licence and with links that work there.
 *
 * Each link is followed in the library. If the file that it finds is being copied too, the link is
 * pointed at that copy. If not, the file is brought into the skill, under linked/, and its own
 * links are treated in the same way. A link that would work as it is stays as it is.
 */
#ifndef COMPILER_TOOLS_PACKAGE_COPY_H
#define COMPILER_TOOLS_PACKAGE_COPY_H

#include "compiler/model/library.h"

typedef struct {
    const char *path; /* from the folder that holds the copies, so NAME/... */
    Slice bytes;
    unsigned mode;
    const File *original; /* NULL for a licence */
} CopiedFile;

typedef struct {
    Arena *arena;
    const Library *library;
    const Skill *skill;
    const char *folder;
    /* By skill: the folder of its copy beside this one, or NULL. If there is no such array, the
     * copy stands alone, and holds the skills that are nested in it. */
    const char *const *neighbours;

    ARRAY(CopiedFile) files;
    Map by_path;
    ARRAY(const char *) dead_links; /* a message for each */
    uint32_t brought_in;
} SkillCopy;

/* Takes a file in the skill's folder, with its bytes. */
void copy_add_file(SkillCopy *copy, const File *file);

/* Call these once all such files are added. The first says whether the skill has a licence file. */
bool copy_add_licences(SkillCopy *copy);
void copy_mend_links(SkillCopy *copy);

/* The file that a link in `from` would bring in, which for a skill's folder is its SKILL.md. NULL
 * for other folders, and for a link that leads out of another source. */
Entry *linked_file(const File *from, Entry *entry);

#endif
