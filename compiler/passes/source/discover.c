/* Finds the skills in the tree, and the files that belong to each. */
#include "compiler/model/folders.h"
#include "compiler/passes/source/source.h"
#include "compiler/support/path.h"

#define MAX_NESTED_SYMLINKS 8

typedef struct {
    Run *run;
    Library *library;
    Map claimed;     /* the paths of the SKILL.md files that a skill has been made from */
    uint64_t copies; /* entries seen through symlinks to folders */
} Discovery;

/* Symlinks to folders that led to where a walk is. */
typedef struct {
    const Entry *targets[MAX_NESTED_SYMLINKS];
    size_t count;
} Detour;

/* Children are sorted, so the upper-case spelling wins where there are several. */
static Entry *find_entry_file(const Entry *folder) {
    FOR_EACH (Entry *, child, folder->children) {
        const Entry *content = entry_followed(*child);
        if (slice_equal_caseless((*child)->name, SLICE(ENTRY_FILE_NAME)) && content &&
            content->type == ENTRY_FILE)
            return *child;
    }
    return NULL;
}

static void add_skill(Discovery *discovery, Entry *folder, Entry *entry_file) {
    Run *run = discovery->run;
    Library *library = discovery->library;
    Entry *content = entry_followed(entry_file);
    uint32_t *claim = map_at(run->arena, &discovery->claimed, slice_of(content->path));
    if (*claim != NONE) {
        folder->skill = library->skills.items[*claim];
        return;
    }
    *claim = library->skills.count;
    Skill *skill = folder->skill = NEW(run->arena, Skill);
    *skill = (Skill){.path = folder->parent ? folder->path : ".",
                     .folder = folder->name,
                     .mount = folder->mount};
    skill->name = folder->parent ? folder->name : slice_of(library->tree.root_name);
    skill->expected_name =
        folder->parent || (library->tree.root_path && !library->tree.root_is_repository)
            ? skill->name
            : SLICE("");
    if (folder->mount && !folder->parent->mount)
        skill->expected_name = SLICE("");
    skill_add_file(run->arena, skill, content, entry_file->path);
    PUSH(run->arena, library->skills, skill);
}

/* One walk takes the real SKILL.md files and a second the symlinks, so the real one counts. */
static void find_skills(Discovery *discovery, Entry *folder, bool in_skill, EntryType type) {
    Entry *entry_file = find_entry_file(folder);
    if (entry_file && entry_file->type == type)
        add_skill(discovery, folder, entry_file);
    in_skill = in_skill || entry_file;
    FOR_EACH (Entry *, child, folder->children)
        if ((*child)->type == ENTRY_FOLDER && !(*child)->is_leftover &&
            !(in_skill && slice_is_any((*child)->name, RESOURCE_FOLDERS)))
            find_skills(discovery, *child, in_skill && (*child)->mount == folder->mount, type);
}

static bool may_take_detour(Run *run, const Detour *detour, const Entry *symlink) {
    bool loops = false;
    for (size_t i = 0; i < detour->count; i++)
        loops = loops || detour->targets[i] == symlink->target;
    if (!loops && detour->count < MAX_NESTED_SYMLINKS)
        return true;
    add_help(
        run->worker,
        report_path(
            run->worker, CODE_SYMLINK_LOOP, NULL, symlink->path,
            "this symlink is not followed: '%s' %s", symlink->link,
            loops ? "leads back to itself"
                  : arena_format(run->arena,
                                 "passes the limit of %d symlinks to folders, one inside another",
                                 MAX_NESTED_SYMLINKS)),
        "point it at a folder that does not lead back here, or remove it");
    return false;
}

static void gather_files(Discovery *discovery, Skill *skill, const Entry *folder, const char *path,
                         Detour detour) {
    Run *run = discovery->run;
    Library *library = discovery->library;
    discovery->copies += detour.count ? folder->children.count : 0;
    if (discovery->copies > library->config.limits.files) {
        run_fail(run, EXIT_BAD_INPUT,
                 "symlinks under %s lead to more than %u files (the limit 'files')", skill->path,
                 library->config.limits.files);
        return;
    }
    FOR_EACH (Entry *, child, folder->children) {
        Entry *content = entry_followed(*child);
        if (!content || content->skill || (*child)->is_leftover || (*child)->mount != folder->mount)
            continue;
        const char *seen_at =
            detour.count ? path_join(run->arena, slice_of(path), (*child)->name) : (*child)->path;
        if (content->type == ENTRY_FILE && strcmp(seen_at, skill_entry_file(skill)->path) != 0)
            skill_add_file(run->arena, skill, content, seen_at);
        if (content->type != ENTRY_FOLDER)
            continue;
        Detour further = detour;
        if (content != *child && !may_take_detour(run, &detour, *child))
            continue;
        if (content != *child)
            further.targets[further.count++] = content;
        gather_files(discovery, skill, content, seen_at, further);
    }
}

static int compare_paths(const void *a, const void *b) {
    return strcmp((*(Skill *const *)a)->path, (*(Skill *const *)b)->path);
}

static void report_submodules(Run *run, Library *library) {
    FOR_EACH (Entry *, entry, library->tree.entries)
        if ((*entry)->type == ENTRY_SUBMODULE && !(*entry)->is_leftover)
            add_help(run->worker,
                     report_path(run->worker, CODE_SUBMODULE_NOT_READ, NULL, (*entry)->path,
                                 "this submodule is not read, so any skills in it are missing"),
                     "run `git submodule update --init`, and build the working tree");
}

/* A skill with a folder that could not be listed is not whole, so the fault is that skill's. */
static void assign_listing_faults(Run *run, const Tree *tree) {
    for (Diagnostic *each = run->worker->diagnostics; each; each = each->earlier)
        if (each->code == CODE_UNREADABLE_FILE || each->code == CODE_OVER_LIMIT)
            each->skill = entry_skill(tree_find(tree, slice_of(each->path)));
}

static bool take_skills_under(Library *library, const char *folder) {
    bool any = false;
    FOR_EACH (Skill *, skill, library->skills)
        if (path_is_within(slice_of((*skill)->path), slice_of(folder)))
            any = (*skill)->in_scope = true;
    return any;
}

/* A skill is in scope if it lies under the given folder; failing that, if it holds the folder. */
static bool mark_scope(Library *library) {
    if (take_skills_under(library, library->tree.scope))
        return true;
    Skill *holder = entry_skill(tree_find(&library->tree, slice_of(library->tree.scope)));
    if (holder)
        holder->in_scope = true;
    return holder;
}

/* One compilation reports on all the parts of its library that the command names. */
static void widen_scope(Run *run, Library *library) {
    Tree *tree = &library->tree;
    FOR_EACH (ScopeRequest, request, run->options.more_scopes) {
        if (request->is_met || !tree->source->locate)
            continue;
        const char *path = tree->source->locate(tree->source, run->arena, request->operand);
        const Entry *folder = path ? tree_find(tree, slice_of(path)) : NULL;
        request->is_met = folder && take_skills_under(library, folder->path);
        if (request->is_met)
            PUSH(run->arena, tree->more_scopes, folder->path);
    }
}

void discover_skills(Run *run, Library *library) {
    Discovery discovery = {.run = run, .library = library};
    find_skills(&discovery, library->tree.root, false, ENTRY_FILE);
    find_skills(&discovery, library->tree.root, false, ENTRY_SYMLINK);
    SORT(library->skills, compare_paths);
    FOR_EACH (Skill *, each, library->skills) {
        Skill *skill = *each;
        Entry *folder =
            tree_find(&library->tree, path_folder(slice_of(skill_entry_file(skill)->path)));
        skill->outer = folder->parent && folder->parent->mount == folder->mount
                           ? entry_skill(folder->parent)
                           : NULL;
        gather_files(&discovery, skill, folder, folder->path, (Detour){0});
        skill_sort_files(skill);
    }
    library_number(run->arena, library);
    report_submodules(run, library);
    assign_listing_faults(run, &library->tree);
    if (mark_scope(library))
        widen_scope(run, library);
    else
        run_fail(run, EXIT_BAD_INPUT, "no skill found: no folder in %s has a " ENTRY_FILE_NAME,
                 run->options.directory);
}
