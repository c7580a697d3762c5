/* Reads the files of skills, and finds those outside every skill that one links to. */
#include "compiler/model/links.h"
#include "compiler/passes/source/source.h"
#include "compiler/support/path.h"

void read_skill_file(const Tree *tree, const Limits *limits, Worker *worker, File *file) {
    bool is_markdown = file_is_markdown(file);
    uint32_t limit = is_markdown ? limits->markdown_size : limits->file_size;
    Content content = source_read(tree, file_arena(worker, file), file->entry, limit);
    file->is_readable = content.outcome == READ_OK;
    file->bytes = file->text = file->is_readable ? content.bytes : SLICE("");
    file->text_gives_bytes = true;
    file->flags |= content.executable ? FILE_EXECUTABLE : 0U;
    if (content.outcome == READ_TOO_LARGE)
        add_help(worker,
                 report_path(worker, CODE_OVER_LIMIT, file->skill, file->path,
                             "this file is larger than %u bytes (the limit '%s')", limit,
                             is_markdown ? "markdown-size" : "file-size"),
                 "exclude it, or raise the limit, in " CONFIG_NAME);
    else if (!file->is_readable)
        add_help(worker,
                 report_path(worker, CODE_UNREADABLE_FILE, file->skill, file->path,
                             "cannot read this file: %s", content.cause),
                 "make it readable, or exclude it in " CONFIG_NAME);
}

/* A bare name in a code span, such as `.coverage`, is seldom meant as a file of the skill. */
static bool may_name_leftover(const Mark *mark) {
    return mark->type == MARK_LINK || mark->type == MARK_IMAGE ||
           (mark->type == MARK_CODE_SPAN && slice_contains(mark->value, SLICE("/")));
}

static bool is_adoptable(const Skill *skill, const LinkTarget *target) {
    if (target->entry->mount != skill->mount) /* a stranger's link must not take our files */
        return false;
    const Skill *owner = entry_skill(target->entry);
    if (owner == skill || path_is_within(slice_of(target->path), slice_of(skill->path)))
        return owner == skill && target->entry->is_leftover;
    /* A root skill holds everything, but is not what a link into its folder means. */
    return !owner || !owner->folder.size || (owner->mount && !strchr(owner->path, '/'));
}

typedef struct {
    const Tree *tree;
    const Limits *limits;
    Worker *worker;
    Skill *skill;
    Map seen;
} Adoption;

/* A plugin may hold a large program. That stays behind, and does not fail the skill. */
static bool is_readable(const Adoption *a, const LinkTarget *target) {
    uint32_t limit =
        path_is_markdown(target->written) ? a->limits->markdown_size : a->limits->file_size;
    return source_read(a->tree, &a->worker->scratch, target->entry, limit).outcome == READ_OK;
}

static void adopt(Adoption *a, LinkTarget target, bool even_if_unreadable) {
    if (!target.entry || target.entry->type != ENTRY_FILE || !is_adoptable(a->skill, &target))
        return;
    uint32_t *seen = map_at(&a->worker->scratch, &a->seen, slice_of(target.path));
    if (*seen == NONE && (even_if_unreadable || is_readable(a, &target)))
        skill_add_file(&a->worker->arena, a->skill, target.entry,
                       arena_string(&a->worker->arena, slice_of(target.path)));
    *seen = 0;
}

static void adopt_links_of(Adoption *a, const File *file) {
    const Tree *tree = a->tree;
    Arena *scratch = &a->worker->scratch;
    FOR_EACH (const Mark, mark, file->markdown.marks) {
        if (mark_may_leave_skill(mark) || (tree->has_leftovers && may_name_leftover(mark)))
            adopt(a, resolve_link(tree, scratch, file, mark), true);
        Mark link;
        for (Slice html = mark->value;
             mark->type == MARK_HTML && take_html_link(file, &html, &link);)
            if (mark_may_leave_skill(&link) || tree->has_leftovers)
                adopt(a, resolve_link(tree, scratch, file, &link), false);
    }
    for (Slice rest = file->text, path; (path = take_plugin_path(&rest)).size;)
        adopt(a, resolve_plugin_path(tree, scratch, file->entry, path), false);
}

/* One step only: following a shared README's links too would take in the whole repository. */
void adopt_linked_files(const Tree *tree, const Limits *limits, Worker *worker, Skill *skill) {
    Adoption adoption = {tree, limits, worker, .skill = skill};
    FOR_EACH (File *, file, skill->files) /* a symlink may have brought a leftover in already */
        if ((*file)->entry->is_leftover)
            *map_at(&worker->scratch, &adoption.seen, slice_of((*file)->path)) = 0;
    for (uint32_t i = 0, own = skill->files.count; i < own; i++)
        adopt_links_of(&adoption, skill->files.items[i]);
}
