/* The tools that take a task: `search` lists the skills that match, `bundle` gives their text. */
#include "runtime/mcp/lookup.h"
#include "runtime/mcp/materialize.h"
#include "runtime/mcp/tools.h"

#include <stdlib.h>

#define DEFAULT_LIMIT 10
#define MAX_LIMIT 100
#define DESCRIPTION_SIZE 400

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
}

bool run_search(ToolCall *call) {
    Reader *reader = &call->snapshot->reader;
    skillrt_query query = call->settings->view;
    query.text = tool_string(call, "query").data;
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

#define MAX_HAVE 1000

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

static const skillrt_brief *bundle(ToolCall *call, const skillrt_budget *budget) {
    Reader *reader = &call->snapshot->reader;
    skillrt_query query = call->settings->view;
    query.text = tool_string(call, "query").data;
    const skillrt_brief *brief = NULL;
    if (!reader_check(reader, skillrt_bundle(reader->context, &query, budget, &brief)))
        return NULL;
    buffer_add(buffer_clear(&call->text), (Slice){brief->text, brief->text_size});
    return brief;
}

/* Returns the tokens that it takes to say where the files are. */
static uint64_t materialize_brief(ToolCall *call, const skillrt_brief *brief) {
    Buffer *note = buffer_clear(&call->note);
    for (size_t i = 0; i < brief->skill_count; i++) {
        uint32_t skill = brief->skills[i]->ref.index;
        if (reader_skill(&call->snapshot->reader, skill).files.count > 1)
            materialize(call->snapshot, call->settings->folder, skill, note);
    }
    return skillrt_tokens(note->data, note->size);
}

/* The paths count against the budget too, and are only known once the skills are. */
static const skillrt_brief *bundle_with_files(ToolCall *call, skillrt_budget budget) {
    for (uint64_t allowed = budget.tokens;;) {
        const skillrt_brief *brief = bundle(call, &budget);
        uint64_t for_paths = brief ? materialize_brief(call, brief) : 0;
        if (!for_paths || brief->tokens + for_paths <= allowed)
            return brief;
        if (for_paths >= allowed / 2 || budget.tokens == 1) {
            buffer_clear(&call->note);
            return brief;
        }
        budget.tokens = MIN(allowed - for_paths, budget.tokens - 1);
    }
}

bool run_bundle(ToolCall *call) {
    if (json_array_size(json_object_get(call->arguments, "have")) > MAX_HAVE) {
        buffer_format(&call->text, "The argument 'have' takes at most %d ids.", MAX_HAVE);
        return false;
    }
    Buffer storage = {0};
    const char **have = known_ids(call, &storage);
    skillrt_budget budget = {.size = sizeof budget, .have = have};
    budget.tokens = tool_number(call, "budget", (uint32_t)call->settings->budget);
    const skillrt_brief *brief = NULL;
    if (reader_check(&call->snapshot->reader, have ? SKILLRT_OK : SKILLRT_NO_MEMORY))
        brief = call->settings->folder ? bundle_with_files(call, budget) : bundle(call, &budget);
    if (brief && !brief->text_size)
        buffer_add_string(&call->text, brief->omitted_count ? "Nothing fits that budget."
                                                            : "Nothing new matches.");
    free(have);
    buffer_free(&storage);
    return true;
}
