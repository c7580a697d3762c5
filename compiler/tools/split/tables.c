/* The tables that lead to every file: in the index, the overview and each folder's hub. */
#include "compiler/support/path.h"
#include "compiler/tools/edit/subject.h"
#include "compiler/tools/split/splitter.h"
#include "formats/text/utf8.h"

#define HEADER_SIZE 1024 /* of a script: where its first comment is looked for */
#define MAX_COMMENT_SIZE 100

void add_literal(Buffer *out, Slice text) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        bool is_inside_word = i && i + 1 < text.size && ascii_is_alnum(text.data[i - 1]) &&
                              ascii_is_alnum(text.data[i + 1]);
        if (is_one_of(c, "\\`*[]<|") || (c == '_' && !is_inside_word))
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, (char)((unsigned char)c < ' ' ? ' ' : c));
    }
}

void add_link(Arena *arena, Buffer *out, Slice title, const char *from, const char *to) {
    buffer_add_byte(out, '[');
    add_literal(out, title);
    buffer_add_string(out, "](");
    for (const char *c = path_relative(arena, path_folder(slice_of(from)), slice_of(to)); *c; c++)
        if ((unsigned char)*c <= ' ' || is_one_of(*c, "%#?()<>[]|\\&:`"))
            buffer_format(out, "%%%02X", (unsigned)*c);
        else
            buffer_add_byte(out, *c);
    buffer_add_byte(out, ')');
}

void add_table_head(Buffer *out, const char *first_column) {
    add_blank_line(out);
    buffer_format(out, "| %s | What it covers |\n|---|---|\n", first_column);
}

void add_row(Arena *arena, Buffer *out, const char *from, const Listed *row) {
    buffer_add_string(out, "| ");
    add_link(arena, out, row->title, from, row->path);
    buffer_add_string(out, " | ");
    add_literal(out, row->purpose);
    buffer_add_string(out, " |\n");
}

static void add_page_row(const Splitter *s, Buffer *out, const char *from, const Page *page) {
    Listed row = {page->path, page->title, page->purpose};
    if (page->holds_rules)
        row.purpose = slice_of(arena_format(
            s->arena, "Read first: has rules that always hold. %.*s", SLICE_ARGS(row.purpose)));
    add_row(s->arena, out, from, &row);
}

/* ---- Files that the skill had already ---- */

static Slice first_comment(Slice source) {
    source = slice_range(source, 0, HEADER_SIZE);
    bool in_block = false;
    while (source.size) {
        Slice line = slice_trim(slice_take(&source, '\n')), text = line;
        while (text.size && is_one_of(text.data[0], "#/*-\"' "))
            text = slice_from(text, 1);
        while (text.size && is_one_of(text.data[text.size - 1], "/*\"'. "))
            text.size--;
        bool is_comment = in_block || text.data != line.data;
        in_block |= slice_starts_with(line, SLICE("\"\"\""));
        if (is_comment && text.size && ascii_is_upper(text.data[0]) &&
            slice_contains(text, SLICE(" ")) && utf8_valid_size(text) == text.size &&
            !slice_starts_with(text, SLICE("Copyright")) && !slice_starts_with(text, SLICE("SPDX")))
            return utf8_truncate(text, MAX_COMMENT_SIZE);
    }
    return SLICE("");
}

static Listed describe_file(const Splitter *s, const File *file) {
    Listed row = {file->local_path, .title = slice_of(file->local_path)};
    if (!file_is_markdown(file)) {
        row.purpose =
            file->atoms.items[0].kind == KIND_TOOL ? first_comment(file->bytes) : SLICE("");
        return row;
    }
    const Markdown *markdown = &file->markdown;
    bool has_title = markdown->blocks.count && markdown->blocks.items[0].type == BLOCK_HEADING &&
                     markdown->headings.items[0].title.size;
    if (has_title)
        row.title = bare_title(markdown->headings.items[0].title);
    if (markdown->blocks.count)
        row.purpose = describe_blocks(s->arena, file, markdown->blocks.items + has_title,
                                      markdown->blocks.count - has_title);
    return row;
}

static bool is_reference(const char *path) {
    return path_is_within(slice_of(path), SLICE(REFERENCES));
}

static bool is_paperwork(Slice path) {
    return slice_starts_caseless(path, SLICE("LICEN")) ||
           slice_is_any(path, "ORIGIN.md README.md CHANGELOG.md NOTICE NOTICE.md COPYING") ||
           slice_starts_with(path, SLICE("."));
}

void list_existing_files(Splitter *s) {
    for (int wants_references = 1; wants_references >= 0; wants_references--) {
        FOR_EACH (File *, each, s->skill->files) {
            const File *file = *each;
            bool is_document = is_reference(file->local_path) && file_is_markdown(file);
            if (file != s->source && !is_paperwork(slice_of(file->local_path)) &&
                is_document == wants_references)
                PUSH(s->arena, s->listed, describe_file(s, file));
        }
        if (wants_references)
            s->listed_in_index = s->listed.count;
    }
}

void add_missing_hubs(Splitter *s) {
    Snapshot *snapshot = &s->result->snapshot;
    FOR_EACH (const Listed, first, s->listed) {
        Slice folder = path_folder(slice_of(first->path));
        const char *path = path_join(s->arena, folder, SLICE(HUB_NAME ".md"));
        if (!slice_is(path_folder(folder), REFERENCES) || snapshot_find(snapshot, path))
            continue;
        Buffer hub = arena_buffer(s->arena);
        buffer_add_string(&hub, "# ");
        add_literal(&hub, path_name(folder));
        add_table_head(&hub, "Reference");
        uint32_t documents = 0;
        FOR_EACH (const Listed, row, s->listed)
            if (slice_equal(path_folder(slice_of(row->path)), folder)) {
                add_row(s->arena, &hub, path, row);
                documents += path_is_markdown(slice_of(row->path));
            }
        if (documents < 2)
            continue;
        snapshot_put(snapshot, path, text_as_saved(s->arena, s->source, buffer_slice(&hub)));
        Buffer overview = arena_buffer(s->arena);
        buffer_add(&overview,
                   decode_text(s->arena, snapshot_find(snapshot, s->overview.path)->bytes));
        add_row(s->arena, &overview, s->overview.path,
                &(Listed){path, folder, SLICE("The files in that folder")});
        snapshot_put(snapshot, s->overview.path,
                     text_as_saved(s->arena, s->source, buffer_slice(&overview)));
        s->result->references++;
    }
}

/* ---- The tables ---- */

void add_index_table(const Splitter *s, Buffer *out) {
    add_table_head(out, "Reference");
    FOR_EACH (Page *, page, s->rows)
        add_page_row(s, out, s->index.path, *page);
    for (uint32_t i = 0; i < s->listed_in_index; i++)
        add_row(s->arena, out, s->index.path, &s->listed.items[i]);
    if (s->overview.path) {
        bool has_more = s->listed.count > s->listed_in_index;
        add_row(s->arena, out, s->index.path,
                &(Listed){s->overview.path, s->overview.title,
                          has_more ? SLICE("Every reference, script and other file")
                                   : SLICE("Every reference")});
    }
}

void add_overview_tables(const Splitter *s, Buffer *out) {
    add_table_head(out, "Reference");
    FOR_EACH (Page *, page, s->pages)
        add_page_row(s, out, s->overview.path, *page);
    if (s->listed.count)
        add_table_head(out, "Further file");
    FOR_EACH (const Listed, row, s->listed)
        add_row(s->arena, out, s->overview.path, row);
}

void add_hub_table(const Splitter *s, Buffer *out, const Page *hub) {
    add_table_head(out, "Reference");
    FOR_EACH (Page *, child, hub->children)
        add_page_row(s, out, hub->path, *child);
}
