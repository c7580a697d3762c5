/* One HTML page being written. Whatever is put in through `put` stays text. */
#ifndef COMPILER_TOOLS_SITE_PAGE_H
#define COMPILER_TOOLS_SITE_PAGE_H

#include "compiler/tools/site/plan.h"

typedef struct {
    const Plan *plan;
    Reader *reader;
    Arena *arena;
    const char *path; /* in the site */
    Buffer html;
} Page;

/* Like printf with only %s, %.*s and %u, and every string is escaped: markup is in the format. */
void put(Page *page, const char *format, ...) PRINTF_LIKE(2, 3);

/* The frame that all pages share. `title` may be NULL. */
void page_begin(Page *page, const char *title, const char *description);
void page_end(Page *page);

/* Each gives a string that lives as long as the page. URLs are relative, and percent-encoded. */
const char *url_to(const Page *page, const char *path);
const char *url_with_fragment(const Page *page, const char *path, Slice fragment);
const char *url_to_folder(const Page *page, Slice folder); /* the catalog, with only its skills */
const char *url_to_line(const Page *page, uint32_t index,
                        uint32_t line); /* its atom, in that file */
const char *url_encoded(const Page *page, Slice text);
const char *grouped(const Page *page, uint64_t number);                   /* 12,345 */
const char *counted(const Page *page, uint64_t number, const char *noun); /* 2 files */

/* What stands after the # in an atom's id, decoded: the id of its element. */
Slice atom_anchor(const Page *page, uint32_t atom);

/* The id of a file's line in the list on its skill's page. */
const char *file_list_anchor(const Page *page, const SiteFile *file);

/* A link to a skill's page, with its name. */
void put_skill_link(Page *page, uint32_t skill);

#endif
