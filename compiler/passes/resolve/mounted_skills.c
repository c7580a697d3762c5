/* Decides which mounted skills the library takes: by `only`, `exclude`, and what it overrides. */
#include "compiler/model/names.h"
#include "compiler/passes/resolve/resolve.h"
#include "compiler/support/path.h"
#include "runtime/host/spelling.h"

static bool answers_to(const Skill *skill, const char *written) {
    Slice name = slice_of(written), path = slice_of(skill->path), inner = path;
    slice_take(&inner, '/');
    return slice_equal_caseless(name, skill->name) || slice_equal_caseless(name, skill->folder) ||
           slice_equal(name, inner) || slice_equal(name, path);
}

static bool is_listed(const Skill *skill, Strings names) {
    FOR_EACH (const char *, name, names)
        if (answers_to(skill, *name))
            return true;
    return false;
}

static void check_only(Run *run, const Library *library, const Mount *mount) {
    uint32_t count = 0;
    FOR_EACH (Skill *, skill, library->skills)
        count += (*skill)->mount == mount;
    if (!count)
        run_fail(run, EXIT_BAD_INPUT,
                 "the source '%s' has no skill; see to its 'subdir' and 'exclude'", mount->name);
    FOR_EACH (const char *, name, mount->only) {
        Guess guess = guess_begin(slice_of(*name));
        bool is_found = false;
        FOR_EACH (Skill *, skill, library->skills)
            if ((*skill)->mount == mount) {
                is_found |= answers_to(*skill, *name);
                guess_offer(&guess, (*skill)->name);
            }
        if (!is_found)
            run_fail(run, EXIT_BAD_INPUT,
                     "the source '%s' has no skill '%s', which its 'only' names%s", mount->name,
                     *name,
                     guess.best.size ? arena_format(run->arena, "; did you mean '%.*s'?",
                                                    SLICE_ARGS(guess.best))
                                     : "");
    }
}

/* `heirs` has, for each skill, itself if it stays; else the one that takes its place, or NULL. */
static void keep_heirs(Run *run, Library *library, Skill *const *heirs) {
    FOR_EACH (Entry *, each, library->tree.entries) {
        Entry *entry = *each;
        if (entry->file && heirs[entry->file->skill->index] != entry->file->skill)
            entry->file = NULL;
        entry->skill = entry->skill ? heirs[entry->skill->index] : NULL;
    }
    for (unsigned i = 0; i < pool_size(run->pool); i++)
        for (Diagnostic **link = &pool_worker(run->pool, i)->diagnostics; *link;)
            if ((*link)->skill && heirs[(*link)->skill->index] != (*link)->skill)
                *link = (*link)->earlier;
            else
                link = &(*link)->earlier;
    uint32_t kept = 0;
    FOR_EACH (Skill *, each, library->skills) {
        Skill *skill = *each;
        if (skill->outer && heirs[skill->outer->index] != skill->outer)
            skill->outer = NULL;
        if (heirs[skill->index] == skill)
            library->skills.items[kept++] = skill;
    }
    library->skills.count = kept;
    library_number(run->arena, library);
    library_assign_entries(library);
}

static Skill **heirs_by_name(Run *run, Library *library) {
    Skill **heirs = NEW_ARRAY(run->arena, Skill *, library->skills.count);
    Map own = {0};
    FOR_EACH (Skill *, skill, library->skills)
        if (!(*skill)->mount && map_get(&own, (*skill)->name) == NONE)
            *map_at(run->arena, &own, (*skill)->name) = (*skill)->index;
    FOR_EACH (Skill *, each, library->skills) {
        Skill *skill = *each;
        uint32_t namesake = skill->mount ? map_get(&own, skill->name) : NONE;
        if (namesake != NONE) {
            heirs[skill->index] = library->skills.items[namesake];
            PUSH(run->arena, library->overrides, (Override){skill->path, heirs[skill->index]});
        } else if (!skill->mount || !is_listed(skill, skill->mount->excluded_names)) {
            heirs[skill->index] = skill;
        }
    }
    return heirs;
}

/* Resolves the edges once on trial. What that reports is taken back, since it will be said again.
 */
static Skill **heirs_by_need(Run *run, Library *library) {
    unsigned workers = pool_size(run->pool);
    Diagnostic **before = NEW_ARRAY(run->arena, Diagnostic *, workers);
    for (unsigned i = 0; i < workers; i++)
        before[i] = pool_worker(run->pool, i)->diagnostics;
    resolve_edges(run, library);
    for (unsigned i = 0; i < workers; i++)
        pool_worker(run->pool, i)->diagnostics = before[i];

    Skill **heirs = NEW_ARRAY(run->arena, Skill *, library->skills.count);
    bool *is_needed = NEW_ARRAY(run->arena, bool, library->skills.count);
    FOR_EACH (Skill *, skill, library->skills) {
        const Mount *mount = (*skill)->mount;
        is_needed[(*skill)->index] = !mount || !mount->only.count || is_listed(*skill, mount->only);
    }
    library_add_required(run->arena, library, is_needed);
    FOR_EACH (Skill *, skill, library->skills) {
        heirs[(*skill)->index] = is_needed[(*skill)->index] ? *skill : NULL;
        (*skill)->successor = NULL;
    }
    library->edges.count = 0;
    return heirs;
}

void choose_mounted_skills(Run *run, Library *library) {
    bool has_only = false;
    FOR_EACH (Mount *, mount, library->config.mounts) {
        check_only(run, library, *mount);
        has_only |= (*mount)->only.count > 0;
    }
    if (library->config.mounts.count)
        keep_heirs(run, library, heirs_by_name(run, library));
    if (has_only)
        keep_heirs(run, library, heirs_by_need(run, library));
}
