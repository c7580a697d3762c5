#include "compiler/tools/site/renderer.h"

#define PADDING "\n\0\0\0" /* md4c 0.4 reads a little past some unfinished links */
#define DEEPEST_HEADING 6

static void add_markup(Renderer *r, const char *markup) {
    buffer_add_string(&r->page->html, markup);
}

/* The page's own title is its h1, so the text's headings are each one level deeper. */
static unsigned heading_level(const MD_BLOCK_H_DETAIL *heading) {
    return MIN(heading->level + 1, DEEPEST_HEADING);
}

static void enter_heading(Renderer *r, const MD_BLOCK_H_DETAIL *heading) {
    put(r->page, "<h%u", heading_level(heading));
    uint32_t index = r->headings_passed++;
    if (index < r->rendering->heading_count && r->rendering->heading_ids[index].size)
        put(r->page, " id=\"%.*s\"", SLICE_ARGS(r->rendering->heading_ids[index]));
    put(r->page, ">");
}

/* A list that a seam has cut goes on counting, even if all its items are written "1.". */
static void enter_steps(Renderer *r, const MD_BLOCK_OL_DETAIL *list) {
    unsigned start = r->depth == 0 && r->next_step ? r->next_step : list->start;
    if (r->depth == 0)
        r->next_step = start;
    put(r->page, "<ol start=\"%u\">", start);
}

static void enter_code(Renderer *r, const MD_BLOCK_CODE_DETAIL *code) {
    r->in_code_block = true;
    put(r->page, "<div class=\"code\" data-language=\"%.*s\"><pre><code>",
        SLICE_ARGS(((Slice){code->lang.text, code->lang.size})));
}

static void enter_cell(Renderer *r, const char *tag, const MD_BLOCK_TD_DETAIL *cell) {
    if (cell->align == MD_ALIGN_CENTER || cell->align == MD_ALIGN_RIGHT)
        put(r->page, "<%s class=\"%s\">", tag, cell->align == MD_ALIGN_RIGHT ? "right" : "centre");
    else
        put(r->page, "<%s>", tag);
}

static bool is_container(MD_BLOCKTYPE type) {
    return type == MD_BLOCK_UL || type == MD_BLOCK_OL || type == MD_BLOCK_QUOTE;
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *renderer) {
    Renderer *r = renderer;
    if (r->depth == 0 && type != MD_BLOCK_OL && type != MD_BLOCK_HTML)
        r->next_step = 0;
    r->at_item_start = type == MD_BLOCK_LI || (type == MD_BLOCK_P && r->at_item_start);
    switch (type) {
    case MD_BLOCK_P: add_markup(r, "<p>"); break;
    case MD_BLOCK_H: enter_heading(r, detail); break;
    case MD_BLOCK_QUOTE: add_markup(r, "<blockquote>"); break;
    case MD_BLOCK_UL: add_markup(r, "<ul>"); break;
    case MD_BLOCK_OL: enter_steps(r, detail); break;
    case MD_BLOCK_LI:
        r->next_step += r->depth == 1 && r->next_step;
        add_markup(r, "<li>");
        break;
    case MD_BLOCK_HR: add_markup(r, "<hr>\n"); break;
    case MD_BLOCK_CODE: enter_code(r, detail); break;
    case MD_BLOCK_HTML:
        r->in_html_block = true;
        buffer_clear(&r->held);
        break;
    case MD_BLOCK_TABLE: add_markup(r, "<div class=\"table\"><table>"); break;
    case MD_BLOCK_TR: add_markup(r, "<tr>"); break;
    case MD_BLOCK_TH: enter_cell(r, "th", detail); break;
    case MD_BLOCK_TD: enter_cell(r, "td", detail); break;
    default: break;
    }
    r->depth += is_container(type);
    return 0;
}

/* An annotation shows as its atom's kind and edges. Other comments stay: an agent reads them. */
static void leave_html(Renderer *r) {
    Slice html = slice_trim(buffer_slice(&r->held));
    r->in_html_block = false;
    if (!html.size)
        return;
    if (r->depth == 0)
        r->next_step = 0;
    bool is_annotation = slice_starts_with(html, SLICE("<!--")) &&
                         slice_starts_with(slice_trim(slice_from(html, 4)), SLICE("atom:")) &&
                         slice_find(html, SLICE("-->")) + 3 == html.size;
    if (!is_annotation)
        put(r->page, "<div class=\"raw\">%.*s</div>\n", SLICE_ARGS(html));
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *renderer) {
    Renderer *r = renderer;
    r->depth -= is_container(type);
    r->at_item_start = r->in_code_block = false;
    switch (type) {
    case MD_BLOCK_P: add_markup(r, "</p>\n"); break;
    case MD_BLOCK_H: put(r->page, "</h%u>\n", heading_level(detail)); break;
    case MD_BLOCK_QUOTE: add_markup(r, "</blockquote>\n"); break;
    case MD_BLOCK_UL: add_markup(r, "</ul>\n"); break;
    case MD_BLOCK_OL: add_markup(r, "</ol>\n"); break;
    case MD_BLOCK_LI: add_markup(r, "</li>\n"); break;
    case MD_BLOCK_CODE: add_markup(r, "</code></pre></div>\n"); break;
    case MD_BLOCK_HTML: leave_html(r); break;
    case MD_BLOCK_TABLE: add_markup(r, "</table></div>\n"); break;
    case MD_BLOCK_TR: add_markup(r, "</tr>\n"); break;
    case MD_BLOCK_TH: add_markup(r, "</th>"); break;
    case MD_BLOCK_TD: add_markup(r, "</td>"); break;
    default: break;
    }
    return 0;
}

/* Whether the text is a seam. One that a block has swallowed is passed with the next, so that the
 * HTML is only ever cut where no element is open. */
static bool pass_seam(Renderer *r, const char *text) {
    Rendering *rendering = r->rendering;
    uintptr_t offset = (uintptr_t)text - (uintptr_t)r->source;
    if (offset >= rendering->source.size)
        return false;
    uint32_t seam = r->seams_passed;
    while (seam < rendering->seams.count && rendering->seams.items[seam].in_source + 1 < offset)
        seam++;
    if (seam == rendering->seams.count || rendering->seams.items[seam].in_source + 1 != offset)
        return false;
    while (r->depth == 0 && r->seams_passed <= seam)
        rendering->seams.items[r->seams_passed++].in_html = r->page->html.size;
    return true;
}

static int take_text(MD_TEXTTYPE type, const MD_CHAR *data, MD_SIZE size, void *renderer) {
    Renderer *r = renderer;
    Slice text = {data, size};
    if (r->in_code_block)
        put(r->page, "%.*s", SLICE_ARGS(text));
    else if (!r->in_html_block)
        render_inline_text(r, type, text);
    else if (!pass_seam(r, data))
        buffer_add(&r->held, text);
    return 0;
}

/* As in the parser, tabs that end a line become spaces: md4c 0.4 lets no fence close before one. */
static char *copy_for_md4c(Arena *arena, Slice text) {
    char *copy = arena_allocate_raw(arena, text.size + sizeof PADDING);
    memcpy(copy + text.size, PADDING, sizeof PADDING);
    bool is_trailing = true;
    for (size_t at = text.size; at-- > 0;) {
        char c = text.data[at];
        is_trailing = c == '\n' || (is_trailing && (c == ' ' || c == '\t'));
        copy[at] = (char)(is_trailing && c == '\t' ? ' ' : c);
    }
    return copy;
}

void render_markdown(Page *page, Rendering *rendering) {
    Renderer r = {page, rendering, copy_for_md4c(page->arena, rendering->source),
                  .held = arena_buffer(page->arena)};
    /* The parser's dialect, so that both see the same blocks. */
    MD_PARSER parser = {.flags = MD_FLAG_TABLES,
                        .enter_block = enter_block,
                        .leave_block = leave_block,
                        .enter_span = render_enter_span,
                        .leave_span = render_leave_span,
                        .text = take_text};
    if (md_parse(r.source, (MD_SIZE)rendering->source.size, &parser, &r) != 0)
        arena_exhausted(page->arena);
    while (r.seams_passed < rendering->seams.count)
        rendering->seams.items[r.seams_passed++].in_html = page->html.size;
}
