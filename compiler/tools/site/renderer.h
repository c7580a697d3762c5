/* The state that md4c's block and inline callbacks share. */
#ifndef COMPILER_TOOLS_SITE_RENDERER_H
#define COMPILER_TOOLS_SITE_RENDERER_H

#include "compiler/tools/site/render.h"

#include <md4c.h>

typedef struct {
    Page *page;
    Rendering *rendering;
    const char *source; /* the copy that md4c reads */
    uint32_t seams_passed, headings_passed;
    unsigned depth;     /* of lists and quotes */
    unsigned next_step; /* of a top-level numbered list, while nothing else has followed it */
    bool at_item_start;
    bool in_code_block, in_html_block, in_code_span;
    Buffer held;                 /* the text of an HTML block, a code span or an image */
    unsigned open_images;        /* inside one, all is plain text */
    ARRAY(const char *) closers; /* of the open links */
} Renderer;

int render_enter_span(MD_SPANTYPE type, void *detail, void *renderer);
int render_leave_span(MD_SPANTYPE type, void *detail, void *renderer);
void render_inline_text(Renderer *r, MD_TEXTTYPE type, Slice text);

#endif
