#include "compiler/report/causes.h"

#include "compiler/support/map.h"

/* Fewer are as quick to read one by one, and in separate skills may well be chance. */
#define MIN_GROUP 3
#define MIN_GROUP_ACROSS_SKILLS 5

#define MAX_NOTES 5000

/* An error fails its own skill, and so stays with it. */
static Slice key_of(Arena *arena, const Diagnostic *diagnostic) {
    Cause cause = diagnostic->cause;
    bool is_shared =
        !diagnostic->skill || (cause.spans_skills && diagnostic->severity != SEVERITY_ERROR);
    return slice_of(arena_format(arena, "%u %s\n%s\n%s", (unsigned)diagnostic->code,
                                 is_shared ? "" : diagnostic->skill->path,
                                 cause.path ? cause.path : "", cause.message));
}

static const Diagnostic *joined(Arena *arena, Findings group) {
    const Diagnostic *first = group.items[0];
    Cause cause = first->cause;
    Diagnostic *whole = arena_copy(arena, first, sizeof *first);
    if (cause.path)
        *whole = (Diagnostic){first->code, first->severity, first->skill, .path = cause.path};
    whole->notes.count = whole->notes.capacity = 0;
    whole->notes.items = NULL;
    whole->message = arena_format(arena, "%s (%u in all)", cause.message, group.count);
    whole->help = cause.help ? cause.help : first->help;
    for (uint32_t i = 0; i < group.count; i++) {
        const Diagnostic *each = group.items[i];
        whole->skill = each->skill == whole->skill ? whole->skill : NULL;
        whole->fix.type = each->fix.type == FIX_NONE ? FIX_NONE : whole->fix.type;
        if (i < MAX_NOTES)
            PUSH(arena, whole->notes, (Note){each->place, each->message, each->path});
    }
    return whole;
}

Findings join_by_cause(Arena *arena, const Diagnostics *diagnostics) {
    uint32_t count = diagnostics->list.count;
    Findings *groups = NEW_ARRAY(arena, Findings, count), told = {0}; /* each at its first */
    uint32_t *first = NEW_ARRAY(arena, uint32_t, count);
    Map firsts = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Diagnostic *diagnostic = diagnostics->list.items[i];
        first[i] = i;
        if (!diagnostic->cause.message)
            continue;
        uint32_t *known = map_at(arena, &firsts, key_of(arena, diagnostic));
        first[i] = *known = MIN(*known, i);
        PUSH(arena, groups[first[i]], diagnostic);
    }
    for (uint32_t i = 0; i < count; i++)
        if (groups[first[i]].count <
            (diagnostics->list.items[i]->cause.spans_skills ? MIN_GROUP_ACROSS_SKILLS : MIN_GROUP))
            PUSH(arena, told, diagnostics->list.items[i]);
        else if (first[i] == i)
            PUSH(arena, told, joined(arena, groups[i]));
    return told;
}
