/* Draws a neighbourhood as SVG, in which every skill is a link. */
#include "compiler/tools/site/views.h"
#include "formats/text/utf8.h"

#include <utf8proc.h>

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

void put_picture(Page *page, const Neighbourhood *found) {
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
