/* Shows a Markdown file atom by atom, each with its kind, its cost and its edges. */
#include "compiler/syntax/anchors.h"
#include "compiler/tools/site/render.h"
#include "compiler/tools/site/views.h"

typedef struct {
    Slice id;
    uint32_t offset; /* in the source */
} ExtraAnchor;

typedef struct {
    Page *page;
    skillrt_range atoms;
    Rendering rendering;
    Slice frontmatter;
    Slice *atom_ids;
    Map ids;                          /* all that the page has */
    ARRAY(ExtraAnchor) extra_anchors; /* anchors that no atom or heading has, by offset */
} Document;

/* The body of a first atom without a heading begins past the frontmatter, but also past any link
 * definitions, which the rest of the file needs. */
static size_t frontmatter_size(Slice text, const skillrt_atom *atom) {
    size_t size = 0;
    for (uint32_t at = 0; !atom->level && at < MIN(atom->body_offset, text.size);) {
        uint32_t end = line_end(text, at);
        if (slice_is_any(slice_trim(slice_range(text, at, end)), "--- ..."))
            size = end;
        at = end;
    }
    return size;
}

static void join_atoms(Document *d) {
    Page *page = d->page;
    Buffer source = arena_buffer(page->arena);
    for (uint32_t i = 0; i < d->atoms.count; i++) {
        skillrt_atom atom = reader_atom(page->reader, d->atoms.first + i);
        Slice text = reader_text(page->reader, SKILLRT_ATOM, d->atoms.first + i, SKILLRT_FULL);
        if (i == 0) {
            size_t size = frontmatter_size(text, &atom);
            d->frontmatter = (Slice){arena_string(page->arena, slice_range(text, 0, size)), size};
            text = slice_from(text, size);
        }
        PUSH(page->arena, d->rendering.separators, (Separator){.in_source = (uint32_t)source.size});
        buffer_add(&source, SLICE(ATOM_SEPARATOR));
        buffer_add(&source, text);
    }
    d->rendering.source = buffer_slice(&source);
}

/* Empty if the page has that id already. */
static Slice claim_id(Document *d, Slice id) {
    if (!id.size || map_get(&d->ids, id) != NONE)
        return SLICE("");
    *map_at(d->page->arena, &d->ids, id) = 0;
    return id;
}

static int compare_anchors(const void *left, const void *right) {
    const ExtraAnchor *a = left, *b = right;
    return a->offset == b->offset ? slice_compare(a->id, b->id) : ORDER(a->offset, b->offset);
}

static void add_extra_anchor(Document *d, Slice id, uint32_t offset) {
    if (claim_id(d, id).size)
        PUSH(d->page->arena, d->extra_anchors, (ExtraAnchor){id, offset});
}

/* Anchors that the author chose: in HTML, or as `## Title {#id}`. */
static void find_extra_anchors(Document *d, const Markdown *markdown) {
    Map anchors = markdown_anchors(d->page->arena, markdown);
    for (uint32_t i = 0; i < anchors.capacity; i++)
        if (anchors.slots[i].key)
            add_extra_anchor(d, (Slice){anchors.slots[i].key, anchors.slots[i].key_size},
                             anchors.slots[i].value);
    FOR_EACH (const Heading, heading, markdown->headings) {
        Slice rest = slice_from(heading->title, slice_find(heading->title, SLICE("{#")) + 2);
        if (slice_ends_with(rest, SLICE("}")))
            add_extra_anchor(d, slice_take(&rest, '}'), heading->start);
    }
    SORT(d->extra_anchors, compare_anchors);
}

/* An atom's fragment comes before GitHub's anchor for a heading, which is often the same. */
static void assign_ids(Document *d, const Markdown *markdown) {
    Arena *arena = d->page->arena;
    d->atom_ids = NEW_ARRAY(arena, Slice, d->atoms.count);
    for (uint32_t i = 0; i < d->atoms.count; i++) {
        d->atom_ids[i] = atom_anchor(d->page, d->atoms.first + i);
        claim_id(d, d->atom_ids[i]);
    }
    Slice *headings = heading_anchors(arena, markdown);
    for (uint32_t i = 0; i < markdown->headings.count; i++)
        headings[i] = claim_id(d, headings[i]);
    d->rendering.heading_ids = headings;
    d->rendering.heading_count = markdown->headings.count;
}

static void open_atom(Document *d, uint32_t i) {
    Page *page = d->page;
    skillrt_atom atom = reader_atom(page->reader, d->atoms.first + i);
    if (!atom.tokens) {
        put(page, "<section class=\"atom\" id=\"%.*s\">", SLICE_ARGS(d->atom_ids[i]));
        return;
    }
    put(page,
        "<section class=\"atom kind-%s\" id=\"%.*s\"><a class=\"tag\" href=\"#%s\" "
        "title=\"%s, lines %u to %u\"><b>%s</b> %s%s</a>\n",
        atom.kind, SLICE_ARGS(d->atom_ids[i]), url_encoded(page, d->atom_ids[i]),
        reader_id(page->reader, SKILLRT_ATOM, d->atoms.first + i), atom.first_line, atom.last_line,
        atom.kind, counted(page, atom.tokens, "token"), atom.binding ? ", binding" : "");
}

static void put_atoms(Document *d, Slice html) {
    Page *page = d->page;
    uint32_t placed = 0;
    for (uint32_t i = 0; i < d->atoms.count; i++) {
        const Separator *separator = &d->rendering.separators.items[i];
        Separator next = i + 1 < d->atoms.count ? separator[1] : (Separator){NONE, html.size};
        open_atom(d, i);
        put(page, "<div class=\"prose\">");
        for (; placed < d->extra_anchors.count &&
               d->extra_anchors.items[placed].offset < next.in_source;
             placed++)
            put(page, "<span id=\"%.*s\"></span>", SLICE_ARGS(d->extra_anchors.items[placed].id));
        buffer_add(&page->html, slice_range(html, separator->in_html, next.in_html));
        put_atom_edges(page, d->atoms.first + i);
        put(page, "</div></section>\n");
    }
}

/* An artifact may hold a text that the parser refuses, and md4c is kept from it. */
static bool read_document(Document *d) {
    Arena *arena = d->page->arena;
    Markdown markdown;
    MarkdownRefusal refusal;
    join_atoms(d);
    if (!markdown_parse(arena, arena, d->rendering.source, 0, &markdown, &refusal))
        return false;
    assign_ids(d, &markdown);
    find_extra_anchors(d, &markdown);
    return true;
}

Map document_anchors(Page *page, uint32_t index, Arena *lasting) {
    Document d = {page, page->plan->files[index].record.atoms, .rendering.file = index};
    read_document(&d);
    Map anchors = map_for(lasting, d.ids.count);
    for (uint32_t i = 0; i < d.ids.capacity; i++) {
        Slice id = {d.ids.slots[i].key, d.ids.slots[i].key_size};
        if (id.data)
            *map_at(lasting, &anchors, (Slice){arena_string(lasting, id), id.size}) = 0;
    }
    return anchors;
}

void put_document(Page *page, uint32_t index) {
    const SiteFile *file = &page->plan->files[index];
    Document d = {page, file->record.atoms, .rendering.file = index};
    if (!read_document(&d)) {
        Slice text = reader_text(page->reader, SKILLRT_FILE, index, SKILLRT_FULL);
        put(page, "<div class=\"raw\">%.*s</div>\n", SLICE_ARGS(text));
        return;
    }
    bool is_entry = index == page->plan->skills[file->record.skill].record.files.first;
    if (d.frontmatter.size && !is_entry)
        put(page, "<div class=\"raw\">%.*s</div>\n", SLICE_ARGS(d.frontmatter));
    Page body = *page;
    body.html = arena_buffer(page->arena);
    render_markdown(&body, &d.rendering);
    put_atoms(&d, buffer_slice(&body.html));
}
