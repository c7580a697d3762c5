/* Unicode as of version 15.0, whichever later one utf8proc has. For all that a reader works out. */
#ifndef FORMATS_TEXT_UNICODE_H
#define FORMATS_TEXT_UNICODE_H

#include <utf8proc.h>

/* UTF8PROC_CATEGORY_CN for a code point that was assigned later: it must not be folded either. */
utf8proc_category_t unicode_category(int32_t code);

#endif
