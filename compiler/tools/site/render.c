#include "compiler/tools/site/render.h"

#include "compiler/syntax/markdown_guard.h"
#include "compiler/tools/site/hyperlinks.h"

#include <md4c.h>

#define DEEPEST_HEADING 6

typedef struct {
    Page *page;
    Rendering *rendering;
    const char *source; /* the copy that md4c reads */
    uint32_t separators_passed, headings_passed;
    unsigned depth;     /* of lists and quotes */
    unsigned next_step; /* of a top-level numbered list, while nothing else has followed it */
    bool at_item_start;
    bool in_code_block, in_html_block, in_code_span;
    Buffer held;                 /* the text of an HTML block, a code span or an image */
    unsigned open_images;        /* inside one, all is plain text */
    ARRAY(const char *) closers; /* of the open links */
} Renderer;

static void add_markup(Renderer *r, const char *markup) {
    buffer_add_string(&r->page->html, markup);
}

/* ---- Text, emphasis, code spans, links and images ---- */

/* No other entity is decoded: the URL is escaped again, so what was judged is what a browser gets.
 */
static Slice destination_of(Renderer *r, const MD_ATTRIBUTE *attribute) {
    Buffer text = arena_buffer(r->page->arena);
    Slice whole = {attribute->text, attribute->size};
    for (size_t i = 0; whole.size && attribute->substr_offsets[i] < whole.size; i++) {
        Slice part =
            slice_range(whole, attribute->substr_offsets[i], attribute->substr_offsets[i + 1]);
        bool is_ampersand = attribute->substr_types[i] == MD_TEXT_ENTITY && slice_is(part, "&amp;");
        buffer_add(&text, is_ampersand ? SLICE("&") : part);
    }
    return buffer_slice(&text);
}

/* Returns the closing tag. */
static const char *open_link(Renderer *r, Hyperlink link, Slice destination) {
    if (!link.url) {
        put(r->page, "<span class=\"dead\" title=\"Not on this site: %.*s\">",
            SLICE_ARGS(destination));
        return "</span>";
    }
    put(r->page,
        link.is_external ? "<a class=\"external\" rel=\"nofollow noopener\" href=\"%s\">"
                         : "<a href=\"%s\">",
        link.url);
    return "</a>";
}

static void enter_link(Renderer *r, const MD_SPAN_A_DETAIL *detail) {
    Slice destination = destination_of(r, &detail->href);
    Hyperlink link = follow_destination(r->page, r->rendering->file, destination);
    const char *closer = r->closers.count ? "" : open_link(r, link, destination);
    PUSH(r->page->arena, r->closers, closer);
}

/* A picture from elsewhere becomes a link to it: a page loads nothing from the network. */
static void leave_image(Renderer *r, const MD_SPAN_IMG_DETAIL *detail) {
    Slice destination = destination_of(r, &detail->src), label = buffer_slice(&r->held);
    Hyperlink link = follow_destination(r->page, r->rendering->file, destination);
    const char *picture = link.file == NONE ? NULL : picture_url(r->page, link.file);
    if (picture) {
        put(r->page, "<img loading=\"lazy\" src=\"%s\" alt=\"%.*s\">", picture, SLICE_ARGS(label));
        return;
    }
    const char *closer = r->closers.count ? "" : open_link(r, link, destination);
    put(r->page, "[image%s%.*s]", label.size ? ": " : "", SLICE_ARGS(label));
    buffer_add_string(&r->page->html, closer);
}

static void leave_code_span(Renderer *r) {
    Slice text = buffer_slice(&r->held);
    const char *url =
        r->closers.count ? NULL : follow_mention(r->page, r->rendering->file, text).url;
    if (url)
        put(r->page, "<a href=\"%s\"><code>%.*s</code></a>", url, SLICE_ARGS(text));
    else
        put(r->page, "<code>%.*s</code>", SLICE_ARGS(text));
}

static int enter_span(MD_SPANTYPE type, void *detail, void *renderer) {
    Renderer *r = renderer;
    bool is_in_image = r->open_images > 0;
    r->open_images += type == MD_SPAN_IMG;
    r->at_item_start = false;
    if (is_in_image)
        return 0;
    buffer_clear(&r->held);
    r->in_code_span = type == MD_SPAN_CODE;
    if (type == MD_SPAN_A)
        enter_link(r, detail);
    else if (type == MD_SPAN_EM || type == MD_SPAN_STRONG)
        put(r->page, type == MD_SPAN_EM ? "<em>" : "<strong>");
    return 0;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *renderer) {
    Renderer *r = renderer;
    r->open_images -= type == MD_SPAN_IMG && r->open_images;
    if (r->open_images)
        return 0;
    r->in_code_span = false;
    if (type == MD_SPAN_IMG)
        leave_image(r, detail);
    else if (type == MD_SPAN_CODE)
        leave_code_span(r);
    else if (type == MD_SPAN_A && r->closers.count)
        buffer_add_string(&r->page->html, r->closers.items[--r->closers.count]);
    else if (type == MD_SPAN_EM || type == MD_SPAN_STRONG)
        put(r->page, type == MD_SPAN_EM ? "</em>" : "</strong>");
    return 0;
}

static Slice put_task_box(Renderer *r, Slice text) {
    Slice box = slice_range(text, 0, 4);
    if (!slice_is(box, "[ ] ") && !slice_equal_caseless(box, SLICE("[x] ")))
        return text;
    put(r->page, "<input type=\"checkbox\" disabled%s>", box.data[1] == ' ' ? "" : " checked");
    return slice_from(text, box.size);
}

/* Punctuation at the end belongs to the sentence. */
static Slice bare_url(Slice text) {
    size_t size = 0;
    while (size < text.size && is_ascii(text.data[size]) && text.data[size] > ' ' &&
           !is_one_of(text.data[size], "<>\"()[]{}|"))
        size++;
    while (is_one_of(text.data[size - 1], ".,;:!?'*"))
        size--;
    return slice_range(text, 0, size);
}

static void put_prose(Renderer *r, Slice text) {
    for (size_t at; !r->closers.count && (at = slice_find(text, SLICE("http"))) < text.size;) {
        Slice url = bare_url(slice_from(text, at));
        put(r->page, "%.*s", SLICE_ARGS(slice_range(text, 0, at)));
        bool is_url = (slice_starts_with(url, SLICE("http://")) ||
                       slice_starts_with(url, SLICE("https://"))) &&
                      !slice_ends_with(url, SLICE("//"));
        Hyperlink link = {arena_string(r->page->arena, url), true, NONE};
        const char *closer = is_url ? open_link(r, link, url) : "";
        put(r->page, "%s", link.url);
        buffer_add_string(&r->page->html, closer);
        text = slice_from(text, at + url.size);
    }
    put(r->page, "%.*s", SLICE_ARGS(text));
}

/* A table's cell has no other way to break a line. */
static void put_tag(Renderer *r, Slice tag) {
    if (slice_is_any(tag, "<br> <br/>") || slice_equal_caseless(tag, SLICE("<br />")))
        put(r->page, "<br>");
    else
        put(r->page, "<span class=\"raw\">%.*s</span>", SLICE_ARGS(tag));
}

static void put_inline_text(Renderer *r, MD_TEXTTYPE type, Slice text) {
    if (r->open_images || r->in_code_span)
        buffer_add(&r->held, text);
    else if (type == MD_TEXT_BR)
        put(r->page, "<br>\n");
    else if (type == MD_TEXT_HTML)
        put_tag(r, text);
    else if (type == MD_TEXT_ENTITY) /* the browser decodes it, and only ever to text */
        put(r->page, "&%.*s", SLICE_ARGS(slice_from(text, 1)));
    else
        put_prose(r, r->at_item_start ? put_task_box(r, text) : text);
    r->at_item_start = false;
}

/* ---- Blocks ---- */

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

/* A list that a separator has cut goes on counting, even if all its items are written "1.". */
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

/* Whether the text is a separator. One that a block has swallowed is passed with the next, so that
 * the HTML is only ever cut where no element is open. */
static bool pass_separator(Renderer *r, uintptr_t offset) {
    Rendering *rendering = r->rendering;
    if (offset >= rendering->source.size)
        return false;
    uint32_t separator = r->separators_passed;
    while (separator < rendering->separators.count &&
           rendering->separators.items[separator].in_source + 1 < offset)
        separator++;
    if (separator == rendering->separators.count ||
        rendering->separators.items[separator].in_source + 1 != offset)
        return false;
    while (r->depth == 0 && r->separators_passed <= separator)
        rendering->separators.items[r->separators_passed++].in_html = r->page->html.size;
    return true;
}

static int take_text(MD_TEXTTYPE type, const MD_CHAR *data, MD_SIZE size, void *renderer) {
    Renderer *r = renderer;
    uintptr_t offset = (uintptr_t)data - (uintptr_t)r->source;
    Slice source = r->rendering->source;
    Slice text =
        offset < source.size ? slice_range(source, offset, offset + size) : (Slice){data, size};
    if (r->in_code_block)
        put(r->page, "%.*s", SLICE_ARGS(text));
    else if (!r->in_html_block)
        put_inline_text(r, type, text);
    else if (!pass_separator(r, offset))
        buffer_add(&r->held, text);
    return 0;
}

void render_markdown(Page *page, Rendering *rendering) {
    Renderer r = {page, rendering, guarded_copy(page->arena, rendering->source).bytes,
                  .held = arena_buffer(page->arena)};
    /* The parser's dialect, so that both see the same blocks. */
    MD_PARSER parser = {.flags = MD_FLAG_TABLES,
                        .enter_block = enter_block,
                        .leave_block = leave_block,
                        .enter_span = enter_span,
                        .leave_span = leave_span,
                        .text = take_text};
    if (md_parse(r.source, (MD_SIZE)rendering->source.size, &parser, &r) != 0)
        arena_exhausted(page->arena);
    while (r.separators_passed < rendering->separators.count)
        rendering->separators.items[r.separators_passed++].in_html = page->html.size;
}
