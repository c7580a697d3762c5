#include "compiler/tools/site/render.h"

#include "compiler/syntax/entities.h"
#include "compiler/syntax/markdown.h"
#include "compiler/syntax/markdown_guard.h"
#include "compiler/tools/site/hyperlinks.h"

#include <md4c.h>

#define DEEPEST_HEADING 6
#define MAX_NOTE_LABEL 64
#define NOTE_SHOWN (NONE - 1)
#define HIDDEN_TILDE '\x7F'
#define HIDDEN_BRACKET '('

typedef struct {
    MD_SPANTYPE type;
    const char *closer;
} OpenSpan;

typedef struct {
    Page *page;
    Rendering *rendering;
    GuardedCopy copy;
    Map notes;          /* footnotes' labels, to where each is defined */
    uint32_t text_done; /* a bare URL can run past the piece of text that it starts in */
    size_t quote_start; /* in the HTML, of a quote that has nothing in it yet; else 0 */
    uint32_t separators_passed, headings_passed;
    unsigned depth;     /* of lists and quotes */
    unsigned next_step; /* of a top-level numbered list, while nothing else has followed it */
    bool at_item_start;
    bool in_code_block, in_html_block, in_code_span, in_cell;
    Buffer held;          /* the text of an HTML block, a code span or an image */
    unsigned open_images; /* inside one, all is plain text */
    unsigned open_links;
    ARRAY(OpenSpan) spans; /* links and emphasis */
} Renderer;

static void add_markup(Renderer *r, const char *markup) {
    buffer_add_string(&r->page->html, markup);
}

/* ---- Where md4c departs from GitHub: bytes are hidden from it, in its copy alone ---- */

/* It would strike out from one tilde to the other in "(~5) and (~10)". */
static bool is_plain_tilde(Slice text, size_t at) {
    char before = (char)(at ? text.data[at - 1] : ' '), after = text.data[at + 1];
    return before != '~' && after != '~' && !ascii_is_space(before) &&
           (!ascii_is_alnum(before) || ascii_is_alnum(after));
}

/* The "[^label]" that a text opens with, or nothing. */
static Slice note_label(Slice text) {
    text = slice_range(text, 0, MAX_NOTE_LABEL);
    size_t end = 2;
    while (end < text.size && (ascii_is_alnum(text.data[end]) || is_one_of(text.data[end], "-_.")))
        end++;
    bool is_label = slice_starts_with(text, SLICE("[^")) && end > 2 &&
                    slice_starts_with(slice_from(text, end), SLICE("]"));
    return slice_range(text, 0, is_label ? end + 1 : 0);
}

/* It would take a footnote for a link's definition. */
static void hide_note(Renderer *r, char *line) {
    uint32_t at = copy_offset(&r->copy, line);
    Slice rest = slice_from(r->copy.text, at), label = note_label(rest);
    if (!label.size || !slice_starts_with(slice_from(rest, label.size), SLICE(":")))
        return;
    uint32_t *defined = map_at(r->page->arena, &r->notes, label);
    *defined = MIN(*defined, at);
    *line = HIDDEN_BRACKET;
}

static void hide_from_md4c(Renderer *r) {
    Slice text = {r->copy.bytes, r->copy.size};
    for (size_t at = 0; at < text.size; at++)
        if (text.data[at] == '~' && is_plain_tilde(text, at))
            r->copy.bytes[at] = HIDDEN_TILDE;
        else if (text.data[at] == '[' && at && text.data[at - 1] == '\n')
            hide_note(r, &r->copy.bytes[at]);
}

/* ---- Text, emphasis, code spans, links and images ---- */

/* The URL is escaped again, so what was judged is what a browser gets. */
static Slice destination_of(Renderer *r, const MD_ATTRIBUTE *attribute) {
    Buffer text = arena_buffer(r->page->arena);
    Slice whole = {attribute->text, attribute->size};
    for (size_t i = 0; whole.size && attribute->substr_offsets[i] < whole.size; i++) {
        Slice part =
            slice_range(whole, attribute->substr_offsets[i], attribute->substr_offsets[i + 1]);
        if (attribute->substr_types[i] == MD_TEXT_ENTITY)
            entity_add(r->page->arena, &text, part);
        else
            buffer_add(&text, part);
    }
    for (size_t at = 0; at < text.size; at++)
        if (text.data[at] == HIDDEN_TILDE)
            text.data[at] = '~';
    return buffer_slice(&text);
}

/* Returns the closing tag. */
static const char *open_link(Renderer *r, Hyperlink link, Slice destination) {
    if (!link.url) {
        put(r->page, "<span class=\"dead\" title=\"Not on this site: %.*s\">",
            SLICE_ARGS(destination));
        return "</span>";
    }
    if (link.lacks_anchor) {
        put(r->page, "<a class=\"dead\" title=\"No such anchor: %.*s\" href=\"%s\">",
            SLICE_ARGS(destination), link.url);
        return "</a>";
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
    const char *closer = r->open_links++ ? "" : open_link(r, link, destination);
    PUSH(r->page->arena, r->spans, (OpenSpan){MD_SPAN_A, closer});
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
    const char *closer = r->open_links ? "" : open_link(r, link, destination);
    put(r->page, "[image%s%.*s]", label.size ? ": " : "", SLICE_ARGS(label));
    buffer_add_string(&r->page->html, closer);
}

static void leave_code_span(Renderer *r) {
    Slice text = buffer_slice(&r->held);
    const char *url = r->open_links ? NULL : follow_mention(r->page, r->rendering->file, text).url;
    if (url)
        put(r->page, "<a href=\"%s\"><code>%.*s</code></a>", url, SLICE_ARGS(text));
    else
        put(r->page, "<code>%.*s</code>", SLICE_ARGS(text));
}

static void enter_emphasis(Renderer *r, MD_SPANTYPE type) {
    const char *closer = type == MD_SPAN_EM    ? "</em>"
                         : type == MD_SPAN_DEL ? "</del>"
                                               : "</strong>";
    add_markup(r, "<");
    add_markup(r, closer + 2);
    PUSH(r->page->arena, r->spans, (OpenSpan){type, closer});
}

static void close_span(Renderer *r) {
    OpenSpan span = r->spans.items[--r->spans.count];
    r->open_links -= span.type == MD_SPAN_A;
    add_markup(r, span.closer);
}

/* md4c does not always leave the spans that it enters, nor enter those that it leaves. */
static void close_all_spans(Renderer *r) {
    while (r->spans.count)
        close_span(r);
    r->open_images = 0;
}

static int enter_span(MD_SPANTYPE type, void *detail, void *renderer) {
    Renderer *r = renderer;
    bool is_in_image = r->open_images > 0;
    r->open_images += type == MD_SPAN_IMG;
    r->at_item_start = false;
    r->quote_start = 0;
    if (is_in_image)
        return 0;
    buffer_clear(&r->held);
    r->in_code_span = type == MD_SPAN_CODE;
    if (type == MD_SPAN_A)
        enter_link(r, detail);
    else if (type != MD_SPAN_CODE && type != MD_SPAN_IMG)
        enter_emphasis(r, type);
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
    else if (r->spans.count && LAST(r->spans).type == type)
        close_span(r);
    return 0;
}

/* Returns its size in the text. */
static uint32_t put_task_box(Renderer *r, Slice text) {
    Slice box = slice_range(text, 0, 4);
    if (!slice_is(box, "[ ] ") && !slice_equal_caseless(box, SLICE("[x] ")))
        return 0;
    put(r->page, "<input type=\"checkbox\" disabled%s>", box.data[1] == ' ' ? "" : " checked");
    return (uint32_t)box.size;
}

/* Starts a quote again, as an alert, if its first line is only "[!NOTE]" or the like. */
static bool put_alert(Renderer *r, uint32_t at) {
    static const char *const alerts[] = {"Note", "Tip", "Important", "Warning", "Caution"};
    Slice line = slice_trim_end(slice_range(r->copy.text, at, line_end(r->copy.text, at)));
    if (!slice_starts_with(line, SLICE("[!")) || !slice_ends_with(line, SLICE("]")))
        return false;
    for (size_t i = 0; i < COUNT_OF(alerts); i++)
        if (slice_equal_caseless(slice_range(line, 2, line.size - 1), slice_of(alerts[i]))) {
            r->page->html.size = r->quote_start;
            put(r->page, "<blockquote class=\"alert %s\"><b>%s</b><p>", alerts[i], alerts[i]);
            r->text_done = line_end(r->copy.text, at);
            return true;
        }
    return false;
}

/* The URL that a text opens with, or nothing. Punctuation at its end belongs to the sentence, and
 * so does a bracket that it did not open. */
static Slice bare_url(Slice text) {
    size_t prefix = slice_starts_with(text, SLICE("www."))       ? 4
                    : slice_starts_with(text, SLICE("http://"))  ? 7
                    : slice_starts_with(text, SLICE("https://")) ? 8
                                                                 : 0;
    if (!prefix || prefix == text.size || !ascii_is_alnum(text.data[prefix]))
        return SLICE("");
    size_t size = prefix;
    for (int open = 0; size < text.size; size++) {
        char c = text.data[size];
        open += is_one_of(c, "([") - is_one_of(c, ")]");
        if (open < 0 || !is_ascii(c) || c <= ' ' || is_one_of(c, "<>\"`|") ||
            note_label(slice_from(text, size)).size)
            break;
    }
    while (is_one_of(text.data[size - 1], ".,;:!?'*_~(["))
        size--;
    return slice_range(text, 0, size);
}

static void put_bare_url(Renderer *r, Slice url) {
    const char *scheme = url.data[0] == 'w' ? "http://" : "";
    Hyperlink link = {arena_format(r->page->arena, "%s%.*s", scheme, SLICE_ARGS(url)),
                      .is_external = true};
    open_link(r, link, url);
    put(r->page, "%.*s</a>", SLICE_ARGS(url));
}

/* A footnote stays where it was written. Returns the size of its label there. */
static size_t put_note(Renderer *r, Slice label, uint32_t at) {
    Slice name = slice_range(label, 2, label.size - 1);
    uint32_t *defined = map_at(r->page->arena, &r->notes, label);
    if (*defined != at) {
        put(r->page, "<sup><a href=\"#site:note:%s\">%.*s</a></sup>", url_encoded(r->page, name),
            SLICE_ARGS(name));
        return label.size;
    }
    *defined = NOTE_SHOWN;
    put(r->page, "<span class=\"footnote\" id=\"site:note:%.*s\">%.*s.</span>", SLICE_ARGS(name),
        SLICE_ARGS(name));
    return label.size + 1;
}

/* What looked like a footnote may have been code. Links to it still need somewhere to land. */
static void put_unshown_notes(Renderer *r) {
    for (uint32_t i = 0; i < r->notes.capacity; i++) {
        const MapSlot *note = &r->notes.slots[i];
        if (note->key && note->value != NOTE_SHOWN)
            put(r->page, "<span id=\"site:note:%.*s\"></span>", (int)note->key_size - 3,
                note->key + 2);
    }
}

/* Bytes [start, end) of the text, with its bare URLs and footnotes as links. */
static void put_prose(Renderer *r, uint32_t start, uint32_t end) {
    Slice text = r->copy.text;
    for (uint32_t at = start; at < end && !r->open_links; at = MAX(at + 1, start)) {
        if (text.data[at] != 'h' && text.data[at] != 'w' && text.data[at] != '[')
            continue;
        bool is_in_word = at && (ascii_is_alnum(text.data[at - 1]) ||
                                 (text.data[at] == 'w' && is_one_of(text.data[at - 1], "./@-")));
        Slice url = is_in_word ? SLICE("") : bare_url(slice_from(text, at));
        Slice label = text.data[at] == '[' ? note_label(slice_from(text, at)) : SLICE("");
        if (!url.size && (!label.size || map_get(&r->notes, label) == NONE))
            continue;
        put(r->page, "%.*s", SLICE_ARGS(slice_range(text, start, at)));
        if (url.size)
            put_bare_url(r, url);
        r->text_done = start = at + (uint32_t)(url.size ? url.size : put_note(r, label, at));
    }
    if (start < end)
        put(r->page, "%.*s", SLICE_ARGS(slice_range(text, start, end)));
}

/* A table's cell has no other way to break a line. */
static void put_tag(Renderer *r, Slice tag) {
    if (slice_is_any(tag, "<br> <br/>") || slice_equal_caseless(tag, SLICE("<br />")))
        put(r->page, "<br>");
    else
        put(r->page, "<span class=\"raw\">%.*s</span>", SLICE_ARGS(tag));
}

/* In a table, a pipe needs a backslash even inside code. */
static void hold(Renderer *r, Slice text) {
    for (size_t at; r->in_cell && (at = slice_find(text, SLICE("\\|"))) < text.size;) {
        buffer_add(&r->held, slice_range(text, 0, at));
        text = slice_from(text, at + 1);
    }
    buffer_add(&r->held, text);
}

/* `at` is where it stands in the text, or NONE. */
static void put_inline_text(Renderer *r, MD_TEXTTYPE type, Slice text, uint32_t at) {
    uint32_t end = at + (uint32_t)text.size;
    if (r->open_images || r->in_code_span)
        hold(r, text);
    else if (type == MD_TEXT_BR)
        put(r->page, "<br>\n");
    else if (type == MD_TEXT_HTML)
        put_tag(r, text);
    else if (at == NONE)
        put(r->page, "%.*s", SLICE_ARGS(text));
    else if (type == MD_TEXT_ENTITY && at >= r->text_done)
        put(r->page, "&%.*s", SLICE_ARGS(slice_from(text, 1))); /* only ever decoded to text */
    else if (!r->quote_start || !put_alert(r, at))
        put_prose(r, MAX(at + (r->at_item_start ? put_task_box(r, text) : 0), r->text_done), end);
    r->at_item_start = false;
    r->quote_start = 0;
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
    close_all_spans(r);
    if (r->depth == 0 && type != MD_BLOCK_OL && type != MD_BLOCK_HTML)
        r->next_step = 0;
    r->at_item_start = type == MD_BLOCK_LI || (type == MD_BLOCK_P && r->at_item_start);
    r->in_cell = type == MD_BLOCK_TH || type == MD_BLOCK_TD;
    if (type != MD_BLOCK_P)
        r->quote_start = type == MD_BLOCK_QUOTE ? r->page->html.size + 1 : 0;
    switch (type) {
    case MD_BLOCK_P: add_markup(r, "<p>"); break;
    case MD_BLOCK_H: enter_heading(r, detail); break;
    case MD_BLOCK_QUOTE: add_markup(r, "\n<blockquote>"); break;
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
    close_all_spans(r);
    r->depth -= is_container(type);
    r->at_item_start = r->in_code_block = r->in_cell = false;
    r->quote_start = 0;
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
static bool pass_separator(Renderer *r, uint32_t offset) {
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
    uint32_t offset = copy_offset(&r->copy, data);
    Slice text = copy_original(&r->copy, (Slice){data, size});
    if (r->in_code_block)
        put(r->page, "%.*s", SLICE_ARGS(text));
    else if (!r->in_html_block)
        put_inline_text(r, type, text, offset);
    else if (!pass_separator(r, offset))
        buffer_add(&r->held, text);
    return 0;
}

void render_markdown(Page *page, Rendering *rendering) {
    Renderer r = {page, rendering, guarded_copy(page->arena, rendering->source),
                  .held = arena_buffer(page->arena)};
    hide_from_md4c(&r);
    /* Both see the same blocks, since the parser's dialect lacks only the strikethrough. */
    MD_PARSER parser = {.flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH,
                        .enter_block = enter_block,
                        .leave_block = leave_block,
                        .enter_span = enter_span,
                        .leave_span = leave_span,
                        .text = take_text};
    if (md_parse(r.copy.bytes, r.copy.size, &parser, &r) != 0)
        arena_exhausted(page->arena);
    put_unshown_notes(&r);
    while (r.separators_passed < rendering->separators.count)
        rendering->separators.items[r.separators_passed++].in_html = page->html.size;
}
