#include "runtime/artifact/records.h"

#include "formats/base/hash.h"

static const union {
    SkillRecord skill;
    FileRecord file;
    AtomRecord atom;
    EdgeRecord edge;
    char bytes[sizeof(FileRecord)];
} nothing = {.bytes = {0}};

static bool check_block(Cursor *cursor, const SectionView *view, size_t block) {
    const uint32_t *hashes = (const void *)cursor->library->sections[SECTION_BLOCK_HASHES].data;
    size_t number = view->first_block + block, start = block * GUARD_BLOCK_SIZE;
    uint64_t hash = hash_bytes(view->data + start, MIN(view->size - start, GUARD_BLOCK_SIZE));
    if ((uint32_t)hash != hashes[number])
        return false;
    cursor->checked[number / 8] |= (uint8_t)(1U << number % 8);
    return true;
}

static inline const void *guarded(Cursor *cursor, Section section, uint64_t offset, size_t size) {
    const SectionView *view = &cursor->library->sections[section];
    bool sound = offset <= view->size && size <= view->size - offset;
    size_t end = (size_t)offset + size;
    for (size_t block = offset / GUARD_BLOCK_SIZE; sound && block * GUARD_BLOCK_SIZE < end;
         block++) {
        size_t number = view->first_block + block;
        sound = (cursor->checked[number / 8] >> number % 8 & 1) || check_block(cursor, view, block);
    }
    if (sound)
        return view->data + offset;
    cursor_damaged(cursor, section);
    return NULL;
}

const void *guarded_bytes(Cursor *cursor, Section section, size_t offset, size_t size) {
    return guarded(cursor, section, offset, size);
}

Slice string_at(Cursor *cursor, StringRef ref) {
    const SectionView *view = &cursor->library->sections[SECTION_STRINGS];
    Slice rest = slice_from((Slice){view->data, view->size}, ref);
    size_t size = slice_find_byte(rest, '\0');
    const char *string = guarded(cursor, SECTION_STRINGS, ref, size + 1);
    return string ? (Slice){string, size} : SLICE("");
}

static inline const void *record_at(Cursor *cursor, Section section, uint32_t index, size_t size) {
    const void *record = guarded(cursor, section, (uint64_t)index * size, size);
    return record ? record : &nothing;
}

static const void *if_sound(Cursor *cursor, Section section, const void *record, bool sound) {
    return sound || cursor_damaged(cursor, section) ? record : &nothing;
}

static bool is_within(Range range, size_t count) {
    return (uint64_t)range.first + range.count <= count;
}

const SkillRecord *skill_at(Cursor *cursor, uint32_t index) {
    const skillrt_library *library = cursor->library;
    const SkillRecord *skill = record_at(cursor, SECTION_SKILLS, index, sizeof *skill);
    size_t pairs = library->sections[SECTION_METADATA].size / sizeof(MetadataRecord);
    return if_sound(cursor, SECTION_SKILLS, skill,
                    is_within(skill->files, library->file_count) &&
                        is_within(skill->atoms, library->atom_count) &&
                        is_within(skill->edges, library->edge_count) &&
                        is_within(skill->incoming, library->edge_count) &&
                        is_within(skill->metadata, pairs) &&
                        (skill->successor == NONE || skill->successor < library->skill_count));
}

const FileRecord *file_at(Cursor *cursor, uint32_t index) {
    const skillrt_library *library = cursor->library;
    const FileRecord *file = record_at(cursor, SECTION_FILES, index, sizeof *file);
    size_t frames = library->sections[SECTION_FRAMES].size / sizeof(FrameRecord);
    return if_sound(
        cursor, SECTION_FILES, file,
        file->skill < library->skill_count && is_within(file->atoms, library->atom_count) &&
            is_within(file->text.frames, frames) && is_within(file->bytes.frames, frames));
}

const AtomRecord *atom_at(Cursor *cursor, uint32_t index) {
    const AtomRecord *atom = library_packs_atoms(cursor->library)
                                 ? unpacked_atom(cursor, index)
                                 : record_at(cursor, SECTION_ATOMS, index, sizeof *atom);
    return if_sound(cursor, SECTION_ATOMS, atom, atom && atom->parent <= index);
}

const EdgeRecord *edge_at(Cursor *cursor, uint32_t index) {
    const skillrt_library *library = cursor->library;
    const EdgeRecord *edge = record_at(cursor, SECTION_EDGES, index, sizeof *edge);
    return if_sound(cursor, SECTION_EDGES, edge,
                    edge->from < library->skill_count && edge->to < library->skill_count &&
                        edge->file < library->file_count &&
                        (edge->from_atom == NONE || edge->from_atom < library->atom_count) &&
                        (edge->to_atom == NONE || edge->to_atom < library->atom_count));
}

const MetadataRecord *metadata_at(Cursor *cursor, uint32_t index) {
    return record_at(cursor, SECTION_METADATA, index, sizeof(MetadataRecord));
}

const FrameRecord *frame_at(Cursor *cursor, uint32_t index) {
    return record_at(cursor, SECTION_FRAMES, index, sizeof(FrameRecord));
}

uint32_t number_at(Cursor *cursor, Section section, uint32_t index) {
    return *(const uint32_t *)record_at(cursor, section, index, sizeof(uint32_t));
}

uint32_t skill_original(Cursor *cursor, uint32_t skill) {
    if (!cursor->library->sections[SECTION_ORIGINALS].size)
        return skill;
    uint32_t original = number_at(cursor, SECTION_ORIGINALS, skill);
    bool is_sound = original < cursor->library->skill_count;
    return is_sound || cursor_damaged(cursor, SECTION_ORIGINALS) ? original : skill;
}

uint32_t file_of_atom(Cursor *cursor, uint32_t atom) {
    return file_of_atom_among(cursor, (Range){0, cursor->library->file_count}, atom);
}

uint32_t file_of_atom_among(Cursor *cursor, Range files, uint32_t atom) {
    if (range_holds(cursor->last_file.atoms, atom))
        return cursor->last_file.index;
    uint32_t low = files.first, high = range_end(files);
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        const FileRecord *file = record_at(cursor, SECTION_FILES, middle, sizeof *file);
        *(file->atoms.first <= atom ? &low : &high) = middle;
    }
    if (!range_holds(file_at(cursor, low)->atoms, atom))
        cursor_damaged(cursor, SECTION_FILES);
    if (cursor_ok(cursor)) {
        cursor->last_file.index = low;
        cursor->last_file.atoms = file_at(cursor, low)->atoms;
    }
    return low;
}
