/* Finds the sections that show a wrong or an old way, which the next section then puts right. */
#include "compiler/passes/lower/lower.h"

typedef struct {
    const char *labels;       /* as the heading's only word, or before punctuation */
    const char *const *signs; /* that the heading opens with; ends with NULL */
} Side;

static const Side wrong_way = {
    "before bad wrong incorrect avoid don't don’t old problem vulnerable anti-pattern",
    (const char *const[]){"❌", "✗", "✘", "🚫", "错误示例", "错误做法", "修改前", NULL}};

static const Side right_way = {
    "after good right correct better prefer do new solution fix fixed secure",
    (const char *const[]){"✅", "✓", "✔", "正确示例", "正确做法", "修改后", NULL}};

static bool names_side(Slice heading, const Side *side) {
    for (const char *const *sign = side->signs; *sign; sign++)
        if (slice_starts_with(heading, slice_of(*sign)))
            return true;
    Slice rest = strip_decoration(heading), label = rest;
    label.size = MIN(slice_find_byte(rest, ' '), slice_find_byte(rest, ':'));
    rest = slice_trim_start(slice_from(rest, label.size));
    return (!rest.size || !ascii_is_alnum(rest.data[0])) && slice_is_any(label, side->labels);
}

void mark_counterexamples(File *file) {
    Atom *atoms = file->atoms.items;
    for (uint32_t next = 1; next < file->atoms.count; next++) {
        const Atom *remedy = &atoms[next], *last = &atoms[next - 1];
        if (remedy->part == 1 && remedy->blocks.count && remedy->level == last->level &&
            names_side(last->heading, &wrong_way) && names_side(remedy->heading, &right_way))
            for (uint32_t back = 1; back <= last->part; back++)
                atoms[next - back].is_counterexample = true;
    }
}
