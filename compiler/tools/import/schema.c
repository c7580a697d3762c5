#include "compiler/tools/import/schema.h"

#include "compiler/tools/import/quote.h"

#define MAX_PROPERTIES 200
#define MAX_DEPTH 3
#define MAX_REFERENCES 8
#define MAX_NAME_LENGTH 100
#define MAX_VALUE_LENGTH 300
#define MAX_DESCRIPTION_LENGTH 600

typedef struct {
    Arena *arena;
    json_t *root;
    Buffer out;
    uint32_t count;
} Listing;

/* Follows "$ref" within the schema, as in "#/$defs/Address". */
static json_t *resolved(const Listing *listing, json_t *schema) {
    for (int step = 0; step < MAX_REFERENCES; step++) {
        Slice rest = json_slice(json_object_get(schema, "$ref"));
        if (!slice_is(slice_take(&rest, '/'), "#"))
            break;
        for (schema = listing->root; rest.size;)
            schema = json_object_get(schema, arena_string(listing->arena, slice_take(&rest, '/')));
    }
    return schema;
}

static json_t *properties_of(const Listing *listing, json_t *schema) {
    return json_object_get(resolved(listing, schema), "properties");
}

Slice schema_names(Arena *arena, json_t *schema) {
    json_t *properties = properties_of(&(Listing){.arena = arena, .root = schema}, schema);
    Buffer names = arena_buffer(arena);
    void *at = json_object_iter(properties);
    for (int count = 0; at && count < MAX_PROPERTIES; count++) {
        Slice name = one_line(arena, slice_of(json_object_iter_key(at)), MAX_NAME_LENGTH);
        buffer_add_repeated(&names, ' ', names.size && name.size);
        for (size_t i = 0; i < name.size; i++)
            buffer_add_byte(&names, (char)(is_one_of(name.data[i], " ,") ? '_' : name.data[i]));
        at = json_object_iter_next(properties, at);
    }
    return buffer_slice(&names);
}

static void add_type(const Listing *listing, Buffer *out, json_t *schema, int depth) {
    schema = resolved(listing, schema);
    json_t *type = json_object_get(schema, "type"), *items = json_object_get(schema, "items");
    json_t *choices = json_is_array(type) ? type : json_object_get(schema, "anyOf");
    choices = choices ? choices : json_object_get(schema, "oneOf");
    if (json_is_string(schema) || json_is_string(type)) {
        buffer_add(out, json_slice(type ? type : schema));
        if (json_is_object(items) && depth < MAX_DEPTH) {
            buffer_add_string(out, " of ");
            add_type(listing, out, items, depth + 1);
        }
    } else if (json_array_size(choices) && depth < MAX_DEPTH) {
        for (size_t i = 0; i < json_array_size(choices) && out->size < MAX_VALUE_LENGTH; i++) {
            buffer_add_string(out, i ? " or " : "");
            add_type(listing, out, json_array_get(choices, i), depth + 1);
        }
    } else {
        buffer_add_string(out, "any");
    }
}

static void add_value(Listing *listing, const char *label, const json_t *value) {
    if (!value)
        return;
    Buffer text = arena_buffer(listing->arena);
    quote_json(&text, value, JSON_COMPACT);
    buffer_format(&listing->out, ", %s ", label);
    quote_code(&listing->out, one_line(listing->arena, buffer_slice(&text), MAX_VALUE_LENGTH));
}

static bool is_required(const json_t *parent, const char *name) {
    const json_t *names = json_object_get(parent, "required");
    for (size_t i = 0; i < json_array_size(names); i++)
        if (slice_is(json_slice(json_array_get(names, i)), name))
            return true;
    return false;
}

/* What stands beside a reference comes before what it refers to. */
static json_t *keyword(const Listing *listing, json_t *schema, const char *key) {
    json_t *value = json_object_get(schema, key);
    return value ? value : json_object_get(resolved(listing, schema), key);
}

static void add_property(Listing *listing, const char *path, json_t *schema, bool required) {
    Buffer *out = &listing->out, type = arena_buffer(listing->arena);
    add_type(listing, &type, schema, 0);
    buffer_add_string(out, "- ");
    quote_code(out, one_line(listing->arena, slice_of(path), MAX_VALUE_LENGTH));
    buffer_add_string(out, " (");
    quote_prose(out, one_line(listing->arena, buffer_slice(&type), MAX_NAME_LENGTH));
    buffer_add_string(out, required ? ", required" : "");
    add_value(listing, "one of", keyword(listing, schema, "enum"));
    add_value(listing, "default", keyword(listing, schema, "default"));
    Slice description =
        one_line(listing->arena, json_slice(keyword(listing, schema, "description")),
                 MAX_DESCRIPTION_LENGTH);
    buffer_add_string(out, description.size ? "): " : ")");
    quote_prose(out, description);
    buffer_add_byte(out, '\n');
}

static void add_properties(Listing *listing, json_t *schema, const char *prefix, int depth) {
    json_t *properties = properties_of(listing, schema);
    for (void *at = json_object_iter(properties); at && listing->count++ < MAX_PROPERTIES;
         at = json_object_iter_next(properties, at)) {
        const char *name = json_object_iter_key(at);
        const char *path = arena_format(listing->arena, "%s%s", prefix, name);
        json_t *property = json_object_iter_value(at), *items = keyword(listing, property, "items");
        add_property(listing, path, property, is_required(resolved(listing, schema), name));
        if (depth + 1 < MAX_DEPTH)
            add_properties(listing, items ? items : property,
                           arena_format(listing->arena, "%s%s.", path, items ? "[]" : ""),
                           depth + 1);
    }
}

Slice schema_list(Arena *arena, json_t *schema) {
    Listing listing = {.arena = arena, .root = schema, .out = arena_buffer(arena)};
    add_properties(&listing, schema, "", 0);
    if (listing.count > MAX_PROPERTIES)
        buffer_add_string(&listing.out, "- and more, in the tool's definition\n");
    return buffer_slice(&listing.out);
}
