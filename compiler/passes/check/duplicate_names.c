/* Skills that share a name: a host loads one of them. */
#include "compiler/passes/check/passes.h"

/* The first is not reported; so it is one that the command was not asked about, if there is one. */
static void take_names(Checker *checker, Map *first, bool in_scope) {
    Compilation *c = checker->c;
    FOR_EACH (Skill *, each, c->skills) {
        const Skill *skill = *each;
        if (!skill->frontmatter || skill->in_scope != in_scope)
            continue;
        uint32_t *earlier = map_at(c->arena, first, skill->name);
        if (*earlier == NONE) {
            *earlier = skill->index;
            continue;
        }
        const Skill *original = checker->records[skill->index].original = c->skills.items[*earlier];
        Diagnostic *diagnostic =
            report(c->worker, CODE_DUPLICATE_NAME, field_place(skill, "name"),
                   "the name '%.*s' is taken by %s", SLICE_ARGS(skill->name), original->path);
        add_note(c->worker, diagnostic, field_place(original, "name"), "first used here");
        add_help(c->worker, diagnostic,
                 "rename or remove one of them: a host that is given both loads only one");
    }
}

void check_duplicate_names(Checker *checker) {
    Map first = {0};
    take_names(checker, &first, false);
    take_names(checker, &first, true);
}
