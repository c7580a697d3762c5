#include "compiler/passes/source/discover.h"

#include "compiler/support/path.h"

#define MAX_NESTED_SYMLINKS 8

typedef struct {
    Compilation *c;
    Map claimed;     /* the paths of the SKILL.md files that a skill has been made from */
    uint64_t copies; /* entries seen through symlinks to folders */
} Discovery;

/* Symlinks to folders that led to where a walk is. */
typedef struct {
    const Entry *targets[MAX_NESTED_SYMLINKS];
    size_t count;
} Detour;

File *skill_add_file(Arena *arena, Skill *skill, Entry *entry, const char *path) {
    File *file = NEW(arena, File);
    *file = (File){.skill = skill, .path = path, .entry = entry};
    file->local_path = path_relative(arena, slice_of(skill->path), slice_of(path));
    file->flags = (entry->executable ? FILE_EXECUTABLE : 0U) |
                  (path_is_markdown(slice_of(path)) ? FILE_MARKDOWN : 0U);
    PUSH(arena, skill->files, file);
    return file;
}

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
    Compilation *c = discovery->c;
    Entry *content = entry_followed(entry_file);
    uint32_t *claim = map_at(c->arena, &discovery->claimed, slice_of(content->path));
    if (*claim != NONE) {
        folder->skill = c->skills.items[*claim];
        return;
    }
    *claim = c->skills.count;
    Skill *skill = folder->skill = NEW(c->arena, Skill);
    *skill = (Skill){.path = folder->parent ? folder->path : ".", .folder = folder->name};
    skill_add_file(c->arena, skill, content, entry_file->path);
    PUSH(c->arena, c->skills, skill);
}

/* One walk takes the real SKILL.md files and a second the symlinks, so the real one counts. */
static void find_skills(Discovery *discovery, Entry *folder, bool in_skill, EntryType type) {
    Entry *entry_file = find_entry_file(folder);
    if (entry_file && entry_file->type == type)
        add_skill(discovery, folder, entry_file);
    in_skill = in_skill || entry_file;
    FOR_EACH (Entry *, child, folder->children)
        if ((*child)->type == ENTRY_FOLDER &&
            !(in_skill && slice_is_any((*child)->name, RESOURCE_FOLDERS)))
            find_skills(discovery, *child, in_skill, type);
}

static bool may_take_detour(Compilation *c, const Detour *detour, const Entry *symlink) {
    bool loops = detour->count == MAX_NESTED_SYMLINKS;
    for (size_t i = 0; i < detour->count; i++)
        loops = loops || detour->targets[i] == symlink->target;
    if (loops)
        add_help(c->worker,
                 report_path(c->worker, CODE_SYMLINK_LOOP, NULL, symlink->path,
                             "this symlink is not followed: '%s' leads back to itself",
                             symlink->link),
                 "point it at a folder that does not lead back here, or remove it");
    return !loops;
}

static void gather_files(Discovery *discovery, Skill *skill, const Entry *folder, const char *path,
                         Detour detour) {
    Compilation *c = discovery->c;
    discovery->copies += detour.count ? folder->children.count : 0;
    if (discovery->copies > c->config.limits.files) {
        compilation_fail(c, EXIT_BAD_INPUT,
                         "symlinks under %s lead to more than %u files (the limit 'files')",
                         skill->path, c->config.limits.files);
        return;
    }
    FOR_EACH (Entry *, child, folder->children) {
        Entry *content = entry_followed(*child);
        if (!content || content->skill)
            continue;
        const char *seen_at =
            detour.count ? path_join(c->arena, slice_of(path), (*child)->name) : (*child)->path;
        if (content->type == ENTRY_FILE && strcmp(seen_at, skill_entry_file(skill)->path) != 0)
            skill_add_file(c->arena, skill, content, seen_at);
        if (content->type != ENTRY_FOLDER)
            continue;
        Detour further = detour;
        if (content != *child && !may_take_detour(c, &detour, *child))
            continue;
        if (content != *child)
            further.targets[further.count++] = content;
        gather_files(discovery, skill, content, seen_at, further);
    }
}

static int compare_paths(const void *a, const void *b) {
    return strcmp((*(Skill *const *)a)->path, (*(Skill *const *)b)->path);
}

static void report_submodules(Compilation *c) {
    FOR_EACH (Entry *, entry, c->tree.entries)
        if ((*entry)->type == ENTRY_SUBMODULE)
            add_help(c->worker,
                     report_path(c->worker, CODE_SUBMODULE_NOT_READ, NULL, (*entry)->path,
                                 "this submodule is not read, so any skills in it are missing"),
                     "run `git submodule update --init`, and build the working tree");
}

/* A skill is in scope if it lies under the given folder; failing that, if it holds the folder. */
static bool mark_scope(Compilation *c) {
    Slice scope = slice_of(c->tree.scope);
    bool any = false;
    FOR_EACH (Skill *, skill, c->skills)
        any |= (*skill)->in_scope = path_is_within(slice_of((*skill)->path), scope);
    Skill *holder = any ? NULL : entry_skill(tree_find(&c->tree, scope));
    if (holder)
        holder->in_scope = true;
    return any || holder;
}

void discover_skills(Compilation *c) {
    Discovery discovery = {.c = c};
    find_skills(&discovery, c->tree.root, false, ENTRY_FILE);
    find_skills(&discovery, c->tree.root, false, ENTRY_SYMLINK);
    SORT(c->skills, compare_paths);
    FOR_EACH (Skill *, each, c->skills) {
        Skill *skill = *each;
        Entry *folder = tree_find(&c->tree, path_folder(slice_of(skill_entry_file(skill)->path)));
        skill->outer = entry_skill(folder->parent);
        gather_files(&discovery, skill, folder, folder->path, (Detour){0});
        skill_sort_files(skill);
    }
    compilation_list_files(c);
    report_submodules(c);
    if (!mark_scope(c))
        compilation_fail(c, EXIT_BAD_INPUT,
                         "no skill found: no folder in %s has a " ENTRY_FILE_NAME,
                         c->options.directory);
}
