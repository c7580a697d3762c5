#include "runtime/mcp/lookup.h"

#include "formats/artifact/ids.h"
#include "runtime/host/spelling.h"
#include "runtime/mcp/call.h"

#define MAX_SUGGESTIONS 3
#define MAX_NAMESAKES 20

typedef struct {
    uint32_t skill; /* the first, or NONE */
    uint32_t count;
} Match;

static Match match_skill(const Snapshot *snapshot, Slice written) {
    Match match = {NONE, 0};
    for (uint32_t i = 0; i < snapshot->reader.info.skills; i++) {
        const SnapshotSkill *skill = &snapshot->skills[i];
        if (skill->is_visible && slice_equal(skill->id, written))
            return (Match){i, 1};
        if (skill->is_visible && slice_equal(skill->name, written) && match.count++ == 0)
            match.skill = i;
    }
    return match;
}

/* A skill's path may itself hold `:`, `#` or `%`. `inner` gets what follows the skill. */
static Match match_start(const Snapshot *snapshot, Slice id, Slice *inner) {
    Match match = match_skill(snapshot, id);
    if (match.count)
        return match;
    Slice written = id_split(id).skill;
    *inner = slice_from(id, written.size);
    Buffer decoded = {0};
    percent_decode(&decoded, written);
    match = match_skill(snapshot, written);
    if (!match.count)
        match = match_skill(snapshot, buffer_slice(&decoded));
    buffer_free(&decoded);
    return match;
}

static bool find_inside(Snapshot *snapshot, uint32_t skill, Slice inner, skillrt_ref *ref) {
    Buffer id = {0};
    id_add_file(&id, snapshot->skills[skill].id, SLICE(""));
    buffer_add(&id, inner);
    const char *text = buffer_string(&id);
    skillrt_status status =
        id.failed ? SKILLRT_NO_MEMORY : skillrt_find(snapshot->reader.context, text, ref);
    buffer_free(&id);
    return status != SKILLRT_NOT_FOUND && status != SKILLRT_AMBIGUOUS &&
           reader_check(&snapshot->reader, status) &&
           reader_owner(&snapshot->reader, *ref) == skill;
}

typedef struct {
    Slice written;
    size_t limit; /* of the distance that is still near */
    struct {
        skillrt_ref ref;
        size_t distance;
    } best[MAX_SUGGESTIONS]; /* the nearest first */
    size_t count;
} Nearest;

/* A candidate that holds all of what was written is just near enough. */
static size_t distance_to(const Nearest *nearest, Slice candidate) {
    size_t distance = edit_distance(nearest->written, candidate, nearest->limit + 1);
    bool holds = nearest->written.size > 2 && slice_contains(candidate, nearest->written);
    return holds ? MIN(distance, nearest->limit) : distance;
}

static void offer(Nearest *nearest, skillrt_ref ref, size_t distance) {
    if (distance > nearest->limit)
        return;
    size_t at = nearest->count;
    for (; at && nearest->best[at - 1].distance > distance; at--)
        if (at < MAX_SUGGESTIONS)
            nearest->best[at] = nearest->best[at - 1];
    if (at < MAX_SUGGESTIONS) {
        nearest->best[at].ref = ref;
        nearest->best[at].distance = distance;
    }
    nearest->count += nearest->count < MAX_SUGGESTIONS;
}

static Nearest nearest_to(Slice written) {
    return (Nearest){.written = written, .limit = MIN(written.size / 4 + 1, 6)};
}

/* Where spelling is no help, an invented id is still a good query. */
static void offer_by_meaning(Nearest *nearest, Snapshot *snapshot, const skillrt_query *view) {
    Buffer text = {0};
    buffer_add(&text, nearest->written);
    skillrt_query query = *view;
    query.text = buffer_string(&text);
    query.pin = NULL;
    query.skip_stages |= SKILLRT_STAGE_CLOSE;
    query.min_confidence = SKILLRT_ANY_CONFIDENCE;
    const skillrt_hit *const *hits = NULL;
    size_t count = 0;
    reader_check(&snapshot->reader,
                 skillrt_search(snapshot->reader.context, &query, &hits, &count));
    for (size_t i = 0; i < count; i++)
        if (snapshot_shows(snapshot, hits[i]->skill))
            offer(nearest, (skillrt_ref){SKILLRT_SKILL, hits[i]->skill}, 0);
    buffer_free(&text);
}

static Nearest nearest_skills(Snapshot *snapshot, const skillrt_query *view, Slice written) {
    Nearest nearest = nearest_to(written);
    for (uint32_t i = 0; i < snapshot->reader.info.skills; i++) {
        if (!snapshot_shows(snapshot, i))
            continue;
        size_t to_name = distance_to(&nearest, snapshot->skills[i].name);
        size_t to_id = distance_to(&nearest, snapshot->skills[i].id);
        offer(&nearest, (skillrt_ref){SKILLRT_SKILL, i}, MIN(to_name, to_id));
    }
    if (!nearest.count)
        offer_by_meaning(&nearest, snapshot, view);
    return nearest;
}

static Nearest nearest_inside(Snapshot *snapshot, uint32_t skill, Slice inner) {
    skillrt_skill record = reader_skill(&snapshot->reader, skill);
    skillrt_type type = id_split(inner).fragment.data ? SKILLRT_ATOM : SKILLRT_FILE;
    skillrt_range range = type == SKILLRT_ATOM ? record.atoms : record.files;
    Nearest nearest = nearest_to(slice_from(inner, 1));
    for (uint32_t i = range.first; i - range.first < range.count; i++) {
        Slice id = slice_of(reader_id(&snapshot->reader, type, i));
        Slice candidate = slice_from(id, id_split(id).skill.size + 1);
        offer(&nearest, (skillrt_ref){type, i}, distance_to(&nearest, candidate));
    }
    return nearest;
}

static void suggest(Snapshot *snapshot, Buffer *why, const Nearest *nearest) {
    for (size_t i = 0; i < nearest->count; i++) {
        buffer_add_string(why, i ? ", " : " Nearest: ");
        snapshot_add_id(snapshot, why, nearest->best[i].ref);
    }
    buffer_add_string(why, nearest->count ? "\n" : " ");
}

static void list_namesakes(Snapshot *snapshot, Buffer *why, uint32_t first) {
    Slice name = snapshot->skills[first].name;
    buffer_format(
        why, "Several skills are named '%.*s'. Use one of these ids:", SLICE_ARGS(excerpt(name)));
    for (uint32_t i = first, count = 0; i < snapshot->reader.info.skills; i++)
        if (snapshot_shows(snapshot, i) && slice_equal(snapshot->skills[i].name, name) &&
            count++ < MAX_NAMESAKES) {
            buffer_add_byte(why, '\n');
            snapshot_add_id(snapshot, why, (skillrt_ref){SKILLRT_SKILL, i});
        }
}

static void explain(Snapshot *snapshot, const skillrt_query *view, Slice id, Match match,
                    Buffer *why) {
    Slice skill = id_split(id).skill;
    Nearest nearest = match.count
                          ? nearest_inside(snapshot, match.skill, slice_from(id, skill.size))
                          : nearest_skills(snapshot, view, excerpt(skill));
    buffer_format(why, "Nothing has the id '%.*s'.", SLICE_ARGS(excerpt(id)));
    suggest(snapshot, why, &nearest);
    buffer_add_string(why, match.count
                               ? "Call get on the skill with level \"summary\" to list its ids."
                               : "Call search to find a skill.");
}

bool lookup_visible(Snapshot *snapshot, const skillrt_query *view, Slice id, skillrt_ref *ref,
                    Buffer *why) {
    Slice inner = {0};
    Match match = match_start(snapshot, id, &inner);
    *ref = (skillrt_ref){SKILLRT_SKILL, match.skill};
    if (match.count == 1 && (!inner.size || find_inside(snapshot, match.skill, inner, ref)))
        return true;
    if (why && match.count > 1)
        list_namesakes(snapshot, why, match.skill);
    else if (why)
        explain(snapshot, view, id, match, why);
    return false;
}
