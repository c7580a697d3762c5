/* The kinds of page, and the parts that they are made of. */
#ifndef COMPILER_TOOLS_SITE_VIEWS_H
#define COMPILER_TOOLS_SITE_VIEWS_H

#include "compiler/tools/site/page.h"

void put_catalog_page(Page *page);
void put_skill_page(Page *page, uint32_t index);
void put_file_page(Page *page, uint32_t index);

/* Links to the catalog for each folder above a skill, then to the skill if `with_skill`. */
void put_breadcrumbs(Page *page, uint32_t skill, bool with_skill);

/* A Markdown file as its atoms. */
void put_document(Page *page, uint32_t index);

/* The ids that put_document will give, in `lasting`. */
Map document_anchors(Page *page, uint32_t index, Arena *lasting);

typedef struct {
    ARRAY(uint32_t) skills; /* each after those that it requires, so the skill itself is last */
    bool is_cut;            /* there are more than a page should list */
} Closure;

/* The commands and downloads that bring a skill and its prerequisites. */
void put_install(Page *page, const Closure *closure);

/* The steps, rules and checks of a SKILL.md, with their edges. */
void put_structure(Page *page, uint32_t skill);

/* Side panels for a Markdown file: its headings, and its tokens by kind. */
void put_outline(Page *page, uint32_t index);
void put_kinds(Page *page, uint32_t index);

/* The skills around one, for a wide screen and for a narrow one. */
void put_neighbourhood(Page *page, uint32_t skill);

/* Edges, both ways. */
void put_skill_edges(Page *page, uint32_t skill);
void put_atom_edges(Page *page, uint32_t atom);

#endif
