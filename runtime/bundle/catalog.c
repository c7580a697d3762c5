/* skillrt_catalog: every skill's name and description, cut to a budget. */
#include "formats/text/utf8.h"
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

static bool place_entry(Hydrator *h, uint32_t skill, size_t description_size) {
    Slice whole = string_at(h->context, skill_at(h->context, skill)->description);
    Slice shown = utf8_fit_words(whole, description_size);
    write_either(h, "- ", "  <skill>\n    <name>");
    write_id(h, (skillrt_ref){SKILLRT_SKILL, skill});
    write_either(h, ": ", "</name>\n    <description>");
    write_inline(h, shown);
    buffer_add_string(&h->draft.text, shown.size < whole.size ? "…" : "");
    write_either(h, "\n", "</description>\n  </skill>\n");
    Piece *piece = draft_place(&h->draft, GROUP_ENTRIES, 0);
    if (piece) {
        piece->item.ref = (skillrt_ref){SKILLRT_SKILL, skill};
        piece->item.level = shown.size < whole.size ? SKILLRT_SUMMARY : SKILLRT_FULL;
    }
    return piece;
}

static bool is_listed(Hydrator *h, uint32_t skill) {
    uint32_t successor = skill_at(h->context, skill)->successor;
    return search_visibility(h->context, skill) == SKILLRT_SHOWN &&
           (successor == NONE || search_visibility(h->context, successor) != SKILLRT_SHOWN);
}

/* Into h->stack, pins first. */
static void gather_skills(Hydrator *h, const skillrt_query *query) {
    skillrt_context *context = h->context;
    buffer_add_repeated(&h->states, 0, context->library->skill_count);
    if (h->states.failed)
        context_out_of_memory(context);
    char *is_pinned = h->states.data;
    for (const char *const *pin = query->pin; pin && *pin && context_ok(context); pin++) {
        uint32_t skill = lookup_skill(context, slice_of(*pin));
        if (skill != NONE && !is_pinned[skill] &&
            search_visibility(context, skill) == SKILLRT_SHOWN)
            is_pinned[skill] = (char)hydrator_push(h, &h->stack, &skill, sizeof skill);
    }
    for (uint32_t skill = 0; skill < context->library->skill_count && context_ok(context); skill++)
        if (!is_pinned[skill] && is_listed(h, skill))
            hydrator_push(h, &h->stack, &skill, sizeof skill);
}

static bool place_remainder(Hydrator *h, uint32_t count) {
    write_either(h, "(", "  <!-- ");
    buffer_add_number(&h->draft.text, count);
    write_either(h, " more; search to find them.)\n", " more; search to find them -->\n");
    return draft_place(&h->draft, GROUP_ENTRIES, 1);
}

static bool place_frame(Hydrator *h) {
    write_either(h, "", "<available_skills>\n");
    bool fits = draft_place(&h->draft, GROUP_OPENING, 0);
    write_either(h, "", "</available_skills>\n");
    return draft_place(&h->draft, GROUP_CLOSING, 0) && fits;
}

static void compose(Hydrator *h, const skillrt_query *query, const skillrt_budget *budget) {
    (void)budget;
    if (!search_set_view(h->context, query))
        return;
    gather_skills(h, query);
    const uint32_t *skills = ITEMS(uint32_t, h->stack);
    uint32_t count = ITEM_COUNT(uint32_t, h->stack), listed = 0;
    size_t attempts = place_frame(h) ? COUNT_OF(description_sizes) : 0;
    uint32_t frame = ITEM_COUNT(Piece, h->draft.pieces);
    for (size_t i = 0; i < attempts && listed < count; i++) {
        draft_truncate(&h->draft, frame);
        for (listed = 0; listed < count && place_entry(h, skills[listed], description_sizes[i]);)
            listed++;
    }
    while (listed > 0 && listed < count && !place_remainder(h, count - listed))
        draft_truncate(&h->draft, frame + --listed);
    for (uint32_t i = listed; i < count; i++) {
        skillrt_item item = {{SKILLRT_SKILL, skills[i]},
                             .reason = SKILLRT_OVER_BUDGET,
                             .required_by = NONE,
                             .contradicts = NONE,
                             .required = true};
        hydrator_push(h, &h->omitted, &item, sizeof item);
    }
}

skillrt_status skillrt_catalog(skillrt_context *context, const skillrt_query *query,
                               const skillrt_budget *budget, const skillrt_brief **brief) {
    return hydrate(context, query, budget, compose, brief);
}
