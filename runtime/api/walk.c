/* Shows the records to callers, as the structs of skillrt.h. */
#include "formats/artifact/vocabulary.h"
#include "runtime/api/context.h"
#include "runtime/artifact/text.h"

static const char *string(Cursor *cursor, StringRef ref) {
    return string_at(cursor, ref).data;
}

static skillrt_range public_range(Range range) {
    return (skillrt_range){range.first, range.count};
}

static bool is_below(Cursor *cursor, uint32_t index, uint32_t count) {
    return index < count || cursor_fail(cursor, SKILLRT_INVALID, "index %u is out of range", index);
}

static uint32_t licence_count(const skillrt_library *library) {
    return (uint32_t)(library->sections[SECTION_LICENCES].size / sizeof(LicenceRecord));
}

static uint32_t source_count(const skillrt_library *library) {
    return (uint32_t)(library->sections[SECTION_SOURCES].size / sizeof(SourceRecord));
}

static SourceRecord source_at(Cursor *cursor, uint32_t index) {
    const SourceRecord *record =
        guarded_bytes(cursor, SECTION_SOURCES, index * sizeof *record, sizeof *record);
    return record ? *record : (SourceRecord){0};
}

static uint32_t source_of(Cursor *cursor, Slice id) {
    Slice folder = slice_take(&id, '/');
    for (uint32_t i = 0; slice_starts_with(folder, SLICE("@")) && i < source_count(cursor->library);
         i++)
        if (slice_equal(slice_from(folder, 1), string_at(cursor, source_at(cursor, i).name)))
            return i;
    return NONE;
}

skillrt_status skillrt_describe(skillrt_context *context, skillrt_info *info) {
    Cursor *cursor = call_begin(context);
    const skillrt_library *library = cursor->library;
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
        .commit = string(cursor, manifest->commit),
        .compiler = string(cursor, manifest->compiler),
        .options = string(cursor, manifest->options),
        .bytes = library->bytes.data,
        .byte_count = library->bytes.size,
        .licences = licence_count(library),
        .sources = source_count(library),
    };
    struct_export(cursor, info, &ours, sizeof ours);
    return call_finish(cursor);
}

skillrt_status skillrt_section_at(skillrt_context *context, uint32_t index, const char **name,
                                  uint64_t *byte_count) {
    Cursor *cursor = call_begin(context);
    if (is_below(cursor, index, cursor->library->manifest->section_count)) {
        *name = cursor->library->directory[index].key;
        *byte_count = cursor->library->directory[index].size;
    }
    return call_finish(cursor);
}

skillrt_status skillrt_licence_at(skillrt_context *context, uint32_t index, const char **path,
                                  const char **bytes, size_t *size) {
    Cursor *cursor = call_begin(context);
    const LicenceRecord *record = NULL;
    if (is_below(cursor, index, licence_count(cursor->library)))
        record = guarded_bytes(cursor, SECTION_LICENCES, index * sizeof *record, sizeof *record);
    if (record) {
        *path = string(cursor, record->path);
        *bytes = guarded_bytes(cursor, SECTION_STRINGS, record->bytes.first, record->bytes.count);
        *size = record->bytes.count;
    }
    return call_finish(cursor);
}

skillrt_status skillrt_source_at(skillrt_context *context, uint32_t index, skillrt_source *source) {
    Cursor *cursor = call_begin(context);
    if (!is_below(cursor, index, source_count(cursor->library)))
        return call_finish(cursor);
    SourceRecord record = source_at(cursor, index);
    skillrt_source ours = {
        .name = string(cursor, record.name),
        .kind = string(cursor, record.kind),
        .location = string(cursor, record.location),
        .ref = string(cursor, record.ref),
        .subdir = string(cursor, record.subdir),
        .commit = string(cursor, record.commit),
        .digest = string(cursor, record.digest),
        .patches = string(cursor, record.patches),
    };
    struct_export(cursor, source, &ours, sizeof ours);
    return call_finish(cursor);
}

skillrt_status skillrt_skill_at(skillrt_context *context, uint32_t index, skillrt_skill *skill) {
    Cursor *cursor = call_begin(context);
    if (!is_below(cursor, index, cursor->library->skill_count))
        return call_finish(cursor);
    const SkillRecord *record = skill_at(cursor, index);
    skillrt_skill ours = {
        .id = string(cursor, record->path),
        .name = string(cursor, record->name),
        .description = string(cursor, record->description),
        .files = public_range(record->files),
        .atoms = public_range(record->atoms),
        .edges = public_range(record->edges),
        .incoming = public_range(record->incoming),
        .successor = record->successor,
        .meets_spec = record->flags & SKILL_MEETS_SPEC,
        .manual = record->flags & SKILL_MANUAL,
        .name_is_shared = record->flags & (SKILL_NAME_SHARED | SKILL_NAME_TAKEN),
        .source = source_of(cursor, string_at(cursor, record->path)),
    };
    struct_export(cursor, skill, &ours, sizeof ours);
    return call_finish(cursor);
}

skillrt_status skillrt_file_at(skillrt_context *context, uint32_t index, skillrt_file *file) {
    Cursor *cursor = call_begin(context);
    if (!is_below(cursor, index, cursor->library->file_count))
        return call_finish(cursor);
    const FileRecord *record = file_at(cursor, index);
    skillrt_file ours = {
        .path = string(cursor, record->path),
        .sha256 = record->sha256,
        .byte_count = record->size,
        .skill = record->skill,
        .mode = record->flags & FILE_EXECUTABLE ? 0755 : 0644,
        .atoms = public_range(record->atoms),
        .is_markdown = record->flags & FILE_MARKDOWN,
    };
    struct_export(cursor, file, &ours, sizeof ours);
    return call_finish(cursor);
}

skillrt_status skillrt_atom_at(skillrt_context *context, uint32_t index, skillrt_atom *atom) {
    Cursor *cursor = call_begin(context);
    if (!is_below(cursor, index, cursor->library->atom_count))
        return call_finish(cursor);
    const AtomRecord *record = atom_at(cursor, index);
    uint32_t file_index = file_of_atom(cursor, index);
    const FileRecord *file = file_at(cursor, file_index);
    bool is_last = index + 1 >= range_end(file->atoms);
    skillrt_atom ours = {
        .kind = kind_name(record->kind),
        .heading = atom_heading(cursor, record).data,
        .skill = file->skill,
        .file = file_index,
        .parent = record->parent ? index - record->parent : NONE,
        .level = record->level,
        .part = record->part,
        .first_line = record->line,
        .last_line = is_last ? file->lines : atom_at(cursor, index + 1)->line - 1,
        .body_offset = record->body,
        .tokens = record->tokens,
        .hash = record->hash,
        .binding = record->flags & ATOM_BINDING,
    };
    if ((uint64_t)record->offset + record->body > atom_end(cursor, file, index))
        cursor_damaged(cursor, SECTION_ATOMS);
    struct_export(cursor, atom, &ours, sizeof ours);
    return call_finish(cursor);
}

static void export_edge(Cursor *cursor, uint32_t index, skillrt_edge *edge) {
    const EdgeRecord *record = edge_at(cursor, index);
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
    struct_export(cursor, edge, &ours, sizeof ours);
}

skillrt_status skillrt_edge_at(skillrt_context *context, uint32_t index, skillrt_edge *edge) {
    Cursor *cursor = call_begin(context);
    if (is_below(cursor, index, cursor->library->edge_count))
        export_edge(cursor, index, edge);
    return call_finish(cursor);
}

skillrt_status skillrt_incoming_at(skillrt_context *context, uint32_t index, skillrt_edge *edge) {
    Cursor *cursor = call_begin(context);
    if (is_below(cursor, index, cursor->library->edge_count))
        export_edge(cursor, number_at(cursor, SECTION_INCOMING, index), edge);
    return call_finish(cursor);
}
