/* Writes a diff as text, Markdown or JSON. */
#include "compiler/tools/diff/diff.h"
#include "compiler/tools/import/quote.h"
#include "runtime/host/escape.h"

#include <inttypes.h>

#define MAX_QUERY_LENGTH 200

static const struct {
    const char *key, *title;
} sections[ITEM_COUNT] = {
    {"skills", "Skills"}, {"files", "Files"}, {"atoms", "Atoms"}, {"edges", "Edges"}};

static const char *const change_names[CHANGE_COUNT] = {"", "added", "removed", "moved", "changed"};

typedef struct {
    Arena *arena;
    Buffer *out;
    const Diff *diff;
    DiffStyle style;
    Buffer heading; /* of the section; it is printed with the first line */
} Printer;

static void add(Printer *p, const char *text) {
    buffer_add_string(p->out, text);
}

/* Anything that a skill's author wrote. */
static void add_quoted(Printer *p, Slice text) {
    Buffer line = arena_buffer(p->arena);
    escape_terminal(&line, text);
    (p->style.is_markdown ? quote_code : buffer_add)(p->out, buffer_slice(&line));
}

static void add_heading(Printer *p) {
    if (p->heading.size)
        buffer_format(p->out, p->style.is_markdown ? "%s### %s\n\n" : "%s%s\n",
                      p->out->size ? "\n" : "", buffer_string(&p->heading));
    buffer_clear(&p->heading);
}

static void begin_section(Printer *p, const char *title) {
    buffer_add_string(buffer_clear(&p->heading), title);
}

static void begin_line(Printer *p, unsigned depth) {
    add_heading(p);
    buffer_add_repeated(p->out, ' ', 2 * (size_t)(depth + !p->style.is_markdown));
    add(p, p->style.is_markdown ? "- " : "");
}

static bool loses_name(const Change *change) {
    return change->loses_id && change->type == CHANGE_CHANGED;
}

static void add_count(Printer *p, uint32_t count, const char *one, const char *many) {
    if (count)
        buffer_format(p->out, ", %u %s", count, count == 1 ? one : many);
}

static void add_change(Printer *p, const Change *change) {
    const Item *item = change->old ? change->old : change->new;
    begin_line(p, 0);
    buffer_format(p->out, "%s ", change_names[change->type]);
    add_quoted(p, item->id);
    if (change->type == CHANGE_MOVED) {
        add(p, " to ");
        add_quoted(p, change->new->id);
    }
    if (change->item_type == ITEM_EDGE)
        buffer_format(p->out, " (%s%s)", change->old && change->new ? "now " : "",
                      (change->new ? change->new : item)->origin);
    if (change->tokens)
        buffer_format(p->out, " (%+" PRId64 " token%s)", change->tokens,
                      change->tokens == 1 || change->tokens == -1 ? "" : "s");
    add_count(p, change->keys.count, "frontmatter key", "frontmatter keys");
    add_count(p, change->gains.count, "new capability", "new capabilities");
    add(p, change->has_new_licence ? ", licence" : "");
    if (loses_name(change)) {
        add(p, ", no longer found as ");
        add_quoted(p, item->name);
    }
    add(p, change->is_breaking ? " [breaking]\n" : "\n");
}

static void add_items(Printer *p, ItemType item_type) {
    const char *separator = ": ";
    begin_section(p, sections[item_type].title);
    for (ChangeType type = CHANGE_ADDED; type < CHANGE_COUNT; type++)
        if (p->diff->counts[item_type][type]) {
            buffer_format(&p->heading, "%s%u %s", separator, p->diff->counts[item_type][type],
                          change_names[type]);
            separator = ", ";
        }
    FOR_EACH (const Change, change, p->diff->changes)
        if (change->item_type == item_type && !change->is_implied &&
            (item_type != ITEM_ATOM || change->is_breaking || p->style.lists_atoms))
            add_change(p, change);
}

static void add_value(Printer *p, const char *label, Slice value, const char *if_empty) {
    begin_line(p, 1);
    add(p, label);
    if (value.size)
        add_quoted(p, value);
    buffer_format(p->out, "%s\n", value.size ? "" : if_empty);
}

static void add_skill_line(Printer *p, const Change *change, Slice key) {
    begin_line(p, 0);
    add_quoted(p, change->new->id);
    if (key.size) {
        add(p, ": ");
        add_quoted(p, key);
    }
    add(p, "\n");
}

static void add_frontmatter(Printer *p) {
    begin_section(p, "Frontmatter");
    FOR_EACH (const Change, change, p->diff->changes)
        FOR_EACH (const KeyChange, key, change->keys) {
            add_skill_line(p, change, key->key);
            add_value(p, "was ", key->old, "not set");
            add_value(p, "now ", key->new, "not set");
        }
}

static void add_gains(Printer *p) {
    begin_section(p, "New capabilities");
    FOR_EACH (const Change, change, p->diff->changes)
        FOR_EACH (const Gain, gain, change->gains) {
            if (gain == change->gains.items)
                add_skill_line(p, change, SLICE(""));
            begin_line(p, 1);
            buffer_format(p->out, "%s ", capability_names[gain->kind].noun);
            add_quoted(p, gain->capability.name);
            add(p, " (");
            add_quoted(p, slice_of(gain->capability.file));
            buffer_format(p->out, ":%u)\n", gain->capability.line);
        }
}

static void add_licences(Printer *p) {
    begin_section(p, "Changed licence files");
    FOR_EACH (const Change, change, p->diff->changes)
        if (change->has_new_licence) {
            add_skill_line(p, change, SLICE(""));
            add_value(p, "was ", change->old_licence, "none");
            add_value(p, "now ", change->new_licence, "none");
        }
}

static void add_answers(Printer *p) {
    begin_section(p, arena_format(p->arena, "Queries that get another skill: %u of %u",
                                  p->diff->new_answers.count, p->diff->query_count));
    if (p->diff->query_count)
        add_heading(p);
    FOR_EACH (const NewAnswer, answer, p->diff->new_answers) {
        begin_line(p, 0);
        add_quoted(p, one_line(p->arena, answer->query, MAX_QUERY_LENGTH));
        add(p, "\n");
        add_value(p, "was ", answer->old ? answer->old->id : SLICE(""), "no skill");
        add_value(p, "now ", answer->new ? answer->new->id : SLICE(""), "no skill");
    }
}

static void add_text(Printer *p) {
    Buffer all = arena_buffer(p->arena);
    FOR_EACH (const Change, change, p->diff->changes)
        escape_terminal_lines(&all, change->patch);
    if (!all.size)
        return;
    begin_section(p, "Text");
    add_heading(p);
    if (p->style.is_markdown)
        quote_fenced(p->out, "diff", slice_range(buffer_slice(&all), 0, all.size - 1));
    else
        buffer_add(p->out, buffer_slice(&all));
}

void add_diff_text(Arena *arena, Buffer *out, const Diff *diff, DiffStyle style) {
    Printer p = {arena, out, diff, style, arena_buffer(arena)};
    add(&p, diff->changes.count ? "" : "No changes.\n");
    add_items(&p, ITEM_SKILL);
    add_frontmatter(&p);
    add_gains(&p);
    add_licences(&p);
    add_answers(&p);
    for (ItemType item_type = ITEM_FILE; item_type < ITEM_COUNT; item_type++)
        add_items(&p, item_type);
    add_text(&p);
    if (diff->changes.count)
        buffer_format(out,
                      "\nTokens: %" PRId64 " to %" PRId64 " (%+" PRId64
                      "). Breaking changes: %u. New capabilities: %u.\n",
                      diff->old.tokens, diff->new.tokens, diff->new.tokens - diff->old.tokens,
                      diff->listed_breaking, diff->gains);
}

static void put_edge(json_t *json, const Item *edge) {
    json_object_set_new(json, "from", json_from_slice(edge->ends[0]->id));
    json_object_set_new(json, "verb", json_from_string(edge->verb));
    json_object_set_new(json, "to", json_from_slice(edge->ends[1]->id));
    json_object_set_new(json, "origin", json_from_string(edge->origin));
}

static json_t *parsed(Slice value) {
    return value.size ? json_loadb(value.data, value.size, JSON_DECODE_ANY, NULL) : json_null();
}

static json_t *text_or_null(Slice text) {
    return text.size ? json_from_slice(text) : json_null();
}

static void put_review(json_t *json, const Change *change) {
    json_t *keys = json_array(), *gains = json_array();
    FOR_EACH (const KeyChange, key, change->keys)
        json_array_append_new(keys, json_pack("{so so so}", "key", json_from_slice(key->key), "old",
                                              parsed(key->old), "new", parsed(key->new)));
    FOR_EACH (const Gain, gain, change->gains) {
        json_t *each = capability_json(&gain->capability);
        json_object_set_new(each, "kind", json_string(capability_names[gain->kind].noun));
        json_array_append_new(gains, each);
    }
    json_object_set_new(json, "frontmatter", keys);
    json_object_set_new(json, "capabilities", gains);
    if (change->has_new_licence)
        json_object_set_new(json, "licence",
                            json_pack("{so so}", "old", text_or_null(change->old_licence), "new",
                                      text_or_null(change->new_licence)));
}

static json_t *change_json(const Change *change) {
    const Item *item = change->new ? change->new : change->old;
    json_t *json =
        json_pack("{ss so sI sb sb sb}", "change", change_names[change->type], "id",
                  json_from_slice(item->id), "tokens", (json_int_t)change->tokens, "breaking",
                  change->is_breaking, "lost_id", change->loses_id, "implied", change->is_implied);
    if (change->type == CHANGE_MOVED)
        json_object_set_new(json, "old_id", json_from_slice(change->old->id));
    if (loses_name(change))
        json_object_set_new(json, "lost_name", json_from_slice(change->old->name));
    if (change->patch.size)
        json_object_set_new(json, "patch", json_from_slice(change->patch));
    if (change->item_type == ITEM_SKILL)
        put_review(json, change);
    if (change->item_type == ITEM_EDGE)
        put_edge(json, item);
    return json;
}

static json_t *answers_json(const Diff *diff) {
    json_t *list = json_array();
    FOR_EACH (const NewAnswer, answer, diff->new_answers)
        json_array_append_new(
            list, json_pack("{so so so}", "query", json_from_slice(answer->query), "old",
                            text_or_null(answer->old ? answer->old->id : SLICE("")), "new",
                            text_or_null(answer->new ? answer->new->id : SLICE(""))));
    return list;
}

json_t *diff_json(const Diff *diff) {
    json_t *json =
        json_pack("{s{sI sI} sI sI sI}", "tokens", "old", (json_int_t)diff->old.tokens, "new",
                  (json_int_t)diff->new.tokens, "breaking", (json_int_t)diff->breaking, "lost_ids",
                  (json_int_t)diff->lost_ids, "capabilities", (json_int_t)diff->gains);
    int failed = 0;
    for (ItemType item_type = 0; item_type < ITEM_COUNT; item_type++)
        failed |= json_object_set_new(json, sections[item_type].key, json_array());
    FOR_EACH (const Change, change, diff->changes)
        failed |= json_array_append_new(json_object_get(json, sections[change->item_type].key),
                                        change_json(change));
    if (diff->query_count)
        failed |= json_object_set_new(json, "queries", answers_json(diff));
    if (failed)
        json_decref(json);
    return failed ? NULL : json;
}
