#include "runtime/host/extract.h"

#include "formats/artifact/vocabulary.h"
#include "runtime/host/target.h"

#include <stdlib.h>

static bool is_required(const skillrt_edge *edge) {
    return strcmp(edge->verb, verb_name(VERB_REQUIRES)) == 0 &&
           strcmp(edge->origin, origin_name(ORIGIN_INFERRED)) != 0;
}

skillrt_status mark_requirements(skillrt_context *context, uint32_t skill, bool *chosen) {
    skillrt_info info = {.size = sizeof info};
    skillrt_status status = skillrt_describe(context, &info);
    uint32_t *pending = malloc((info.skills + (size_t)1) * sizeof *pending), count = 0;
    if (!pending)
        return SKILLRT_NO_MEMORY;
    chosen[pending[count++] = skill] = true;
    while (count && status == SKILLRT_OK) {
        skillrt_skill from = {.size = sizeof from};
        status = skillrt_skill_at(context, pending[--count], &from);
        for (uint32_t i = 0; i < from.edges.count && status == SKILLRT_OK; i++) {
            skillrt_edge edge = {.size = sizeof edge};
            status = skillrt_edge_at(context, from.edges.first + i, &edge);
            if (status == SKILLRT_OK && is_required(&edge) && edge.to < info.skills &&
                !chosen[edge.to])
                chosen[pending[count++] = edge.to] = true;
        }
    }
    free(pending);
    return status;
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
