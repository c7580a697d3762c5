#include "compiler/model/unit.h"

#include "compiler/model/tree.h"
#include "compiler/support/path.h"
#include "formats/artifact/ids.h"
#include "formats/base/hash.h"
#include "formats/text/tokens.h"

/* Counting a fixed stretch is vector work, and far quicker than finding each line. */
#define STRETCH 240

static uint8_t count_newlines(const char *bytes, size_t size) {
    uint8_t count = 0;
    for (size_t i = 0; i < size; i++)
        count = (uint8_t)(count + (bytes[i] == '\n'));
    return count;
}

void file_decode(Arena *arena, File *file) {
    Decoded decoded = decode(arena, file->bytes);
    file->text = decoded.text;
    file->encoding = decoded.encoding;
    file->text_gives_bytes = decoded.is_reversible;
    if (decoded.is_reversible)
        file->flags |=
            (decoded.had_bom ? FILE_ADD_BOM : 0U) | (decoded.had_cr ? FILE_ADD_CRLF : 0U);
    file_count_lines(arena, file);
}

void file_count_lines(Arena *arena, File *file) {
    size_t stretches = file->text.size / STRETCH;
    uint32_t *before = arena_allocate_raw(arena, (stretches + 1) * sizeof *before);
    before[0] = 0;
    for (size_t i = 0; i < stretches; i++)
        before[i + 1] = before[i] + count_newlines(file->text.data + i * STRETCH, STRETCH);
    file->lines_before = before;
}

uint32_t file_line_at(const File *file, uint32_t offset) {
    if (!file->lines_before || !file->text.size)
        return 1;
    size_t at = MIN(offset, file->text.size - 1), rest = at % STRETCH;
    return 1 + file->lines_before[at / STRETCH] + count_newlines(file->text.data + at - rest, rest);
}

void file_measure_atoms(File *file) {
    FOR_EACH (Atom, atom, file->atoms) {
        Slice body = atom_body(atom), trimmed = slice_trim(body);
        uint64_t tokens = token_estimate(body);
        atom->tokens = (uint32_t)MIN(tokens, MAX_ATOM_TOKENS);
        atom->hash = (uint32_t)hash_bytes(trimmed.data, trimmed.size);
    }
}

Atom *file_atom_at(const File *file, uint32_t offset) {
    uint32_t low = 0, high = file->atoms.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(file->atoms.items[middle].start <= offset ? &low : &high) = middle;
    }
    return &file->atoms.items[low];
}

File *skill_find_file(const Skill *skill, Slice local_path) {
    if (slice_is(local_path, skill_entry_file(skill)->local_path))
        return skill_entry_file(skill);
    for (uint32_t low = 1, high = skill->files.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = slice_compare(slice_of(skill->files.items[middle]->local_path), local_path);
        if (order == 0)
            return skill->files.items[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

File *skill_add_file(Arena *arena, Skill *skill, Entry *entry, const char *path) {
    File *file = NEW(arena, File);
    *file = (File){.skill = skill, .path = path, .entry = entry};
    size_t size = strlen(skill->path);
    file->local_path = strncmp(path, skill->path, size) == 0 && path[size] == '/'
                           ? path + size + 1
                           : path_relative(arena, slice_of(skill->path), slice_of(path));
    file->flags = (entry->executable ? FILE_EXECUTABLE : 0U) |
                  (path_is_markdown(slice_of(path)) ? FILE_MARKDOWN : 0U);
    PUSH(arena, skill->files, file);
    return file;
}

static int compare_local_paths(const void *a, const void *b) {
    return strcmp((*(File *const *)a)->local_path, (*(File *const *)b)->local_path);
}

void skill_sort_files(Skill *skill) {
    array_sort(skill->files.items + 1, skill->files.count - 1, sizeof(File *), compare_local_paths);
}

void skill_release(Skill *skill) {
    FOR_EACH (File *, each, skill->files) {
        File *file = *each;
        file->bytes = file->text = SLICE("");
        file->lines_before = NULL;
        file->atoms.items = NULL;
        file->declarations.count = file->atom_edges.count = 0;
    }
    arena_free(skill->memory);
}

void atom_add_fragment(Buffer *out, const Atom *atom) {
    id_add_fragment(out, atom->fragment, atom->heading,
                    atom->flags & ATOM_EXPLICIT_ID ? 1 : atom->part);
}

void atom_add_id(Buffer *out, const Atom *atom) {
    const File *file = atom->file;
    id_add_file(out, slice_of(file->skill->path),
                slice_of(file_is_entry(file) ? "" : file->local_path));
    if (file_is_markdown(file)) {
        buffer_add_byte(out, '#');
        atom_add_fragment(out, atom);
    }
}
