/* Skills that share a name: a host loads one of them. */
#include "compiler/passes/check/checks.h"

/* The first is not reported; so it is one that the command was not asked about, if there is one. */
static void take_names(Checker *checker, Map *first, bool in_scope) {
    FOR_EACH (Skill *, each, checker->library->skills) {
        const Skill *skill = *each;
        if (!skill->frontmatter || skill->in_scope != in_scope)
            continue;
        uint32_t *earlier = map_at(checker->arena, first, skill->name);
        if (*earlier == NONE) {
            *earlier = skill->index;
            continue;
        }
        const Skill *original = checker->notes[skill->index].original =
            checker->library->skills.items[*earlier];
        Diagnostic *diagnostic =
            report(checker->worker, CODE_DUPLICATE_NAME, field_place(skill, "name"),
                   "the name '%.*s' is taken by %s", SLICE_ARGS(skill->name), original->path);
        add_note(checker->worker, diagnostic, field_place(original, "name"), "first used here");
        add_help(checker->worker, diagnostic,
                 "rename or remove one of them: a host that is given both loads only one");
    }
}

void check_duplicate_names(Checker *checker) {
    Map first = {0};
    take_names(checker, &first, false);
    take_names(checker, &first, true);
}
