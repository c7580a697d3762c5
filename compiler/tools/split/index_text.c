/* Chooses the blocks that stay in the index: the opening, and whatever must always be read. */
#include "compiler/passes/lower/lower.h"
#include "compiler/tools/split/splitter.h"
#include "formats/text/tokens.h"

#define OPENING_TOKENS 160
#define OPENING_LINES 20
#define CRUMB_TOKENS 80 /* so little of an opening is not moved: its row would cost as much */
#define CRUMB_LINES 6
#define TABLE_LINES 24 /* that rules must leave free */
#define LABEL_LINES 3  /* around a rule that leaves its section */
#define RULE_CODE_LINES 8
#define INTRODUCTIONS "overview introduction purpose about summary description goal role"

typedef struct {
    Splitter *s;
    uint32_t lines; /* that the index has so far */
} Chooser;

static void keep(Chooser *chooser, uint32_t first, uint32_t end) {
    Splitter *s = chooser->s;
    for (uint32_t block = first; block < end; block++) {
        if (!s->homes[block])
            chooser->lines += count_lines(blocks_text(s, block, block + 1));
        s->homes[block] = &s->index;
    }
}

static bool fits_opening(const Splitter *s, uint32_t first, uint32_t end) {
    Slice text = blocks_text(s, first, end);
    return count_lines(text) <= OPENING_LINES && token_estimate(text) <= OPENING_TOKENS;
}

static uint32_t unit_end(const Splitter *s, uint32_t block, uint32_t limit) {
    while (++block < limit && (s->blocks[block].continues_list || s->is_enclosed[block] ||
                               block_is_annotation(s->source, &s->blocks[block - 1]) ||
                               block_leads_in(s->source, &s->blocks[block - 1])))
        continue;
    return block;
}

/* A first paragraph stays however long it is, if it takes few lines. */
static uint32_t opening_end(const Splitter *s, uint32_t body, uint32_t limit) {
    uint32_t end = body;
    while (end < limit) {
        uint32_t next = unit_end(s, end, limit);
        bool is_lead = end == body && next == end + 1 && s->blocks[end].type == BLOCK_PARAGRAPH &&
                       count_lines(blocks_text(s, end, next)) <= OPENING_LINES;
        if (!is_lead && s->blocks[end].type != BLOCK_BREAK && !fits_opening(s, body, next))
            break;
        end = next;
    }
    Slice rest = blocks_text(s, end, limit);
    return token_estimate(rest) <= CRUMB_TOKENS && count_lines(rest) <= CRUMB_LINES ? limit : end;
}

/* What is left of a long opening becomes the first topic. */
static void add_introduction(Splitter *s, uint32_t first, uint32_t end) {
    Topic *rest = NEW(s->arena, Topic);
    *rest = (Topic){first, .end = end};
    PUSH(s->arena, s->topics, rest);
    for (uint32_t i = s->topics.count - 1; i > 0 && s->topics.items[i - 1]->first > first; i--) {
        s->topics.items[i] = s->topics.items[i - 1];
        s->topics.items[i - 1] = rest;
    }
}

static Topic *find_introduction(const Splitter *s) {
    FOR_EACH (Topic *, topic, s->topics)
        if ((*topic)->first == s->opening->end && (*topic)->heading &&
            slice_is_any(bare_title((*topic)->heading->title), INTRODUCTIONS))
            return *topic;
    return NULL;
}

/* A short first section such as "Overview" is part of the opening, whose text begins at `body`. A
 * long one gives its first paragraph to a title that has no text of its own. */
static void keep_introduction(Chooser *chooser, uint32_t body) {
    Splitter *s = chooser->s;
    Topic *topic = find_introduction(s);
    if (!topic)
        return;
    bool is_all = body == topic->first;
    uint32_t text = block_at(s, topic->heading->start) + 1, own_end = topic_own_end(topic);
    if (opening_end(s, is_all ? text : body, own_end) == topic->end) {
        s->opening->end = topic->end;
    } else if (is_all && text < own_end && s->blocks[text].type == BLOCK_PARAGRAPH &&
               unit_end(s, text, own_end) == text + 1 && fits_opening(s, text, text + 1)) {
        s->opening->end = text + 1;
        keep(chooser, topic->first, text + 1);
        topic->first = text + 1;
        topic->heading = NULL;
    }
    keep(chooser, topic->first, s->opening->end);
}

static void keep_opening(Chooser *chooser) {
    Splitter *s = chooser->s;
    Topic *opening = s->opening;
    uint32_t title = opening->heading ? block_at(s, opening->heading->start) : opening->first;
    uint32_t body = title + (opening->heading != NULL);
    if (!fits_opening(s, opening->first, title)) {
        add_introduction(s, opening->first, title);
        opening->first = title;
    }
    uint32_t end = opening_end(s, body, opening->end);
    keep(chooser, opening->first, end);
    if (end == opening->end) {
        keep_introduction(chooser, body);
    } else {
        add_introduction(s, end, opening->end);
        opening->end = end;
    }
}

/* Hosts fill in a call's arguments, and run its commands, in SKILL.md alone. */
static bool is_filled_in_by_host(const Atom *atom) {
    Slice body = atom_body(atom);
    return slice_contains(body, SLICE("$ARGUMENTS")) || slice_contains(body, SLICE(" !`")) ||
           slice_contains(body, SLICE("\n!`"));
}

/* A rule that is a whole sentence can do without the long example that follows it. */
static uint32_t rule_end(const Splitter *s, const Atom *atom) {
    uint32_t first = atom->blocks.first, end = first + atom->blocks.count;
    Slice rule = slice_trim_end(blocks_text(s, first, first + 1));
    while (rule.size && is_one_of(rule.data[rule.size - 1], "*_"))
        rule.size--;
    bool has_long_example = end > first + 1 && s->blocks[first + 1].type == BLOCK_CODE &&
                            count_lines(blocks_text(s, first + 1, end)) > RULE_CODE_LINES;
    bool stands_alone = opens_with_rule(rule) && !slice_ends_with(rule, SLICE(":")) &&
                        !(atom->flags & ATOM_KIND_DECLARED) && !is_filled_in_by_host(atom);
    return has_long_example && stands_alone ? first + 1 : end;
}

static void mark_atom(Splitter *s, const Atom *atom) {
    if (!atom->blocks.count)
        return;
    /* Whether the heading comes along is decided later. */
    for (uint32_t block = block_at(s, atom->start), end = rule_end(s, atom); block < end; block++)
        s->binds[block] = !heading_opened_at(s, block);
}

/* Another skill's annotation would lose its target. An id that is not explicit needs its heading.
 */
static void mark_named_atom(Splitter *s, const Atom *atom) {
    const Atom *last = &LAST(s->source->atoms);
    mark_atom(s, atom);
    if (atom->flags & ATOM_EXPLICIT_ID)
        return;
    atom -= atom->part - 1;
    do
        mark_atom(s, atom);
    while (atom < last && (++atom)->part > 1);
}

static void mark_binding_blocks(Splitter *s) {
    FOR_EACH (const Atom, atom, s->source->atoms)
        if ((atom->flags & ATOM_BINDING) || is_filled_in_by_host(atom))
            mark_atom(s, atom);
    FOR_EACH (const Edge, edge, s->c->library->edges)
        if (edge->verb == VERB_REQUIRES && edge->origin == ORIGIN_STATED && edge->to != s->skill &&
            edge->place.file == s->source && edge->place.start >= s->source->body)
            mark_atom(s, file_atom_at(s->source, edge->place.start));
    FOR_EACH (const Edge, edge, s->c->library->edges)
        if (is_named_from_outside(s, edge))
            mark_named_atom(s, edge->to_atom);
}

/* "Never run the commands below" would mean nothing in the index, or something else. Such a rule is
 * read with its section, unless what it refers to stays too. */
static void release_leaning_rules(Splitter *s) {
    FOR_EACH (const AtomEdge, edge, s->source->atom_edges) {
        const Atom *rule = edge->from;
        uint32_t context = edge->to->blocks.first;
        if (!edge->needs_one_page || edge->verb != VERB_REQUIRES || !(rule->flags & ATOM_BINDING) ||
            !edge->to->blocks.count || s->binds[context] || s->homes[context] ||
            (rule->flags & ATOM_KIND_DECLARED) || is_filled_in_by_host(rule))
            continue;
        memset(s->binds + rule->blocks.first, false, rule->blocks.count);
    }
}

static bool keep_if_room(Chooser *chooser, uint32_t first, uint32_t end) {
    uint32_t lines = count_lines(blocks_text(chooser->s, first, end)) + LABEL_LINES;
    if (chooser->lines + lines + TABLE_LINES > MAX_INDEX_LINES)
        return false;
    keep(chooser, first, end);
    chooser->lines += LABEL_LINES;
    return true;
}

static bool binds_throughout(const Splitter *s, const Topic *section) {
    bool has_rule = false;
    for (uint32_t block = block_at(s, section->heading->start); block < section->end; block++) {
        has_rule |= s->binds[block];
        if (!s->binds[block] && s->blocks[block].type != BLOCK_HEADING)
            return false;
    }
    return has_rule;
}

static void keep_rule_sections(Chooser *chooser, const Topic *section) {
    Splitter *s = chooser->s;
    if (!section->heading || s->homes[section->first] ||
        (binds_throughout(s, section) && keep_if_room(chooser, section->first, section->end)))
        return;
    FOR_EACH (Topic *, child, section->children)
        keep_rule_sections(chooser, *child);
}

static void keep_single_rules(Chooser *chooser) {
    const Splitter *s = chooser->s;
    for (uint32_t first = 0, end; first < s->block_count; first = MAX(end, first + 1)) {
        for (end = first; end < s->block_count && s->binds[end] && !s->homes[end];)
            end++;
        if (end > first)
            keep_if_room(chooser, first, end);
    }
}

void choose_index_text(Splitter *s) {
    Chooser chooser = {
        s, count_lines(s->frontmatter) +
               count_lines(slice_range(s->source->text, s->source->body, s->blocks[0].start))};
    keep_opening(&chooser);
    mark_binding_blocks(s);
    FOR_EACH (Topic *, topic, s->topics)
        keep_rule_sections(&chooser, *topic);
    release_leaning_rules(s);
    keep_single_rules(&chooser);
}
