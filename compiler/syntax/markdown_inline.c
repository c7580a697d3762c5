/* Places links, code spans and inline HTML, and collects the plain text of headings. */
#include "compiler/syntax/markdown_state.h"
#include "formats/text/utf8.h"

#include <stdlib.h>

#define MAX_TITLE_SIZE 4096
#define MAX_MARKUP_RUN 64 /* between a link's brackets and its text */
/* Each use of a link definition costs its length again. */
#define MAX_LINK_BYTES (64U << 20)

static int32_t entity_code(Slice entity) {
    static const struct {
        char name[8];
        int32_t code;
    } named[] = {
        {"amp", '&'},      {"lt", '<'},       {"gt", '>'},        {"quot", '"'},
        {"apos", '\''},    {"nbsp", 0xA0},    {"copy", 0xA9},     {"reg", 0xAE},
        {"times", 0xD7},   {"ndash", 0x2013}, {"mdash", 0x2014},  {"rsquo", 0x2019},
        {"ldquo", 0x201C}, {"rdquo", 0x201D}, {"hellip", 0x2026}, {"trade", 0x2122},
        {"larr", 0x2190},  {"rarr", 0x2192},
    };
    Slice name = slice_range(entity, 1, entity.size - 1);
    if (name.size >= 2 && name.data[0] == '#') {
        bool is_hex = ascii_lower(name.data[1]) == 'x';
        return (int32_t)strtol(name.data + 1 + is_hex, NULL, is_hex ? 16 : 10); /* ends at ';' */
    }
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (slice_is(name, named[i].name))
            return named[i].code;
    return -1;
}

static void add_decoded(Buffer *out, MD_TEXTTYPE type, Slice text) {
    int32_t code = type == MD_TEXT_ENTITY ? entity_code(text) : -1;
    if (code >= 0)
        utf8_add(out, code);
    else
        buffer_add(out, text);
}

Slice markdown_attribute(MarkdownState *s, const MD_ATTRIBUTE *attribute) {
    if (!attribute->size)
        return SLICE("");
    uint32_t at = source_offset(s, attribute->text);
    if (at != NONE && attribute->substr_offsets[1] == attribute->size)
        return slice_range(s->text, at, at + attribute->size);
    Buffer value = arena_buffer(s->arena);
    Slice whole = {attribute->text, attribute->size};
    for (size_t i = 0; attribute->substr_offsets[i] < attribute->size; i++)
        add_decoded(
            &value, attribute->substr_types[i],
            slice_range(whole, attribute->substr_offsets[i], attribute->substr_offsets[i + 1]));
    return buffer_slice(&value);
}

static void open_mark(MarkdownState *s, Mark mark) {
    mark.start = NONE;
    PUSH(s->scratch, s->open_marks, s->markdown.marks.count);
    PUSH(s->scratch, s->markdown.marks, mark);
}

static int open_link(MarkdownState *s, MarkType type, const MD_ATTRIBUTE *destination,
                     const MD_ATTRIBUTE *title) {
    s->link_bytes += (uint64_t)destination->size + title->size;
    if (s->link_bytes > MAX_LINK_BYTES) {
        s->refusal = "its links' destinations and titles add up to more than 64 MiB";
        return -1;
    }
    Mark mark = {type, .value = markdown_attribute(s, destination)};
    uint32_t at = source_offset(s, destination->text);
    if (at != NONE) {
        mark.target_start = at;
        mark.target_end = at + destination->size;
    }
    open_mark(s, mark);
    return 0;
}

int markdown_enter_span(MD_SPANTYPE type, void *detail, void *state) {
    MarkdownState *s = state;
    if (type == MD_SPAN_A) {
        const MD_SPAN_A_DETAIL *link = detail;
        return open_link(s, MARK_LINK, &link->href, &link->title);
    }
    if (type == MD_SPAN_IMG) {
        const MD_SPAN_IMG_DETAIL *image = detail;
        s->open_images++;
        return open_link(s, MARK_IMAGE, &image->src, &image->title);
    }
    if (type == MD_SPAN_CODE)
        open_mark(s, (Mark){.type = MARK_CODE_SPAN});
    return 0;
}

/* Places the marks that were waiting for their first text, innermost first. */
static void place_open_marks(MarkdownState *s, uint32_t at) {
    for (uint32_t i = s->open_marks.count; i-- > 0;) {
        Mark *mark = &s->markdown.marks.items[s->open_marks.items[i]];
        if (mark->start != NONE)
            break;
        uint32_t limit = MAX(s->text_end, at - MIN(at, MAX_MARKUP_RUN)), opener = at;
        while (mark->type != MARK_CODE_SPAN && opener > limit &&
               !is_one_of(s->text.data[opener - 1], "[<"))
            opener--;
        mark->start = at = mark->type != MARK_CODE_SPAN && opener > limit ? opener - 1 : at;
    }
}

static uint32_t skip_space(Slice text, size_t at) {
    return (uint32_t)(text.size - slice_trim_start(slice_from(text, at)).size);
}

/* Past the title and the closing parenthesis, which may stand on later lines; else `start`. */
static uint32_t skip_link_end(Slice text, uint32_t start) {
    size_t at = skip_space(text, start);
    if (at < text.size && is_one_of(text.data[at], "\"'(")) {
        char closer = (char)(text.data[at] == '(' ? ')' : text.data[at]);
        size_t limit = MIN(text.size, at + MAX_TITLE_SIZE);
        for (at++; at < limit && text.data[at] != closer; at++)
            at += text.data[at] == '\\';
        at = skip_space(text, at + 1);
    }
    return at < text.size && text.data[at] == ')' ? (uint32_t)at + 1 : start;
}

/* For an inline link; md4c hands over a copy, not a position, if the destination has escapes. */
static void scan_destination(MarkdownState *s, Mark *mark, uint32_t at) {
    Slice text = s->text;
    at = skip_space(text, at);
    bool in_angles = at < text.size && text.data[at] == '<';
    mark->target_start = at += in_angles;
    for (int depth = 0; at < text.size; at++) {
        char c = text.data[at];
        depth += (c == '(') - (c == ')');
        if (in_angles ? c == '>' : depth < 0 || ascii_is_space(c))
            break;
        at += c == '\\' && at + 1 < text.size;
    }
    mark->target_end = at;
    mark->end = skip_link_end(text, at + (in_angles && at < text.size));
}

static void close_link(MarkdownState *s, Mark *mark) {
    Slice text = s->text;
    if (mark->start == NONE) { /* it has no text */
        uint32_t from = s->leaf_start == NONE ? MAX(s->text_end, s->cursor) : s->text_end;
        Slice ahead = slice_range(text, from, from + MAX_TITLE_SIZE);
        uint32_t at = (uint32_t)slice_find(ahead, SLICE("[]"));
        at = at < ahead.size ? from + at : MIN(from, (uint32_t)text.size - 1);
        place_open_marks(s, at + 1);
        s->text_end = at + 1;
    }
    mark->end = s->text_end;
    if (text.data[mark->start] == '<')
        return;
    Slice tail = slice_range(text, mark->end, mark->end + MAX_MARKUP_RUN);
    size_t bracket = slice_find_byte(tail, ']');
    if (slice_starts_with(slice_from(tail, bracket), SLICE("](")))
        scan_destination(s, mark, mark->end + (uint32_t)bracket + 2);
    else if (bracket < tail.size)
        mark->end += (uint32_t)bracket + 1;
    markdown_use_text(s, mark->start, mark->end);
}

int markdown_leave_span(MD_SPANTYPE type, void *detail, void *state) {
    (void)detail;
    MarkdownState *s = state;
    if ((type != MD_SPAN_A && type != MD_SPAN_IMG && type != MD_SPAN_CODE) || !s->open_marks.count)
        return 0;
    Mark *mark = &s->markdown.marks.items[LAST(s->open_marks)];
    if (type == MD_SPAN_CODE) {
        mark->start = MIN(mark->start, s->text_end);
        mark->end = s->text_end;
        mark->value = slice_range(s->text, mark->start, mark->end);
    } else {
        close_link(s, mark);
    }
    s->open_marks.count--;
    s->open_images -= type == MD_SPAN_IMG;
    return 0;
}

/* A tag that spans lines comes as a piece for each. */
static void add_html(MarkdownState *s, uint32_t start, uint32_t end) {
    Markdown *markdown = &s->markdown;
    if (!markdown->marks.count || LAST(markdown->marks).type != MARK_HTML ||
        LAST(markdown->marks).end != s->text_end ||
        slice_ends_with(LAST(markdown->marks).value, SLICE(">")))
        PUSH(s->scratch, markdown->marks, (Mark){MARK_HTML, .start = start});
    Mark *mark = &LAST(markdown->marks);
    mark->end = end;
    mark->value = slice_range(s->text, mark->start, end);
}

void markdown_inline_text(MarkdownState *s, MD_TEXTTYPE type, Slice text, uint32_t at) {
    if (at != NONE && s->open_marks.count)
        place_open_marks(s, at);
    if (at != NONE && type == MD_TEXT_HTML)
        add_html(s, at, at + (uint32_t)text.size);
    if (s->leaf == MD_BLOCK_H && type != MD_TEXT_HTML && !s->open_images)
        add_decoded(&s->title, type,
                    type == MD_TEXT_SOFTBR || type == MD_TEXT_BR ? SLICE(" ") : text);
}
