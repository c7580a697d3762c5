#include "compiler/passes/check/checks.h"

#include "compiler/support/path.h"
#include "formats/text/utf8.h"

#define MAX_BEFORE 200 /* bytes */

Place node_place(const Skill *skill, const YamlNode *node) {
    const File *file = skill_entry_file(skill);
    Slice written = slice_range(file->text, node->start, node->end);
    return place_of(file, slice_take(&written, '\n'));
}

Place field_place(const Skill *skill, const char *key) {
    const YamlNode *value = yaml_child(skill->frontmatter, key);
    return value ? node_place(skill, value) : line_place_at(skill_entry_file(skill), 0);
}

Place line_place_at(const File *file, uint32_t offset) {
    Slice rest = slice_from(file->text, line_start(file->text, offset));
    return place_of(file, slice_take(&rest, '\n'));
}

Slice line_before(const File *file, size_t offset) {
    Slice before = slice_range(file->text, offset - MIN(offset, MAX_BEFORE), offset);
    return slice_from(before, line_start(before, before.size));
}

/* Code holds no other mark, so it can only be the last that has begun. */
const Mark *code_at(const File *file, uint32_t offset) {
    uint32_t next = markdown_first_mark(&file->markdown, offset + 1);
    const Mark *mark = next ? &file->markdown.marks.items[next - 1] : NULL;
    return mark && offset < mark->end &&
                   (mark->type == MARK_CODE_SPAN || mark->type == MARK_CODE_BLOCK)
               ? mark
               : NULL;
}

bool file_is_text_script(const File *file) {
    return file->atoms.count && file->atoms.items[0].kind == KIND_TOOL &&
           slice_find_byte(file->text, '\0') == file->text.size &&
           utf8_valid_size(file->text) == file->text.size;
}

const File *with_lines(Arena *arena, const File *file) {
    if (file->lines_before)
        return file;
    File *copy = arena_copy(arena, file, sizeof *file);
    file_count_lines(arena, copy);
    return copy;
}

bool file_is_under(const File *file, const char *folders) {
    Slice rest = slice_of(file->local_path);
    Slice top = slice_take(&rest, '/');
    return rest.size && slice_is_any(top, folders);
}

bool file_is_sample(const File *file) {
    Slice path = slice_of(file->local_path);
    for (Slice folders = path_folder(path); folders.size;)
        if (slice_is_any(slice_take(&folders, '/'), SAMPLE_FOLDERS))
            return true;
    return slice_ends_caseless(path, SLICE("template.md")) ||
           slice_is_any(path_name(path), "example.md");
}

bool file_is_instructions(const File *file) {
    return file_is_markdown(file) && !file_is_outside(file) && !file_is_sample(file);
}

void note_used(Inspection *in, const Entry *entry) {
    if (entry && entry->file)
        PUSH(&in->worker->arena, in->notes->uses, entry->file);
}

static void index_file_names(Inspection *in) {
    in->namesakes = NEW_ARRAY(in->scratch, uint32_t, in->skill->files.count);
    for (uint32_t i = in->skill->files.count; i-- > 0;) {
        Slice name = path_name(slice_of(in->skill->files.items[i]->path));
        uint32_t *first = map_at(in->scratch, &in->by_name, lower_copy(in->scratch, name));
        in->namesakes[i] = *first;
        *first = i;
    }
}

uint32_t first_file_named(Inspection *in, Slice name) {
    if (!in->namesakes)
        index_file_names(in);
    char lower[256];
    if (name.size > sizeof lower)
        return NONE;
    for (size_t i = 0; i < name.size; i++)
        lower[i] = ascii_lower(name.data[i]);
    return map_get(&in->by_name, (Slice){lower, name.size});
}

static bool is_in_word(char c) {
    return ascii_is_alnum(c) || !is_ascii(c);
}

Slice take_alnum(Slice *rest) {
    size_t start = 0;
    while (start < rest->size && !is_in_word(rest->data[start]))
        start++;
    size_t end = start;
    while (end < rest->size && is_in_word(rest->data[end]))
        end++;
    Slice word = slice_range(*rest, start, end);
    *rest = slice_from(*rest, end);
    return word;
}

bool has_any_word(Slice text, const char *words) {
    for (Slice word; (word = take_alnum(&text)).size;)
        if (slice_is_any(word, words))
            return true;
    return false;
}

bool contains_any(Slice text, const char *parts) {
    for (Slice rest = slice_of(parts); rest.size;)
        if (slice_contains(text, slice_take(&rest, ' ')))
            return true;
    return false;
}

Slice lower_copy(Arena *arena, Slice text) {
    char *lower = arena_string(arena, text);
    for (size_t i = 0; i < text.size; i++)
        lower[i] = ascii_lower(lower[i]);
    return (Slice){lower, text.size};
}

bool set_add(Arena *arena, Map *set, const void *key, size_t size) {
    if (map_get(set, (Slice){key, size}) != NONE)
        return false;
    *map_at(arena, set, (Slice){arena_string(arena, (Slice){key, size}), size}) = 0;
    return true;
}
