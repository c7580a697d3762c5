#include "runtime/host/escape.h"

#include "formats/text/utf8.h"

#include <stdio.h>
#include <unistd.h>

static bool acts_on_terminal(int32_t code) {
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void escape(Buffer *out, Slice text, const char *kept) {
    size_t copied = 0;
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        int32_t code = utf8_next(text, &at);
        if (!acts_on_terminal(code) || is_one_of(text.data[start], kept))
            continue;
        buffer_add(out, slice_range(text, copied, start));
        if (code < 0)
            buffer_format(out, "<%02X>", (unsigned char)text.data[start]);
        else
            buffer_format(out, "<U+%04X>", (unsigned)code);
        copied = at;
    }
    buffer_add(out, slice_from(text, copied));
}

void escape_terminal(Buffer *out, Slice text) {
    escape(out, text, "");
}

void escape_terminal_lines(Buffer *out, Slice text) {
    escape(out, text, "\n\t");
}

void print_text(Slice text) {
    Buffer escaped = {0};
    if (isatty(STDOUT_FILENO)) {
        escape_terminal_lines(&escaped, text);
        text = buffer_slice(&escaped);
    }
    if (text.size)
        (void)fwrite(text.data, 1, text.size, stdout); /* program_run checks the stream */
    buffer_free(&escaped);
}
