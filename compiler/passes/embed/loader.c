#include "compiler/passes/embed/loader.h"

#include "compiler/support/disk.h"
#include "formats/text/utf8.h"

#include <errno.h>
#include <sys/stat.h>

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

static bool fail_to_read(Loader *loader, int error) {
    loader_refuse(loader, "%s", strerror(error));
    loader->result.status = EXIT_IO;
    return false;
}

static const char *path_of(Loader *loader, const char *name) {
    if (!loader->folder)
        return name;
    const char *slash = slice_ends_with(slice_of(loader->folder), SLICE("/")) ? "" : "/";
    return arena_format(&loader->scratch, "%s%s%s", loader->folder, slash, name);
}

static const ModelFile *find_file(const ModelFile *files, const char *name) {
    while (files->name && strcmp(files->name, name) != 0)
        files++;
    return files->name ? files : NULL;
}

/* A dangling link counts, so that a file which a download has lost is not taken for absent. */
bool loader_has(Loader *loader, const char *name) {
    struct stat status;
    return loader->folder ? lstat(path_of(loader, name), &status) == 0
                          : find_file(loader->files, name) != NULL;
}

static bool read_from_disk(Loader *loader, uint32_t limit, Slice *bytes) {
    struct stat status;
    if (stat(loader->path, &status) == 0 && !S_ISREG(status.st_mode))
        return loader_refuse(loader, "not a regular file");
    int error = read_file(&loader->scratch, loader->path, limit, bytes);
    if (error == EFBIG)
        return loader_refuse(loader, "larger than the limit of %u MiB", limit >> 20);
    return !error || fail_to_read(loader, error);
}

bool loader_read(Loader *loader, const char *name, uint32_t limit, Slice *bytes) {
    loader->path = path_of(loader, name);
    const ModelFile *file = loader->folder ? NULL : find_file(loader->files, name);
    if (file)
        *bytes = file->bytes;
    else if (!(loader->folder ? read_from_disk(loader, limit, bytes)
                              : fail_to_read(loader, ENOENT)))
        return false;
    return !slice_starts_with(*bytes, SLICE("version https://git-lfs")) ||
           loader_refuse(loader, "this is a Git LFS pointer; fetch the file with `git lfs pull`");
}

static bool is_readable(Loader *loader, Slice text) {
    if (slice_starts_with(text, SLICE("\xFF\xFE")) || slice_starts_with(text, SLICE("\xFE\xFF")))
        return loader_refuse(loader, "the JSON is in UTF-16; save it as UTF-8");
    return text.size <= MAX_MODEL_TEXT_SIZE ||
           loader_refuse(loader, "holds more than %u MiB of JSON", MAX_MODEL_TEXT_SIZE >> 20);
}

static json_t *parse(Loader *loader, Slice text) {
    if (slice_starts_with(text, SLICE(UTF8_BOM)))
        text = slice_from(text, strlen(UTF8_BOM));
    if (!is_readable(loader, text))
        return NULL;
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

static json_t *expect_object(Loader *loader, json_t *root) {
    if (!root || json_is_object(root))
        return root;
    loader_refuse(loader, "the JSON is not an object");
    return NULL;
}

json_t *loader_parse_object(Loader *loader, Slice text) {
    return expect_object(loader, parse(loader, text));
}

json_t *loader_read_json(Loader *loader, const char *name) {
    Slice text = {0};
    return loader_read(loader, name, MAX_MODEL_TEXT_SIZE, &text) ? parse(loader, text) : NULL;
}

json_t *loader_read_object(Loader *loader, const char *name) {
    return expect_object(loader, loader_read_json(loader, name));
}

bool is_count(const json_t *value, uint64_t most) {
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           (uint64_t)json_integer_value(value) <= most;
}

static bool expect_folder(Loader *loader) {
    struct stat status;
    loader->path = loader->folder;
    if (stat(loader->folder, &status) != 0)
        return fail_to_read(loader, errno);
    return S_ISDIR(status.st_mode) ||
           loader_refuse(loader, "not a folder; name the one that holds model.safetensors");
}

static void release(Loader *loader, jmp_buf *escape) {
    loader->arena->escape = loader->scratch.escape = escape;
    json_decref(loader->documents);
    arena_free(&loader->scratch);
}

/* Catches a lack of memory on its way out, to release the JSON first. */
LoadedModel loader_run(Loader *loader, bool (*load)(Loader *loader)) {
    jmp_buf escape, *outer = loader->arena->escape;
    loader->arena->escape = loader->scratch.escape = &escape;
    if (setjmp(escape)) {
        release(loader, outer);
        arena_exhausted(loader->arena);
    }
    loader->documents = json_array();
    if (!loader->documents)
        arena_exhausted(&loader->scratch);
    if ((loader->folder && !expect_folder(loader)) || !load(loader))
        loader->result.bytes = (Slice){0};
    release(loader, outer);
    return loader->result;
}
