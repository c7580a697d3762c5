/* Finds the tools in a file, however it was saved: a result, a response, an array, or pages. */
#include "compiler/support/disk.h"
#include "compiler/syntax/encoding.h"
#include "compiler/tools/import/batch.h"
#include "compiler/tools/import/import.h"
#include "formats/text/utf8.h"
#include "runtime/host/json_tolerant.h"

#include <errno.h>

#define MAX_LIST_SIZE (256U << 20)

void import_warn(const Import *import, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(import->arena, format, arguments);
    va_end(arguments);
    print_warning(import->arguments, "%s: %s", import->path, message);
}

static ExitStatus refuse_syntax(const Import *import, Slice before, const char *cause) {
    size_t line = 1, start = 0;
    for (size_t at = 0; at + 1 < before.size; at++)
        if (before.data[at] == '\n') {
            line++;
            start = at + 1;
        }
    return command_error(import->arguments, EXIT_BAD_INPUT, "%s:%zu:%zu: not JSON: %s",
                         import->path, line, utf8_length(slice_from(before, start)), cause);
}

static ExitStatus parse_documents(Import *import, Slice text) {
    for (Slice rest = slice_trim_start(text); rest.size; rest = slice_trim_start(rest)) {
        json_error_t error;
        json_t *value = json_load_wide(rest, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &error);
        size_t end = text.size - rest.size + (size_t)error.position;
        if (!value)
            return refuse_syntax(import, slice_range(text, 0, end), error.text);
        if (json_array_append_new(import->documents, value) != 0)
            arena_exhausted(import->arena);
        rest = slice_from(text, end);
    }
    return EXIT_OK;
}

typedef struct {
    Import *import;
    uint32_t entries; /* seen so far, repeats included */
    bool has_list, has_more;
    Slice server_error; /* the message of an error response */
    ExitStatus status;
} ToolSearch;

static void take_tool(ToolSearch *search, json_t *definition) {
    Import *import = search->import;
    Slice name = json_slice(json_object_get(definition, "name"));
    search->entries++;
    if (!name.size) {
        search->status = command_error(import->arguments, EXIT_BAD_INPUT,
                                       "%s: tool number %u has no \"name\"; nothing is written",
                                       import->path, search->entries);
        return;
    }
    uint32_t *first = map_at(import->arena, &import->by_name, name);
    if (*first == NONE)
        *first = import->tools.count;
    else if (json_equal(import->tools.items[*first].definition, definition))
        return;
    else
        import_warn(import, "several tools are named '%.*s'; each gets a skill", SLICE_ARGS(name));
    PUSH(import->arena, import->tools, (Tool){.definition = definition, .name = name});
}

/* A log of the connection holds other messages too. */
static void find_in(ToolSearch *search, json_t *value, bool is_listed) {
    json_t *tools = json_object_get(value, "tools"), *result = json_object_get(value, "result");
    json_t *error = json_object_get(value, "error");
    if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value) && search->status == EXIT_OK; i++)
            find_in(search, json_array_get(value, i), true);
    } else if (json_is_array(tools)) {
        search->has_list = true;
        search->has_more = json_is_string(json_object_get(value, "nextCursor"));
        for (size_t i = 0; i < json_array_size(tools) && search->status == EXIT_OK; i++)
            take_tool(search, json_array_get(tools, i));
    } else if (result) {
        find_in(search, result, false);
    } else if (json_is_object(error)) {
        search->server_error = json_slice(json_object_get(error, "message"));
    } else if (!json_object_get(value, "jsonrpc") &&
               (is_listed || json_object_get(value, "inputSchema"))) {
        take_tool(search, value);
    }
}

static ExitStatus find_tools(Import *import) {
    ToolSearch search = {.import = import};
    for (size_t i = 0; i < json_array_size(import->documents) && search.status == EXIT_OK; i++)
        find_in(&search, json_array_get(import->documents, i), false);
    if (search.status != EXIT_OK)
        return search.status;
    if (!import->tools.count && search.server_error.size)
        return command_error(import->arguments, EXIT_BAD_INPUT,
                             "%s: it holds the server's error, not tools: %.*s", import->path,
                             SLICE_ARGS(search.server_error));
    if (!import->tools.count)
        return command_error(import->arguments, EXIT_BAD_INPUT, "%s: %s", import->path,
                             search.has_list ? "its list of tools is empty"
                                             : "it holds no result of tools/list");
    if (search.has_more)
        import_warn(import, "the list ends with a nextCursor, so the server has more tools; add "
                            "its later pages to the file");
    return EXIT_OK;
}

ExitStatus read_tools(Import *import) {
    Slice bytes;
    const char *path = strcmp(import->path, "-") == 0 ? "/dev/stdin" : import->path;
    int error = read_file(import->arena, path, MAX_LIST_SIZE, &bytes);
    if (error == EFBIG)
        return command_error(import->arguments, EXIT_BAD_INPUT, "%s: it is larger than %u MiB",
                             import->path, MAX_LIST_SIZE >> 20);
    if (error)
        return command_error(import->arguments, EXIT_IO, "cannot read %s: %s", import->path,
                             strerror(error));
    Slice text = decode_text(import->arena, bytes);
    char *copy = arena_string(import->arena, text);
    json_mend_surrogates(copy, text.size);
    ExitStatus status = parse_documents(import, (Slice){copy, text.size});
    return status == EXIT_OK ? find_tools(import) : status;
}
