#include "compiler/tools/split/split.h"

#include "compiler/syntax/anchors.h"
#include "compiler/tools/edit/subject.h"
#include "compiler/tools/split/splitter.h"

void split_warn(Splitter *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *warning = arena_vformat(s->arena, format, arguments);
    va_end(arguments);
    PUSH(s->arena, s->result->warnings, warning);
}

uint32_t count_lines(Slice text) {
    uint32_t lines = 0;
    for (; text.size; lines++)
        slice_take(&text, '\n');
    return lines;
}

Slice blocks_text(const Splitter *s, uint32_t first, uint32_t end) {
    return first < end
               ? slice_range(s->source->text, s->blocks[first].start, s->blocks[end - 1].end)
               : SLICE("");
}

uint32_t first_from(const void *items, uint32_t count, size_t size, size_t field, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2, start;
        memcpy(&start, (const char *)items + middle * size + field, sizeof start);
        if (start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t block_at(const Splitter *s, uint32_t offset) {
    uint32_t next = FIRST_FROM(s->source->markdown.blocks, Block, offset + 1);
    return next ? next - 1 : 0;
}

static bool is_split_already(const File *file) {
    FOR_EACH (const Heading, heading, file->markdown.headings)
        if (slice_is(heading->title, TABLE_HEADING))
            return count_lines(file->text) <= MAX_INDEX_LINES;
    return false;
}

static Splitter splitter_new(Compilation *c, Skill *skill, SplitResult *result) {
    const File *source = skill_entry_file(skill);
    const Markdown *markdown = &source->markdown;
    Splitter s = {c,
                  c->arena,
                  skill,
                  source,
                  markdown->blocks.items,
                  markdown->blocks.count,
                  .anchors = file_anchors(c->arena, source),
                  .result = result,
                  .moved_keys = arena_buffer(c->arena),
                  .index = {.path = source->local_path},
                  .homes = NEW_ARRAY(c->arena, Page *, markdown->blocks.count),
                  .binds = NEW_ARRAY(c->arena, bool, markdown->blocks.count),
                  .landings = NEW_ARRAY(c->arena, Landing, markdown->headings.count)};
    s.links = find_links(&s, source);
    return s;
}

static void put_pages(Splitter *s) {
    SplitResult *result = s->result;
    FOR_EACH (Page *, page, s->pages)
        snapshot_put(&result->snapshot, (*page)->path,
                     text_as_saved(s->arena, s->source, (*page)->text));
    if (s->overview.path)
        snapshot_put(&result->snapshot, s->overview.path,
                     text_as_saved(s->arena, s->source, s->overview.text));
    snapshot_put(&result->snapshot, s->index.path,
                 text_as_saved(s->arena, s->source, s->index.text));
    result->index = s->index.text;
    result->references = s->pages.count + (s->overview.path != NULL);
    if (count_lines(s->index.text) > MAX_INDEX_LINES)
        split_warn(s, "the index has %u lines, %u of them frontmatter; a skill graph allows %d",
                   count_lines(s->index.text), count_lines(s->frontmatter), MAX_INDEX_LINES);
}

/* With nothing worth moving, only the frontmatter may change. */
static void keep_whole(Splitter *s) {
    for (uint32_t block = 0; block < s->block_count; block++)
        s->homes[block] = &s->index;
    if (!s->moved_keys.size)
        return;
    Buffer text = arena_buffer(s->arena);
    buffer_add(&text, s->frontmatter);
    buffer_add(&text, slice_from(s->source->text, s->source->body));
    s->result->index = buffer_slice(&text);
    snapshot_put(&s->result->snapshot, s->index.path,
                 text_as_saved(s->arena, s->source, s->result->index));
}

bool split_skill(Compilation *c, Skill *skill, const char *destination, SplitResult *result) {
    const File *source = skill_entry_file(skill);
    *result = (SplitResult){.snapshot = {.arena = c->arena}, .index = source->text};
    if (!snapshot_take(&result->snapshot, c, subject_entry(c, skill), ""))
        return false;
    Splitter s = splitter_new(c, skill, result);
    rewrite_frontmatter(&s);
    if (s.block_count && !is_split_already(source)) {
        outline_source(&s);
        list_existing_files(&s);
        choose_index_text(&s);
        plan_pages(&s);
    }
    if (s.pages.count) {
        warn_of_parted_rules(&s);
        name_pages(&s);
        render_pages(&s);
        put_pages(&s);
        relink_existing_files(&s);
        add_missing_hubs(&s);
    } else {
        keep_whole(&s);
    }
    warn_of_crossing_links(&s, destination);
    if (s.pages.count || s.moved_keys.size || (destination && !is_split_already(source)))
        record_origin(&s, destination != NULL);
    return !c->run->failure;
}
