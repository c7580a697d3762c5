#include "compiler/tools/package/copy.h"

#include "compiler/support/path.h"
#include "compiler/tools/fix/rewrite.h"
#include "compiler/tools/package/written_paths.h"

#define LINKED_FOLDER "linked"
#define LINKED_ENTRY_FILE "instructions.md" /* a second SKILL.md would be a second skill */
#define MAX_LINKED_SIZE (256U << 20)

static bool has(const SkillCopy *copy, const char *path) {
    return map_get(&copy->by_path, slice_of(path)) != NONE;
}

static void add(SkillCopy *copy, CopiedFile file) {
    if (has(copy, file.path))
        return;
    *map_at(copy->arena, &copy->by_path, slice_of(file.path)) = copy->files.count;
    PUSH(copy->arena, copy->files, file);
}

static unsigned mode_of(const File *file) {
    return file->flags & FILE_EXECUTABLE ? 0755 : 0644;
}

/* Every host looks for SKILL.md, whatever its letter case in the library. */
static const char *path_in(Arena *arena, const char *folder, const Skill *skill, Slice rest) {
    if (slice_is(rest, skill_entry_file(skill)->local_path))
        rest = SLICE(ENTRY_FILE_NAME);
    return rest.size ? path_join(arena, slice_of(folder), rest) : folder;
}

void copy_add_file(SkillCopy *copy, const File *file) {
    Slice rest =
        slice_of(path_relative(copy->arena, slice_of(copy->skill->path), slice_of(file->path)));
    add(copy, (CopiedFile){path_in(copy->arena, copy->folder, copy->skill, rest), file->bytes,
                           mode_of(file), file});
}

bool copy_add_licences(SkillCopy *copy) {
    const Licences *all = &copy->library->tree.licences;
    Range range = covering_licences(all, slice_of(copy->skill->path));
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        Slice name = path_name(slice_of(all->files.items[i].path));
        add(copy, (CopiedFile){path_join(copy->arena, slice_of(copy->folder), name),
                               all->files.items[i].bytes, 0644, NULL});
    }
    return range.count > 0;
}

/* The folder of an overridden skill points at the skill that has taken its place. */
static const Skill *own_skill(const Entry *folder) {
    return folder->skill && folder->skill->mount == folder->mount ? folder->skill : NULL;
}

/* Where a path of the library is among the copies; NULL if its skill is not copied. */
static const char *copied_path(const SkillCopy *copy, Slice path) {
    for (Slice folder = path;; folder = path_folder(folder)) {
        const Entry *entry = tree_find(&copy->library->tree, folder);
        const Skill *skill = entry ? own_skill(entry) : NULL;
        if (skill == copy->skill || (skill && copy->neighbours)) {
            const char *to = skill == copy->skill ? copy->folder : copy->neighbours[skill->index];
            Slice rest = slice_from(path, folder.size + (folder.size > 0));
            return to ? path_in(copy->arena, to, skill, rest) : NULL;
        }
        if (!folder.size)
            return NULL;
    }
}

/* `name`, with as many _ before it as make it new in that folder of the library. */
static const char *unused_name(const SkillCopy *copy, Slice folder, const char *name) {
    while (
        tree_find(&copy->library->tree, slice_of(path_join(copy->arena, folder, slice_of(name)))))
        name = arena_format(copy->arena, "_%s", name);
    return name;
}

/* Files keep their paths from the root, so those that are brought in still find each other. */
static const char *brought_path(const SkillCopy *copy, Slice path) {
    Slice folder = path_folder(path), name = path_name(path);
    if (slice_is_any(name, ENTRY_FILE_NAME))
        name = slice_of(unused_name(copy, folder, LINKED_ENTRY_FILE));
    return arena_format(copy->arena, "%s/%s/%s", copy->folder,
                        unused_name(copy, slice_of(copy->skill->path), LINKED_FOLDER),
                        path_join(copy->arena, folder, name));
}

static void bring_licences(SkillCopy *copy, Slice path) {
    const Licences *all = &copy->library->tree.licences;
    Range own = covering_licences(all, slice_of(copy->skill->path));
    Range other = covering_licences(all, path_folder(path));
    if (own.count && own.first == other.first)
        return;
    for (uint32_t i = other.first; i < other.first + other.count; i++)
        add(copy, (CopiedFile){brought_path(copy, slice_of(all->files.items[i].path)),
                               all->files.items[i].bytes, 0644, NULL});
}

static Entry *file_of(Entry *entry) {
    if (entry->skill)
        return skill_entry_file(entry->skill)->entry;
    return entry->type == ENTRY_FILE ? entry : NULL;
}

Entry *linked_file(const File *from, Entry *entry) {
    const Mount *mount = from->entry->mount;
    return entry && (!mount || entry->mount == mount) ? file_of(entry) : NULL;
}

/* Returns its path in the copy, or NULL if it cannot be had. */
static const char *bring_in(SkillCopy *copy, Entry *entry) {
    const char *path = entry ? brought_path(copy, slice_of(entry->path)) : NULL;
    if (!path || has(copy, path))
        return path;
    Content content = source_read(&copy->library->tree, copy->arena, entry, MAX_LINKED_SIZE);
    if (content.outcome != READ_OK)
        return NULL;
    Skill *owner = entry_skill(entry);
    File *file = NEW(copy->arena, File);
    *file = (File){.skill = owner ? owner : skill_entry_file(copy->skill)->skill,
                   .path = entry->path,
                   .entry = entry,
                   .flags = content.executable ? FILE_EXECUTABLE : 0U,
                   .bytes = content.bytes};
    add(copy, (CopiedFile){path, file->bytes, mode_of(file), file});
    bring_licences(copy, slice_of(entry->path));
    copy->brought_in++;
    return path;
}

static const Skill *local_skill_named(const Library *library, Slice name) {
    FOR_EACH (Skill *const, skill, library->skills)
        if (!(*skill)->mount && slice_equal((*skill)->name, name))
            return *skill;
    return NULL;
}

/* For a path in a source's skill that is overridden: the same one in the library's own, or NULL. */
static Entry *overriding_entry(const SkillCopy *copy, Slice path) {
    const Tree *tree = &copy->library->tree;
    Slice rest = path;
    const Entry *top = tree_find(tree, slice_take(&rest, '/'));
    for (Slice folder = path; top && top->mount && slice_contains(folder, SLICE("/"));
         folder = path_folder(folder)) {
        const Entry *entry = tree_find(tree, folder);
        if (entry && own_skill(entry) && entry != top)
            break;
        const Skill *heir = local_skill_named(copy->library, path_name(folder));
        if (heir && (!entry || entry->skill))
            return tree_find(tree, slice_of(path_resolve(copy->arena, slice_of(heir->path),
                                                         slice_from(path, folder.size + 1))));
    }
    return NULL;
}

static const char *destination_of(SkillCopy *copy, const File *from, const LinkTarget *target) {
    Entry *heir = overriding_entry(copy, slice_of(target->path));
    const char *path = heir            ? copied_path(copy, slice_of(heir->path))
                       : target->entry ? copied_path(copy, slice_of(target->path))
                                       : NULL;
    if (path)
        return path;
    /* An override is the library's own choice, so a source's link may bring it in. */
    return bring_in(copy, heir ? file_of(heir) : linked_file(from, target->entry));
}

static bool leads_to(Arena *arena, Slice folder, Slice written, const char *path) {
    const char *found = path_resolve(arena, folder, written);
    return found && strcmp(found, path) == 0;
}

/* What to write in place of a path; NULL data if it still leads where it did. */
static Slice new_text(const SkillCopy *copy, const CopiedFile *from, const WrittenPath *written,
                      const char *destination) {
    Arena *arena = copy->arena;
    const LinkTarget *target = &written->target;
    Slice old_folder = path_folder(slice_of(from->original->path));
    bool is_from_file =
        !target->has_placeholder && leads_to(arena, old_folder, target->written, target->path);
    Slice base = is_from_file ? path_folder(slice_of(from->path)) : slice_of(copy->folder);
    if (leads_to(arena, base, target->written, destination))
        return (Slice){0};
    const char *path = path_relative(arena, base, slice_of(destination));
    Buffer text = arena_buffer(arena);
    for (const char *c = *path ? path : "."; *c; c++)
        if (written->is_link && ((unsigned char)*c <= ' ' || is_one_of(*c, "%#?&:()<>\\\"|")))
            buffer_format(&text, "%%%02X", (unsigned char)*c);
        else
            buffer_add_byte(&text, *c);
    return buffer_slice(&text);
}

static void note_dead_link(SkillCopy *copy, const CopiedFile *from, const WrittenPath *written,
                           const char *cause) {
    PUSH(copy->arena, copy->dead_links,
         arena_format(copy->arena, "%s:%u: the link to '%.*s' is dead: %s", from->path,
                      file_line_at(written->place.file, written->place.start),
                      SLICE_ARGS(written->target.written), cause));
}

static const char *why_dead(const Entry *entry) {
    if (!entry)
        return "the library holds no such file";
    return entry->type == ENTRY_FILE ? "it leads to a file that this skill may not take"
                                     : "it leads to a folder that is not copied";
}

static int compare_places(const void *a, const void *b) {
    return ORDER(((const WrittenPath *)a)->path.start, ((const WrittenPath *)b)->path.start);
}

static Slice with_mended_links(SkillCopy *copy, CopiedFile from) {
    File file = *from.original;
    if (!file.text.data)
        parse_loose_file(copy->arena, &file);
    WrittenPaths paths = find_written_paths(copy->arena, &copy->library->tree, &file);
    SORT(paths, compare_places); /* the target of a reference link is written further down */
    Rewrite rewrite = rewrite_begin(copy->arena, from.bytes);
    FOR_EACH (const WrittenPath, written, paths) {
        const char *destination = destination_of(copy, &file, &written->target);
        Slice text = destination ? new_text(copy, &from, written, destination) : (Slice){0};
        if (!destination)
            note_dead_link(copy, &from, written, why_dead(written->target.entry));
        else if (text.size && (file.encoding != ENCODING_UTF8 || !written->path.end))
            note_dead_link(copy, &from, written, "it cannot be rewritten; is the file UTF-8?");
        else if (text.size)
            rewrite_replace(&rewrite, written->path, text);
    }
    return rewrite.offset ? rewrite_finish(&rewrite) : from.bytes;
}

void copy_mend_links(SkillCopy *copy) {
    for (uint32_t i = 0; i < copy->files.count; i++) { /* which grows as files are brought in */
        CopiedFile file = copy->files.items[i];
        if (!file.original || !path_is_markdown(slice_of(file.path)))
            continue;
        Slice bytes = with_mended_links(copy, file);
        copy->files.items[i].bytes = bytes;
    }
}
