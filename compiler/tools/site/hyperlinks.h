/* Where the links in a skill's text lead on the site. */
#ifndef COMPILER_TOOLS_SITE_HYPERLINKS_H
#define COMPILER_TOOLS_SITE_HYPERLINKS_H

#include "compiler/tools/site/page.h"

/* A link without a URL is shown as text. */
typedef struct {
    const char *url;
    bool is_external;
    uint32_t file;     /* that it leads to, or NONE */
    bool lacks_anchor; /* so it leads to the top of that file */
} Hyperlink;

/* Only http, https and mailto are passed on; every other URL is made from the plan. */
Hyperlink follow_destination(const Page *page, uint32_t file, Slice destination);

/* For a code span that is the path of a file, or the name of a related skill. */
Hyperlink follow_mention(const Page *page, uint32_t file, Slice text);

/* A URL that shows a stored picture without running it; NULL for any other file. */
const char *picture_url(const Page *page, uint32_t index);

#endif
