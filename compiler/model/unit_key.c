#include "compiler/model/unit_key.h"

void skill_set_key(Cache *cache, Skill *skill) {
    CacheEntry entry = cache_entry(cache, "skill");
    cache_depend(&entry, skill->name);
    cache_depend(&entry, skill->folder);
    FOR_EACH (File *const, file, skill->files) {
        cache_depend(&entry, slice_of((*file)->local_path));
        cache_depend(&entry, BYTES_OF((*file)->flags));
        cache_depend(&entry, BYTES_OF((*file)->is_readable));
        cache_depend(&entry, (*file)->bytes);
    }
    skill->key = entry.key;
}

static void add_field(Buffer *outline, Slice text, unsigned flags) {
    uint32_t head[] = {(uint32_t)text.size, flags};
    buffer_add(outline, BYTES_OF(head));
    buffer_add(outline, text);
}

static void outline_skill(Buffer *outline, const Skill *skill) {
    add_field(outline, slice_of(skill->path), skill->files.count);
    add_field(outline, skill->expected_name, skill->in_scope);
    add_field(outline, skill->name, skill->frontmatter != NULL);
    FOR_EACH (File *const, each, skill->files) {
        const File *file = *each;
        unsigned start = !file->bytes.size                             ? 0
                         : slice_starts_with(file->bytes, SLICE("#!")) ? 1
                                                                       : 2;
        add_field(outline, slice_of(file->local_path),
                  (file->flags & FILE_EXECUTABLE) << 2 | start);
    }
}

CacheTable *open_skill_table(Cache *cache, Arena *arena, const char *kind, const Library *library) {
    if (!cache)
        return NULL;
    Arena memory = {.escape = arena->escape};
    Buffer outline = arena_buffer(&memory);
    buffer_add(&outline, BYTES_OF(library->config.profile));
    buffer_add(&outline, BYTES_OF(library->config.severity));
    FOR_EACH (Entry *const, each, library->tree.entries) {
        const Entry *entry = *each;
        add_field(&outline, slice_of(entry->path), entry->type << 1 | entry->is_leftover);
        if (entry->link)
            add_field(&outline, slice_of(entry->link), entry->target != NULL);
    }
    FOR_EACH (Skill *const, skill, library->skills)
        outline_skill(&outline, *skill);
    FOR_EACH (const Override, override, library->overrides)
        add_field(&outline, slice_of(override->path), override->by->index);
    CacheEntry entry = cache_entry(cache, kind);
    cache_depend(&entry, buffer_slice(&outline));
    arena_free(&memory);
    return cache_table_open(entry, arena, library->skills.count);
}
