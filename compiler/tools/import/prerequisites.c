/* Reads which tools each one needs first, and breaks any cycle among them. */
#include "compiler/tools/import/import.h"
#include "formats/text/directives.h"

#define PREREQUISITE_KEYS "depends_on depends-on dependsOn prerequisites"

static void add_prerequisite(Import *import, Tool *tool, Slice name) {
    FOR_EACH (const Prerequisite, known, tool->prerequisites)
        if (slice_equal(known->name, name))
            return;
    if (!name.size || slice_equal(name, tool->name))
        return;
    uint32_t target = map_get(&import->by_name, name);
    if (target == NONE)
        import_warn(import, "'%.*s' needs '%.*s', which is not a tool in the list",
                    SLICE_ARGS(tool->name), SLICE_ARGS(name));
    PUSH(import->arena, tool->prerequisites, (Prerequisite){.tool = target, .name = name});
}

static bool names_only_tools(const Import *import, Slice text) {
    for (Slice name; (name = take_listed(&text)).size;)
        if (map_get(&import->by_name, name) == NONE)
            return false;
    return true;
}

/* One string may be a name, a list of names, or a sentence, whose words are no tools. */
static void take_string(Import *import, Tool *tool, Slice text) {
    if (map_get(&import->by_name, text) != NONE)
        add_prerequisite(import, tool, text);
    else if (names_only_tools(import, text))
        for (Slice name; (name = take_listed(&text)).size;)
            add_prerequisite(import, tool, name);
    else
        while (text.size)
            add_prerequisite(import, tool, slice_trim(slice_take(&text, ',')));
}

static void take_value(Import *import, Tool *tool, const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++)
        take_value(import, tool, json_array_get(value, i));
    const json_t *name = json_object_get(value, "name");
    take_string(import, tool, json_slice(name ? name : value));
}

/* A key in _meta may have a prefix, as in "com.example/depends_on". */
static void take_keys(Import *import, Tool *tool, json_t *object) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at), *slash = strrchr(key, '/');
        if (slice_is_any(slice_of(slash ? slash + 1 : key), PREREQUISITE_KEYS))
            take_value(import, tool, json_object_iter_value(at));
    }
}

typedef struct {
    uint32_t next;   /* of its prerequisites */
    uint32_t caller; /* the tool to go back to */
    bool is_seen, is_on_path;
} Visit;

/* Depth first, and without recursion: a chain may be as long as the list. */
static void break_cycles_from(Import *import, Visit *visits, uint32_t at) {
    visits[at] = (Visit){.caller = NONE, .is_seen = true, .is_on_path = true};
    while (at != NONE) {
        Tool *tool = &import->tools.items[at];
        if (visits[at].next == tool->prerequisites.count) {
            visits[at].is_on_path = false;
            at = visits[at].caller;
            continue;
        }
        Prerequisite *need = &tool->prerequisites.items[visits[at].next++];
        need->closes_cycle = need->tool != NONE && visits[need->tool].is_on_path;
        if (need->closes_cycle)
            import_warn(import, "'%.*s' needs '%.*s', which closes a cycle; that becomes see-also",
                        SLICE_ARGS(tool->name), SLICE_ARGS(need->name));
        if (need->tool != NONE && !visits[need->tool].is_seen) {
            visits[need->tool] = (Visit){.caller = at, .is_seen = true, .is_on_path = true};
            at = need->tool;
        }
    }
}

void find_prerequisites(Import *import) {
    FOR_EACH (Tool, tool, import->tools) {
        take_keys(import, tool, tool->definition);
        take_keys(import, tool, json_object_get(tool->definition, "_meta"));
    }
    Visit *visits = NEW_ARRAY(import->arena, Visit, import->tools.count);
    for (uint32_t i = 0; i < import->tools.count; i++)
        if (!visits[i].is_seen)
            break_cycles_from(import, visits, i);
}
