#include "compiler/passes/resolve/passages.h"

#include "compiler/passes/resolve/mentions.h"

#define LEAD_IN_DEPTH 7 /* below every heading */
#define MAX_ITEM_LABEL_SIZE 40

typedef struct {
    const File *file;
    PassageVisitor *visit;
    void *context;
    Passage passage;
    uint32_t mark; /* the first that does not end before the line in hand */
} Walk;

static void drop_labels(Passage *passage, unsigned depth) {
    while (passage->label_count && passage->labels[passage->label_count - 1].depth >= depth)
        passage->label_count--;
}

static void add_label(Passage *passage, Slice text, unsigned depth) {
    if (passage->label_count < MAX_LABELS)
        passage->labels[passage->label_count++] = (Label){text, announces_skills(text), depth};
}

/* It ends with a colon, or is all bold. */
static bool leads_in(Slice text) {
    bool is_bold = slice_starts_with(text, SLICE("**")) && slice_ends_with(text, SLICE("**"));
    while (text.size && (text.data[text.size - 1] == '*' || text.data[text.size - 1] == '_'))
        text.size--;
    return is_bold || slice_ends_with(text, SLICE(":")) || slice_ends_with(text, SLICE("："));
}

static void visit_text(Walk *walk, Slice text, unsigned depth) {
    Passage *passage = &walk->passage;
    passage->text = slice_trim_end(text);
    if (!passage->text.size)
        return;
    drop_labels(passage, depth);
    walk->visit(walk->context, passage);
    if (leads_in(passage->text) || (depth > LEAD_IN_DEPTH && text.size <= MAX_ITEM_LABEL_SIZE))
        add_label(passage, passage->text, depth);
}

/* The end of the code block or HTML that holds the offset, or 0. */
static uint32_t end_of_verbatim(Walk *walk, uint32_t offset) {
    const Markdown *markdown = &walk->file->markdown;
    while (walk->mark < markdown->marks.count && markdown->marks.items[walk->mark].end <= offset)
        walk->mark++;
    const Mark *mark =
        walk->mark < markdown->marks.count ? &markdown->marks.items[walk->mark] : NULL;
    return mark && mark->start <= offset && mark->type == MARK_CODE_BLOCK ? mark->end : 0;
}

static bool has_list_marker(Slice prefix) {
    for (size_t i = 0; i < prefix.size; i++)
        if (!ascii_is_space(prefix.data[i]) && prefix.data[i] != '>')
            return true;
    return false;
}

/* Joins wrapped lines. A line that opens in bold is a statement of its own. */
static void walk_lines(Walk *walk, const Block *block) {
    Slice text = walk->file->text, open = {0};
    unsigned depth = LEAD_IN_DEPTH;
    for (uint32_t at = block->start, end; at < block->end; at = end) {
        uint32_t code_end = block->has_code ? end_of_verbatim(walk, at) : 0;
        end = code_end ? code_end : line_end(text, at);
        Slice line = slice_range(text, at, code_end ? at : end);
        Slice words = slice_trim_end(markdown_strip_containers(line));
        Slice prefix = slice_range(line, 0, words.size ? (size_t)(words.data - line.data) : 0);
        bool is_item = has_list_marker(prefix);
        if (open.size && words.size && !is_item && !slice_starts_with(words, SLICE("**")) &&
            words.data[0] != '|') {
            open.size = (size_t)(words.data - open.data) + words.size;
            continue;
        }
        visit_text(walk, open, depth);
        open = words;
        bool is_nested = is_item || block_is_item(block);
        bool is_quoted = slice_starts_with(prefix, SLICE(">"));
        depth = LEAD_IN_DEPTH + (is_nested ? 1 + (unsigned)prefix.size + !is_item : is_quoted);
    }
    visit_text(walk, open, depth);
}

static void walk_table(Walk *walk, const Block *block) {
    Slice rows = block_text(walk->file, block);
    Slice header = slice_trim(slice_take(&rows, '\n'));
    drop_labels(&walk->passage, LEAD_IN_DEPTH + 1);
    walk->passage.table_header = header;
    for (slice_take(&rows, '\n'); rows.size;)
        if ((walk->passage.text = slice_trim(slice_take(&rows, '\n'))).size)
            walk->visit(walk->context, &walk->passage);
    walk->passage.table_header = (Slice){0};
}

static void walk_heading(Walk *walk, const Block *block) {
    const Heading *heading = &walk->file->markdown.headings.items[block->heading];
    drop_labels(&walk->passage, heading->level);
    walk->passage.text = slice_trim(block_text(walk->file, block));
    walk->visit(walk->context, &walk->passage);
    /* A title names the skill's subject, not the role of all that follows. */
    if (heading->level > 1 || block->heading > 0)
        add_label(&walk->passage, heading->title, heading->level);
}

void for_each_passage(const File *file, PassageVisitor *visit, void *context) {
    Walk walk = {.file = file, .visit = visit, .context = context};
    const Atom *atom = file->atoms.items;
    FOR_EACH (const Block, block, file->markdown.blocks) {
        while (atom < &LAST(file->atoms) && atom[1].start <= block->start)
            atom++;
        walk.passage.is_step = block->type == BLOCK_STEP || (atom - (atom->part - 1))->step.size;
        if (block->type == BLOCK_HEADING)
            walk_heading(&walk, block);
        else if (block->type == BLOCK_TABLE)
            walk_table(&walk, block);
        else if (block->type == BLOCK_CODE || block->type == BLOCK_BREAK)
            drop_labels(&walk.passage, LEAD_IN_DEPTH); /* a lead-in has had what it introduces */
        else
            walk_lines(&walk, block);
    }
}
