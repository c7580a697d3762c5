/* Reads values out of the tree, typed by YAML 1.2's core schema. */
#include "compiler/syntax/yaml.h"

#include "runtime/host/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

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
