#include "compiler/passes/check/missing_paths.h"

#include "compiler/model/names.h"
#include "compiler/support/path.h"
#include "formats/text/utf8.h"
#include "runtime/host/spelling.h"

#include <stdlib.h>
#include <utf8proc.h>

#define MAX_SEARCHED 512 /* of a folder's entries, so that many faults in a wide one stay cheap */
#define MAX_NOTES 4

/* Folders whose names say nothing of what a file is about. */
#define PLAIN_FOLDERS CONVENTIONAL_FOLDERS " . .. reference refs docs doc script"

bool path_is_pattern(Slice path) {
    for (size_t i = 0; i < path.size; i++)
        if (is_one_of(path.data[i], "*<>{}[]$|\"^"))
            return true;
    return slice_contains(path, SLICE("...")) || slice_contains(path, SLICE("\xE2\x80\xA6")) ||
           slice_contains(path, SLICE("path/to")) || has_any_word(path, "xxx yyyy nnn nnnn");
}

typedef bool SameName(Slice a, Slice b);

/* macOS may save an accent as a mark after its letter, where a keyboard types one character. */
static bool is_same_composed(Slice a, Slice b) {
    utf8proc_uint8_t *x = NULL, *y = NULL;
    utf8proc_map((const utf8proc_uint8_t *)a.data, (utf8proc_ssize_t)a.size, &x, UTF8PROC_COMPOSE);
    utf8proc_map((const utf8proc_uint8_t *)b.data, (utf8proc_ssize_t)b.size, &y, UTF8PROC_COMPOSE);
    bool is_same = x && y && strcmp((char *)x, (char *)y) == 0;
    free(x);
    free(y);
    return is_same;
}

static Entry *child_like(const Entry *folder, Slice name, SameName *is_same) {
    Entry *child = entry_child(folder, name);
    for (uint32_t i = 0; !child && i < MIN(folder->children.count, MAX_SEARCHED); i++)
        if (is_same(folder->children.items[i]->name, name))
            child = folder->children.items[i];
    return child;
}

/* The path as the tree spells it, or NULL. */
static const char *find_like(Inspection *in, const char *path, SameName *is_same) {
    const char *spelled = "";
    Entry *entry = path ? in->library->tree.root : NULL;
    for (Slice rest = slice_of(path); entry && rest.size; entry = entry_followed(entry)) {
        entry = child_like(entry, slice_take(&rest, '/'), is_same);
        spelled = entry ? path_join(in->scratch, slice_of(spelled), entry->name) : NULL;
    }
    return entry ? spelled : NULL;
}

/* How the author would write `path`, a path from the root, in the place of the missing one. */
static Slice respell(Inspection *in, const MissingPath *missing, const char *path) {
    bool from_file = missing->is_link && !missing->target.has_placeholder;
    Slice base =
        from_file ? path_folder(slice_of(missing->place.file->path)) : slice_of(in->skill->path);
    Buffer out = arena_buffer(&in->worker->arena);
    for (const char *c = path_relative(in->scratch, base, slice_of(path)); *c; c++)
        if (missing->is_link && ((unsigned char)*c <= ' ' || is_one_of(*c, "()<>#?%\\&")))
            buffer_format(&out, "%%%02X", (unsigned)*c);
        else
            buffer_add_byte(&out, *c);
    return buffer_slice(&out);
}

static void offer_repair(Inspection *in, Diagnostic *diagnostic, const MissingPath *missing,
                         const char *path) {
    Slice text = respell(in, missing, path), old = place_text(missing->place);
    add_help(in->worker, diagnostic, "write '%.*s'", SLICE_ARGS(text));
    if (missing->target.has_placeholder)
        slice_take(&old, '/');
    if (slice_starts_with(old, SLICE("./")))
        old = slice_from(old, 2);
    old.size = MIN(slice_find_byte(old, '#'), slice_find_byte(old, '?'));
    if (old.size && !slice_contains(old, SLICE("](")) && old.data[0] != '[')
        diagnostic->fix =
            (Fix){.type = FIX_REPLACE, .place = place_of(missing->place.file, old), .text = text};
}

bool report_wrong_case(Inspection *in, const MissingPath *missing) {
    const char *path = find_like(in, missing->target.path, slice_equal_caseless);
    if (!path && !missing->is_link)
        path = find_like(in,
                         path_resolve(in->scratch, path_folder(slice_of(missing->place.file->path)),
                                      missing->target.written),
                         slice_equal_caseless);
    if (!path)
        return false;
    offer_repair(in,
                 report(in->worker, CODE_PATH_CASE_MISMATCH, missing->place,
                        "'%.*s' is found only where letter case is ignored",
                        SLICE_ARGS(missing->target.written)),
                 missing, path);
    return true;
}

bool path_is_explained(const Tree *tree, Slice path) {
    for (Entry *entry = tree->root; entry && path.size; entry = entry_followed(entry)) {
        entry = entry_child(entry, slice_take(&path, '/'));
        if (entry && (entry->type == ENTRY_SUBMODULE || !entry_followed(entry)))
            return true;
    }
    return false;
}

/* The skill's only file of that name, unless the name is one that any folder may hold. */
static const File *find_moved(Inspection *in, const MissingPath *missing) {
    Slice name = path_name(missing->target.written);
    while (slice_find_byte(name, '\\') < name.size) /* as Windows writes a path */
        slice_take(&name, '\\');
    uint32_t first = first_file_named(in, name);
    if (first == NONE || in->namesakes[first] != NONE)
        return NULL;
    const File *file = in->skill->files.items[first];
    bool is_common = slice_is_any(name, "SKILL.md README.md index.md overview.md LICENSE") &&
                     !slice_equal_caseless(missing->target.written, slice_of(file->local_path));
    return is_common || file == missing->place.file ? NULL : file;
}

/* The next folder of a path that tells its file from another of that name; empty at the end. */
static Slice take_telling_folder(Slice *path) {
    for (size_t end;
         (end = MIN(slice_find_byte(*path, '/'), slice_find_byte(*path, '\\'))) < path->size;) {
        Slice folder = slice_range(*path, 0, end);
        *path = slice_from(*path, end + 1);
        if (folder.size && !slice_is_any(folder, PLAIN_FOLDERS))
            return folder;
    }
    return SLICE("");
}

/* `api.md` can only mean `references/api.md`; `aws/api.md` need not mean `gcp/api.md`. */
static bool is_surely_meant(const Inspection *in, const MissingPath *missing, const File *file) {
    Slice written = missing->target.written, real = slice_of(file->local_path);
    const Entry *folder =
        tree_find(&in->library->tree, path_folder(slice_of(missing->target.path)));
    if (file_is_outside(file) || (folder && entry_skill(folder) != in->skill) ||
        (in->skill->folder.size &&
         !path_is_within(slice_of(missing->target.path), slice_of(in->skill->path))))
        return false;
    for (Slice next = SLICE("/"); next.size;)
        if (!slice_equal(next = take_telling_folder(&written), take_telling_folder(&real)))
            return false;
    return true;
}

/* A path that names a skill's folder and a file in it, and only takes the wrong way there. */
static const char *find_in_named_skill(const Inspection *in, Slice written) {
    for (Slice rest = written; slice_find_byte(rest, '/') < rest.size;) {
        Slice folder = slice_take(&rest, '/');
        Resolution named = resolve_name(in->library, in->skill, folder);
        const File *file = named.skill && !named.rival && named.skill->mount == in->skill->mount &&
                                   slice_equal(named.skill->folder, folder)
                               ? skill_find_file(named.skill, rest)
                               : NULL;
        Slice way =
            path_name(path_folder(slice_range(written, 0, (size_t)(rest.data - written.data) - 1)));
        if (file &&
            (!way.size || slice_is_any(way, ". .. skills"))) /* `aws/setup` is not `gcp/setup` */
            return file->path;
    }
    return NULL;
}

static const char *find_composed(Inspection *in, const char *path) {
    return utf8_length(slice_of(path)) < strlen(path) ? find_like(in, path, is_same_composed)
                                                      : NULL;
}

const Entry *nearest_child(const Entry *folder, Slice name) {
    Guess guess = guess_begin(name);
    for (uint32_t i = 0; i < MIN(folder->children.count, MAX_SEARCHED); i++)
        guess_offer(&guess, folder->children.items[i]->name);
    return guess.best.size ? entry_child(folder, guess.best) : NULL;
}

/* A folder that was never committed, or a file that many others name. */
static Cause cause_of(Inspection *in, Slice path) {
    while (!tree_find(&in->library->tree, path_folder(path)))
        path = path_folder(path);
    const char *local = path_relative(in->scratch, slice_of(in->skill->path), path);
    return (Cause){.message = arena_format(&in->worker->arena,
                                           "'%s' does not exist, and paths lead to it", local),
                   .help = arena_format(&in->worker->arena, "add %.*s, or remove what points at it",
                                        SLICE_ARGS(path))};
}

static void suggest(Inspection *in, Diagnostic *diagnostic, const MissingPath *missing) {
    Slice path = slice_of(missing->target.path), written = missing->target.written;
    const Entry *folder = tree_find(&in->library->tree, path_folder(path));
    const Entry *meant = folder ? nearest_child(folder, path_name(path)) : NULL;
    note_used(in, meant);
    if (meant)
        add_help(in->worker, diagnostic, "did you mean '%.*s'?",
                 SLICE_ARGS(
                     respell(in, missing, path_join(in->scratch, path_folder(path), meant->name))));
    else if (slice_starts_with(written, SLICE("www.")))
        add_help(in->worker, diagnostic, "begin a web address with 'https://'");
    else
        add_help(in->worker, diagnostic, "add %.*s, or remove what points at it", SLICE_ARGS(path));
}

void report_missing_path(Inspection *in, MissingPaths *told, const MissingPath *missing) {
    Slice path = slice_of(missing->target.path);
    if (path_is_explained(&in->library->tree, path))
        return;
    const File *moved = find_moved(in, missing);
    const char *composed = find_composed(in, missing->target.path);
    const char *sure = moved && is_surely_meant(in, missing, moved) ? moved->path : composed;
    sure = sure ? sure : find_in_named_skill(in, missing->target.written);
    uint32_t *earlier = map_at(in->scratch, &told->by_path, path);
    if (*earlier != NONE && !sure) {
        Diagnostic *first = told->list.items[*earlier];
        if (first->notes.count < MAX_NOTES)
            add_note(in->worker, first, missing->place, "named here too");
        return;
    }
    Diagnostic *diagnostic =
        report(in->worker, CODE_BROKEN_LINK, missing->place, "'%s' does not exist",
               arena_string(in->scratch, missing->target.written));
    *earlier = told->list.count;
    PUSH(in->scratch, told->list, diagnostic);
    if (sure)
        offer_repair(in, diagnostic, missing, sure);
    else if (moved && path_is_within(path, slice_of(in->skill->path)))
        add_help(in->worker, diagnostic, "did you mean '%.*s'?",
                 SLICE_ARGS(respell(in, missing, moved->path)));
    else
        suggest(in, diagnostic, missing);
    if (!sure)
        diagnostic->cause = cause_of(in, path);
    if (composed) {
        note_used(in, tree_find(&in->library->tree, slice_of(composed)));
        add_help(in->worker, diagnostic,
                 "the file's name looks the same, but has its accents in another Unicode "
                 "normalisation form; rename the file, or copy its name here");
    }
}
