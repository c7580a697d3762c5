/* Builds the tree from libyaml's events, trying again after each repair, and reads values from it.
 */
#include "compiler/syntax/yaml.h"

#include "compiler/support/map.h"
#include "compiler/syntax/yaml_repair.h"
#include "formats/text/utf8.h"
#include "runtime/host/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <yaml.h>

#define TEXT_OF(number) #number
#define LIMIT(number) TEXT_OF(number)

typedef struct {
    YamlNode *node;
    YamlNode *key; /* of a map, while it waits for its value */
    Map keys;      /* to indexes in `children` */
    ARRAY(YamlNode *) children;
    uint32_t weight_before, height;
    Slice anchor;
} Frame;

typedef struct {
    const YamlNode *node;
    uint32_t weight, height;
} Anchored;

typedef struct {
    Arena *arena, *scratch;
    const YamlDraft *draft;
    Yaml yaml;
    bool has_document;
    Frame frames[MAX_YAML_DEPTH];
    uint32_t depth, nodes;
    uint32_t text_weight; /* long text counts as several nodes, but only when an alias repeats it */
    uint32_t misread;     /* where libyaml took a character for syntax that is none, or NONE */
    Map anchor_names;
    ARRAY(Anchored) anchors;
    size_t mark_index, mark_offset; /* the last mark that was turned into bytes */
} Builder;

/* Building */

/* libyaml counts characters. */
static uint32_t offset_of(Builder *b, yaml_mark_t mark) {
    Slice text = b->draft->text;
    for (; b->mark_index > mark.index; b->mark_index--)
        while (utf8_is_continuation(text.data[--b->mark_offset]))
            continue;
    for (; b->mark_index < mark.index && b->mark_offset < text.size; b->mark_index++)
        utf8_next(text, &b->mark_offset);
    return b->draft->start + (uint32_t)b->mark_offset;
}

static void fail(Builder *b, uint32_t at, const char *error) {
    if (!b->yaml.error) {
        b->yaml.error = error;
        b->yaml.error_at = at;
    }
}

static void count_nodes(Builder *b, uint32_t at, uint32_t nodes, uint32_t height) {
    b->nodes += nodes;
    if (b->depth + height > MAX_YAML_DEPTH)
        fail(b, at, "it nests more than " LIMIT(MAX_YAML_DEPTH) " deep");
    else if (b->nodes > MAX_YAML_NODES)
        fail(b, at, "it has more than " LIMIT(MAX_YAML_NODES) " values");
    b->yaml.over_limit = b->yaml.error != NULL;
}

static void add_to_map(Builder *b, Frame *map, YamlNode *node) {
    if (!map->key) {
        if (node->type != YAML_SCALAR)
            fail(b, node->start, "a key must be text");
        map->key = node;
        return;
    }
    const YamlNode *key = node->key = map->key;
    map->key = NULL;
    uint32_t *index = map_at(b->scratch, &map->keys, key->text);
    if (*index == NONE) {
        *index = map->children.count;
        PUSH(b->scratch, map->children, node);
        return;
    }
    YamlNode **earlier = &map->children.items[*index];
    PUSH(b->arena, b->yaml.slips,
         (YamlSlip){YAML_DUPLICATE_KEY, key->start, key->end, (*earlier)->key->start, key->text});
    *earlier = node;
}

/* libyaml ends a name at a colon or question mark, and YAML 1.2 does not. */
static Slice name_of(Builder *b, uint32_t from, char sign, const yaml_char_t *name) {
    if (!name)
        return (Slice){0};
    Slice text = slice_range(b->draft->original, 0, b->draft->start + b->draft->text.size);
    size_t start = from + slice_find_byte(slice_from(text, from), sign) + 1;
    size_t end = start + strlen((const char *)name);
    if (end + 1 < text.size && is_one_of(text.data[end], ":?") &&
        !ascii_is_space(text.data[end + 1]))
        b->misread = (uint32_t)end;
    return slice_range(text, start, end);
}

static void attach(Builder *b, YamlNode *node, Slice anchor, uint32_t weight, uint32_t height) {
    if (anchor.size) {
        *map_at(b->scratch, &b->anchor_names, anchor) = b->anchors.count;
        PUSH(b->scratch, b->anchors, (Anchored){node, weight, height});
    }
    if (b->depth == 0) {
        b->yaml.root = node;
        return;
    }
    Frame *frame = &b->frames[b->depth - 1];
    frame->height = MAX(frame->height, height + 1);
    if (frame->node->type == YAML_MAP)
        add_to_map(b, frame, node);
    else
        PUSH(b->scratch, frame->children, node);
}

static YamlNode *new_node(Builder *b, YamlType type, const yaml_event_t *event) {
    YamlNode *node = NEW(b->arena, YamlNode);
    node->type = type;
    node->start = offset_of(b, event->start_mark);
    node->end = offset_of(b, event->end_mark);
    count_nodes(b, node->start, 1, type != YAML_SCALAR);
    return node;
}

static void add_scalar(Builder *b, const yaml_event_t *event) {
    YamlNode *node = new_node(b, YAML_SCALAR, event);
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag && strncmp(tag, "tag:yaml.org,2002:", strlen("tag:yaml.org,2002:")) != 0)
        fail(b, node->start, "a value that begins with '!' is a tag");
    Slice value = {(const char *)event->data.scalar.value, event->data.scalar.length};
    node->plain =
        tag ? strcmp(tag, YAML_STR_TAG) != 0 : event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    FOR_EACH (const YamlSlip, slip, b->draft->slips)
        if (slip->type == YAML_REQUOTED && slip->start == node->start) {
            value = yaml_requoted_value(b->scratch, b->draft, slip);
            node->plain = false;
            node->end = slip->end;
        }
    Buffer text = arena_buffer(b->scratch);
    utf8_add_repaired(&text, value);
    yaml_restore_line_breaks(text.data, text.size);
    /* In `{ ?a: b }` the key is "?a", but libyaml takes the `?` for a sign that a key follows. */
    const char *written = b->draft->original.data + node->start;
    if (node->start > b->draft->start && node->end > node->start && written[-1] == '?')
        b->misread = node->start - 1;
    if (node->plain && text.size && written[0] == '?')
        text.data[0] = '?';
    node->text = (Slice){arena_string(b->arena, buffer_slice(&text)), text.size};
    attach(b, node, name_of(b, node->start, '&', event->data.scalar.anchor), 1, 0);
}

/* The copy shares its children. Counting them keeps a later walk of the tree bounded. */
static void add_alias(Builder *b, const yaml_event_t *event) {
    uint32_t start = offset_of(b, event->start_mark);
    uint32_t index = map_get(&b->anchor_names, name_of(b, start, '*', event->data.alias.anchor));
    if (index == NONE) {
        fail(b, start, "a value that begins with '*' must name an earlier anchor");
        return;
    }
    Anchored anchored = b->anchors.items[index];
    YamlNode *node = arena_copy(b->arena, anchored.node, sizeof *node);
    node->start = start;
    node->end = offset_of(b, event->end_mark);
    node->key = node->next = NULL;
    count_nodes(b, start, anchored.weight + (uint32_t)(node->text.size / 64), anchored.height);
    attach(b, node, (Slice){0}, anchored.weight, anchored.height);
}

static void open_collection(Builder *b, YamlType type, const yaml_event_t *event,
                            const yaml_char_t *anchor) {
    Frame frame = {.weight_before = b->nodes + b->text_weight, .height = 1};
    frame.node = new_node(b, type, event);
    frame.anchor = name_of(b, frame.node->start, '&', anchor);
    if (!b->yaml.error)
        b->frames[b->depth++] = frame;
}

static void close_collection(Builder *b, const yaml_event_t *event) {
    Frame *frame = &b->frames[--b->depth];
    YamlNode **link = &frame->node->first;
    size_t text = 0;
    FOR_EACH (YamlNode *, child, frame->children) {
        *link = *child;
        link = &(*child)->next;
        text += (*child)->text.size + ((*child)->key ? (*child)->key->text.size : 0);
    }
    b->text_weight += (uint32_t)(text / 64);
    frame->node->end = offset_of(b, event->end_mark);
    attach(b, frame->node, frame->anchor, b->nodes + b->text_weight - frame->weight_before,
           frame->height);
}

static void take_event(Builder *b, const yaml_event_t *event) {
    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        if (b->has_document)
            fail(b, offset_of(b, event->start_mark), "a second YAML document begins here");
        b->has_document = true;
        break;
    case YAML_SCALAR_EVENT: add_scalar(b, event); break;
    case YAML_ALIAS_EVENT: add_alias(b, event); break;
    case YAML_SEQUENCE_START_EVENT:
        open_collection(b, YAML_LIST, event, event->data.sequence_start.anchor);
        break;
    case YAML_MAPPING_START_EVENT:
        open_collection(b, YAML_MAP, event, event->data.mapping_start.anchor);
        break;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT: close_collection(b, event); break;
    default: break;
    }
}

/* Returns where the construct that failed began, which may be lines before the error. */
static uint32_t take_error(Builder *b, const yaml_parser_t *parser) {
    if (parser->error == YAML_MEMORY_ERROR)
        arena_exhausted(b->arena);
    uint32_t at = parser->error == YAML_READER_ERROR
                      ? b->draft->start + (uint32_t)parser->problem_offset
                      : offset_of(b, parser->problem_mark);
    /* libyaml misses a key's colon only on the next line. */
    if (parser->context && strstr(parser->context, "simple key"))
        fail(b, offset_of(b, parser->context_mark),
             "this line has no key, and is not indented under one");
    fail(b, at, parser->problem);
    bool is_open = parser->context && !strstr(parser->context, "block");
    return is_open ? offset_of(b, parser->context_mark) : at;
}

static uint32_t build(Builder *b) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        arena_exhausted(b->arena);
    yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser, (const unsigned char *)b->draft->text.data,
                                 b->draft->text.size);
    uint32_t cause = NONE;
    for (bool ended = false; !ended && !b->yaml.error && b->misread == NONE;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            cause = take_error(b, &parser);
            break;
        }
        take_event(b, &event);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return MIN(cause, b->yaml.error_at);
}

/* Whether the draft has changed, and is worth another parse. */
static bool repair(Builder *b, YamlDraft *draft, uint32_t cause) {
    if (b->misread != NONE)
        yaml_draft_hide(draft, b->misread);
    else if (!b->yaml.error || b->yaml.over_limit ||
             !yaml_draft_repair(b->scratch, draft, cause, b->yaml.error_at))
        return false;
    if (draft->repairs <= MAX_YAML_REPAIRS)
        return true;
    b->yaml.error = "it has more than " LIMIT(MAX_YAML_REPAIRS) " values that need quotes";
    b->yaml.error_at = b->misread != NONE ? b->misread : cause;
    b->yaml.over_limit = true;
    return false;
}

Yaml yaml_read(Arena *arena, Arena *scratch, Slice text, uint32_t start, uint32_t end) {
    if (end - start > MAX_YAML_SIZE)
        return (Yaml){.error = "it is larger than 256 KiB", .error_at = start, .over_limit = true};
    YamlDraft draft = yaml_draft_new(scratch, text, start, end);
    Builder b;
    do
        b = (Builder){arena, scratch, .draft = &draft, .misread = NONE};
    while (repair(&b, &draft, build(&b)));
    FOR_EACH (const YamlSlip, slip, draft.slips)
        PUSH(arena, b.yaml.slips, *slip);
    if (b.yaml.error)
        b.yaml.root = NULL;
    return b.yaml;
}

/* Values, typed by YAML 1.2's core schema */

#define BOOLEANS "true True TRUE false False FALSE"

static const YamlNode *find_child(const YamlNode *map, Slice key) {
    if (!map || map->type != YAML_MAP)
        return NULL;
    const YamlNode *child = map->first;
    while (child && !slice_equal(child->key->text, key))
        child = child->next;
    return child;
}

const YamlNode *yaml_child(const YamlNode *map, const char *key) {
    return find_child(map, slice_of(key));
}

const YamlNode *yaml_descend(const YamlNode *map, const char *dotted_path) {
    for (Slice rest = slice_of(dotted_path); rest.size;)
        map = find_child(map, slice_take(&rest, '.'));
    return map;
}

static bool is_spelled(const YamlNode *node, const char *spellings) {
    for (Slice rest = slice_of(spellings); node->plain && rest.size;)
        if (slice_equal(node->text, slice_take(&rest, ' ')))
            return true;
    return false;
}

static bool is_null(const YamlNode *node) {
    return node->plain && (node->text.size == 0 || is_spelled(node, "~ null Null NULL"));
}

Slice yaml_text(const YamlNode *scalar) {
    return scalar && scalar->type == YAML_SCALAR && !is_null(scalar) ? scalar->text : SLICE("");
}

/* Hosts are lenient here, and so is this; the JSON keeps YAML's own type. */
bool yaml_is_true(const YamlNode *scalar) {
    return slice_is_any(yaml_text(scalar), "true yes on");
}

static bool consists_of(const char *text, const char *characters) {
    return *text && text[strspn(text, characters)] == '\0';
}

/* NULL if the text is not a number, or one that JSON cannot hold. */
static json_t *number_from(const char *text) {
    int base = 10;
    if (strncmp(text, "0x", 2) == 0 && consists_of(text + 2, "0123456789abcdefABCDEF"))
        base = 16;
    else if (strncmp(text, "0o", 2) == 0 && consists_of(text + 2, "01234567"))
        base = 8;
    else if (!consists_of(text, "0123456789+-.eE"))
        return NULL;
    char *end = NULL;
    errno = 0;
    long long whole = strtoll(base == 10 ? text : text + 2, &end, base);
    if (!*end && !errno)
        return json_integer(whole);
    double real = base == 10 ? strtod(text, &end) : NAN;
    return !*end && isfinite(real) ? json_real(real) : NULL;
}

static json_t *scalar_json(const YamlNode *node) {
    if (is_null(node))
        return json_null();
    if (is_spelled(node, BOOLEANS))
        return json_boolean(yaml_is_true(node));
    json_t *number = node->plain ? number_from(node->text.data) : NULL;
    return number ? number : json_from_slice(node->text);
}

bool yaml_is_typed(const YamlNode *scalar) {
    if (!yaml_text(scalar).size || !scalar->plain)
        return false;
    json_t *number = number_from(scalar->text.data);
    bool is_number = number != NULL;
    json_decref(number);
    return is_number || is_spelled(scalar, BOOLEANS);
}

bool yaml_fits_json(const YamlNode *node, Slice text) {
    for (const YamlNode *child = node->first; child; child = child->next)
        if (!yaml_fits_json(child, text))
            return false;
    bool is_replaced = slice_contains(node->text, SLICE("\uFFFD")) &&
                       slice_contains(slice_range(text, node->start, node->end), SLICE("\\"));
    return !is_replaced && !(node->plain && slice_is_any(node->text, ".inf -.inf +.inf .nan"));
}

static json_t *node_json(const YamlNode *node) {
    if (node->type == YAML_SCALAR)
        return scalar_json(node);
    json_t *json = node->type == YAML_MAP ? json_object() : json_array();
    for (const YamlNode *child = node->first; json && child; child = child->next)
        if (node->type == YAML_MAP
                ? json_object_set_new(json, child->key->text.data, node_json(child))
                : json_array_append_new(json, node_json(child))) {
            json_decref(json);
            return NULL;
        }
    return json;
}

void yaml_add_json(Buffer *out, const YamlNode *node) {
    json_t *json = node_json(node);
    json_add_exact(out, json);
    json_decref(json);
}
