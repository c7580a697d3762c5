#include "formats/text/directives.h"

#define OPENER "<!--"
#define CLOSER "-->"

bool directive_next(Slice *rest, Directive *directive) {
    while ((*rest = slice_from(*rest, slice_find(*rest, SLICE(OPENER)))).size) {
        size_t close = slice_find(*rest, SLICE(CLOSER));
        Slice words = slice_trim(slice_range(*rest, sizeof OPENER - 1, close));
        Slice whole = slice_range(*rest, 0, close + sizeof CLOSER - 1);
        *rest = slice_from(*rest, whole.size);
        bool is_annotation = slice_starts_with(words, SLICE("atom:"));
        if (is_annotation || slice_starts_with(words, SLICE("skillc:"))) {
            slice_take(&words, ':');
            *directive = (Directive){whole, words, is_annotation};
            return true;
        }
    }
    return false;
}

static bool separates(char c) {
    return c == ',' || ascii_is_space(c);
}

Slice take_listed(Slice *rest) {
    size_t start = 0;
    while (start < rest->size && separates(rest->data[start]))
        start++;
    size_t end = start;
    while (end < rest->size && !separates(rest->data[end]))
        end++;
    Slice item = slice_range(*rest, start, end);
    *rest = slice_from(*rest, end);
    return item;
}
