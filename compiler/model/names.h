/* Finds the skill that a name means, seen from another skill. */
#ifndef COMPILER_MODEL_NAMES_H
#define COMPILER_MODEL_NAMES_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"

typedef struct {
    Skill *skill; /* NULL if there is none; it may be the asking skill itself */
    Skill *rival; /* an equally near one, which makes the name ambiguous; else NULL */
} Resolution;

void index_names(Arena *arena, Library *library);

/* Takes a name, a folder name or a trailing path, in any letter case, with or without a `plugin:`
 * prefix. Of several skills, the one that shares the most folders with `from` wins. Any thread. */
Resolution resolve_name(const Library *library, const Skill *from, Slice name);

/* Rules out most words at once, by how they end. */
bool could_be_name(const Library *library, Slice word);

/* As resolve_name, for a declaration: reports a tie, and reports an unknown name as `unknown`
 * unless that is CODE_COUNT. NULL in both cases. */
Skill *resolve_declared_name(const Library *library, Worker *worker, Place place, Slice name,
                             Code unknown);

/* Whether they lie in the same part of the library, so that each may well know the other. */
bool are_neighbours(const Skill *a, const Skill *b);

/* The name of a skill that this may be a slip for; empty if none is near. */
Slice suggest_skill(const Library *library, Slice name);

/* Gives the finding about an unknown name its help: a near name, if there is one. */
void help_find_skill(const Library *library, Worker *worker, Diagnostic *diagnostic, Slice name);

/* Names are written in small letters, so a capital speaks against one. */
static inline bool has_capital(Slice word) {
    for (size_t i = 0; i < word.size; i++)
        if (ascii_is_upper(word.data[i]))
            return true;
    return false;
}

#endif
