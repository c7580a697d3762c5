#include "compiler/passes/parse/parse.h"

#include "compiler/model/links.h"
#include "compiler/passes/parse/frontmatter.h"
#include "compiler/passes/source/discover.h"
#include "compiler/passes/source/source.h"
#include "compiler/support/path.h"
#include "compiler/syntax/encoding.h"
#include "runtime/host/sha256.h"

void parse_markdown_file(Worker *worker, File *file) {
    decode_file(worker, file);
    parse_frontmatter(worker, file);
    MarkdownRefusal refusal;
    if (!markdown_parse(&worker->arena, &worker->scratch, file->text, file->body, &file->markdown,
                        &refusal))
        report(worker, CODE_OVER_LIMIT, (Place){file, refusal.at, refusal.at}, "%s",
               refusal.message);
}

static void read_bytes(const Compilation *c, Worker *worker, File *file) {
    const Limits *limits = &c->config.limits;
    bool is_markdown = file_is_markdown(file);
    uint32_t limit = is_markdown ? limits->markdown_size : limits->file_size;
    Reading reading = source_read(&c->tree, &worker->arena, file->entry, limit);
    file->is_readable = reading.outcome == READ_OK;
    file->bytes = file->text = file->is_readable ? reading.bytes : SLICE("");
    file->text_gives_bytes = true;
    file->flags |= reading.executable ? FILE_EXECUTABLE : 0U;
    if (reading.outcome == READ_TOO_LARGE)
        add_help(worker,
                 report_path(worker, CODE_OVER_LIMIT, file->skill, file->path,
                             "this file is larger than %u bytes (the limit '%s')", limit,
                             is_markdown ? "markdown-size" : "file-size"),
                 "exclude it, or raise the limit, in " CONFIG_NAME);
    else if (!file->is_readable)
        add_help(worker,
                 report_path(worker, CODE_UNREADABLE_FILE, file->skill, file->path,
                             "cannot read this file: %s", reading.cause),
                 "make it readable, or exclude it in " CONFIG_NAME);
}

static void parse_file(const Compilation *c, Worker *worker, File *file) {
    if (file_is_entry(file)) {
        Skill *skill = file->skill;
        skill->name = skill->folder.size ? skill->folder : slice_of(c->tree.root_name);
    }
    read_bytes(c, worker, file);
    if (c->options.output) /* only an artifact needs it, and the bytes are in the cache now */
        sha256_of(file->bytes, file->sha256);
    if (file->is_readable && file_is_markdown(file))
        parse_markdown_file(worker, file);
}

typedef struct {
    const Compilation *c;
    FileJob *next;
} Parsing;

static void parse_new_file(Worker *worker, void *context, size_t index) {
    const Parsing *parsing = context;
    File *file = parsing->c->files.items[index];
    if (file->text.data) /* an earlier round has parsed it */
        return;
    parse_file(parsing->c, worker, file);
    arena_reset(&worker->scratch);
    parsing->next(parsing->c, worker, file);
}

static void adopt_links_of(const Compilation *c, Worker *worker, File *file, Map *adopted) {
    Skill *skill = file->skill;
    FOR_EACH (const Mark, mark, file->markdown.marks) {
        if (!mark_may_leave_skill(mark))
            continue;
        LinkTarget target = resolve_link(&c->tree, &worker->scratch, file, mark);
        if (!target.entry || target.entry->type != ENTRY_FILE ||
            path_is_within(slice_of(target.path), slice_of(skill->path)))
            continue;
        /* A root skill holds everything, but is not what a link into its folder means. */
        const Skill *owner = entry_skill(target.entry);
        uint32_t *seen = map_at(&worker->scratch, adopted, slice_of(target.path));
        if (*seen == NONE && (!owner || !owner->folder.size) && owner != skill)
            skill_add_file(&worker->arena, skill, target.entry,
                           arena_string(&worker->arena, slice_of(target.path)));
        *seen = 0;
    }
}

/* One step only: following a shared README's links too would take in the whole repository. */
static void adopt_linked_files(const Compilation *c, Worker *worker, Skill *skill) {
    Map adopted = {0};
    uint32_t own = skill->files.count;
    for (uint32_t i = 0; i < own; i++)
        adopt_links_of(c, worker, skill->files.items[i], &adopted);
    if (skill->files.count > own)
        skill_sort_files(skill);
}

void parse_files(Compilation *c, FileJob *next) {
    pool_run(c->pool, c->files.count, parse_new_file, &(Parsing){c, next});
    for_each_skill(c, adopt_linked_files);
    compilation_list_files(c);
    pool_run(c->pool, c->files.count, parse_new_file, &(Parsing){c, next});
    FOR_EACH (File *, file, c->files) {
        Entry *entry = (*file)->entry;
        if (!entry->file || (file_is_outside(entry->file) && !file_is_outside(*file)))
            entry->file = *file;
    }
}
