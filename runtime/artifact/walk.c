/* Shows the records to callers, as the structs of skillrt.h. */
#include "formats/artifact/vocabulary.h"
#include "formats/text/tokens.h"
#include "runtime/artifact/text.h"

static const char *string(skillrt_context *context, StringRef ref) {
    return string_at(context, ref).data;
}

static skillrt_range public_range(Range range) {
    return (skillrt_range){range.first, range.count};
}

static bool begin_at(skillrt_context *context, uint32_t index, uint32_t count) {
    context_begin(context);
    return index < count ||
           context_fail(context, SKILLRT_INVALID, "index %u is out of range", index);
}

uint64_t skillrt_tokens(const char *text, size_t size) {
    return token_estimate((Slice){text, size});
}

const char *skillrt_reason_name(skillrt_reason reason) {
    switch (reason) {
    case SKILLRT_SHOWN: return "shown";
    case SKILLRT_OVER_BUDGET: return "budget";
    case SKILLRT_EXCLUDED: return "excluded";
    case SKILLRT_FILTERED: return "filtered";
    case SKILLRT_MANUAL: return "manual";
    case SKILLRT_CONFLICT: return "conflict";
    }
    return "unknown";
}

skillrt_status skillrt_describe(skillrt_context *context, skillrt_info *info) {
    context_begin(context);
    const skillrt_library *library = context->library;
    const Manifest *manifest = library->manifest;
    skillrt_info ours = {
        .format = library->trailer.major,
        .format_minor = library->trailer.minor,
        .skills = library->skill_count,
        .files = library->file_count,
        .atoms = library->atom_count,
        .edges = library->edge_count,
        .sections = manifest->section_count,
        .source_digest = manifest->source_digest,
        .commit = string(context, manifest->commit),
        .compiler = string(context, manifest->compiler),
        .options = string(context, manifest->options),
        .bytes = library->bytes.data,
        .byte_count = library->bytes.size,
    };
    context_export(context, info, &ours, sizeof ours);
    return context_finish(context);
}

skillrt_status skillrt_section_at(skillrt_context *context, uint32_t index, const char **name,
                                  uint64_t *byte_count) {
    if (begin_at(context, index, context->library->manifest->section_count)) {
        *name = context->library->directory[index].key;
        *byte_count = context->library->directory[index].size;
    }
    return context_finish(context);
}

skillrt_status skillrt_skill_at(skillrt_context *context, uint32_t index, skillrt_skill *skill) {
    if (!begin_at(context, index, context->library->skill_count))
        return context_finish(context);
    const SkillRecord *record = skill_at(context, index);
    skillrt_skill ours = {
        .id = string(context, record->path),
        .name = string(context, record->name),
        .description = string(context, record->description),
        .files = public_range(record->files),
        .atoms = public_range(record->atoms),
        .edges = public_range(record->edges),
        .incoming = public_range(record->incoming),
        .successor = record->successor,
        .meets_spec = record->flags & SKILL_MEETS_SPEC,
        .manual = record->flags & SKILL_MANUAL,
        .name_is_shared = record->flags & (SKILL_NAME_SHARED | SKILL_NAME_TAKEN),
    };
    context_export(context, skill, &ours, sizeof ours);
    return context_finish(context);
}

skillrt_status skillrt_file_at(skillrt_context *context, uint32_t index, skillrt_file *file) {
    if (!begin_at(context, index, context->library->file_count))
        return context_finish(context);
    const FileRecord *record = file_at(context, index);
    skillrt_file ours = {
        .path = string(context, record->path),
        .sha256 = record->sha256,
        .byte_count = record->size,
        .skill = record->skill,
        .mode = record->flags & FILE_EXECUTABLE ? 0755 : 0644,
        .atoms = public_range(record->atoms),
        .is_markdown = record->flags & FILE_MARKDOWN,
    };
    context_export(context, file, &ours, sizeof ours);
    return context_finish(context);
}

skillrt_status skillrt_atom_at(skillrt_context *context, uint32_t index, skillrt_atom *atom) {
    if (!begin_at(context, index, context->library->atom_count))
        return context_finish(context);
    const AtomRecord *record = atom_at(context, index);
    uint32_t file_index = file_of_atom(context, index);
    const FileRecord *file = file_at(context, file_index);
    bool is_last = index + 1 >= range_end(file->atoms);
    skillrt_atom ours = {
        .kind = kind_name(record->kind),
        .heading = string(context, record->heading),
        .skill = file->skill,
        .file = file_index,
        .parent = record->parent ? index - record->parent : NONE,
        .level = record->level,
        .part = record->part,
        .first_line = record->line,
        .last_line = is_last ? file->lines : atom_at(context, index + 1)->line - 1,
        .body_offset = record->body,
        .tokens = record->tokens,
        .hash = record->hash,
        .binding = record->flags & ATOM_BINDING,
    };
    if ((uint64_t)record->offset + record->body > atom_end(context, file, index))
        context_damaged(context, SECTION_ATOMS);
    context_export(context, atom, &ours, sizeof ours);
    return context_finish(context);
}

static void export_edge(skillrt_context *context, uint32_t index, skillrt_edge *edge) {
    const EdgeRecord *record = edge_at(context, index);
    skillrt_edge ours = {
        .verb = verb_name(record->verb),
        .origin = origin_name(record->origin),
        .from = record->from,
        .to = record->to,
        .from_atom = record->from_atom,
        .to_atom = record->to_atom,
        .file = record->file,
        .line = record->line,
        .weight = (double)record->weight / FULL_WEIGHT,
    };
    context_export(context, edge, &ours, sizeof ours);
}

skillrt_status skillrt_edge_at(skillrt_context *context, uint32_t index, skillrt_edge *edge) {
    if (begin_at(context, index, context->library->edge_count))
        export_edge(context, index, edge);
    return context_finish(context);
}

skillrt_status skillrt_incoming_at(skillrt_context *context, uint32_t index, skillrt_edge *edge) {
    if (begin_at(context, index, context->library->edge_count))
        export_edge(context, number_at(context, SECTION_INCOMING, index), edge);
    return context_finish(context);
}
