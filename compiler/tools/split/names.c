/* Gives each page its title, its purpose and a path that nothing else has. */
#include "compiler/support/path.h"
#include "compiler/tools/split/splitter.h"
#include "formats/artifact/ids.h"
#include "formats/text/utf8.h"

#define MAX_NAME_SIZE 44
#define MAX_TITLE_SIZE 48
#define FILLER_WORDS "a an the and or of for to in on with from by vs via is as at your not"
/* Hosts or Windows give these file names a meaning. */
#define RESERVED_NAMES "skill claude agents gemini readme con prn aux nul"

/* "Title -- and a gloss" and "Title (aside)" lose their second half, if they are long. */
static Slice main_clause(Slice title, size_t limit) {
    for (Slice rest = SLICE(" -- | — | – | - | (|: |, "); rest.size && title.size > limit;) {
        size_t at = slice_find(title, slice_take(&rest, '|'));
        title.size = at > 8 || at == title.size ? at : title.size;
    }
    return title;
}

static Slice title_of(const Topic *section) {
    Slice title = section->heading ? bare_title(section->heading->title) : SLICE("Introduction");
    return title.size ? title : SLICE("Untitled");
}

/* By what is under its heading and does not stay in the index. */
static Slice describe_topic(const Splitter *s, const Topic *topic) {
    ARRAY(Block) blocks = {0};
    uint32_t body = topic->heading ? block_at(s, topic->heading->start) + 1 : topic->first;
    for (uint32_t block = body; block < topic->end; block++)
        if (s->homes[block] != &s->index && s->blocks[block].type != BLOCK_HTML)
            PUSH(s->arena, blocks, s->blocks[block]);
    return describe_blocks(s->arena, s->source, blocks.items, blocks.count);
}

/* The title names both, so this gives the first thing in each. */
static Slice describe_pair(const Splitter *s, const Page *page) {
    Slice firsts[2];
    size_t count = 0;
    for (size_t i = 0; i < 2; i++) {
        Slice purpose = describe_topic(s, page->sections.items[i]);
        firsts[count] = slice_range(purpose, 0, slice_find(purpose, SLICE("; ")));
        count += purpose.size > 0;
    }
    return describe_names(s->arena, firsts, count);
}

static void title_page(const Splitter *s, Page *page) {
    const Topic *first = page->sections.items[0];
    uint32_t count = page->sections.count;
    if (count == 1) {
        page->title = main_clause(title_of(first), MAX_TITLE_SIZE);
        page->purpose = describe_topic(s, first);
        return;
    }
    Slice *titles = NEW_ARRAY(s->arena, Slice, count);
    for (uint32_t i = 0; i < count; i++)
        titles[i] = main_clause(title_of(page->sections.items[i]), MAX_TITLE_SIZE * 2 / 3);
    page->purpose = describe_names(s->arena, titles, count);
    if (page->title.size)
        return;
    page->title = slice_of(arena_format(s->arena, "%.*s and %.*s", SLICE_ARGS(titles[0]),
                                        SLICE_ARGS(count == 2 ? titles[1] : SLICE("more"))));
    if (count == 2)
        page->purpose = describe_pair(s, page);
}

static Slice last_word(Slice name) {
    size_t start = name.size;
    while (start > 0 && name.data[start - 1] != '-')
        start--;
    return slice_from(name, start);
}

static Slice file_name(Arena *arena, Slice title) {
    title = main_clause(title, MAX_NAME_SIZE * 3 / 4);
    char *spaced = arena_string(arena, title);
    for (char *c = spaced; *c; c++)
        *c = (char)(is_one_of(*c, "/_.:+&=") ? ' ' : *c);
    Buffer slug = arena_buffer(arena), name = arena_buffer(arena);
    slug_add(&slug, slice_of(spaced));
    for (Slice rest = buffer_slice(&slug); rest.size;) {
        Slice word = utf8_truncate(slice_take(&rest, '-'), MAX_NAME_SIZE);
        if (name.size && name.size + word.size >= MAX_NAME_SIZE)
            break;
        bool is_article = rest.size && slice_is_any(word, "a an the");
        if (word.size && !is_article && !slice_is(word, "\xEF\xB8\x8F"))
            buffer_format(&name, "%s%.*s", name.size ? "-" : "", SLICE_ARGS(word));
    }
    bool is_letter = slice_ends_with(title, SLICE(" A")); /* as in "Option A" */
    for (Slice word; !is_letter && (word = last_word(buffer_slice(&name))).size < name.size &&
                     slice_is_any(word, FILLER_WORDS);)
        name.size -= word.size + 1;
    return name.size ? buffer_slice(&name) : SLICE("section");
}

static void take_path(Splitter *s, const char *path) {
    for (Slice at = label_key(s->arena, slice_of(path)); at.size; at = path_folder(at))
        *map_at(s->arena, &s->taken, at) = 0;
}

static bool is_taken(const Splitter *s, const char *path) {
    return map_get(&s->taken, label_key(s->arena, slice_of(path))) != NONE;
}

/* A new page must not catch a path that the text means another file by. */
static void take_mentioned_paths(Splitter *s) {
    FOR_EACH (const Mark, mark, s->source->markdown.marks) {
        Slice path = mark->value;
        path = slice_take(&path, '#');
        if (mark->type == MARK_HTML || !path_is_markdown(path))
            continue;
        const char *as_written = path_resolve(s->arena, SLICE(""), path);
        const char *as_moved = path_resolve(s->arena, SLICE(REFERENCES), path);
        if (as_written)
            take_path(s, as_written);
        if (as_moved && mark->type == MARK_CODE_SPAN)
            take_path(s, as_moved);
    }
}

static const char *claim(Splitter *s, Slice folder, Slice name, const char *extension) {
    const char *base = path_join(s->arena, folder, name);
    const char *path = arena_format(s->arena, "%s%s", base, extension);
    for (unsigned attempt = 1;
         is_taken(s, path) || (attempt == 1 && slice_is_any(name, RESERVED_NAMES)); attempt++)
        path = attempt == 1 ? arena_format(s->arena, "%s-notes%s", base, extension)
                            : arena_format(s->arena, "%s-%u%s", base, attempt, extension);
    take_path(s, path);
    return path;
}

/* Steps keep their number, so that a folder lists them in order. */
static Slice step_prefix(const Topic *section) {
    Slice title = section->heading ? slice_trim(section->heading->title) : SLICE(""), rest = title;
    if (!slice_is_any(slice_take(&rest, ' '), "step phase stage") || !rest.size ||
        !ascii_is_digit(rest.data[0]))
        return SLICE("");
    return slice_range(title, 0, MIN(title.size, (size_t)(bare_title(title).data - title.data)));
}

static void name_page(Splitter *s, Page *page, Slice folder) {
    title_page(s, page);
    Slice step = step_prefix(page->sections.items[0]), name = file_name(s->arena, page->title);
    if (step.size) {
        page->title =
            slice_of(arena_format(s->arena, "%.*s%.*s", SLICE_ARGS(step), SLICE_ARGS(page->title)));
        name = slice_of(arena_format(s->arena, "%.*s-%.*s", SLICE_ARGS(file_name(s->arena, step)),
                                     SLICE_ARGS(name)));
    }
    if (slice_is(name, HUB_NAME))
        name = SLICE("introduction");
    if (slice_is(name, REFERENCES))
        name = SLICE("further-reading");
    if (!page->children.count) {
        page->path = claim(s, folder, name, ".md");
        return;
    }
    Slice own = slice_of(claim(s, folder, name, ""));
    page->path = claim(s, own, SLICE(HUB_NAME), ".md");
    FOR_EACH (Page *, child, page->children)
        name_page(s, *child, own);
}

void name_pages(Splitter *s) {
    FOR_EACH (const SnapshotFile, file, s->result->snapshot.files)
        take_path(s, file->path);
    if (s->pages.count + s->listed.count > 1) {
        bool has_own = is_taken(s, REFERENCES "/" HUB_NAME ".md");
        s->overview.path =
            claim(s, SLICE(REFERENCES), has_own ? SLICE("contents") : SLICE(HUB_NAME), ".md");
        s->overview.title = SLICE("All files");
    }
    take_mentioned_paths(s);
    FOR_EACH (Page *, page, s->pages)
        if (!(*page)->path)
            name_page(s, *page, SLICE(REFERENCES));
    FOR_EACH (Page *, page, s->pages)
        if ((*page)->holds_rules && !(*page)->children.count)
            split_warn(s,
                       "the index has no room for all that must always be read; it says to read "
                       "%s first",
                       (*page)->path);
}
