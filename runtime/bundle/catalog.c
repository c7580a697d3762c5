/* skillrt_catalog: every skill's name and description, cut to a budget. */
#include "runtime/artifact/lookup.h"
#include "runtime/bundle/markup.h"
#include "runtime/search/search.h"

enum {
    GROUP_OPENING,
    GROUP_ENTRIES,
    GROUP_CLOSING
};

/* Descriptions are shortened this far, in bytes, before any skill is left out. */
static const size_t description_sizes[] = {SIZE_MAX, 400, 240, 160, 100};

static bool place_entry(Bundler *b, uint32_t skill, size_t description_size) {
    write_either(b, "- ", "  <skill>\n    <name>");
    write_id(b, (skillrt_ref){SKILLRT_SKILL, skill});
    write_either(b, ": ", "</name>\n    <description>");
    bool is_whole = write_description(b, skill, description_size);
    write_either(b, "\n", "</description>\n  </skill>\n");
    Piece *piece = draft_place(&b->draft, GROUP_ENTRIES, 0);
    if (piece) {
        piece->item.ref = (skillrt_ref){SKILLRT_SKILL, skill};
        piece->item.level = is_whole ? SKILLRT_FULL : SKILLRT_SUMMARY;
    }
    return piece;
}

static bool is_listed(Bundler *b, uint32_t skill) {
    uint32_t successor = skill_at(b->cursor, skill)->successor;
    return search_visibility(b->searcher, skill) == SKILLRT_SHOWN &&
           (successor == NONE || search_visibility(b->searcher, successor) != SKILLRT_SHOWN);
}

/* Into b->stack, pins first. */
static void gather_skills(Bundler *b, const skillrt_query *query) {
    Cursor *cursor = b->cursor;
    buffer_add_repeated(&b->states, 0, cursor->library->skill_count);
    if (b->states.failed)
        cursor_out_of_memory(cursor);
    char *is_pinned = b->states.data;
    for (const char *const *pin = query->pin; pin && *pin && cursor_ok(cursor); pin++) {
        uint32_t skill = lookup_skill(cursor, slice_of(*pin));
        if (skill != NONE && !is_pinned[skill] &&
            search_visibility(b->searcher, skill) == SKILLRT_SHOWN)
            is_pinned[skill] = (char)bundler_push(b, &b->stack, &skill, sizeof skill);
    }
    for (uint32_t skill = 0; skill < cursor->library->skill_count && cursor_ok(cursor); skill++)
        if (!is_pinned[skill] && is_listed(b, skill))
            bundler_push(b, &b->stack, &skill, sizeof skill);
}

static bool place_remainder(Bundler *b, uint32_t count) {
    write_either(b, "(", "  <!-- ");
    buffer_add_number(&b->draft.text, count);
    write_either(b, " more; search to find them.)\n", " more; search to find them -->\n");
    return draft_place(&b->draft, GROUP_ENTRIES, 1);
}

static bool place_frame(Bundler *b) {
    write_either(b, "", "<available_skills>\n");
    bool fits = draft_place(&b->draft, GROUP_OPENING, 0);
    write_either(b, "", "</available_skills>\n");
    return draft_place(&b->draft, GROUP_CLOSING, 0) && fits;
}

static void compose(Bundler *b, const skillrt_query *query) {
    if (!search_set_view(b->searcher, query))
        return;
    gather_skills(b, query);
    const uint32_t *skills = ITEMS(uint32_t, b->stack);
    uint32_t count = ITEM_COUNT(uint32_t, b->stack), listed = 0;
    size_t attempts = place_frame(b) ? COUNT_OF(description_sizes) : 0;
    uint32_t frame = ITEM_COUNT(Piece, b->draft.pieces);
    for (size_t i = 0; i < attempts && listed < count; i++) {
        draft_truncate(&b->draft, frame);
        for (listed = 0; listed < count && place_entry(b, skills[listed], description_sizes[i]);)
            listed++;
    }
    while (listed > 0 && listed < count && !place_remainder(b, count - listed))
        draft_truncate(&b->draft, frame + --listed);
    for (uint32_t i = listed; i < count; i++) {
        skillrt_item item = {{SKILLRT_SKILL, skills[i]},
                             .reason = SKILLRT_OVER_BUDGET,
                             .required_by = NONE,
                             .contradicts = NONE,
                             .required = true};
        bundler_push(b, &b->omitted, &item, sizeof item);
    }
}

const skillrt_brief *catalog_make(Bundler *b, const skillrt_query *query,
                                  const skillrt_budget *budget) {
    bundler_begin(b, budget);
    compose(b, query);
    return bundler_finish(b);
}
