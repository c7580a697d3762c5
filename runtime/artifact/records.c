#include "runtime/artifact/records.h"

#include "formats/base/hash.h"

static const union {
    SkillRecord skill;
    FileRecord file;
    AtomRecord atom;
    EdgeRecord edge;
    char bytes[sizeof(FileRecord)];
} nothing = {.bytes = {0}};

static bool check_block(skillrt_context *context, const SectionView *view, size_t block) {
    const uint32_t *hashes = (const void *)context->library->sections[SECTION_BLOCK_HASHES].data;
    size_t number = view->first_block + block, start = block * GUARD_BLOCK_SIZE;
    uint64_t hash = hash_bytes(view->data + start, MIN(view->size - start, GUARD_BLOCK_SIZE));
    if ((uint32_t)hash != hashes[number])
        return false;
    context->checked[number / 8] |= (uint8_t)(1U << number % 8);
    return true;
}

static inline const void *guarded(skillrt_context *context, Section section, uint64_t offset,
                                  size_t size) {
    const SectionView *view = &context->library->sections[section];
    bool sound = offset <= view->size && size <= view->size - offset;
    size_t end = (size_t)offset + size;
    for (size_t block = offset / GUARD_BLOCK_SIZE; sound && block * GUARD_BLOCK_SIZE < end;
         block++) {
        size_t number = view->first_block + block;
        sound =
            (context->checked[number / 8] >> number % 8 & 1) || check_block(context, view, block);
    }
    if (sound)
        return view->data + offset;
    context_damaged(context, section);
    return NULL;
}

const void *guarded_bytes(skillrt_context *context, Section section, size_t offset, size_t size) {
    return guarded(context, section, offset, size);
}

Slice string_at(skillrt_context *context, StringRef ref) {
    const SectionView *view = &context->library->sections[SECTION_STRINGS];
    Slice rest = slice_from((Slice){view->data, view->size}, ref);
    size_t size = slice_find_byte(rest, '\0');
    const char *string = guarded(context, SECTION_STRINGS, ref, size + 1);
    return string ? (Slice){string, size} : SLICE("");
}

static inline const void *record_at(skillrt_context *context, Section section, uint32_t index,
                                    size_t size) {
    const void *record = guarded(context, section, (uint64_t)index * size, size);
    return record ? record : &nothing;
}

static const void *if_sound(skillrt_context *context, Section section, const void *record,
                            bool sound) {
    return sound || context_damaged(context, section) ? record : &nothing;
}

static bool is_within(Range range, size_t count) {
    return (uint64_t)range.first + range.count <= count;
}

const SkillRecord *skill_at(skillrt_context *context, uint32_t index) {
    const skillrt_library *library = context->library;
    const SkillRecord *skill = record_at(context, SECTION_SKILLS, index, sizeof *skill);
    size_t pairs = library->sections[SECTION_METADATA].size / sizeof(MetadataRecord);
    return if_sound(context, SECTION_SKILLS, skill,
                    is_within(skill->files, library->file_count) &&
                        is_within(skill->atoms, library->atom_count) &&
                        is_within(skill->edges, library->edge_count) &&
                        is_within(skill->incoming, library->edge_count) &&
                        is_within(skill->metadata, pairs) &&
                        (skill->successor == NONE || skill->successor < library->skill_count));
}

const FileRecord *file_at(skillrt_context *context, uint32_t index) {
    const skillrt_library *library = context->library;
    const FileRecord *file = record_at(context, SECTION_FILES, index, sizeof *file);
    size_t frames = library->sections[SECTION_FRAMES].size / sizeof(FrameRecord);
    return if_sound(
        context, SECTION_FILES, file,
        file->skill < library->skill_count && is_within(file->atoms, library->atom_count) &&
            is_within(file->text.frames, frames) && is_within(file->bytes.frames, frames));
}

const AtomRecord *atom_at(skillrt_context *context, uint32_t index) {
    const AtomRecord *atom = record_at(context, SECTION_ATOMS, index, sizeof *atom);
    return if_sound(context, SECTION_ATOMS, atom, atom->parent <= index);
}

const EdgeRecord *edge_at(skillrt_context *context, uint32_t index) {
    const skillrt_library *library = context->library;
    const EdgeRecord *edge = record_at(context, SECTION_EDGES, index, sizeof *edge);
    return if_sound(context, SECTION_EDGES, edge,
                    edge->from < library->skill_count && edge->to < library->skill_count &&
                        edge->file < library->file_count &&
                        (edge->from_atom == NONE || edge->from_atom < library->atom_count) &&
                        (edge->to_atom == NONE || edge->to_atom < library->atom_count));
}

const MetadataRecord *metadata_at(skillrt_context *context, uint32_t index) {
    return record_at(context, SECTION_METADATA, index, sizeof(MetadataRecord));
}

const FrameRecord *frame_at(skillrt_context *context, uint32_t index) {
    return record_at(context, SECTION_FRAMES, index, sizeof(FrameRecord));
}

uint32_t number_at(skillrt_context *context, Section section, uint32_t index) {
    return *(const uint32_t *)record_at(context, section, index, sizeof(uint32_t));
}

uint32_t file_of_atom(skillrt_context *context, uint32_t atom) {
    return file_of_atom_among(context, (Range){0, context->library->file_count}, atom);
}

uint32_t file_of_atom_among(skillrt_context *context, Range files, uint32_t atom) {
    if (range_holds(context->last_file.atoms, atom))
        return context->last_file.index;
    uint32_t low = files.first, high = range_end(files);
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        const FileRecord *file = record_at(context, SECTION_FILES, middle, sizeof *file);
        *(file->atoms.first <= atom ? &low : &high) = middle;
    }
    if (!range_holds(file_at(context, low)->atoms, atom))
        context_damaged(context, SECTION_FILES);
    if (context_ok(context)) {
        context->last_file.index = low;
        context->last_file.atoms = file_at(context, low)->atoms;
    }
    return low;
}
