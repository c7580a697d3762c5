/* Which skills a query may see: its pins, exclusions, and filters by path and metadata. */
#include "formats/base/glob.h"
#include "runtime/artifact/lookup.h"
#include "runtime/search/searcher.h"

static bool passes_paths(Searcher *searcher, const SkillRecord *skill) {
    if (!searcher->paths)
        return true;
    Slice path = string_at(searcher->cursor, skill->path);
    for (const char *const *glob = searcher->paths; *glob; glob++)
        if (**glob && glob_matches(slice_of(*glob), path, GLOB_OR_UNDER | GLOB_OR_LITERAL))
            return true;
    return false;
}

static bool has_metadata(Cursor *cursor, const SkillRecord *skill, Slice key, Slice value) {
    for (uint32_t i = skill->metadata.first; i < range_end(skill->metadata); i++) {
        const MetadataRecord *record = metadata_at(cursor, i);
        if (slice_equal(string_at(cursor, record->key), key) &&
            slice_equal(string_at(cursor, record->value), value))
            return true;
    }
    return false;
}

/* Filters with one key are alternatives. */
static bool passes_key(Searcher *searcher, const SkillRecord *skill, Slice key) {
    for (const char *const *filter = searcher->metadata; *filter; filter++) {
        Slice value = slice_of(*filter);
        if (slice_equal(slice_take(&value, '='), key) &&
            has_metadata(searcher->cursor, skill, key, value))
            return true;
    }
    return false;
}

static bool passes_metadata(Searcher *searcher, const SkillRecord *skill) {
    for (const char *const *filter = searcher->metadata; filter && *filter; filter++) {
        Slice rest = slice_of(*filter);
        if (!passes_key(searcher, skill, slice_take(&rest, '=')))
            return false;
    }
    return true;
}

/* A pin lifts disable-model-invocation, but no filter: that may be all that a team is to see. */
static skillrt_reason judge(Searcher *searcher, uint32_t skill, bool is_pinned) {
    const SkillRecord *record = skill_at(searcher->cursor, skill);
    if (!passes_paths(searcher, record) || !passes_metadata(searcher, record))
        return SKILLRT_FILTERED;
    return record->flags & SKILL_MANUAL && !is_pinned ? SKILLRT_MANUAL : SKILLRT_SHOWN;
}

skillrt_reason view_judge(Searcher *searcher, uint32_t skill) {
    skillrt_reason reason = judge(searcher, skill, false);
    if (cursor_ok(searcher->cursor))
        searcher->verdicts[skill] = (Verdict){searcher->view, reason};
    return reason;
}

static void take_exclusions(Searcher *searcher, const char *const *ids) {
    for (; ids && *ids; ids++) {
        uint32_t skill = lookup_skill(searcher->cursor, slice_of(*ids));
        if (skill != NONE)
            searcher->verdicts[skill] = (Verdict){searcher->view, SKILLRT_EXCLUDED};
    }
}

static void take_pins(Searcher *searcher, const char *const *ids) {
    for (; ids && *ids; ids++) {
        uint32_t skill = lookup_skill(searcher->cursor, slice_of(*ids));
        if (skill == NONE || searcher->verdicts[skill].view == searcher->view)
            continue;
        searcher->verdicts[skill] = (Verdict){searcher->view, judge(searcher, skill, true)};
        if (searcher->verdicts[skill].reason == SKILLRT_SHOWN)
            buffer_append(&searcher->pins, &skill, sizeof skill);
    }
    if (searcher->pins.failed)
        cursor_out_of_memory(searcher->cursor);
}

static const char *const *unless_empty(const char *const *list) {
    return list && *list ? list : NULL;
}

bool search_set_view(Searcher *searcher, const skillrt_query *query) {
    Cursor *cursor = searcher->cursor;
    searcher->paths = unless_empty(query->paths);
    searcher->metadata = unless_empty(query->metadata);
    bool is_plain = !searcher->paths && !searcher->metadata && !unless_empty(query->pin) &&
                    !unless_empty(query->exclude);
    if (is_plain && searcher->view_is_plain) /* its verdicts still hold */
        return cursor_ok(cursor);
    searcher->view_is_plain = is_plain;
    if (++searcher->view == 0) {
        memset(searcher->verdicts, 0, cursor->library->skill_count * sizeof *searcher->verdicts);
        searcher->view = 1;
    }
    for (const char *const *filter = searcher->metadata; filter && *filter; filter++)
        if (!strchr(*filter, '='))
            cursor_fail(cursor, SKILLRT_INVALID, "the metadata filter '%s' is not key=value",
                        *filter);
    buffer_clear(&searcher->pins);
    take_exclusions(searcher, query->exclude);
    take_pins(searcher, query->pin);
    return cursor_ok(cursor);
}

skillrt_reason search_visibility(Searcher *searcher, uint32_t skill) {
    Cursor *cursor = searcher->cursor;
    if (skill >= cursor->library->skill_count)
        cursor_fail(cursor, SKILLRT_INVALID, "there is no skill number %u", skill);
    return cursor_ok(cursor) ? view_reason(searcher, skill) : SKILLRT_FILTERED;
}
