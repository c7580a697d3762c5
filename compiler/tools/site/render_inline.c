/* Renders what stands inside a block: text, emphasis, code spans, links and images. */
#include "compiler/tools/site/hyperlinks.h"
#include "compiler/tools/site/renderer.h"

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

int render_enter_span(MD_SPANTYPE type, void *detail, void *renderer) {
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

int render_leave_span(MD_SPANTYPE type, void *detail, void *renderer) {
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

void render_inline_text(Renderer *r, MD_TEXTTYPE type, Slice text) {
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
