/* BM25 within the one skill, so that a word counts for more the fewer of its atoms use it. */
#include "compiler/tools/revise/suspects.h"

#include "compiler/support/map.h"
#include "compiler/tools/revise/edits.h"
#include "formats/text/analysis.h"

#include <math.h>

#define CACHE_BITS 12
#define SATURATION 1.2
#define LENGTH_WEIGHT 0.75

typedef struct {
    uint32_t atoms;     /* that use it */
    uint32_t last_atom; /* of those */
} Word;

typedef struct {
    uint32_t atom, word;
} Match;

typedef struct {
    Arena *arena;
    Map by_term; /* the words of the evidence */
    ARRAY(Word) words;
    ARRAY(Match) matches;
    uint32_t atom; /* the one being read */
} Matcher;

static void take_word(void *context, const Token *token) {
    Matcher *m = context;
    Slice term = {(const char *)&token->term, sizeof token->term};
    if (token->is_stop || map_get(&m->by_term, term) != NONE)
        return;
    term.data = arena_copy(m->arena, term.data, term.size);
    *map_at(m->arena, &m->by_term, term) = m->words.count;
    PUSH(m->arena, m->words, (Word){0, NONE});
}

static void match_word(void *context, const Token *token) {
    Matcher *m = context;
    uint32_t index = map_get(&m->by_term, (Slice){(const char *)&token->term, sizeof token->term});
    if (index == NONE || m->words.items[index].last_atom == m->atom)
        return;
    m->words.items[index] = (Word){m->words.items[index].atoms + 1, m->atom};
    PUSH(m->arena, m->matches, (Match){m->atom, index});
}

static void match_atoms(Matcher *m, const Suspects *suspects, Slice evidence) {
    Analyzer *analyzer = analyzer_new(CACHE_BITS);
    if (!analyzer)
        arena_exhausted(m->arena);
    analyze_with_compounds(analyzer, evidence, take_word, m);
    for (m->atom = 0; m->atom < suspects->count; m->atom++) {
        const Atom *atom = suspects->items[m->atom].atom;
        const File *file = atom->file;
        analyze_with_compounds(analyzer, slice_range(file->text, atom->start, atom->end),
                               match_word, m);
        if (!file_is_markdown(file))
            analyze_with_compounds(analyzer, slice_of(file->local_path), match_word, m);
    }
    analyzer_free(analyzer);
}

static int compare_suspects(const void *a, const void *b) {
    const Suspect *x = a, *y = b;
    if (x->score != y->score)
        return ORDER(y->score, x->score);
    return x->atom->file == y->atom->file ? ORDER(x->atom->start, y->atom->start)
                                          : ORDER(x->atom->file->index, y->atom->file->index);
}

Suspects rank_suspects(Arena *arena, const Skill *skill, Slice evidence) {
    Suspects suspects = {0};
    double total_size = 1;
    FOR_EACH (File *, file, skill->files)
        FOR_EACH (const Atom, atom, (*file)->atoms)
            if (atom_is_editable(atom)) {
                PUSH(arena, suspects, (Suspect){atom, 0});
                total_size += atom->end - atom->start;
            }
    Matcher m = {.arena = arena};
    match_atoms(&m, &suspects, evidence);
    FOR_EACH (const Match, match, m.matches) {
        Suspect *suspect = &suspects.items[match->atom];
        double users = m.words.items[match->word].atoms;
        double length = (suspect->atom->end - suspect->atom->start) * (suspects.count / total_size);
        suspect->score += log(1 + (suspects.count - users + 0.5) / (users + 0.5)) /
                          (1 + SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length));
    }
    SORT(suspects, compare_suspects);
    return suspects;
}
