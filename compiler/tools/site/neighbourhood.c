/*
 * The few skills around one that a picture can show, in columns. Edges point right: what leads to
 * the skill stands on its left, what it leads to on its right. Its size does not grow with the
 * library's, since what does not fit is only counted.
 */
#include "compiler/tools/site/views.h"
#include "formats/text/utf8.h"

#include <utf8proc.h>

#define MAX_COLUMNS 5 /* with the skill's own */
#define MAX_ROWS 7
#define MAX_FOLLOWED_ROWS 5
#define MAX_LOOSE_ROWS 4 /* associations fill a column only this far */

typedef struct {
    uint32_t skill;
    const Relation *reached_by; /* NULL for the skill in the middle */
    uint32_t parent;            /* its row in the column before, counted from the middle */
    uint32_t further;           /* skills that its chain goes on to, and that are not shown */
} Neighbour;

typedef struct {
    Neighbour rows[MAX_ROWS];
    uint32_t count;
    uint32_t left_out; /* only beside the middle; they take the last row */
} Column;

typedef struct {
    Column middle;
    Column sides[2][MAX_COLUMNS - 1]; /* by Direction, from the middle outwards */
    uint32_t depths[2];
} Neighbourhood;

/* ---- Choosing the skills ---- */

/* Whether an edge is one that the picture follows past the first step. */
static bool relation_chains(const Relation *relation) {
    return relation->origin != ORIGIN_INFERRED &&
           (relation->verb == VERB_REQUIRES || relation->verb == VERB_PRECEDES ||
            relation->verb == VERB_SUPPLIES_TO || relation->verb == VERB_SPECIALIZES);
}

typedef struct {
    Arena *arena;
    const Plan *plan;
    Neighbourhood *found;
    Map seen; /* skills' ids, to whether they are shown */
} Search;

static uint32_t *seen_entry(Search *s, uint32_t skill) {
    return map_at(s->arena, &s->seen, slice_of(s->plan->skills[skill].record.id));
}

static void add_beside(Search *s, const Relation *relation, Column *column) {
    uint32_t *is_shown = seen_entry(s, relation->skill);
    if (*is_shown != NONE)
        return;
    bool is_loose = relation->verb >= VERB_ALTERNATIVE_TO && relation->verb <= VERB_SIMILAR_TO;
    *is_shown = column->count < (is_loose ? MAX_LOOSE_ROWS : MAX_ROWS - 1);
    if (*is_shown)
        column->rows[column->count++] = (Neighbour){relation->skill, .reached_by = relation};
    else
        column->left_out++;
}

/* A skill with edges both ways stands on the side of the stronger. */
static void fill_first_columns(Search *s, const Relations *both) {
    const Relations *out = &both[OUTGOING], *in = &both[INCOMING];
    for (uint32_t o = 0, i = 0; o < out->count || i < in->count;) {
        if (i == in->count || (o < out->count && out->items[o].verb <= in->items[i].verb))
            add_beside(s, &out->items[o++], s->found->sides[OUTGOING]);
        else
            add_beside(s, &in->items[i++], s->found->sides[INCOMING]);
    }
}

static bool goes_on(Search *s, const Neighbour *from, const Relation *relation) {
    return relation_chains(from->reached_by) && relation_chains(relation) &&
           relation->verb == from->reached_by->verb && *seen_entry(s, relation->skill) != true;
}

static bool extend(Search *s, Direction side) {
    Neighbourhood *found = s->found;
    if (!found->depths[side] ||
        1 + found->depths[OUTGOING] + found->depths[INCOMING] == MAX_COLUMNS)
        return false;
    Column *last = &found->sides[side][found->depths[side] - 1], *next = last + 1;
    /* Behind a crowd, the next column would show only what its first few members lead to. */
    uint32_t followed = 0;
    for (uint32_t row = 0; row < last->count; row++)
        followed += relation_chains(last->rows[row].reached_by);
    if (followed > MAX_FOLLOWED_ROWS)
        return false;
    for (uint32_t row = 0; row < last->count; row++)
        FOR_EACH (const Relation, relation, s->plan->skills[last->rows[row].skill].relations[side])
            if (next->count < MAX_ROWS && goes_on(s, &last->rows[row], relation)) {
                *seen_entry(s, relation->skill) = true;
                next->rows[next->count++] = (Neighbour){relation->skill, relation, .parent = row};
            }
    found->depths[side] += next->count > 0;
    return next->count > 0;
}

static void count_further(Search *s, Direction side) {
    for (uint32_t depth = 0; depth < s->found->depths[side]; depth++) {
        Column *column = &s->found->sides[side][depth];
        for (Neighbour *row = column->rows; row < column->rows + column->count; row++)
            FOR_EACH (const Relation, relation, s->plan->skills[row->skill].relations[side])
                row->further += goes_on(s, row, relation);
    }
}

static Neighbourhood *find_neighbourhood(Arena *arena, const Plan *plan, uint32_t skill) {
    Neighbourhood *found = NEW(arena, Neighbourhood);
    Search s = {arena, plan, .found = found};
    found->middle = (Column){{{.skill = skill}}, .count = 1};
    *seen_entry(&s, skill) = true;
    fill_first_columns(&s, plan->skills[skill].relations);
    found->depths[OUTGOING] = found->sides[OUTGOING]->count > 0;
    found->depths[INCOMING] = found->sides[INCOMING]->count > 0;
    for (bool grew = true; grew;) {
        grew = extend(&s, OUTGOING);
        grew |= extend(&s, INCOMING);
    }
    count_further(&s, OUTGOING);
    count_further(&s, INCOMING);
    return found;
}

/* How it stands to the skill that it was reached from: "prerequisite", say. */
static const char *neighbour_role(const Neighbour *neighbour, Direction side) {
    static const char *const roles[VERB_COUNT + 1][2] = {
        [VERB_REQUIRES] = {"prerequisite", "dependent"},
        [VERB_CONFLICTS] = {"conflict", "conflict"},
        [VERB_CONTRADICTS] = {"contradiction", "contradiction"},
        [VERB_PRECEDES] = {"later step", "earlier step"},
        [VERB_SUPPLIES_TO] = {"consumer", "supplier"},
        [VERB_ENHANCES] = {"enhancement", "enhanced"},
        [VERB_VALIDATES_WITH] = {"validator", "validated"},
        [VERB_SPECIALIZES] = {"broader", "narrower"},
        [VERB_ALTERNATIVE_TO] = {"alternative", "alternative"},
        [VERB_SEE_ALSO] = {"see also", "mentions it"},
        [VERB_SIMILAR_TO] = {"similar", "similar"},
        [VERB_INCLUDES] = {"part", "container"},
        [VERB_COUNT] = {"related", "related"},
    };
    return neighbour->reached_by ? roles[neighbour->reached_by->verb][side] : "this skill";
}

/* ---- For a wide screen: SVG, in which every skill is a link ---- */

/* In pixels. Names are set in a monospaced font, so that their width is known. */
#define PICTURE_WIDTH 1130
#define CHARACTER_WIDTH_TENTHS 73
#define BOX_HEIGHT 40
#define BOX_PADDING 10
#define MIN_BOX_WIDTH 170
#define MAX_BOX_WIDTH 330
#define ROW_PITCH 48
#define COLUMN_GAP 48
#define ARROW_SIZE 7
#define MARGIN 2

typedef struct {
    const Column *column;
    Direction side;
    unsigned x, y, width; /* of its first box */
} Lane;

typedef struct {
    Page *page;
    Lane lanes[MAX_COLUMNS]; /* from the left */
    unsigned count, middle, width, height;
} Picture;

static unsigned text_width(Slice text) {
    unsigned cells = 0;
    for (size_t at = 0; at < text.size && cells < PICTURE_WIDTH;)
        cells += (unsigned)utf8proc_charwidth(utf8_next(text, &at));
    return cells * CHARACTER_WIDTH_TENTHS / 10;
}

/* Names in one library often differ only at the end, so the cut is in the middle. */
static const char *shortened(Arena *arena, Slice name, unsigned width) {
    if (text_width(name) <= width)
        return name.data;
    for (size_t keep = MIN(name.size, width) / 2;; keep--) {
        size_t tail = name.size - keep;
        while (tail < name.size && utf8_is_continuation(name.data[tail]))
            tail++;
        const char *cut =
            arena_format(arena, "%.*s…%s", SLICE_ARGS(utf8_truncate(name, keep)), name.data + tail);
        if (!keep || text_width(slice_of(cut)) <= width)
            return cut;
    }
}

static Slice name_of(const Picture *p, const Neighbour *neighbour) {
    return slice_of(p->page->plan->skills[neighbour->skill].record.name);
}

static unsigned lane_height(const Lane *lane) {
    return (lane->column->count + (lane->column->left_out > 0) - 1) * ROW_PITCH + BOX_HEIGHT;
}

static void add_lane(Picture *p, const Column *column, Direction side) {
    Lane *lane = &p->lanes[p->count++];
    *lane = (Lane){column, side, .width = MIN_BOX_WIDTH};
    for (const Neighbour *row = column->rows; row < column->rows + column->count; row++)
        lane->width = MAX(lane->width, text_width(name_of(p, row)) + 2 * BOX_PADDING);
    p->height = MAX(p->height, lane_height(lane) + 2 * MARGIN);
}

/* Narrows the widest boxes until the picture fits. */
static void place_lanes(Picture *p) {
    unsigned gap = p->count < MAX_COLUMNS - 1 ? 2 * COLUMN_GAP : COLUMN_GAP;
    for (unsigned limit = MAX_BOX_WIDTH; !p->width || p->width > PICTURE_WIDTH; limit -= 4) {
        unsigned x = MARGIN;
        for (Lane *lane = p->lanes; lane < p->lanes + p->count; lane++) {
            lane->x = x;
            lane->y = (p->height - lane_height(lane)) / 2;
            lane->width = MIN(lane->width, limit);
            x += lane->width + gap;
        }
        p->width = x - gap + MARGIN;
    }
}

static void draw_arrow(Picture *p, const Lane *lane, unsigned row, unsigned next_row, Verb verb) {
    unsigned x = lane->x + lane->width, end = lane[1].x - ARROW_SIZE, bend = (x + end) / 2;
    unsigned y = lane->y + row * ROW_PITCH + BOX_HEIGHT / 2;
    unsigned next_y = lane[1].y + next_row * ROW_PITCH + BOX_HEIGHT / 2;
    put(p->page,
        "<g class=\"arrow verb-%s\"><path d=\"M%u %uC%u %u %u %u %u %u\"/>"
        "<path class=\"head\" d=\"M%u %uv-4l7 4l-7 4z\"/></g>\n",
        verb_name(verb), x, y, bend, y, bend, next_y, end, next_y, end, next_y);
}

/* The edge by which a box was reached, or any other of its verb to the lane nearer the middle. */
static bool is_joined(const Picture *p, const Lane *lane, const Neighbour *box, const Column *inner,
                      uint32_t row) {
    if (row == box->parent)
        return true;
    const SiteSkill *skill = &p->page->plan->skills[inner->rows[row].skill];
    FOR_EACH (const Relation, relation, skill->relations[lane->side])
        if (relation->skill == box->skill && relation->verb == box->reached_by->verb)
            return relation_chains(relation);
    return false;
}

static void draw_arrows(Picture *p, const Lane *lane) {
    const Lane *inner = lane->side == OUTGOING ? lane - 1 : lane + 1;
    for (uint32_t row = 0; row < lane->column->count; row++)
        for (uint32_t other = 0; other < inner->column->count; other++) {
            const Neighbour *box = &lane->column->rows[row];
            if (!is_joined(p, lane, box, inner->column, other))
                continue;
            if (lane->side == OUTGOING)
                draw_arrow(p, inner, other, row, box->reached_by->verb);
            else
                draw_arrow(p, lane, row, other, box->reached_by->verb);
        }
}

static void draw_frame(Picture *p, const Lane *lane, unsigned y) {
    put(p->page, "<rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\" rx=\"7\"/>", lane->x, y,
        lane->width, (unsigned)BOX_HEIGHT);
}

static void draw_box(Picture *p, const Lane *lane, uint32_t row) {
    Page *page = p->page;
    const Neighbour *box = &lane->column->rows[row];
    const SiteSkill *skill = &page->plan->skills[box->skill];
    unsigned x = lane->x + BOX_PADDING, y = lane->y + row * ROW_PITCH;
    if (box->reached_by)
        put(page, "<a class=\"box verb-%s\" href=\"%s\"><title>%s (%s)</title>",
            verb_name(box->reached_by->verb), url_to(page, skill->page), skill->record.id,
            origin_name(box->reached_by->origin));
    else
        put(page, "<g class=\"box self\">");
    draw_frame(p, lane, y);
    put(page, "<text x=\"%u\" y=\"%u\">%s</text><text class=\"role\" x=\"%u\" y=\"%u\">%s", x,
        y + 17, shortened(page->arena, name_of(p, box), lane->width - 2 * BOX_PADDING), x, y + 32,
        neighbour_role(box, lane->side));
    if (box->further)
        put(page, " · +%s beyond", grouped(page, box->further));
    put(page, box->reached_by ? "</text></a>\n" : "</text></g>\n");
}

static void draw_lane(Picture *p, const Lane *lane) {
    for (uint32_t row = 0; row < lane->column->count; row++)
        draw_box(p, lane, row);
    if (!lane->column->left_out)
        return;
    unsigned y = lane->y + lane->column->count * ROW_PITCH;
    put(p->page, "<a class=\"box more\" href=\"#site:edges\">");
    draw_frame(p, lane, y);
    put(p->page, "<text x=\"%u\" y=\"%u\">and %s more</text></a>\n", lane->x + BOX_PADDING, y + 24,
        grouped(p->page, lane->column->left_out));
}

static void put_picture(Page *page, const Neighbourhood *found) {
    Picture p = {page, .middle = found->depths[INCOMING]};
    for (uint32_t depth = found->depths[INCOMING]; depth-- > 0;)
        add_lane(&p, &found->sides[INCOMING][depth], INCOMING);
    add_lane(&p, &found->middle, OUTGOING);
    for (uint32_t depth = 0; depth < found->depths[OUTGOING]; depth++)
        add_lane(&p, &found->sides[OUTGOING][depth], OUTGOING);
    place_lanes(&p);
    put(page,
        "<div class=\"picture\"><svg width=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\" "
        "role=\"group\" aria-label=\"The skills around this one\">\n",
        p.width, p.height, p.width, p.height);
    for (unsigned i = 0; i < p.count; i++)
        if (i != p.middle)
            draw_arrows(&p, &p.lanes[i]);
    for (unsigned i = 0; i < p.count; i++)
        draw_lane(&p, &p.lanes[i]);
    put(page, "</svg></div>\n");
}

/* ---- For a narrow screen: a tree, from top to bottom ---- */

static void open_item(Page *page, const Neighbour *neighbour, Direction side) {
    put(page, "<li class=\"verb-%s\">", verb_name(neighbour->reached_by->verb));
    put_skill_link(page, neighbour->skill);
    put(page, " <small>%s", neighbour_role(neighbour, side));
    if (neighbour->further)
        put(page, " · +%s beyond", grouped(page, neighbour->further));
    put(page, "</small>");
}

static void put_branch(Page *page, const Neighbourhood *found, Direction side, uint32_t depth,
                       uint32_t parent) {
    if (depth == found->depths[side])
        return;
    const Column *column = &found->sides[side][depth];
    put(page, side == INCOMING ? "<ul class=\"above\">" : "<ul>");
    for (uint32_t row = 0; row < column->count; row++) {
        if (column->rows[row].parent != parent)
            continue;
        open_item(page, &column->rows[row], side);
        if (side == OUTGOING)
            put_branch(page, found, side, depth + 1, row);
        put(page, "</li>\n");
    }
    if (column->left_out)
        put(page, "<li><a class=\"more\" href=\"#site:edges\">and %s more</a></li>",
            grouped(page, column->left_out));
    put(page, "</ul>");
}

static void put_tree(Page *page, const Neighbourhood *found) {
    put(page, "<div class=\"tree\">");
    put_branch(page, found, INCOMING, 0, 0);
    put(page, "<b>%s</b>", page->plan->skills[found->middle.rows[0].skill].record.name);
    put_branch(page, found, OUTGOING, 0, 0);
    put(page, "</div>\n");
}

void put_neighbourhood(Page *page, uint32_t skill) {
    const Neighbourhood *found = find_neighbourhood(page->arena, page->plan, skill);
    put_picture(page, found);
    put_tree(page, found);
}
