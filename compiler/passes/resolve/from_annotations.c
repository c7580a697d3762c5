/* Edges that annotations declare. A target is [SKILL][:FILE][#fragment]. */
#include "compiler/model/names.h"
#include "compiler/passes/resolve/resolve.h"
#include "compiler/syntax/anchors.h"
#include "formats/artifact/ids.h"
#include "runtime/host/spelling.h"

#define MAX_SUGGESTION_SLOTS 2048

typedef struct {
    Run *run;
    Library *library;
    Map *fragments; /* for each file, once needed: to offsets */
} Resolver;

static Slice decoded(Arena *arena, Slice text) {
    Buffer plain = arena_buffer(arena);
    percent_decode(&plain, text);
    return buffer_slice(&plain);
}

static const Map *fragments_of(Resolver *r, const File *file) {
    Arena *arena = r->run->arena;
    Map *fragments = &r->fragments[file->index];
    if (fragments->count || !file_is_markdown(file))
        return fragments;
    *fragments = file_anchors(arena, file);
    FOR_EACH (const Atom, atom, file->atoms) {
        Buffer fragment = arena_buffer(arena);
        atom_add_fragment(&fragment, atom);
        *map_at(arena, fragments, buffer_slice(&fragment)) = atom->start;
    }
    return fragments;
}

static Atom *find_atom(Resolver *r, const File *file, Slice fragment, Place place) {
    const Map *fragments = fragments_of(r, file);
    uint32_t offset = map_get(fragments, fragment);
    if (offset != NONE)
        return file_atom_at(file, offset);
    Worker *worker = r->run->worker;
    Diagnostic *diagnostic = report(worker, CODE_UNKNOWN_TARGET, place, "%s has no atom '#%.*s'",
                                    file->path, SLICE_ARGS(fragment));
    Guess guess = guess_begin(fragment);
    for (uint32_t i = 0; i < MIN(fragments->capacity, MAX_SUGGESTION_SLOTS); i++)
        if (fragments->slots[i].key)
            guess_offer(&guess, (Slice){fragments->slots[i].key, fragments->slots[i].key_size});
    if (guess.best.size)
        add_help(worker, diagnostic, "did you mean '#%.*s'?", SLICE_ARGS(guess.best));
    else
        add_help(worker, diagnostic, "name one of its headings, or give the atom this 'id='");
    return NULL;
}

/* `a:b` is a file of the skill a if it has one, and else the skill b of the plugin a. */
static IdParts split_target(const Run *run, const Library *library, const Skill *from,
                            Slice target) {
    IdParts parts = id_split(target);
    if (!parts.skill.size || !parts.file.size)
        return parts;
    const Skill *skill = resolve_name(library, from, decoded(run->arena, parts.skill)).skill;
    if (skill && skill_find_file(skill, decoded(run->arena, parts.file)))
        return parts;
    IdParts inner = id_split(slice_from(target, parts.skill.size + 1));
    inner.skill = slice_range(target, 0, parts.skill.size + 1 + inner.skill.size);
    return resolve_name(library, from, inner.skill).skill ? inner : parts;
}

static bool resolve_target(Resolver *r, File *file, Edge *edge) {
    Run *run = r->run;
    Library *library = r->library;
    IdParts parts = split_target(run, library, file->skill, place_text(edge->place));
    edge->to = file->skill;
    if (parts.skill.size) {
        edge->to = resolve_declared_name(library, run->worker, edge->place,
                                         decoded(run->arena, parts.skill), CODE_UNKNOWN_TARGET);
        if (!edge->to || (!parts.file.data && !parts.fragment.data))
            return edge->to != NULL;
        file = skill_entry_file(edge->to);
    }
    if (parts.file.data)
        file = skill_find_file(edge->to, decoded(run->arena, parts.file));
    if (!file) {
        add_help(run->worker,
                 report(run->worker, CODE_UNKNOWN_TARGET, edge->place,
                        "the skill %s has no file '%.*s'", edge->to->path, SLICE_ARGS(parts.file)),
                 "write the file's path from that skill's folder");
        return false;
    }
    /* A whole Markdown file is met at its first atom that says something. */
    edge->to_atom = file->atoms.items;
    while (!edge->to_atom->blocks.count && edge->to_atom < &LAST(file->atoms))
        edge->to_atom++;
    if (parts.fragment.data)
        edge->to_atom = find_atom(r, file, decoded(run->arena, parts.fragment), edge->place);
    return edge->to_atom != NULL;
}

void resolve_annotations(Run *run, Library *library) {
    Resolver resolver = {run, library, NEW_ARRAY(run->arena, Map, library->files.count)};
    FOR_EACH (File *, each, library->files) {
        File *file = *each;
        FOR_EACH (const Declaration, declaration, file->declarations) {
            Edge edge = {.from = file->skill,
                         .from_atom = &file->atoms.items[declaration->atom],
                         .verb = declaration->verb,
                         .origin = ORIGIN_DECLARED,
                         .weight = 1,
                         .place = declaration->target};
            if (resolve_target(&resolver, file, &edge))
                PUSH(run->arena, library->edges, edge);
        }
    }
}
