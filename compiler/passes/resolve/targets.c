#include "compiler/passes/resolve/targets.h"

#include "compiler/support/path.h"
#include "formats/artifact/ids.h"
#include "formats/text/placeholders.h"

#define SEVERAL (NONE - 1)
#define MAX_KEY_SIZE 96

static Atom *outer_section(const Atom *atom) {
    Atom *atoms = atom->file->atoms.items;
    if (atom->part > 1)
        return &atoms[(uint32_t)(atom - atoms) - (atom->part - 1)];
    return atom->parent == NONE ? NULL : &atoms[atom->parent];
}

Atom *enclosing_step(Atom *atom) {
    while (atom && !atom->step.size)
        atom = outer_section(atom);
    return atom;
}

bool atom_is_under(const Atom *atom, const Atom *section) {
    while (atom && atom != section)
        atom = outer_section(atom);
    return atom;
}

/* ---- Paths ---- */

static const File *file_from(Targets *t, Slice folder, Slice path) {
    const char *local = path_resolve(t->arena, folder, path);
    return local ? skill_find_file(t->file->skill, slice_of(local)) : NULL;
}

static Slice anchor_key(Targets *t, const File *file, Slice anchor) {
    return slice_of(arena_format(t->arena, "%s#%.*s", file->local_path, SLICE_ARGS(anchor)));
}

static Atom *atom_at_anchor(Targets *t, const File *file, Slice anchor) {
    uint32_t *is_listed = map_at(t->arena, &t->anchors, slice_of(file->local_path));
    if (*is_listed == NONE) {
        *is_listed = true;
        Map own = file_anchors(t->arena, file);
        for (const MapSlot *slot = own.slots; slot && slot < own.slots + own.capacity; slot++)
            if (slot->key)
                *map_at(t->arena, &t->anchors,
                        anchor_key(t, file, (Slice){slot->key, slot->key_size})) = slot->value;
    }
    uint32_t offset = map_get(&t->anchors, anchor_key(t, file, anchor_folded(t->arena, anchor)));
    return offset == NONE ? NULL : file_atom_at(file, offset);
}

/* A whole file is met at its title, or else where its text begins. */
static Atom *top_of(const File *file) {
    Atom *top = file->atoms.items;
    bool is_title_next =
        file->atoms.count > 1 && !top->level && (!top->blocks.count || top[1].level == 1);
    return top + is_title_next;
}

Atom *atom_at_path(Targets *t, Slice written) {
    if (slice_contains(written, SLICE("://")))
        return NULL;
    Buffer decoded = arena_buffer(t->arena);
    strip_placeholder(&written);
    percent_decode(&decoded, written);
    Slice anchor = buffer_slice(&decoded), path = slice_take(&anchor, '#');
    const File *file = t->file;
    if (path.size) {
        file = file_from(t, path_folder(slice_of(file->local_path)), path);
        file = file ? file : file_from(t, SLICE(""), path);
    }
    if (!file || !file->atoms.count)
        return NULL;
    if (anchor.size && file_is_markdown(file))
        return atom_at_anchor(t, file, anchor);
    return file == t->file || file_is_entry(file) ? NULL : top_of(file);
}

/* ---- Titles and steps ---- */

/* Only letters and digits count, in either case. Empty if it is too long to be a title. */
static Slice key_of(Slice text, char *room) {
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (size == MAX_KEY_SIZE)
            return SLICE("");
        if (ascii_is_alnum(text.data[i]) ||
            (size && ascii_is_digit(room[size - 1]) && i + 1 < text.size && text.data[i] == '.' &&
             ascii_is_digit(text.data[i + 1])))
            room[size++] = ascii_lower(text.data[i]);
    }
    return (Slice){room, size};
}

static void add_key(Targets *t, Map *map, Slice text, const Atom *atom) {
    char room[MAX_KEY_SIZE];
    Slice key = key_of(text, room);
    if (!key.size)
        return;
    uint32_t index = (uint32_t)(atom - t->file->atoms.items);
    uint32_t *known =
        map_at(t->arena, map, (Slice){arena_copy(t->arena, room, key.size), key.size});
    *known = *known == NONE || *known == index ? index : SEVERAL;
}

static Atom *look_up(const Targets *t, const Map *map, Slice text) {
    char room[MAX_KEY_SIZE];
    uint32_t index = map_get(map, key_of(text, room));
    return index < SEVERAL ? &t->file->atoms.items[index] : NULL;
}

/* "3. Errors (and what to do)" also goes by "Errors". */
static void add_titles(Targets *t, const Atom *atom) {
    Slice title = slice_from(atom->heading, numbering_of(atom->heading, STEP_WORDS).written.size);
    size_t gloss = MIN(slice_find(title, SLICE(" (")), slice_find(title, SLICE(" —")));
    add_key(t, &t->titles, atom->heading, atom);
    add_key(t, &t->titles, title, atom);
    add_key(t, &t->titles, slice_range(title, 0, MIN(gloss, slice_find(title, SLICE(" -")))), atom);
}

Atom *atom_titled(Targets *t, Slice title) {
    if (!t->titles.slots) {
        t->titles = map_for(t->arena, t->file->atoms.count);
        FOR_EACH (const Atom, atom, t->file->atoms)
            if (atom->part == 1 && atom->level > 1)
                add_titles(t, atom);
    }
    return look_up(t, &t->titles, title);
}

/* A step is known in the whole file, and again among the steps of its own procedure. */
static Slice step_name(Targets *t, Numbering step, uint32_t procedure) {
    Slice word = step.word.size ? step.word : SLICE("step");
    return slice_of(arena_format(t->arena, "%.*s%.*s in %u", SLICE_ARGS(word),
                                 SLICE_ARGS(step.number), procedure));
}

Atom *atom_of_step(Targets *t, const Atom *from, Numbering step) {
    if (!t->steps.slots) {
        t->steps = map_for(t->arena, 1);
        FOR_EACH (const Atom, atom, t->file->atoms) {
            if (!atom->step.size)
                continue;
            Numbering own = numbering_of(atom_step(atom), STEP_WORDS);
            add_key(t, &t->steps, step_name(t, own, atom->parent), atom);
            add_key(t, &t->steps, step_name(t, own, NONE), atom);
        }
    }
    Atom *found = NULL;
    for (; from && !found && t->steps.count; from = outer_section(from))
        found = look_up(t, &t->steps, step_name(t, step, from->parent));
    return found;
}
