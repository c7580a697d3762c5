/* The tools that take a task: `search` lists the skills that match, `bundle` gives their text. */
#include "runtime/mcp/lookup.h"
#include "runtime/mcp/tools.h"

#include <stdlib.h>

#define DEFAULT_LIMIT 10
#define MAX_LIMIT 100
#define DESCRIPTION_SIZE 400
#define MAX_HAVE 1000
#define MAX_EARLIER 8

typedef const char *Turns[MAX_EARLIER + 1];

/* Of many earlier turns, the last count. */
static skillrt_query query_of(const ToolCall *call, Turns earlier) {
    skillrt_query query = call->settings->view;
    query.text = tool_string(call, "query").data;
    const json_t *turns = json_object_get(call->arguments, "earlier");
    size_t given = json_array_size(turns), count = MIN(given, MAX_EARLIER);
    for (size_t i = 0; i <= count; i++)
        earlier[i] = json_string_value(json_array_get(turns, given - count + i));
    query.earlier = earlier;
    const json_t *least = json_object_get(call->arguments, "min_confidence");
    if (json_is_number(least))
        set_min_confidence(&query, json_number_value(least));
    return query;
}

static void add_hit(ToolCall *call, const skillrt_hit *hit) {
    Snapshot *snapshot = call->snapshot;
    buffer_add(&call->text, SLICE("- "));
    snapshot_add_id(snapshot, &call->text, (skillrt_ref){SKILLRT_SKILL, hit->skill});
    if (snapshot_shows(snapshot, hit->required_by)) {
        buffer_add(&call->text, SLICE(" (required by "));
        snapshot_add_id(snapshot, &call->text, (skillrt_ref){SKILLRT_SKILL, hit->required_by});
        buffer_add_byte(&call->text, ')');
    }
    tool_add_description(call, hit->skill, DESCRIPTION_SIZE);
    buffer_format(&call->text, " (confidence %.2f)\n", hit->confidence);
}

bool run_search(ToolCall *call) {
    Reader *reader = &call->snapshot->reader;
    Turns earlier;
    skillrt_query query = query_of(call, earlier);
    query.limit = MIN(tool_number(call, "limit", DEFAULT_LIMIT), MAX_LIMIT);
    const skillrt_hit *const *hits = NULL;
    size_t count = 0;
    reader_check(reader, skillrt_search(reader->context, &query, &hits, &count));
    for (size_t i = 0; i < count; i++)
        if (snapshot_shows(call->snapshot, hits[i]->skill))
            add_hit(call, hits[i]);
    if (!call->text.size)
        buffer_add_string(&call->text, "No skill matches.");
    return true;
}

/* The ids that the agent has, in full. One that an earlier artifact gave may be gone by now. */
static const char **known_ids(ToolCall *call, Buffer *storage) {
    const json_t *given = json_object_get(call->arguments, "have");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(given); i++) {
        skillrt_ref ref;
        Slice id = slice_of(json_string_value(json_array_get(given, i)));
        if (!lookup_visible(call->snapshot, &call->settings->view, id, &ref, NULL))
            continue;
        buffer_add_string(storage, reader_id(&call->snapshot->reader, ref.type, ref.index));
        buffer_add_byte(storage, '\0');
        count++;
    }
    const char **ids = storage->failed ? NULL : calloc(count + 1, sizeof *ids);
    const char *next = storage->data;
    for (size_t i = 0; ids && i < count; next += strlen(next) + 1)
        ids[i++] = next;
    return ids;
}

static void add_bundle(ToolCall *call, const char **have) {
    Turns earlier;
    skillrt_query query = query_of(call, earlier);
    skillrt_budget budget = {sizeof budget, .have = have,
                             .delivered = tool_string(call, "delivered").data};
    budget.tokens = tool_number(call, "budget", (uint32_t)call->settings->budget);
    const skillrt_brief *brief =
        reader_bundle(&call->snapshot->reader, &query, budget, call->settings->folder, &call->note);
    if (!brief)
        return;
    buffer_append(&call->text, brief->text, brief->text_size);
    if (!brief->text_size)
        buffer_add_string(&call->text, brief->omitted_count ? "Nothing fits that budget."
                                                            : "Nothing new matches.");
    if (brief->skill_count)
        buffer_format(&call->note, "delivered: %s\n", brief->delivered);
}

bool run_bundle(ToolCall *call) {
    if (json_array_size(json_object_get(call->arguments, "have")) > MAX_HAVE) {
        buffer_format(&call->text, "The argument 'have' takes at most %d ids.", MAX_HAVE);
        return false;
    }
    Buffer storage = {0};
    const char **have = known_ids(call, &storage);
    if (reader_check(&call->snapshot->reader, have ? SKILLRT_OK : SKILLRT_NO_MEMORY))
        add_bundle(call, have);
    free(have);
    buffer_free(&storage);
    return true;
}
