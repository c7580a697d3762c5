#include "compiler/tools/revise/edits.h"

#include "compiler/passes/lower/lower.h"
#include "compiler/syntax/markdown_lines.h"
#include "compiler/tools/edit/subject.h"
#include "formats/artifact/ids.h"
#include "formats/text/directives.h"
#include "formats/text/utf8.h"

typedef enum {
    EDIT_REPLACE,
    EDIT_INSERT,
    EDIT_DELETE,
} EditType;

typedef struct {
    EditType type;
    const Atom *atom;
    Slice text;
    uint32_t order; /* in the reply */
} Edit;

typedef struct {
    Arena *arena;
    const Skill *skill;
    ARRAY(Edit) edits;
    const char *open; /* where the text of the last edit begins, until it ends */
    const char *fault;
} Reply;

bool atom_is_editable(const Atom *atom) {
    const File *file = atom->file;
    return !file_is_outside(file) &&
           (file_is_markdown(file) ||
            (atom->kind == KIND_TOOL && slice_find_byte(file->text, '\0') == file->text.size &&
             utf8_valid_size(file->text) == file->text.size));
}

const char *atom_edit_id(Arena *arena, const Atom *atom) {
    Buffer id = arena_buffer(arena);
    const File *file = atom->file;
    id_add_file(&id, file->skill->name, slice_of(file_is_entry(file) ? "" : file->local_path));
    if (file_is_markdown(file)) {
        buffer_add_byte(&id, '#');
        atom_add_fragment(&id, atom);
    }
    return buffer_string(&id);
}

/* ---- Reading the reply ---- */

/* The skill's name may be left out. */
static const Atom *find_atom(const Reply *reply, Slice id) {
    FOR_EACH (File *, file, reply->skill->files)
        FOR_EACH (const Atom, atom, (*file)->atoms) {
            Slice full = slice_of(atom_edit_id(reply->arena, atom));
            if (slice_equal(id, full) ||
                slice_equal(id, slice_from(full, id_split(full).skill.size)))
                return atom_is_editable(atom) ? atom : NULL;
        }
    return NULL;
}

static Slice unquoted(Slice word) {
    while (word.size && is_one_of(word.data[0], "`\"'"))
        word = slice_from(word, 1);
    while (word.size && is_one_of(word.data[word.size - 1], "`\"'@ "))
        word.size--;
    return word;
}

static Slice without_blank_lines(Slice text) {
    text = slice_trim_end(text);
    return slice_from(text, line_start(text, text.size - slice_trim_start(text).size));
}

/* Models repeat the tags that the prompt shows an atom in, and put code in a fence. */
static Slice unwrapped(Slice text, bool is_markdown) {
    size_t first_end = line_end(text, 0), last_start = line_start(text, text.size);
    Slice last = slice_from(text, last_start);
    bool is_tagged = slice_starts_with(text, SLICE("<atom id=")) && slice_is(last, "</atom>");
    bool is_fenced = !is_markdown && fence_length(text) && fence_length(last) == last.size;
    return (is_tagged || is_fenced) && last_start >= first_end
               ? without_blank_lines(slice_range(text, first_end, last_start))
               : text;
}

static void close_edit(Reply *reply, const char *end) {
    if (!reply->open)
        return;
    bool is_markdown = file_is_markdown(LAST(reply->edits).atom->file);
    Slice text = without_blank_lines((Slice){reply->open, (size_t)(end - reply->open)});
    text = unwrapped(unwrapped(text, is_markdown), is_markdown);
    LAST(reply->edits).text = text;
    reply->open = NULL;
    if (!text.size)
        reply->fault = "an edit has no text; use `@@ delete ID` to remove an atom";
}

static void open_edit(Reply *reply, Slice verb, Slice id, const char *text) {
    Edit edit = {EDIT_INSERT, find_atom(reply, id), .order = reply->edits.count};
    if (!slice_is_any(verb, "insert-after"))
        edit.type = slice_is_any(verb, "delete") ? EDIT_DELETE : EDIT_REPLACE;
    if (!edit.atom) {
        reply->fault = arena_format(reply->arena, "no atom that can be edited has the id '%.*s'",
                                    SLICE_ARGS(utf8_truncate(id, 200)));
        return;
    }
    if (edit.type == EDIT_DELETE && !file_is_markdown(edit.atom->file))
        reply->fault = "a script can be replaced, but not deleted";
    FOR_EACH (const Edit, earlier, reply->edits)
        if (earlier->atom == edit.atom && earlier->type != EDIT_INSERT && edit.type != EDIT_INSERT)
            reply->fault = arena_format(reply->arena, "two edits change '%.*s'", SLICE_ARGS(id));
    PUSH(reply->arena, reply->edits, edit);
    reply->open = edit.type == EDIT_DELETE ? NULL : text;
}

static void read_reply(Reply *reply, Slice text) {
    while (text.size && !reply->fault) {
        Slice line = slice_take(&text, '\n'), words = slice_trim(line);
        if (!slice_starts_with(words, SLICE("@@")))
            continue;
        words = slice_trim(slice_from(words, 2));
        Slice verb = slice_take(&words, ' ');
        if (!slice_is_any(verb, "replace insert-after delete end"))
            continue;
        close_edit(reply, line.data);
        if (!slice_is_any(verb, "end") && !reply->fault)
            open_edit(reply, verb, unquoted(slice_trim(words)), text.data);
    }
    if (!reply->fault && reply->open)
        reply->fault = "the last edit has no `@@ end`, so it may have been cut short";
    if (!reply->fault && !reply->edits.count)
        reply->fault = "the reply holds no edit";
}

/* A reasoning model drafts edits that it does not mean before it answers. */
static Slice after_reasoning(Slice text) {
    Slice end = SLICE("</think>");
    return slice_starts_with(slice_trim_start(text), SLICE("<think>"))
               ? slice_from(text, slice_find(text, end) + end.size)
               : text;
}

static Slice normalised(Arena *arena, Slice text) {
    Buffer lines = arena_buffer(arena);
    text = slice_from(text, slice_starts_with(text, SLICE(UTF8_BOM)) ? 3 : 0);
    while (text.size) {
        Slice line = slice_take(&text, '\n');
        line.size -= slice_ends_with(line, SLICE("\r"));
        utf8_add_repaired(&lines, line);
        buffer_add_byte(&lines, '\n');
    }
    return buffer_slice(&lines);
}

/* ---- Applying it ---- */

static int compare_edits(const void *a, const void *b) {
    const Edit *x = a, *y = b;
    if (x->atom->file != y->atom->file)
        return ORDER(x->atom->file->index, y->atom->file->index);
    if (x->atom != y->atom)
        return ORDER(x->atom->start, y->atom->start);
    bool x_inserts = x->type == EDIT_INSERT, y_inserts = y->type == EDIT_INSERT;
    return x_inserts != y_inserts ? ORDER(x_inserts, y_inserts) : ORDER(x->order, y->order);
}

static unsigned heading_level(Slice text) {
    Slice hashes = slice_take(&text, ' ');
    return slice_is_any(hashes, "# ## ### #### ##### ######") ? (unsigned)hashes.size : 0;
}

/* A deeper heading with other words opens a subsection. */
static bool is_heading_for(Slice line, const Atom *atom) {
    unsigned level = heading_level(line);
    return atom->level && atom->part == 1 && level &&
           (level <= atom->level ||
            slice_equal_caseless(slice_trim(slice_from(line, level)), atom->heading));
}

static bool is_annotation(Slice line) {
    Directive directive;
    return slice_starts_with(line, SLICE("<!--")) && directive_next(&line, &directive) &&
           directive.is_annotation;
}

/* The lines that a replacement opens with, and that stand for the atom's own. */
typedef struct {
    Slice heading, annotation; /* each empty if it brings none */
    Slice body;
} Head;

static Head head_of(const Edit *edit) {
    Head head = {.body = edit->text};
    for (;;) {
        Slice rest = head.body, line = slice_take(&rest, '\n');
        if (!head.heading.size && is_heading_for(line, edit->atom))
            head.heading = line;
        else if (!head.annotation.size && is_annotation(line))
            head.annotation = line;
        else
            return head;
        head.body = without_blank_lines(rest);
    }
}

static void add_line(Buffer *out, Slice line) {
    buffer_add(out, line);
    buffer_add_string(out, line.size ? "\n" : "");
}

/* The atom's heading and annotation stay, each unless the new text brings its own. */
static void add_head(Buffer *out, const Atom *atom, Head head) {
    const File *file = atom->file;
    const Block *blocks = file->markdown.blocks.items;
    uint32_t first = atom->blocks.first;
    while (first > 0 && blocks[first - 1].start >= atom->start)
        first--;
    uint32_t start = first < atom->blocks.first ? blocks[first].start : atom->body;
    buffer_add(out, slice_range(file->text, atom->start, start));
    bool was_annotated = false;
    for (const Block *block = blocks + first; block < blocks + atom->blocks.first; block++) {
        bool annotates = block_is_annotation(file, block);
        Slice old = block_text(file, block), line = annotates ? head.annotation : head.heading;
        if (!annotates || !was_annotated || !line.size) {
            buffer_add(out, line.size ? line : slice_trim_end(old));
            buffer_add(out, slice_from(old, slice_trim_end(old).size));
        }
        was_annotated |= annotates;
    }
    if (!was_annotated && head.annotation.size) {
        add_blank_line(out);
        add_line(out, head.annotation);
    }
}

static void add_new_text(Buffer *out, const Atom *atom, Slice text, bool is_new_block) {
    if (file_is_markdown(atom->file) && is_new_block)
        add_blank_line(out);
    else if (out->size && !slice_ends_with(buffer_slice(out), SLICE("\n")))
        buffer_add_byte(out, '\n');
    add_line(out, text);
    if (atom != &LAST(atom->file->atoms) && !(atom[1].flags & ATOM_CONTINUES))
        add_blank_line(out);
}

static void add_replacement(Buffer *out, const Edit *edit) {
    const Atom *atom = edit->atom;
    if (!file_is_markdown(atom->file) ||
        (!atom->start && slice_starts_with(edit->text, SLICE("---\n")))) {
        add_new_text(out, atom, edit->text, false);
        return;
    }
    Head head = head_of(edit);
    add_head(out, atom, head);
    add_new_text(out, atom, head.body, !atom->blocks.count);
}

/* Returns the first edit to another file. */
static const Edit *apply_to_file(Snapshot *snapshot, const Edit *edit, const Edit *end) {
    const File *file = edit->atom->file;
    Buffer text = arena_buffer(snapshot->arena);
    uint32_t at = 0;
    for (; edit < end && edit->atom->file == file; edit++) {
        const Atom *atom = edit->atom;
        if (edit->type == EDIT_REPLACE) {
            buffer_add(&text, slice_range(file->text, at, atom->start));
            add_replacement(&text, edit);
        } else if (edit->type == EDIT_INSERT) {
            buffer_add(&text, slice_range(file->text, at, atom->end));
            add_new_text(&text, atom, edit->text, true);
        } else {
            buffer_add(&text, slice_range(file->text, at, MAX(atom->start, file->body)));
        }
        at = atom->end;
    }
    buffer_add(&text, slice_from(file->text, at));
    snapshot_put(snapshot, arena_string(snapshot->arena, slice_of(file->local_path)),
                 text_as_saved(snapshot->arena, file, buffer_slice(&text)));
    return edit;
}

const char *edits_apply(Snapshot *snapshot, const Skill *skill, Slice text) {
    Reply reply = {snapshot->arena, .skill = skill};
    read_reply(&reply, after_reasoning(normalised(snapshot->arena, text)));
    if (reply.fault)
        return reply.fault;
    FOR_EACH (const Edit, edit, reply.edits) {
        const SnapshotFile *file = snapshot_find(snapshot, edit->atom->file->local_path);
        if (file && file->is_shared)
            return arena_format(snapshot->arena, "%s lies outside the skill", file->path);
    }
    SORT(reply.edits, compare_edits);
    const Edit *end = reply.edits.items + reply.edits.count;
    for (const Edit *edit = reply.edits.items; edit < end;)
        edit = apply_to_file(snapshot, edit, end);
    return NULL;
}
