/* Markdown to HTML. Every tag comes from here: the text's own HTML is shown, never passed on. */
#ifndef COMPILER_TOOLS_SITE_RENDER_H
#define COMPILER_TOOLS_SITE_RENDER_H

#include "compiler/tools/site/page.h"

/* Put between atoms, so that a file is parsed whole and still comes apart. It is known by its
 * offset, so a text cannot forge one. */
#define ATOM_SEPARATOR "\n<!-- -->\n\n"

typedef struct {
    uint32_t in_source; /* where its ATOM_SEPARATOR begins */
    size_t in_html;     /* set by render_markdown */
} Separator;

typedef struct {
    uint32_t file; /* that links start from */
    Slice source;
    ARRAY(Separator) separators;
    const Slice *heading_ids; /* in order; an empty one gives no id */
    uint32_t heading_count;
} Rendering;

void render_markdown(Page *page, Rendering *rendering);

#endif
