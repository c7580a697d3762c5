/* Keeps links, anchors, paths and annotations pointing at the same things after text has moved. */
#include "compiler/model/links.h"
#include "compiler/support/path.h"
#include "compiler/syntax/markdown_lines.h"
#include "compiler/tools/edit/subject.h"
#include "compiler/tools/split/splitter.h"
#include "formats/artifact/ids.h"
#include "formats/text/utf8.h"

#include <unistd.h>
#include <utf8proc.h>

/* ---- Finding ---- */

Slice label_key(Arena *arena, Slice label) {
    Buffer key = arena_buffer(arena);
    for (size_t at = 0; at < label.size;) {
        bool is_space = ascii_is_space(label.data[at]);
        int32_t code = utf8_next(label, &at);
        if (code >= 0 && !(is_space && slice_ends_with(buffer_slice(&key), SLICE(" "))))
            utf8_add(&key, is_space ? ' ' : utf8proc_tolower(code));
    }
    return key.size ? buffer_slice(&key) : SLICE("");
}

static void add_pointer(const Splitter *s, Links *links, Slice destination) {
    Place place = place_of(links->file, destination);
    if (destination.size)
        PUSH(s->arena, links->pointers, (Pointer){POINTER_LINK, place.start, .end = place.end});
}

static Slice up_to(Slice text, const char *enders) {
    size_t size = 0;
    while (size < text.size && !is_one_of(text.data[size], enders))
        size++;
    return slice_range(text, 0, size);
}

static void find_attributes(const Splitter *s, Links *links, Slice html) {
    for (size_t at = 1; at < html.size; at++) {
        Slice rest = slice_from(html, at);
        if (!ascii_is_space(html.data[at - 1]) || !(slice_starts_caseless(rest, SLICE("href=")) ||
                                                    slice_starts_caseless(rest, SLICE("src="))))
            continue;
        slice_take(&rest, '=');
        bool is_quoted = rest.size && is_one_of(rest.data[0], "\"'");
        add_pointer(s, links, up_to(slice_from(rest, is_quoted), is_quoted ? "\"'" : " \t\n>"));
    }
}

/* A footnote goes on in the lines right under it, and in indented ones after a blank line. */
static uint32_t footnote_end(Slice text, uint32_t end) {
    for (uint32_t at = end; at < text.size; at = line_end(text, at)) {
        Slice line = slice_range(text, at, line_end(text, at));
        if (!slice_trim(line).size)
            continue;
        bool is_indented = slice_starts_with(line, SLICE("    ")) || line.data[0] == '\t';
        bool opens_block = slice_starts_with(slice_trim_start(line), SLICE("[^")) ||
                           !line_has_content(line) || line_is_atx_heading(line) ||
                           line_is_fence(line) || line_is_break(line) || line_opens_item(line) ||
                           line_opens_quote(line);
        if (!is_indented && (at > end || opens_block))
            break;
        end = line_end(text, at);
    }
    return end;
}

/* A link's title may have the next line to itself. */
static uint32_t title_end(Slice text, uint32_t end) {
    Slice line = slice_trim(slice_range(text, end, line_end(text, end)));
    bool is_title = line.size > 1 && is_one_of(line.data[0], "\"'(") &&
                    line.data[line.size - 1] == (line.data[0] == '(' ? ')' : line.data[0]);
    return is_title ? line_end(text, end) : end;
}

/* The parser reports only the definitions that are used, and not where they begin. */
static void find_definition(const Splitter *s, Links *links, uint32_t start) {
    Slice text = links->file->text;
    Slice line = markdown_strip_containers(slice_range(text, start, line_end(text, start)));
    size_t close = slice_find_byte(line, ']');
    if (!slice_starts_with(line, SLICE("[")) ||
        !slice_starts_with(slice_from(line, close), SLICE("]:")))
        return;
    uint32_t at = place_of(links->file, line).start;
    Slice rest = slice_trim_start(slice_from(text, at + close + 2));
    bool in_angles = slice_starts_with(rest, SLICE("<"));
    Slice destination = up_to(slice_from(rest, in_angles), in_angles ? ">\n" : " \t\n");
    uint32_t after = place_of(links->file, destination).end, end = line_end(text, after);
    Slice title = slice_trim(slice_range(text, after + in_angles, end));
    bool is_footnote = slice_starts_with(line, SLICE("[^"));
    if (!is_footnote && title.size && !is_one_of(title.data[0], "\"'("))
        return;
    if (is_footnote)
        end = footnote_end(text, end);
    else if (!title.size)
        end = title_end(text, end);
    uint32_t *first =
        map_at(s->arena, &links->by_label, label_key(s->arena, slice_range(line, 0, close + 1)));
    *first = MIN(*first, links->definitions.count);
    PUSH(s->arena, links->definitions, (Definition){at, end});
    if (!is_footnote)
        add_pointer(s, links, destination);
}

static void find_definitions(const Splitter *s, Links *links) {
    const File *file = links->file;
    uint32_t next = 0, code_end = file->body;
    for (uint32_t start = 0; start < file->text.size; start = line_end(file->text, start)) {
        for (; next < file->markdown.marks.count && file->markdown.marks.items[next].start <= start;
             next++)
            if (file->markdown.marks.items[next].type >= MARK_CODE_SPAN)
                code_end = MAX(code_end, file->markdown.marks.items[next].end);
        if (start >= code_end)
            find_definition(s, links, start);
    }
}

static int compare_pointers(const void *a, const void *b) {
    return ORDER(((const Pointer *)a)->start, ((const Pointer *)b)->start);
}

Links find_links(const Splitter *s, const File *file) {
    Links links = {.file = file};
    FOR_EACH (const Mark, mark, file->markdown.marks) {
        if (mark->type == MARK_HTML)
            find_attributes(s, &links, mark->value);
        else if (mark->type == MARK_CODE_SPAN && slice_contains(mark->value, SLICE("#")))
            PUSH(s->arena, links.pointers,
                 (Pointer){POINTER_CODE_SPAN, mark->start, .end = mark->end});
        else if (mark->target_start > mark->start && mark->target_end <= mark->end)
            add_pointer(s, &links, slice_range(file->text, mark->target_start, mark->target_end));
    }
    find_definitions(s, &links);
    FOR_EACH (const Edge, edge, s->c->library->edges)
        if (edge->origin == ORIGIN_DECLARED && edge->place.file == file && edge->to_atom &&
            edge->to_atom->file == s->source)
            PUSH(s->arena, links.pointers,
                 (Pointer){POINTER_ANNOTATION, edge->place.start, edge->place.end, edge->to_atom});
    SORT(links.pointers, compare_pointers);
    return links;
}

/* ---- Following ---- */

/* Where a place in the source has gone. */
typedef struct {
    const Page *page;
    Slice anchor;
} Whereabouts;

/* An anchor that is not a heading's, such as an HTML id, keeps its name. */
static Whereabouts follow_offset(const Splitter *s, uint32_t offset, Slice anchor) {
    const Markdown *markdown = &s->source->markdown;
    uint32_t heading = FIRST_FROM(markdown->headings, Heading, offset);
    if (heading < markdown->headings.count && markdown->headings.items[heading].start == offset) {
        const Landing *landing = &s->landings[heading];
        if (landing->page && landing->heading < landing->page->outline.headings.count)
            return (Whereabouts){landing->page, landing->page->anchors[landing->heading]};
    }
    return (Whereabouts){s->homes[block_at(s, offset)], anchor};
}

static uint32_t anchor_offset(const Splitter *s, Slice fragment) {
    uint32_t offset = map_get(&s->anchors, fragment);
    return offset != NONE ? offset : map_get(&s->anchors, label_key(s->arena, fragment));
}

static void add_annotation_target(const Splitter *s, Buffer *out, const Atom *atom) {
    const Atom *opener = atom - (atom->part - 1);
    Whereabouts where = {&s->index, SLICE(PREAMBLE_FRAGMENT)};
    if (atom->flags & ATOM_EXPLICIT_ID) {
        where = (Whereabouts){s->homes[block_at(s, place_of(s->source, atom->fragment).start)],
                              atom->fragment};
    } else if (opener->level) {
        uint32_t block = block_at(s, opener->start);
        block += s->blocks[block].type != BLOCK_HEADING;
        where = follow_offset(s, s->blocks[block].start, SLICE(""));
    }
    id_add_file(out, SLICE(""), slice_of(where.page->path));
    buffer_format(out, "#%.*s", SLICE_ARGS(where.anchor));
}

/* Works on the path as it is written, so that its escapes, query and fragment stay. */
static void add_rebased(Buffer *out, Slice destination, Slice folder) {
    while (slice_starts_with(destination, SLICE("./")) && folder.size)
        destination = slice_from(destination, 2);
    bool is_shared = true;
    while (folder.size) {
        Slice name = slice_take(&folder, '/'), rest = destination;
        is_shared = is_shared && slice_equal(slice_take(&rest, '/'), name) && rest.size;
        if (is_shared)
            destination = rest;
        else
            buffer_add_string(out, "../");
    }
    buffer_add(out, destination);
}

static LinkTarget target_of(const Splitter *s, const File *file, const Pointer *pointer) {
    Mark mark = {pointer->type == POINTER_CODE_SPAN ? MARK_CODE_SPAN : MARK_LINK,
                 .value = slice_range(file->text, pointer->start, pointer->end)};
    return resolve_link(&s->c->library->tree, s->arena, file, &mark);
}

static void add_destination(const Splitter *s, Buffer *out, const File *file,
                            const Pointer *pointer, const char *path) {
    Slice written = slice_range(file->text, pointer->start, pointer->end);
    Slice folder = path_folder(slice_of(path));
    bool is_code = pointer->type == POINTER_CODE_SPAN;
    LinkTarget target = target_of(s, file, pointer);
    bool names_source = target.entry == s->source->entry && (target.written.size || !is_code);
    uint32_t offset =
        names_source && target.fragment.size ? anchor_offset(s, target.fragment) : NONE;
    if (offset != NONE) {
        Whereabouts where = follow_offset(s, offset, target.fragment);
        if (is_code) /* an agent reads such a path from the skill's folder */
            buffer_add_string(out, where.page->path);
        else if (strcmp(where.page->path, path) != 0)
            buffer_add_string(out, path_relative(s->arena, folder, slice_of(where.page->path)));
        buffer_format(out, "#%.*s", SLICE_ARGS(where.anchor));
    } else if (file == s->source && !is_code && target.written.size && !target.has_placeholder) {
        add_rebased(out, written, folder);
    } else {
        buffer_add(out, written);
    }
}

void add_relinked(const Splitter *s, Buffer *out, const Links *links, Range bytes,
                  const char *path) {
    uint32_t at = bytes.first, end = bytes.first + bytes.count;
    for (uint32_t i = FIRST_FROM(links->pointers, Pointer, at); i < links->pointers.count; i++) {
        const Pointer *pointer = &links->pointers.items[i];
        if (pointer->end > end)
            break;
        if (pointer->start < at)
            continue;
        buffer_add(out, slice_range(links->file->text, at, pointer->start));
        if (pointer->type == POINTER_ANNOTATION)
            add_annotation_target(s, out, pointer->atom);
        else
            add_destination(s, out, links->file, pointer, path);
        at = pointer->end;
    }
    buffer_add(out, slice_range(links->file->text, at, end));
}

void relink_existing_files(Splitter *s) {
    FOR_EACH (File *, each, s->skill->files) {
        const File *file = *each;
        if (file->entry == s->source->entry || !file_is_markdown(file) || file_is_outside(file))
            continue;
        Links links = find_links(s, file);
        Buffer text = arena_buffer(s->arena);
        add_relinked(s, &text, &links, (Range){0, (uint32_t)file->text.size}, file->local_path);
        if (!slice_equal(buffer_slice(&text), file->text))
            snapshot_put(&s->result->snapshot, file->local_path,
                         text_as_saved(s->arena, file, buffer_slice(&text)));
    }
}

/* ---- What lies outside the skill is not ours to change ---- */

static bool is_there(const Splitter *s, const char *folder, Slice relative) {
    const char *path = path_resolve(s->arena, slice_of(folder), relative);
    return path && access(arena_format(s->arena, "/%s", path), F_OK) == 0;
}

static void warn_of_links_left_behind(Splitter *s, const char *destination) {
    const char *folder = subject_folder(s->c, s->skill);
    FOR_EACH (const Pointer, pointer, s->links.pointers) {
        Slice path = target_of(s, s->source, pointer).written;
        if (slice_starts_with(path, SLICE("../")) && is_there(s, folder, path) &&
            !is_there(s, destination, path))
            split_warn(s, "the link to %.*s works only once the result takes the source's place",
                       SLICE_ARGS(path));
    }
}

static void warn_if_moved(Splitter *s, Place place, uint32_t offset) {
    if (offset != NONE && s->pages.count && s->homes[block_at(s, offset)] != &s->index)
        split_warn(s, "%s:%u points at text that is now in %s", place.file->path,
                   file_line_at(place.file, place.start), s->homes[block_at(s, offset)]->path);
}

static void warn_of_links_from(Splitter *s, const File *file) {
    FOR_EACH (const Mark, mark, file->markdown.marks) {
        if (mark->type != MARK_LINK || !slice_contains(mark->value, SLICE(".md#")))
            continue;
        LinkTarget target = resolve_link(&s->c->library->tree, s->arena, file, mark);
        if (target.entry == s->source->entry)
            warn_if_moved(s, (Place){file, mark->start, mark->end},
                          anchor_offset(s, target.fragment));
    }
}

void warn_of_crossing_links(Splitter *s, const char *destination) {
    if (destination)
        warn_of_links_left_behind(s, destination);
    FOR_EACH (File *, file, s->c->library->files)
        if ((*file)->skill != s->skill || file_is_outside(*file))
            warn_of_links_from(s, *file);
    FOR_EACH (const Edge, edge, s->c->library->edges)
        if (is_named_from_outside(s, edge))
            warn_if_moved(s, edge->place, edge->to_atom->start);
}
