/* The shape of references/: shallow folders, each with an overview, and long files with contents.
 */
#include "compiler/passes/check/checks.h"
#include "compiler/support/path.h"
#include "compiler/syntax/anchors.h"

#define MAX_LINES_WITHOUT_CONTENTS 100
#define CONTENTS_WITHIN_LINES 50
#define MIN_CONTENTS_LINKS 2

static bool has_contents(const File *file) {
    FOR_EACH (const Heading, heading, file->markdown.headings)
        if (slice_is_any(heading->title, "contents toc index") ||
            slice_ends_caseless(heading->title, SLICE("table of contents")))
            return true;
    unsigned links = 0;
    FOR_EACH (const Mark, mark, file->markdown.marks)
        links += mark->type == MARK_LINK && slice_starts_with(mark->value, SLICE("#")) &&
                 file_line_at(file, mark->start) <= CONTENTS_WITHIN_LINES;
    return links >= MIN_CONTENTS_LINKS;
}

/* The shallowest level that has two headings, or 0. */
static unsigned section_level(const File *file) {
    unsigned counts[7] = {0};
    FOR_EACH (const Block, block, file->markdown.blocks)
        if (block->type == BLOCK_HEADING)
            counts[file->markdown.headings.items[block->heading].level]++;
    for (unsigned level = 1; level < COUNT_OF(counts); level++)
        if (counts[level] >= 2)
            return level;
    return 0;
}

static void add_entry(Buffer *out, Slice title, Slice anchor) {
    buffer_add(out, SLICE("- ["));
    for (size_t i = 0; i < title.size; i++) {
        if (is_one_of(title.data[i], "\\[]<>*_`&"))
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, title.data[i]);
    }
    buffer_format(out, "](#%.*s)\n", SLICE_ARGS(anchor));
}

/* A section of its own, before the first of those that it lists. */
static Fix write_contents(Inspection *in, const File *file, unsigned level) {
    const Slice *anchors = heading_anchors(in->scratch, &file->markdown);
    Buffer out = arena_buffer(&in->worker->arena);
    buffer_add_repeated(&out, '#', level);
    buffer_add(&out, SLICE(" Contents\n\n"));
    uint32_t at = NONE;
    FOR_EACH (const Block, block, file->markdown.blocks) {
        const Heading *heading =
            block->type == BLOCK_HEADING ? &file->markdown.headings.items[block->heading] : NULL;
        if (!heading || heading->level != level)
            continue;
        add_entry(&out, heading->title, anchors[block->heading]);
        at = MIN(at, block->start);
    }
    buffer_add_byte(&out, '\n');
    return (Fix){.type = FIX_REPLACE, .place = {file, at, at}, .text = buffer_slice(&out)};
}

static void check_contents(Inspection *in, const File *file) {
    uint32_t lines = file_last_line(file);
    if (lines <= MAX_LINES_WITHOUT_CONTENTS || has_contents(file))
        return;
    Diagnostic *diagnostic = report(in->worker, CODE_MISSING_TOC, line_place_at(file, file->body),
                                    "this reference has %u lines and no table of contents", lines);
    unsigned level = section_level(file);
    add_help(in->worker, diagnostic, "%slist its sections at the top, under a heading 'Contents'",
             level ? "" : "divide it with headings, and ");
    if (level)
        diagnostic->fix = write_contents(in, file, level);
}

static void check_overview(Inspection *in, const Entry *folder) {
    unsigned references = 0;
    FOR_EACH (Entry *, child, folder->children) {
        if (slice_equal_caseless((*child)->name, SLICE("overview.md")))
            return;
        references += path_is_markdown((*child)->name);
    }
    if (references >= 2)
        add_help(in->worker,
                 report_path(in->worker, CODE_MISSING_OVERVIEW, in->skill, folder->path,
                             "this folder has %u references and no overview.md", references),
                 "add an overview.md that links to each, and says when to read it");
}

static void check_topic(Inspection *in, const Entry *folder) {
    check_overview(in, folder);
    FOR_EACH (Entry *, child, folder->children)
        if ((*child)->type == ENTRY_FOLDER && (*child)->children.count)
            add_help(in->worker,
                     report_path(in->worker, CODE_REFERENCE_TOO_DEEP, in->skill, (*child)->path,
                                 "references/ nests more than one folder deep here"),
                     "move its files up, or make it references/%.*s-%.*s", SLICE_ARGS(folder->name),
                     SLICE_ARGS((*child)->name));
}

void check_references(Inspection *in) {
    const char *path = path_join(in->scratch, slice_of(in->skill->path), SLICE("references"));
    const Entry *references = tree_find(&in->library->tree, slice_of(path));
    if (!references)
        return;
    /* SKILL.md is the overview of references/ itself. */
    FOR_EACH (Entry *, child, references->children)
        check_topic(in, *child);
    FOR_EACH (File *, file, in->skill->files)
        if (is_enabled(in->config, CODE_MISSING_TOC) && file_is_markdown(*file) &&
            file_is_under(*file, "references"))
            check_contents(in, *file);
}
