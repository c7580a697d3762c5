/* Failures and JSON, for the steps that load a model. */
#include "compiler/passes/embed/loader.h"

#include "formats/text/utf8.h"

#define MAX_QUOTED_SIZE 60

bool loader_refuse(Loader *loader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vformat(&loader->scratch, format, arguments);
    va_end(arguments);
    loader->result.status = EXIT_BAD_INPUT;
    loader->result.error = arena_format(loader->arena, "%s: %s", loader->path, cause);
    return false;
}

static char *printable(Loader *loader, Slice text) {
    char *copy = arena_string(&loader->scratch, text);
    for (char *c = copy; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = '?';
    return copy;
}

const char *loader_quote(Loader *loader, const char *text) {
    Slice start = slice_range(slice_of(text), 0, MAX_QUOTED_SIZE);
    return arena_format(&loader->scratch, "\"%s\"", printable(loader, start));
}

static json_t *parse(Loader *loader, Slice text) {
    json_error_t error;
    json_t *root = json_loadb(text.size ? text.data : "", text.size, 0, &error);
    if (root ? json_array_append_new(loader->documents, root) != 0
             : json_error_code(&error) == json_error_out_of_memory)
        arena_exhausted(&loader->scratch);
    if (!root)
        loader_refuse(loader, "invalid JSON at line %d, column %d: %s", error.line, error.column,
                      printable(loader, slice_of(error.text)));
    return root;
}

static bool is_readable(Loader *loader, Slice text) {
    if (slice_starts_with(text, SLICE("\xFF\xFE")) || slice_starts_with(text, SLICE("\xFE\xFF")))
        return loader_refuse(loader, "the JSON is in UTF-16; save it as UTF-8");
    return text.size <= MAX_MODEL_JSON_SIZE ||
           loader_refuse(loader, "holds more than %u MiB of JSON", MAX_MODEL_JSON_SIZE >> 20);
}

json_t *loader_parse_object(Loader *loader, Slice text) {
    if (slice_starts_with(text, SLICE(UTF8_BOM)))
        text = slice_from(text, strlen(UTF8_BOM));
    json_t *root = is_readable(loader, text) ? parse(loader, text) : NULL;
    if (root && !json_is_object(root)) {
        loader_refuse(loader, "the JSON is not an object");
        return NULL;
    }
    return root;
}

bool is_count(const json_t *value, uint64_t most) {
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           (uint64_t)json_integer_value(value) <= most;
}
