/* Writes a diff as text, Markdown or JSON. */
#include "compiler/tools/diff/diff.h"
#include "runtime/host/escape.h"

#include <inttypes.h>

static const struct {
    const char *key, *title;
} sections[ITEM_COUNT] = {
    {"skills", "Skills"}, {"files", "Files"}, {"atoms", "Atoms"}, {"edges", "Edges"}};

static const char *const change_names[CHANGE_COUNT] = {"", "added", "removed", "moved", "changed"};

typedef struct {
    const char *heading, *bullet; /* what each begins with */
    const char *after_heading;
    void (*add_id)(Buffer *out, Slice id);
} Style;

/* In a code span, fenced by more backticks than it holds, nothing is markup. */
static void add_code_span(Buffer *out, Slice id) {
    size_t ticks = 0;
    for (size_t i = 0; i < id.size; i++)
        ticks += id.data[i] == '`';
    buffer_add_repeated(out, '`', ticks + 1);
    buffer_add_repeated(out, ' ', ticks > 0);
    escape_terminal(out, id);
    buffer_add_repeated(out, ' ', ticks > 0);
    buffer_add_repeated(out, '`', ticks + 1);
}

static bool loses_name(const Change *change) {
    return change->is_breaking && change->type == CHANGE_CHANGED;
}

static void add_change(Buffer *out, const Style *style, const Change *change) {
    const Item *item = change->old ? change->old : change->new;
    buffer_format(out, "%s%s ", style->bullet, change_names[change->type]);
    style->add_id(out, item->id);
    if (change->type == CHANGE_MOVED) {
        buffer_add_string(out, " to ");
        style->add_id(out, change->new->id);
    }
    if (change->item_type == ITEM_EDGE)
        buffer_format(out, " (%s%s)", change->old && change->new ? "now " : "",
                      (change->new ? change->new : item)->origin);
    if (change->tokens)
        buffer_format(out, " (%+" PRId64 " token%s)", change->tokens,
                      change->tokens == 1 || change->tokens == -1 ? "" : "s");
    if (loses_name(change)) {
        buffer_add_string(out, ", no longer found as ");
        style->add_id(out, item->name);
    }
    buffer_add_string(out, change->is_breaking ? " [breaking]\n" : "\n");
}

static void add_heading(Buffer *out, const Style *style, const Diff *diff, ItemType item_type) {
    const char *separator = ": ";
    buffer_format(out, "%s%s", style->heading, sections[item_type].title);
    for (ChangeType type = CHANGE_ADDED; type < CHANGE_COUNT; type++)
        if (diff->counts[item_type][type]) {
            buffer_format(out, "%s%u %s", separator, diff->counts[item_type][type],
                          change_names[type]);
            separator = ", ";
        }
    buffer_add_string(out, "\n");
}

static const Change *add_section(Buffer *out, const Style *style, const Diff *diff,
                                 const Change *change) {
    ItemType item_type = change->item_type;
    add_heading(out, style, diff, item_type);
    for (const char *gap = style->after_heading;
         change <= &LAST(diff->changes) && change->item_type == item_type; change++) {
        if (change->is_implied)
            continue;
        buffer_add_string(out, gap);
        add_change(out, style, change);
        gap = "";
    }
    buffer_add_byte(out, '\n');
    return change;
}

static void add_diff(Buffer *out, const Style *style, const Diff *diff) {
    if (!diff->changes.count) {
        buffer_add_string(out, "No changes.\n");
        return;
    }
    for (const Change *change = diff->changes.items; change <= &LAST(diff->changes);)
        change = add_section(out, style, diff, change);
    buffer_format(out, "Tokens: %" PRId64 " to %" PRId64 " (%+" PRId64 "). Breaking changes: %u.\n",
                  diff->old.tokens, diff->new.tokens, diff->new.tokens - diff->old.tokens,
                  diff->breaking);
}

void add_diff_text(Buffer *out, const Diff *diff) {
    add_diff(out, &(Style){"", "  ", "", escape_terminal}, diff);
}

void add_diff_markdown(Buffer *out, const Diff *diff) {
    add_diff(out, &(Style){"### ", "- ", "\n", add_code_span}, diff);
}

static void put_edge(json_t *json, const Item *edge) {
    json_object_set_new(json, "from", json_from_slice(edge->ends[0]->id));
    json_object_set_new(json, "verb", json_from_string(edge->verb));
    json_object_set_new(json, "to", json_from_slice(edge->ends[1]->id));
    json_object_set_new(json, "origin", json_from_string(edge->origin));
}

static json_t *change_json(const Change *change) {
    const Item *item = change->new ? change->new : change->old;
    json_t *json = json_pack("{ss so sI sb sb}", "change", change_names[change->type], "id",
                             json_from_slice(item->id), "tokens", (json_int_t)change->tokens,
                             "breaking", change->is_breaking, "implied", change->is_implied);
    if (change->type == CHANGE_MOVED)
        json_object_set_new(json, "old_id", json_from_slice(change->old->id));
    if (loses_name(change))
        json_object_set_new(json, "lost_name", json_from_slice(change->old->name));
    if (change->item_type == ITEM_EDGE)
        put_edge(json, item);
    return json;
}

json_t *diff_json(const Diff *diff) {
    json_t *json = json_pack("{s{sI sI} sI}", "tokens", "old", (json_int_t)diff->old.tokens, "new",
                             (json_int_t)diff->new.tokens, "breaking", (json_int_t)diff->breaking);
    int failed = 0;
    for (ItemType item_type = 0; item_type < ITEM_COUNT; item_type++)
        failed |= json_object_set_new(json, sections[item_type].key, json_array());
    FOR_EACH (const Change, change, diff->changes)
        failed |= json_array_append_new(json_object_get(json, sections[change->item_type].key),
                                        change_json(change));
    if (failed)
        json_decref(json);
    return failed ? NULL : json;
}
