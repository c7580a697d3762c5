#include "runtime/artifact/lookup.h"

#include "formats/artifact/ids.h"

#define MAX_LISTED_NAMESAKES 20

static Slice skill_path(Cursor *cursor, uint32_t skill) {
    return string_at(cursor, skill_at(cursor, skill)->path);
}

static Slice name_at(Cursor *cursor, uint32_t position) {
    return string_at(cursor, skill_at(cursor, number_at(cursor, SECTION_NAMES, position))->name);
}

typedef Slice KeyAt(Cursor *cursor, uint32_t position);

/* The first position whose key is `key`, or NONE. */
static uint32_t search_sorted(Cursor *cursor, KeyAt *key_at, Slice key) {
    uint32_t count = cursor->library->skill_count, low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (slice_compare(key_at(cursor, middle), key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && slice_equal(key_at(cursor, low), key) ? low : NONE;
}

static void report_namesakes(Cursor *cursor, uint32_t position, Slice name) {
    if (!cursor_ok(cursor))
        return;
    cursor_fail(cursor, SKILLRT_AMBIGUOUS,
                "several skills are named '%.*s'; use an id:", SLICE_ARGS(name));
    for (uint32_t at = position;
         at < cursor->library->skill_count && slice_equal(name_at(cursor, at), name); at++) {
        if (at - position == MAX_LISTED_NAMESAKES) {
            buffer_add(&cursor->message, SLICE(", and more"));
            break;
        }
        buffer_add_string(&cursor->message, at == position ? " " : ", ");
        buffer_add(&cursor->message, skill_path(cursor, number_at(cursor, SECTION_NAMES, at)));
    }
}

/* NONE without a fault if there is simply no such skill. */
static uint32_t try_skill(Cursor *cursor, Slice id) {
    uint32_t skill = search_sorted(cursor, skill_path, id);
    uint32_t position = skill == NONE ? search_sorted(cursor, name_at, id) : NONE;
    if (position != NONE) {
        skill = number_at(cursor, SECTION_NAMES, position);
        if (skill_at(cursor, skill)->flags & SKILL_NAME_SHARED)
            report_namesakes(cursor, position, id);
    }
    return cursor_ok(cursor) ? skill : NONE;
}

static Slice decoded(Cursor *cursor, Slice part) {
    percent_decode(buffer_clear(&cursor->lookup), part);
    return slice_of(cursor_string(cursor, &cursor->lookup));
}

uint32_t lookup_skill(Cursor *cursor, Slice id) {
    uint32_t skill = try_skill(cursor, id);
    if (skill == NONE && cursor_ok(cursor))
        skill = try_skill(cursor, decoded(cursor, id));
    if (skill == NONE)
        cursor_fail(cursor, SKILLRT_NOT_FOUND, "there is no skill '%.*s'", SLICE_ARGS(id));
    return skill;
}

static uint32_t find_file(Cursor *cursor, Range files, Slice path) {
    for (uint32_t file = files.first; file < range_end(files); file++)
        if (slice_equal(string_at(cursor, file_at(cursor, file)->path), path))
            return file;
    return slice_is(path, "SKILL.md") ? files.first : NONE;
}

static void add_fragment(Cursor *cursor, Buffer *out, const AtomRecord *atom) {
    id_add_fragment(out, atom_fragment(cursor, atom), atom_heading(cursor, atom),
                    atom->flags & ATOM_EXPLICIT_ID ? 1 : atom->part);
}

/* Compares decoded fragments, so that any spelling of one finds it. */
static uint32_t find_atom(Cursor *cursor, Range atoms, Slice fragment) {
    Slice wanted = decoded(cursor, fragment);
    Buffer spelled = {0}, plain = {0};
    uint32_t found = NONE;
    for (uint32_t atom = atoms.first; found == NONE && atom < range_end(atoms); atom++) {
        add_fragment(cursor, buffer_clear(&spelled), atom_at(cursor, atom));
        percent_decode(buffer_clear(&plain), slice_of(cursor_string(cursor, &spelled)));
        if (slice_is(wanted, cursor_string(cursor, &plain)))
            found = atom;
    }
    buffer_free(&spelled);
    buffer_free(&plain);
    return found;
}

bool lookup_ref(Cursor *cursor, Slice id, skillrt_ref *ref) {
    /* A skill's id is its path as it is, which may itself hold `:` or `#`. */
    *ref = (skillrt_ref){SKILLRT_SKILL, try_skill(cursor, id)};
    if (ref->index != NONE || !cursor_ok(cursor))
        return cursor_ok(cursor);
    IdParts parts = id_split(id);
    ref->index = lookup_skill(cursor, parts.skill);
    if (ref->index == NONE || (!parts.file.data && !parts.fragment.data))
        return cursor_ok(cursor);

    Range files = skill_at(cursor, ref->index)->files;
    uint32_t file =
        parts.file.data ? find_file(cursor, files, decoded(cursor, parts.file)) : files.first;
    if (file == NONE)
        return cursor_fail(cursor, SKILLRT_NOT_FOUND, "the skill '%.*s' has no file '%.*s'",
                           SLICE_ARGS(parts.skill), SLICE_ARGS(parts.file));
    *ref = (skillrt_ref){SKILLRT_FILE, file};
    if (parts.fragment.data)
        *ref = (skillrt_ref){SKILLRT_ATOM,
                             find_atom(cursor, file_at(cursor, file)->atoms, parts.fragment)};
    if (ref->index == NONE)
        cursor_fail(cursor, SKILLRT_NOT_FOUND, "there is no atom '%.*s'", SLICE_ARGS(id));
    return cursor_ok(cursor);
}

static Slice skill_label(Cursor *cursor, uint32_t index, IdStyle style) {
    const SkillRecord *skill = skill_at(cursor, index);
    if (style == ID_LOCAL)
        return SLICE("");
    bool by_name =
        style == ID_FOR_AGENT && !(skill->flags & (SKILL_NAME_SHARED | SKILL_NAME_TAKEN));
    return string_at(cursor, by_name ? skill->name : skill->path);
}

void ref_add_id(Cursor *cursor, Buffer *out, skillrt_ref ref, IdStyle style) {
    if (ref.type == SKILLRT_SKILL) {
        Slice label = skill_label(cursor, ref.index, style);
        if (style == ID_CANONICAL)
            buffer_add(out, label);
        else
            id_add_file(out, label, SLICE(""));
        return;
    }
    uint32_t index = ref.type == SKILLRT_FILE ? ref.index : file_of_atom(cursor, ref.index);
    const FileRecord *file = file_at(cursor, index);
    bool has_fragment = ref.type == SKILLRT_ATOM && (file->flags & FILE_MARKDOWN);
    bool is_implied = has_fragment && index == skill_at(cursor, file->skill)->files.first;
    id_add_file(out, skill_label(cursor, file->skill, style),
                is_implied ? SLICE("") : string_at(cursor, file->path));
    if (has_fragment) {
        buffer_add_byte(out, '#');
        add_fragment(cursor, out, atom_at(cursor, ref.index));
    }
}

bool ref_exists(Cursor *cursor, skillrt_ref ref) {
    const skillrt_library *library = cursor->library;
    const uint32_t counts[] = {library->skill_count, library->file_count, library->atom_count};
    return ((unsigned)ref.type < COUNT_OF(counts) && ref.index < counts[ref.type]) ||
           cursor_fail(cursor, SKILLRT_INVALID, "index %u is out of range", ref.index);
}
