#include "compiler/tools/package/written_paths.h"

#include "compiler/tools/package/document.h"

#define WORD_ENDS " \t\n\"'`=<>(),;|"

typedef struct {
    Arena *arena;
    const Tree *tree;
    const File *file;
    WrittenPaths found;
} Search;

static void add(Search *search, WrittenPath written, Slice path) {
    if (written.target.has_placeholder)
        slice_take(&path, '/');
    path.size = slice_find_byte(path, '#');
    path.size = written.is_link ? slice_find_byte(path, '?') : path.size;
    written.path = place_of(search->file, path);
    PUSH(search->arena, search->found, written);
}

/* In code, a path is as often about the user's project, so only a file of the library counts. */
static bool add_path(Search *search, Slice text) {
    if (slice_find_byte(text, '/') == text.size || slice_find_byte(text, '\n') < text.size)
        return false;
    LinkTarget target = resolve_path(search->tree, search->arena, search->file, text);
    bool is_file = target.entry && target.entry->type == ENTRY_FILE && target.written.size;
    if (is_file)
        add(search, (WrittenPath){place_of(search->file, text), .target = target}, text);
    return is_file;
}

static void add_words(Search *search, Slice text) {
    for (size_t start = 0, end = 0; start < text.size; start = ++end) {
        while (end < text.size && !is_one_of(text.data[end], WORD_ENDS))
            end++;
        add_path(search, slice_range(text, start, end));
    }
}

static void add_link(Search *search, const Mark *mark) {
    const File *file = search->file;
    LinkTarget target = resolve_link(search->tree, search->arena, file, mark);
    if (target.is_local && !target.entry && !target.has_placeholder) {
        /* An agent also looks from the skill's folder. */
        LinkTarget other = resolve_path(search->tree, search->arena, file, target.written);
        target = other.entry ? other : target;
    }
    if (target.is_local && target.written.size)
        add(search,
            (WrittenPath){{file, mark->start, mark->end}, .target = target, .is_link = true},
            slice_range(file->text, mark->target_start, mark->target_end));
}

WrittenPaths find_written_paths(Arena *arena, const Tree *tree, const File *file) {
    Search search = {.arena = arena, .tree = tree, .file = file};
    FOR_EACH (const Mark, mark, file->markdown.marks) {
        Slice text = slice_trim(slice_range(file->text, mark->start, mark->end));
        if (mark->type == MARK_LINK || mark->type == MARK_IMAGE)
            add_link(&search, mark);
        else if (!slice_starts_with(text, SLICE("<!--")) && !add_path(&search, text))
            add_words(&search, text);
    }
    return search.found;
}

void parse_loose_file(Arena *arena, File *file) {
    file_decode(arena, file);
    file->markdown = parse_document(arena, file->text).markdown;
}
