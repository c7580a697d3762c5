#include "runtime/artifact/lookup.h"

#include "formats/artifact/ids.h"

#define MAX_LISTED_NAMESAKES 20

static Slice skill_path(skillrt_context *context, uint32_t skill) {
    return string_at(context, skill_at(context, skill)->path);
}

static Slice name_at(skillrt_context *context, uint32_t position) {
    return string_at(context, skill_at(context, number_at(context, SECTION_NAMES, position))->name);
}

typedef Slice KeyAt(skillrt_context *context, uint32_t position);

/* The first position whose key is `key`, or NONE. */
static uint32_t search_sorted(skillrt_context *context, KeyAt *key_at, Slice key) {
    uint32_t count = context->library->skill_count, low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (slice_compare(key_at(context, middle), key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && slice_equal(key_at(context, low), key) ? low : NONE;
}

static void report_namesakes(skillrt_context *context, uint32_t position, Slice name) {
    if (!context_ok(context))
        return;
    context_fail(context, SKILLRT_AMBIGUOUS,
                 "several skills are named '%.*s'; use an id:", SLICE_ARGS(name));
    for (uint32_t at = position;
         at < context->library->skill_count && slice_equal(name_at(context, at), name); at++) {
        if (at - position == MAX_LISTED_NAMESAKES) {
            buffer_add(&context->message, SLICE(", and more"));
            break;
        }
        buffer_add_string(&context->message, at == position ? " " : ", ");
        buffer_add(&context->message, skill_path(context, number_at(context, SECTION_NAMES, at)));
    }
}

/* NONE without a fault if there is simply no such skill. */
static uint32_t try_skill(skillrt_context *context, Slice id) {
    uint32_t skill = search_sorted(context, skill_path, id);
    uint32_t position = skill == NONE ? search_sorted(context, name_at, id) : NONE;
    if (position != NONE) {
        skill = number_at(context, SECTION_NAMES, position);
        if (skill_at(context, skill)->flags & SKILL_NAME_SHARED)
            report_namesakes(context, position, id);
    }
    return context_ok(context) ? skill : NONE;
}

static Slice decoded(skillrt_context *context, Slice part) {
    percent_decode(buffer_clear(&context->lookup), part);
    return slice_of(context_string(context, &context->lookup));
}

uint32_t lookup_skill(skillrt_context *context, Slice id) {
    uint32_t skill = try_skill(context, id);
    if (skill == NONE && context_ok(context))
        skill = try_skill(context, decoded(context, id));
    if (skill == NONE)
        context_fail(context, SKILLRT_NOT_FOUND, "there is no skill '%.*s'", SLICE_ARGS(id));
    return skill;
}

static uint32_t find_file(skillrt_context *context, Range files, Slice path) {
    for (uint32_t file = files.first; file < range_end(files); file++)
        if (slice_equal(string_at(context, file_at(context, file)->path), path))
            return file;
    return slice_is(path, "SKILL.md") ? files.first : NONE;
}

static void add_fragment(skillrt_context *context, Buffer *out, const AtomRecord *atom) {
    Slice heading = string_at(context, atom->heading), name = {0};
    if (atom->has_fragment)
        name = string_at(context, atom->heading + (uint32_t)heading.size + 1);
    id_add_fragment(out, name, heading, atom->flags & ATOM_EXPLICIT_ID ? 1 : atom->part);
}

/* Compares decoded fragments, so that any spelling of one finds it. */
static uint32_t find_atom(skillrt_context *context, Range atoms, Slice fragment) {
    Slice wanted = decoded(context, fragment);
    Buffer spelled = {0}, plain = {0};
    uint32_t found = NONE;
    for (uint32_t atom = atoms.first; found == NONE && atom < range_end(atoms); atom++) {
        add_fragment(context, buffer_clear(&spelled), atom_at(context, atom));
        percent_decode(buffer_clear(&plain), slice_of(context_string(context, &spelled)));
        if (slice_is(wanted, context_string(context, &plain)))
            found = atom;
    }
    buffer_free(&spelled);
    buffer_free(&plain);
    return found;
}

bool lookup_ref(skillrt_context *context, Slice id, skillrt_ref *ref) {
    /* A skill's id is its path as it is, which may itself hold `:` or `#`. */
    *ref = (skillrt_ref){SKILLRT_SKILL, try_skill(context, id)};
    if (ref->index != NONE || !context_ok(context))
        return context_ok(context);
    IdParts parts = id_split(id);
    ref->index = lookup_skill(context, parts.skill);
    if (ref->index == NONE || (!parts.file.data && !parts.fragment.data))
        return context_ok(context);

    Range files = skill_at(context, ref->index)->files;
    uint32_t file =
        parts.file.data ? find_file(context, files, decoded(context, parts.file)) : files.first;
    if (file == NONE)
        return context_fail(context, SKILLRT_NOT_FOUND, "the skill '%.*s' has no file '%.*s'",
                            SLICE_ARGS(parts.skill), SLICE_ARGS(parts.file));
    *ref = (skillrt_ref){SKILLRT_FILE, file};
    if (parts.fragment.data)
        *ref = (skillrt_ref){SKILLRT_ATOM,
                             find_atom(context, file_at(context, file)->atoms, parts.fragment)};
    if (ref->index == NONE)
        context_fail(context, SKILLRT_NOT_FOUND, "there is no atom '%.*s'", SLICE_ARGS(id));
    return context_ok(context);
}

static Slice skill_label(skillrt_context *context, uint32_t index, IdStyle style) {
    const SkillRecord *skill = skill_at(context, index);
    if (style == ID_LOCAL)
        return SLICE("");
    bool by_name =
        style == ID_FOR_AGENT && !(skill->flags & (SKILL_NAME_SHARED | SKILL_NAME_TAKEN));
    return string_at(context, by_name ? skill->name : skill->path);
}

void ref_add_id(skillrt_context *context, Buffer *out, skillrt_ref ref, IdStyle style) {
    if (ref.type == SKILLRT_SKILL) {
        Slice label = skill_label(context, ref.index, style);
        if (style == ID_CANONICAL)
            buffer_add(out, label);
        else
            id_add_file(out, label, SLICE(""));
        return;
    }
    uint32_t index = ref.type == SKILLRT_FILE ? ref.index : file_of_atom(context, ref.index);
    const FileRecord *file = file_at(context, index);
    bool has_fragment = ref.type == SKILLRT_ATOM && (file->flags & FILE_MARKDOWN);
    bool is_implied = has_fragment && index == skill_at(context, file->skill)->files.first;
    id_add_file(out, skill_label(context, file->skill, style),
                is_implied ? SLICE("") : string_at(context, file->path));
    if (has_fragment) {
        buffer_add_byte(out, '#');
        add_fragment(context, out, atom_at(context, ref.index));
    }
}

bool ref_exists(skillrt_context *context, skillrt_ref ref) {
    const skillrt_library *library = context->library;
    const uint32_t counts[] = {library->skill_count, library->file_count, library->atom_count};
    return ((unsigned)ref.type < COUNT_OF(counts) && ref.index < counts[ref.type]) ||
           context_fail(context, SKILLRT_INVALID, "index %u is out of range", ref.index);
}

skillrt_status skillrt_find(skillrt_context *context, const char *id, skillrt_ref *ref) {
    context_begin(context);
    lookup_ref(context, slice_of(id), ref);
    return context_finish(context);
}

skillrt_status skillrt_id(skillrt_context *context, skillrt_ref ref, const char **id) {
    context_begin(context);
    buffer_clear(&context->id);
    if (ref_exists(context, ref))
        ref_add_id(context, &context->id, ref, ID_CANONICAL);
    *id = context_string(context, &context->id);
    return context_finish(context);
}
