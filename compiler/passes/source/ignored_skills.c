/* Looks into what git ignores, so that no skill is left out without a word. */
#include "compiler/passes/source/listing.h"
#include "compiler/support/leftovers.h"
#include "compiler/support/path.h"

#include "compiler/support/disk.h"

#define MAX_SEARCHED_FOLDERS                                                                       \
    5000 /* in one ignored folder, which may be a build tree of any size                           \
          */
#define MAX_NAMED_SKILLS 5

typedef ARRAY(const char *) Paths;

static bool is_entry_file_name(Slice name) {
    return slice_equal_caseless(name, SLICE(ENTRY_FILE_NAME));
}

static bool is_subfolder(DIR *directory, const struct dirent *item) {
    Slice name = slice_of(item->d_name);
    return !slice_is_any(name, ". .. .git") && !name_is_leftover(name, true) &&
           S_ISDIR(item_format(directory, item));
}

/* True if the folder is a skill; otherwise queues the folders in it, unless it is some tool's. */
static bool search_folder(const Lister *lister, Arena *arena, const char *path, Paths *queue) {
    DIR *directory = opendir(path_join(arena, slice_of(lister->tree->root_path), slice_of(path)));
    if (!directory)
        return false;
    uint32_t queued = queue->count;
    bool is_skill = false, is_leftover = false;
    for (const struct dirent *item; (item = readdir(directory));) {
        Slice name = slice_of(item->d_name);
        is_skill |= is_entry_file_name(name);
        is_leftover |= name_marks_leftover_folder(name);
        if (is_subfolder(directory, item))
            PUSH(arena, *queue, path_join(arena, slice_of(path), name));
    }
    closedir(directory);
    if (is_skill || is_leftover)
        queue->count = queued;
    array_sort(queue->items + queued, queue->count - queued, sizeof *queue->items, compare_strings);
    return is_skill;
}

static Paths find_skills_under(const Lister *lister, Arena *arena, const char *top) {
    Paths queue = {0}, skills = {0};
    PUSH(arena, queue, top);
    for (uint32_t i = 0; i < MIN(queue.count, MAX_SEARCHED_FOLDERS); i++) {
        const char *path = queue.items[i];
        if (!is_excluded(lister->config, path) && search_folder(lister, arena, path, &queue))
            PUSH(arena, skills, path);
    }
    return skills;
}

void report_ignored_skills(const Lister *lister, const char *path, bool is_folder) {
    Worker *worker = lister->run->worker;
    Arena *scratch = &worker->scratch;
    Slice name = path_name(slice_of(path));
    Paths skills = {0};
    if (is_folder && !name_is_leftover(name, true))
        skills = find_skills_under(lister, scratch, path);
    else if (is_entry_file_name(name) && !is_excluded(lister->config, path))
        PUSH(scratch, skills, arena_string(scratch, path_folder(slice_of(path))));
    if (!skills.count)
        return;
    Buffer names = arena_buffer(scratch);
    for (uint32_t i = 0; i < MIN(skills.count, MAX_NAMED_SKILLS); i++)
        buffer_format(&names, "%s'%s'", i ? ", " : "", *skills.items[i] ? skills.items[i] : ".");
    if (skills.count > MAX_NAMED_SKILLS)
        buffer_format(&names, " and %u more", skills.count - MAX_NAMED_SKILLS);
    add_help(
        worker,
        report_path(worker, CODE_SKILL_NOT_READ, NULL, arena_string(&worker->arena, slice_of(path)),
                    "git ignores this, so the skill%s %s %s left out", skills.count > 1 ? "s" : "",
                    buffer_string(&names), skills.count > 1 ? "are" : "is"),
        "track it with `git add -f`, or list it under 'exclude' in " CONFIG_NAME);
}
