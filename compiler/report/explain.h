/* The table of codes as text for a terminal, and as the manual's page. */
#ifndef COMPILER_REPORT_EXPLAIN_H
#define COMPILER_REPORT_EXPLAIN_H

#include "compiler/model/codes.h"
#include "formats/base/buffer.h"

void explain_all(Buffer *out); /* a line for each */
void explain_code(Buffer *out, Code code);

void explain_all_in_markdown(Buffer *out);
void explain_code_in_markdown(Buffer *out, Code code);

#endif
