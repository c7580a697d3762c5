/* Writes each page: its blocks as they were, with headings re-levelled and links made right. */
#include "compiler/syntax/anchors.h"
#include "compiler/syntax/markdown_lines.h"
#include "compiler/tools/edit/subject.h"
#include "compiler/tools/split/splitter.h"
#include "formats/text/placeholders.h"

#define LONG_PAGE_LINES 100
#define MAX_LEVEL 6
#define MAX_LABEL_SIZE 1000 /* of a link definition, by CommonMark */

typedef struct {
    Splitter *s;
    Page *page;
    Buffer out;
    Markdown outline;
    uint32_t previous; /* the last block added, or NONE */
    int shift;         /* of heading levels */
    bool owes_contents;
} Renderer;

static void note_heading(Renderer *r, unsigned level, Slice title) {
    PUSH(r->s->arena, r->outline.headings, (Heading){.level = level, .title = title});
}

static void add_own_heading(Renderer *r, unsigned level, Slice title) {
    add_blank_line(&r->out);
    buffer_add_repeated(&r->out, '#', level);
    buffer_add_byte(&r->out, ' ');
    add_literal(&r->out, title);
    add_blank_line(&r->out);
    note_heading(r, level, title);
}

static void add_source(Renderer *r, uint32_t start, uint32_t end) {
    add_relinked(r->s, &r->out, &r->s->links, (Range){start, end - start}, r->page->path);
}

/* An underlined heading has only two levels, so a new level is always written with `#`. */
static void add_heading_at(Renderer *r, const Block *block, const Heading *heading,
                           unsigned level) {
    Slice text = r->s->source->text, rest = slice_range(text, heading->start, heading->end);
    buffer_add_repeated(&r->out, '#', level);
    Slice hashes = slice_trim_start(rest);
    if (count_lines(rest) == 1) {
        add_source(r, place_of(r->s->source, hashes).start + heading->level, block->end);
        return;
    }
    for (Slice line; (line = slice_trim(slice_take(&rest, '\n')), rest.size);) {
        buffer_add_byte(&r->out, ' ');
        add_source(r, place_of(r->s->source, line).start, place_of(r->s->source, line).end);
    }
    buffer_add_byte(&r->out, '\n');
    add_source(r, heading->end, block->end);
}

static unsigned shifted_level(const Renderer *r, const Heading *heading) {
    return (unsigned)MAX(1, MIN(MAX_LEVEL, (int)heading->level + r->shift));
}

static void land_headings(Renderer *r, const Block *block) {
    const Markdown *markdown = &r->s->source->markdown;
    for (uint32_t i = FIRST_FROM(markdown->headings, Heading, block->start);
         i < markdown->headings.count && markdown->headings.items[i].start < block->end; i++) {
        const Heading *heading = &markdown->headings.items[i];
        r->s->landings[i] = (Landing){r->page, r->outline.headings.count};
        note_heading(r, block->type == BLOCK_HEADING ? shifted_level(r, heading) : MAX_LEVEL,
                     heading->title);
    }
}

/* The source's last fence may never close, and would swallow what a page adds after it. */
static void close_fence(Renderer *r, Slice code) {
    code = slice_trim(code);
    Slice fence = slice_range(code, 0, fence_length(code));
    if (!fence.size)
        return;
    for (Slice rest = slice_from(code, line_end(code, 0)); rest.size;)
        if (slice_starts_with(slice_trim(slice_take(&rest, '\n')), fence))
            return;
    buffer_format(&r->out, "%s%.*s\n",
                  slice_ends_with(buffer_slice(&r->out), SLICE("\n")) ? "" : "\n",
                  SLICE_ARGS(fence));
}

static void add_block(Renderer *r, uint32_t index) {
    const Block *block = &r->s->blocks[index];
    if (r->previous == NONE || r->previous + 1 != index)
        add_blank_line(&r->out);
    r->previous = index;
    land_headings(r, block);
    const Heading *heading = heading_of(r->s, index);
    if (heading && shifted_level(r, heading) != heading->level)
        add_heading_at(r, block, heading, shifted_level(r, heading));
    else
        add_source(r, block->start, block->end);
    if (index + 1 == r->s->block_count && block->type == BLOCK_CODE)
        close_fence(r, block_text(r->s->source, block));
}

/* Lists the shallowest level that has two headings or more, from the last rendering. */
static void add_contents(Renderer *r) {
    const Page *page = r->page;
    uint32_t first = r->outline.headings.count + 1, counts[MAX_LEVEL + 1] = {0};
    add_own_heading(r, 2, SLICE("Contents"));
    r->previous = NONE;
    r->owes_contents = false;
    for (uint32_t i = first; i < page->outline.headings.count; i++)
        counts[page->outline.headings.items[i].level]++;
    unsigned deepest = 1;
    for (uint32_t listed = counts[1]; listed < 3 && deepest < MAX_LEVEL;)
        listed += counts[++deepest];
    unsigned top = MAX_LEVEL;
    for (uint32_t i = first; i < page->outline.headings.count; i++) {
        const Heading *heading = &page->outline.headings.items[i];
        if (heading->level > deepest || !page->anchors[i].size)
            continue;
        top = MIN(top, heading->level);
        buffer_add_string(&r->out, heading->level > top ? "  - [" : "- [");
        add_literal(&r->out, heading->title);
        buffer_format(&r->out, "](#%.*s)\n", SLICE_ARGS(page->anchors[i]));
    }
}

/* With no heading to link to, the list still tells one who reads the top what lies below. */
static void add_contents_of_parts(Renderer *r, uint32_t first, uint32_t end) {
    Buffer list = arena_buffer(r->s->arena);
    add_list_of_parts(r->s->arena, &list, r->s->source, r->s->blocks + first, end - first);
    r->owes_contents = false;
    if (!list.size)
        return;
    add_own_heading(r, 2, SLICE("Contents"));
    buffer_add(&r->out, buffer_slice(&list));
    add_own_heading(r, 2, SLICE("In full"));
}

static const Page *home_at(const Splitter *s, uint32_t offset) {
    return offset < s->blocks[0].start ? &s->index : s->homes[block_at(s, offset)];
}

/* A definition that is added may use further labels, so the scan goes on through it. */
static void add_borrowed_definitions(Renderer *r) {
    const Splitter *s = r->s;
    Map added = {0};
    size_t open = 0;
    for (size_t at = 0; s->links.definitions.count && at < r->out.size; at++) {
        open = r->out.data[at] == '[' ? at : open;
        if (r->out.data[at] != ']' || at - open > MAX_LABEL_SIZE)
            continue;
        Slice label = label_key(s->arena, slice_range(buffer_slice(&r->out), open, at + 1));
        uint32_t index = map_get(&s->links.by_label, label);
        if (index == NONE || map_get(&added, label) != NONE)
            continue;
        *map_at(s->arena, &added, label) = index;
        const Definition *definition = &s->links.definitions.items[index];
        if (home_at(s, definition->start) != r->page) {
            add_blank_line(&r->out);
            add_source(r, definition->start, definition->end);
        }
    }
}

static void finish_page(Renderer *r) {
    add_borrowed_definitions(r);
    buffer_add_byte(&r->out, '\n');
    r->out.size = line_end(buffer_slice(&r->out), slice_trim_end(buffer_slice(&r->out)).size);
    r->page->text = buffer_slice(&r->out);
    r->page->outline = r->outline;
    r->page->anchors = heading_anchors(r->s->arena, &r->outline);
}

static Renderer renderer_new(Splitter *s, Page *page) {
    return (Renderer){s, page, arena_buffer(s->arena), .previous = NONE};
}

/* The table of contents stands before the first heading below the page's title. */
static void add_topic(Renderer *r, const Topic *topic, int level) {
    const Splitter *s = r->s;
    r->shift = topic->heading ? level - (int)topic->heading->level : 0;
    for (uint32_t block = topic->first; block < topic->end; block++) {
        if (s->homes[block] != r->page)
            continue;
        bool is_due = r->owes_contents && r->outline.headings.count;
        if (is_due && heading_opened_at(s, block))
            add_contents(r);
        else if (is_due && r->page->contents == CONTENTS_OF_PARTS &&
                 s->blocks[block].type != BLOCK_HTML)
            add_contents_of_parts(r, block, topic->end);
        add_block(r, block);
    }
}

static void render_reference(Splitter *s, Page *page) {
    Renderer r = renderer_new(s, page);
    bool has_own_title = page->sections.count > 1 || !page->sections.items[0]->heading;
    r.owes_contents = page->contents != CONTENTS_NONE;
    if (has_own_title)
        add_own_heading(&r, 1, page->title);
    FOR_EACH (Topic *, section, page->sections)
        add_topic(&r, *section, has_own_title ? 2 : 1);
    if (page->children.count)
        add_hub_table(s, &r.out, page);
    finish_page(&r);
}

static void render_overview(Splitter *s) {
    Renderer r = renderer_new(s, &s->overview);
    add_own_heading(&r, 1, s->overview.title);
    buffer_add_string(&r.out, "Every file that ");
    add_link(s->arena, &r.out, SLICE("the index"), s->overview.path, s->index.path);
    buffer_add_string(&r.out, " leads to.");
    add_overview_tables(s, &r.out);
    finish_page(&r);
}

/* ---- The index ---- */

/* Whether a block that stays has its section's heading with it, or is that heading. */
static bool has_its_heading(const Splitter *s, uint32_t block) {
    if (heading_opened_at(s, block))
        return true;
    while (block > 0 && !heading_of(s, block) && s->homes[block] == &s->index)
        block--;
    return s->homes[block] == &s->index;
}

/* A rule that leaves its section says where it came from. */
static void add_rule_label(Renderer *r, uint32_t block) {
    const Splitter *s = r->s;
    while (s->homes[block] == &s->index)
        block--;
    add_blank_line(&r->out);
    buffer_add_string(&r->out, "From ");
    add_link(s->arena, &r->out, s->homes[block]->title, s->index.path, s->homes[block]->path);
    buffer_add_string(&r->out, ":\n");
}

static void add_what_binds(Renderer *r) {
    const Splitter *s = r->s;
    bool is_under_rules = false;
    unsigned top = MAX_LEVEL;
    for (uint32_t block = 0; block < s->block_count; block++) {
        if (s->homes[block] != &s->index || (block >= s->opening->first && block < s->opening->end))
            continue;
        const Heading *heading = heading_of(s, block);
        bool follows = r->previous != NONE && r->previous + 1 == block;
        if (heading && (!follows || is_under_rules || heading->level < top)) {
            top = heading->level;
            r->shift = 2 - (int)top;
        }
        if (!follows && !has_its_heading(s, block)) {
            if (!is_under_rules)
                add_own_heading(r, 2, SLICE("Keep in mind"));
            is_under_rules = true;
            add_rule_label(r, block);
        }
        is_under_rules &= !heading;
        add_block(r, block);
    }
}

/* Hosts fill in a placeholder in SKILL.md alone, so the index must show what it stands for. */
static void add_note_on_paths(Renderer *r) {
    buffer_add_string(&r->out, "Read what the task needs.");
    FOR_EACH (Page *, page, r->s->pages)
        for (Slice rest = SLICE(SKILL_FOLDER_PLACEHOLDERS); rest.size;) {
            Slice placeholder = slice_take(&rest, ' ');
            if (slice_contains((*page)->text, placeholder)) {
                buffer_format(&r->out, " A placeholder for the skill's folder stands for `%.*s`.",
                              SLICE_ARGS(placeholder));
                return;
            }
        }
}

static void render_index(Splitter *s) {
    Renderer r = renderer_new(s, &s->index);
    buffer_add(&r.out, s->frontmatter);
    add_source(&r, s->source->body, s->blocks[0].start);
    if (!s->opening->heading)
        add_own_heading(&r, 1, s->skill->name);
    for (uint32_t block = s->opening->first; block < s->opening->end; block++)
        add_block(&r, block);
    r.previous = NONE;
    add_what_binds(&r);
    add_own_heading(&r, 2, SLICE(TABLE_HEADING));
    add_note_on_paths(&r);
    add_index_table(s, &r.out);
    finish_page(&r);
}

static void render_all(Splitter *s) {
    FOR_EACH (Page *, page, s->pages)
        render_reference(s, *page);
    if (s->overview.path)
        render_overview(s);
    render_index(s);
}

/* Lengths decide on tables of contents, those move anchors, and links need the anchors. */
void render_pages(Splitter *s) {
    render_all(s);
    FOR_EACH (Page *, page, s->pages)
        if (count_lines((*page)->text) > LONG_PAGE_LINES)
            (*page)->contents =
                (*page)->outline.headings.count > 1 ? CONTENTS_OF_HEADINGS : CONTENTS_OF_PARTS;
    render_all(s);
    render_all(s);
}
