#include "runtime/host/extract.h"

#include "formats/artifact/vocabulary.h"
#include "runtime/host/target.h"

#include <stdlib.h>

bool choose_with_requirements(Reader *reader, uint32_t skill, bool *chosen) {
    uint32_t *pending = malloc((reader->info.skills + (size_t)1) * sizeof *pending), count = 0;
    if (!pending)
        return reader_check(reader, SKILLRT_NO_MEMORY);
    chosen[pending[count++] = skill] = true;
    while (count && reader_ok(reader)) {
        skillrt_range edges = reader_skill(reader, pending[--count]).edges;
        for (uint32_t i = 0; i < edges.count && reader_ok(reader); i++) {
            skillrt_edge edge = reader_edge(reader, edges.first + i);
            if (strcmp(edge.verb, verb_name(VERB_REQUIRES)) == 0 &&
                strcmp(edge.origin, origin_name(ORIGIN_INFERRED)) != 0 &&
                edge.to < reader->info.skills && !chosen[edge.to])
                chosen[pending[count++] = edge.to] = true;
        }
    }
    free(pending);
    return reader_ok(reader);
}

bool file_add_root_path(Buffer *out, const char *skill_id, const char *file_path) {
    Slice folder = slice_of(strcmp(skill_id, ".") == 0 ? "" : skill_id), rest = slice_of(file_path);
    for (; folder.size && slice_starts_with(rest, SLICE("../")); rest = slice_from(rest, 3))
        while (folder.size && folder.data[--folder.size] != '/')
            continue;
    size_t start = out->size;
    buffer_add(out, folder);
    buffer_add_repeated(out, '/', folder.size > 0);
    buffer_add(out, rest);
    return path_is_safe(slice_from(buffer_slice(out), start));
}
