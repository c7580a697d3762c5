/* What an artifact records about how it was made. Nothing here depends on time or place. */
#include "compiler/passes/emit/emit.h"
#include "runtime/host/sha256.h"

#include <utf8proc.h>
#include <yaml.h>
#include <zstd.h>

const char *describe_compiler(Arena *arena) {
    return arena_format(arena,
                        "skillc " SKILLC_VERSION " (md4c " MD4C_VERSION
                        ", libyaml %s, utf8proc %s, zstd %s)",
                        yaml_get_version_string(), utf8proc_version(), ZSTD_versionString());
}

const char *describe_options(const Run *run, const Library *library) {
    static const char *const profiles[PROFILE_COUNT] = {"default", "spec", "graph"};
    return arena_format(run->arena, "--profile %s%s%s%s%s%s", profiles[library->config.profile],
                        run->options.overrides.release ? " --release" : "",
                        run->options.overrides.warnings_are_errors ? " -Werror" : "",
                        run->options.skip_invalid ? " --skip-invalid" : "",
                        run->options.embed_model ? " --embed-model" : "",
                        run->options.encoder ? " --encoder" : "");
}

static int compare_paths(const void *a, const void *b) {
    return strcmp((*(File *const *)a)->path, (*(File *const *)b)->path);
}

void digest_sources(const Run *run, const Library *library, uint8_t digest[SHA256_SIZE]) {
    Arena *scratch = &run->worker->scratch;
    File **files = arena_copy(scratch, library->files.items, library->files.count * sizeof(File *));
    array_sort(files, library->files.count, sizeof(File *), compare_paths);
    Buffer listing = arena_buffer(scratch);
    for (uint32_t i = 0; i < library->files.count; i++) {
        if (i > 0 && compare_paths(&files[i - 1], &files[i]) == 0)
            continue;
        buffer_add_string(&listing, files[i]->flags & FILE_EXECUTABLE ? "755 " : "644 ");
        buffer_add_string(&listing, sha256_hex(files[i]->sha256).text);
        buffer_add_byte(&listing, ' ');
        buffer_append(&listing, files[i]->path, strlen(files[i]->path) + 1);
    }
    sha256_of(buffer_slice(&listing), digest);
}
