/* Finds and reads a model's files, and releases all but the result however loading ends. */
#include "compiler/passes/embed/model2vec.h"

#include "compiler/passes/embed/tables.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_TENSORS_SIZE (2U << 30)

static bool fail_to_read(Loader *loader, int error) {
    loader_refuse(loader, "%s", strerror(error));
    loader->result.status = EXIT_IO;
    return false;
}

/* Returns 0 or an errno. A file that has shrunk is left for its parser to refuse. */
static int read_bytes(const char *path, char *bytes, size_t *size) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    size_t done = 0;
    ssize_t count = 0;
    while (done < *size && (count = read(file, bytes + done, *size - done)) > 0)
        done += (size_t)count;
    int error = count < 0 ? errno : 0;
    close(file);
    *size = done;
    return error;
}

static bool read_file(Loader *loader, const char *path, uint32_t limit, ModelFile *file) {
    struct stat status;
    loader->path = path;
    if (stat(path, &status) != 0)
        return fail_to_read(loader, errno);
    if (!S_ISREG(status.st_mode))
        return loader_refuse(loader, "not a regular file");
    if ((uint64_t)status.st_size > limit)
        return loader_refuse(loader, "larger than the limit of %u MiB", limit >> 20);
    size_t size = (size_t)status.st_size;
    char *bytes = arena_allocate_raw(&loader->scratch, size);
    int error = read_bytes(path, bytes, &size);
    *file = (ModelFile){path, {bytes, size}};
    return !error || fail_to_read(loader, error);
}

/* The path of `other` in the folder if only that exists, else of `usual`. */
static const char *either_path(Loader *loader, const char *folder, const char *usual,
                               const char *other) {
    const char *slash = slice_ends_with(slice_of(folder), SLICE("/")) ? "" : "/";
    const char *first = arena_format(&loader->scratch, "%s%s%s", folder, slash, usual);
    const char *second = arena_format(&loader->scratch, "%s%s%s", folder, slash, other);
    return access(first, F_OK) != 0 && access(second, F_OK) == 0 ? second : first;
}

static bool expect_folder(Loader *loader, const char *folder) {
    struct stat status;
    loader->path = folder;
    if (stat(folder, &status) != 0)
        return fail_to_read(loader, errno);
    return S_ISDIR(status.st_mode) ||
           loader_refuse(loader, "not a folder; name the one that holds model.safetensors");
}

static bool load_folder(Loader *loader, const char *folder) {
    const char *tensors =
        either_path(loader, folder, "model.safetensors", "0_StaticEmbedding/model.safetensors");
    const char *tokenizer =
        either_path(loader, folder, "tokenizer.json", "0_StaticEmbedding/tokenizer.json");
    const char *config =
        either_path(loader, folder, "config.json", "config_sentence_transformers.json");
    ModelFiles files = {0};
    return expect_folder(loader, folder) &&
           read_file(loader, tensors, MAX_TENSORS_SIZE, &files.tensors) &&
           read_file(loader, tokenizer, MAX_MODEL_JSON_SIZE, &files.tokenizer) &&
           read_file(loader, config, MAX_MODEL_JSON_SIZE, &files.config) &&
           tables_build(loader, &files);
}

static void load_either(Loader *loader, const char *folder, const ModelFiles *files) {
    if (!(folder ? load_folder(loader, folder) : tables_build(loader, files)))
        loader->result.bytes = (Slice){0};
}

static void release(Loader *loader, jmp_buf *escape) {
    loader->arena->escape = loader->scratch.escape = escape;
    json_decref(loader->documents);
    arena_free(&loader->scratch);
}

/* Catches a lack of memory on its way out, to release the JSON first. */
static LoadedModel load(Loader *loader, const char *folder, const ModelFiles *files) {
    jmp_buf escape, *outer = loader->arena->escape;
    loader->arena->escape = loader->scratch.escape = &escape;
    if (setjmp(escape)) {
        release(loader, outer);
        arena_exhausted(loader->arena);
    }
    loader->documents = json_array();
    if (!loader->documents)
        arena_exhausted(&loader->scratch);
    load_either(loader, folder, files);
    release(loader, outer);
    return loader->result;
}

LoadedModel model2vec_load(Arena *arena, const char *folder) {
    return load(&(Loader){.arena = arena}, folder, NULL);
}

LoadedModel model2vec_parse(Arena *arena, const ModelFiles *files) {
    return load(&(Loader){.arena = arena}, NULL, files);
}
