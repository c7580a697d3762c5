#include "compiler/tools/install/stored_library.h"

#include "compiler/support/path.h"
#include "runtime/host/extract.h"
#include "runtime/host/target.h"

typedef struct {
    Source source;
    Arena *arena;
    Reader *reader;
    Library library;
} Stored;

static Content read_stored(Source *source, Arena *arena, const Entry *entry, const char *path,
                           size_t limit) {
    (void)path, (void)limit;
    Reader *reader = ((Stored *)source)->reader;
    Slice bytes = reader_text(reader, SKILLRT_FILE, entry->file->index, SKILLRT_FULL);
    bytes.data = arena_string(arena, bytes);
    return (Content){reader_ok(reader) ? READ_OK : READ_FAILED, bytes, entry->executable, ""};
}

File *load_file(Arena *arena, const Library *library, const File *file) {
    File *copy = arena_copy(arena, file, sizeof *file);
    copy->bytes = source_read(&library->tree, arena, file->entry, SIZE_MAX).bytes;
    return copy;
}

static void reject(Reader *reader, Slice path, const char *cause) {
    if (reader_ok(reader))
        reader->status =
            command_error(reader->arguments, EXIT_BAD_INPUT, "%s: '%.*s' %s; nothing is written",
                          reader->path, SLICE_ARGS(path), cause);
}

static Entry *entry_at(Stored *stored, Entry *parent, Slice path, EntryType type) {
    Tree *tree = &stored->library.tree;
    uint32_t *index = map_at(stored->arena, &tree->by_path, path);
    if (*index == NONE) {
        *index = tree->entries.count;
        PUSH(stored->arena, tree->entries, NEW(stored->arena, Entry));
        *LAST(tree->entries) =
            (Entry){arena_string(stored->arena, path), path_name(path), .type = type,
                    .parent = parent, .mount = parent ? parent->mount : NULL};
    }
    if (tree->entries.items[*index]->type != type)
        reject(stored->reader, path, "is both a file and a folder");
    return tree->entries.items[*index];
}

static Entry *add_entries(Stored *stored, Slice path, EntryType type) {
    Entry *entry = stored->library.tree.root;
    for (size_t end = 1; end <= path.size; end++)
        if (end == path.size || path.data[end] == '/')
            entry = entry_at(stored, entry, slice_range(path, 0, end),
                             end == path.size ? type : ENTRY_FOLDER);
    return entry;
}

/* Several skills may hold one linked file. */
static void add_file(Stored *stored, Skill *skill, uint32_t index) {
    skillrt_file record = reader_file(stored->reader, index);
    Buffer path = arena_buffer(stored->arena);
    if (!file_add_root_path(&path, skill->path, record.path))
        reject(stored->reader, buffer_slice(&path), "is not a path that may be written");
    if (!reader_ok(stored->reader))
        return;
    Entry *entry = add_entries(stored, slice_of(buffer_string(&path)), ENTRY_FILE);
    if (entry->file && (entry->executable != (record.mode == 0755) ||
                        memcmp(entry->file->sha256, record.sha256, SHA256_SIZE) != 0))
        reject(stored->reader, buffer_slice(&path), "is two different files");
    entry->executable = record.mode == 0755;
    entry->file = skill_add_file(stored->arena, skill, entry, entry->path);
    entry->file->index = index;
    if (entry->mount) /* where source_read looks for it */
        entry->bytes = read_stored(&stored->source, stored->arena, entry, NULL, 0).bytes;
    memcpy(entry->file->sha256, record.sha256, SHA256_SIZE);
}

/* It only sets the files of one source apart from the rest. */
static const Mount *mount_of(Stored *stored, Slice id) {
    Entry *top = add_entries(stored, slice_take(&id, '/'), ENTRY_FOLDER);
    return top->mount = top->mount ? top->mount : NEW(stored->arena, Mount);
}

static void add_skill(Stored *stored, uint32_t index) {
    skillrt_skill record = reader_skill(stored->reader, index);
    Skill *skill = NEW(stored->arena, Skill);
    *skill = (Skill){.path = record.id, .name = slice_of(record.name), .index = index};
    PUSH(stored->arena, stored->library.skills, skill);
    if (record.source != SKILLRT_NONE)
        skill->mount = mount_of(stored, slice_of(record.id));
    for (uint32_t i = 0; i < record.files.count && reader_ok(stored->reader); i++)
        add_file(stored, skill, record.files.first + i);
    Slice folder = slice_of(strcmp(record.id, ".") == 0 ? "" : record.id);
    if (!skill->files.count)
        reject(stored->reader, folder, "is a skill without files");
    add_entries(stored, folder, ENTRY_FOLDER)->skill = skill;
}

Library *stored_library(Arena *arena, Reader *reader) {
    Stored *stored = NEW(arena, Stored);
    *stored = (Stored){{.read = read_stored}, .arena = arena, .reader = reader};
    Tree *tree = &stored->library.tree;
    tree->source = &stored->source;
    tree->root = entry_at(stored, NULL, SLICE(""), ENTRY_FOLDER);
    for (uint32_t i = 0; i < reader->info.skills && reader_ok(reader); i++)
        add_skill(stored, i);
    tree->licences = stored_licences(arena, reader);
    FOR_EACH (const Licence, licence, tree->licences.files)
        if (!path_is_safe(slice_of(licence->path)))
            reject(reader, slice_of(licence->path), "is not a path that may be written");
    return &stored->library;
}

/* An artifact from before licences were stored apart has at least its skills' own. */
static void add_own_licences(Arena *arena, Reader *reader, Licences *licences) {
    for (uint32_t i = 0; i < reader->info.files && reader_ok(reader); i++) {
        skillrt_file file = reader_file(reader, i);
        Slice name = slice_of(file.path);
        if (slice_find_byte(name, '/') < name.size || !is_legal_name(name))
            continue;
        Slice bytes = reader_text(reader, SKILLRT_FILE, i, SKILLRT_FULL);
        bytes.data = arena_string(arena, bytes);
        licences_add(arena, licences,
                     path_join(arena, slice_of(reader_skill(reader, file.skill).id), name), bytes);
    }
}

Licences stored_licences(Arena *arena, Reader *reader) {
    Licences licences = {0};
    for (uint32_t i = 0; i < reader->info.licences; i++) {
        Licence licence;
        if (reader_check(reader, skillrt_licence_at(reader->context, i, &licence.path,
                                                    &licence.bytes.data, &licence.bytes.size)))
            licences_add(arena, &licences, licence.path, licence.bytes);
    }
    if (!reader->info.licences)
        add_own_licences(arena, reader, &licences);
    return licences;
}
