/*
 * Shares the topics out among pages.
 *
 * How to think about it: each page costs a row in the index, which is read every time, and saves
 * its own text whenever it is not needed. So a page should be worth its row, and be about one
 * thing. The blocks that stay in the index are chosen already, and count for nothing here.
 *
 * One walk over the topics, in the author's order, gives each the first of these that suits it: the
 * shared page of a common theme; a folder, if it is long and has parts; a place beside its short
 * neighbours; or a page of its own. If the index has no room for so many rows, "short" is made half
 * as long again and the walk is repeated. Only the last plan gives the blocks their homes.
 */
#include "compiler/tools/split/splitter.h"
#include "formats/text/tokens.h"

#define SMALL_TOKENS 110     /* less is not worth a file and a row of its own */
#define THEME_TOKENS 450     /* more keeps its own file, whatever its theme */
#define FOLDER_TOKENS 1200   /* more is cut at its subsections... */
#define FOLDER_LINES 120     /* ...as is this many lines */
#define SUBSECTION_TOKENS 80 /* but not into pieces this small on average... */
#define HUGE_TOKENS 4000     /* ...unless it is this long */
#define MAX_ROWS 40
#define SHORT_TABLE 9  /* rows; up to here the index lists more than the topics */
#define FRAME_LINES 12 /* of the index: its own headings, sentences and table head */

/* Sections that skills scatter, but that a reader wants at the same moment. */
static const struct {
    const char *title;
    bool may_hold_code;
    const char *openings;
} themes[] = {
    {"Scope", false,
     "when to use|when not to use|use this skill when|do not use this skill when|"
     "when to apply|when this skill|purpose|scope|limitations|use cases"},
    {"Setup", true,
     "install|setup|prerequisite|requirements|dependencies|version compatibility|"
     "hardware requirements|system requirements"},
    {"Further reading", false,
     "references|resources|additional resources|related|see also|"
     "further reading|reference files|reference documentation|citation|"
     "external resources|bundled resources|learn more|sources"},
    {"Troubleshooting", true,
     "troubleshooting|common errors|common issues|common pitfalls|"
     "common mistakes|pitfalls|gotchas|anti-patterns|failure modes"},
};

typedef struct {
    Splitter *s;
    uint64_t small; /* in tokens; raised until the table fits */
} Planner;

static uint64_t moving_tokens(const Splitter *s, uint32_t first, uint32_t end) {
    uint64_t cost = 0;
    for (uint32_t block = first; block < end; block++)
        if (s->homes[block] != &s->index)
            cost += token_cost(blocks_text(s, block, block + 1));
    return tokens_from_cost(cost);
}

static uint64_t size_of(const Splitter *s, const Topic *section) {
    return moving_tokens(s, section->first, section->end);
}

static size_t theme_of(const Topic *section) {
    Slice title = section->heading ? bare_title(section->heading->title) : SLICE("");
    for (size_t theme = 0; theme < COUNT_OF(themes); theme++)
        for (Slice rest = slice_of(themes[theme].openings); rest.size;)
            if (slice_starts_caseless(title, slice_take(&rest, '|')))
                return theme;
    return COUNT_OF(themes);
}

static Page *page_new(const Splitter *s, Pages *pages, Topic *section) {
    Page *page = NEW(s->arena, Page);
    PUSH(s->arena, page->sections, section);
    PUSH(s->arena, *pages, page);
    return page;
}

static bool deserves_folder(const Splitter *s, const Topic *section) {
    uint64_t below = moving_tokens(s, topic_own_end(section), section->end);
    return section->children.count > 1 &&
           (below / section->children.count >= SUBSECTION_TOKENS || below > HUGE_TOKENS) &&
           (below > FOLDER_TOKENS ||
            count_lines(blocks_text(s, section->first, section->end)) > FOLDER_LINES);
}

/* A page of short neighbours, while it is being filled. */
typedef struct {
    Page *page;
    uint64_t tokens;
} Stretch;

static void place_in_order(const Planner *p, Pages *pages, Stretch *run, Topic *section) {
    uint64_t tokens = size_of(p->s, section);
    if (run->page && tokens < p->small && run->tokens < 2 * p->small) {
        PUSH(p->s->arena, run->page->sections, section);
        run->tokens += tokens;
        return;
    }
    Page *page = page_new(p->s, pages, section);
    *run = (Stretch){tokens < p->small ? page : NULL, tokens};
}

static bool plan_folder(const Planner *p, Pages *pages, Topic *section) {
    Pages children = {0};
    Stretch run = {0};
    FOR_EACH (Topic *, child, section->children)
        if (size_of(p->s, *child))
            place_in_order(p, &children, &run, *child);
    if (children.count < 2)
        return false;
    page_new(p->s, pages, section)->children = children;
    return true;
}

static bool join_theme(const Planner *p, Pages *rows, Page **by_theme, Topic *topic) {
    size_t theme = theme_of(topic);
    if (theme == COUNT_OF(themes) || size_of(p->s, topic) > THEME_TOKENS)
        return false;
    for (uint32_t block = topic->first; block < topic->end; block++)
        if (p->s->blocks[block].has_code && !themes[theme].may_hold_code)
            return false;
    if (by_theme[theme]) {
        PUSH(p->s->arena, by_theme[theme]->sections, topic);
        by_theme[theme]->title = slice_of(themes[theme].title);
    } else {
        by_theme[theme] = page_new(p->s, rows, topic);
    }
    return true;
}

static Pages plan_topics(const Planner *p) {
    Pages rows = {0};
    Page *by_theme[COUNT_OF(themes)] = {0};
    Stretch run = {0};
    FOR_EACH (Topic *, each, p->s->topics) {
        Topic *topic = *each;
        uint64_t tokens = size_of(p->s, topic);
        if (!tokens || join_theme(p, &rows, by_theme, topic))
            continue;
        if (tokens >= p->small && deserves_folder(p->s, topic) && plan_folder(p, &rows, topic))
            run = (Stretch){0};
        else
            place_in_order(p, &rows, &run, topic);
    }
    return rows;
}

static void settle(Splitter *s, Page *page) {
    PUSH(s->arena, s->pages, page);
    FOR_EACH (Topic *, section, page->sections) {
        uint32_t end = page->children.count ? topic_own_end(*section) : (*section)->end;
        for (uint32_t block = (*section)->first; block < end; block++) {
            page->holds_rules |= s->binds[block] && !s->homes[block];
            s->homes[block] = s->homes[block] ? s->homes[block] : page;
        }
    }
    FOR_EACH (Page *, child, page->children) {
        settle(s, *child);
        page->holds_rules |= (*child)->holds_rules;
    }
}

static uint32_t room_for_rows(const Splitter *s) {
    uint32_t lines = count_lines(s->frontmatter) + FRAME_LINES;
    for (uint32_t block = 0; block < s->block_count; block++)
        if (s->homes[block])
            lines += count_lines(blocks_text(s, block, block + 1)) +
                     (block && !s->homes[block - 1] ? 3 : 0);
    uint32_t least = COUNT_OF(themes) + 2;
    return lines + least > MAX_INDEX_LINES ? least : MIN(MAX_INDEX_LINES - lines, MAX_ROWS);
}

/* With few topics, the index can lead straight to the pages in their folders. */
static void list_rows(Splitter *s, const Pages *topics, uint32_t room) {
    uint32_t count = topics->count;
    FOR_EACH (Page *, topic, *topics) {
        PUSH(s->arena, s->rows, *topic);
        if (count + (*topic)->children.count > MIN(room, SHORT_TABLE))
            continue;
        count += (*topic)->children.count;
        FOR_EACH (Page *, child, (*topic)->children)
            PUSH(s->arena, s->rows, *child);
    }
    if (count + s->listed_in_index > MIN(room, 2 * SHORT_TABLE))
        s->listed_in_index = 0;
}

void plan_pages(Splitter *s) {
    uint32_t room = room_for_rows(s);
    Planner planner = {s, SMALL_TOKENS};
    Pages topics = plan_topics(&planner);
    while (topics.count > room) {
        planner.small += planner.small / 2;
        topics = plan_topics(&planner);
    }
    FOR_EACH (Page *, topic, topics)
        settle(s, *topic);
    list_rows(s, &topics, room);
}

void warn_of_parted_rules(Splitter *s) {
    FOR_EACH (const AtomEdge, edge, s->source->atom_edges)
        if (edge->needs_one_page && edge->from->kind == KIND_RULE && edge->to->blocks.count &&
            s->homes[block_at(s, edge->at)] != s->homes[edge->to->blocks.first])
            split_warn(s, "the rule on line %u refers to line %u, which is now on another page",
                       file_line_at(s->source, edge->at), file_line_at(s->source, edge->to->start));
}
