/* Finds the source's opening and its topics, each with the tree of its subsections. */
#include "compiler/passes/lower/lower.h"
#include "compiler/tools/split/splitter.h"

#define MAX_ELEMENT_BLOCKS 200

const Heading *heading_of(const Splitter *s, uint32_t block) {
    return block < s->block_count && s->blocks[block].type == BLOCK_HEADING
               ? &s->source->markdown.headings.items[s->blocks[block].heading]
               : NULL;
}

const Heading *heading_opened_at(const Splitter *s, uint32_t block) {
    bool is_annotation = block < s->block_count && (!block || !heading_of(s, block - 1)) &&
                         block_is_annotation(s->source, &s->blocks[block]);
    bool is_tag = block + 1 < s->block_count && !s->is_enclosed[block] &&
                  s->is_enclosed[block + 1] &&
                  count_lines(slice_trim(blocks_text(s, block, block + 1))) == 1 &&
                  !slice_starts_caseless(blocks_text(s, block, block + 1), SLICE("<details"));
    return heading_of(s, block + (is_annotation || is_tag));
}

/* The name of the tag that a text opens with, or "". */
static Slice tag_name(Slice text) {
    size_t end = slice_starts_with(text, SLICE("<"));
    while (end && end < text.size &&
           (ascii_is_alnum(text.data[end]) || is_one_of(text.data[end], "-_")))
        end++;
    return slice_range(text, 1, end);
}

/* How many more such elements a block opens than it closes. */
static int tag_balance(const Splitter *s, uint32_t block, Slice name) {
    int balance = 0;
    Slice rest = s->blocks[block].type == BLOCK_CODE ? SLICE("") : blocks_text(s, block, block + 1);
    while ((rest = slice_from(rest, slice_find_byte(rest, '<'))).size) {
        Slice closer = slice_from(rest, 2);
        balance += slice_equal_caseless(tag_name(rest), name);
        balance -= slice_starts_with(rest, SLICE("</")) && slice_starts_caseless(closer, name) &&
                   slice_starts_with(slice_from(closer, name.size), SLICE(">"));
        rest = slice_from(rest, 1);
    }
    return balance;
}

static bool holds_title(const Splitter *s, uint32_t first, uint32_t last) {
    const Markdown *markdown = &s->source->markdown;
    const Heading *title = markdown->headings.items;
    return markdown->headings.count && title->level == 1 && title->start > s->blocks[first].start &&
           title->start < s->blocks[last].start;
}

/* An element such as <details> stays on one page, unless it wraps the title or most of the text. */
static void find_elements(Splitter *s) {
    s->is_enclosed = NEW_ARRAY(s->arena, bool, s->block_count);
    for (uint32_t first = 0; first < s->block_count; first++) {
        Slice name = tag_name(slice_trim_start(blocks_text(s, first, first + 1)));
        uint32_t last = first, limit = MIN(s->block_count - 1, first + MAX_ELEMENT_BLOCKS);
        int open = name.size ? tag_balance(s, first, name) : 0;
        while (open > 0 && last < limit)
            open += tag_balance(s, ++last, name);
        if (open <= 0 && !holds_title(s, first, last) &&
            blocks_text(s, first, last).size * 2 <= s->source->text.size)
            while (first < last)
                s->is_enclosed[++first] = true;
    }
}

static Topic *topic_new(const Splitter *s, uint32_t first, uint32_t end, const Heading *heading) {
    Topic *section = NEW(s->arena, Topic);
    *section = (Topic){first, end, .heading = heading};
    return section;
}

static void fill(const Splitter *s, Topic *section, uint32_t at) {
    unsigned level = section->heading ? section->heading->level : 0;
    while (at < s->block_count) {
        const Heading *heading = s->is_enclosed[at] ? NULL : heading_opened_at(s, at);
        if (heading && heading->level <= level)
            break;
        if (heading) {
            Topic *child = topic_new(s, at, at, heading);
            fill(s, child, at + (heading_of(s, at) ? 1 : 2));
            PUSH(s->arena, section->children, child);
        }
        at = heading ? LAST(section->children)->end : at + 1;
    }
    section->end = at;
}

/* The first top-level heading, or a lower one that all the rest lies under. */
static Topic *find_title(const Topic *root) {
    FOR_EACH (Topic *, section, root->children)
        if ((*section)->heading->level == 1)
            return *section;
    return root->children.count == 1 && root->children.items[0]->children.count
               ? root->children.items[0]
               : NULL;
}

void outline_source(Splitter *s) {
    find_elements(s);
    Topic *root = topic_new(s, 0, 0, NULL);
    fill(s, root, 0);
    Topic *title = find_title(root);
    uint32_t preamble_end = topic_own_end(root);
    s->opening = topic_new(s, 0, preamble_end, NULL);
    if (title) {
        bool follows_preamble = title->first == preamble_end;
        if (!follows_preamble && preamble_end)
            PUSH(s->arena, s->topics, s->opening);
        s->opening =
            topic_new(s, follows_preamble ? 0 : title->first, topic_own_end(title), title->heading);
    }
    FOR_EACH (Topic *, section, root->children) {
        if (*section != title) {
            PUSH(s->arena, s->topics, *section);
            continue;
        }
        FOR_EACH (Topic *, child, (*section)->children)
            PUSH(s->arena, s->topics, *child);
    }
}
