/* Shows a neighbourhood from top to bottom, for a screen too narrow for the picture. */
#include "compiler/tools/site/views.h"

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

void put_tree(Page *page, const Neighbourhood *found) {
    put(page, "<div class=\"tree\">");
    put_branch(page, found, INCOMING, 0, 0);
    put(page, "<b>%s</b>", page->plan->skills[found->middle.rows[0].skill].record.name);
    put_branch(page, found, OUTGOING, 0, 0);
    put(page, "</div>\n");
}
