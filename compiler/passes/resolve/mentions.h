/* Finds the places where prose names a skill. */
#ifndef COMPILER_PASSES_RESOLVE_MENTIONS_H
#define COMPILER_PASSES_RESOLVE_MENTIONS_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

/* How a name is set off from the words around it. */
typedef enum {
    FORM_BARE,
    FORM_STRESSED, /* bold, or at the head of a list item */
    FORM_CODE,
    FORM_CERTAIN, /* a link, a path, plugin:name, or beside the word "skill" */
} Form;

typedef struct {
    Slice written; /* in the file's text; all of a link */
    Slice name;
    Skill *skill; /* NULL if it is plainly meant as a skill's name, but is none's */
    Form form;
    bool is_one_word;
    bool is_set_off; /* by backticks, stars or a plugin's prefix */
    uint32_t token;  /* set by tokenise */
} Mention;

typedef ARRAY(Mention) Mentions;

/* Whether a heading or lead-in announces skills, so that what it introduces names some. */
bool announces_skills(Slice label);

/* The mentions in a part of the file's text, in order; the file's own skill counts too. */
Mentions find_mentions(const Library *library, Arena *arena, const File *file, Slice text,
                       bool is_announced);

bool names_another(const Mentions *mentions, const Skill *speaker);

/* Offsets, in order. A passage without one names no other skill, unless a label announces some.
 * One sweep finds them, which costs less than a search of each passage. */
typedef ARRAY(uint32_t) Leads;
Leads find_leads(const Library *library, Arena *arena, const File *file);

/* From 0 to 1: how sure it is that the writer meant the skill. */
float mention_certainty(const Mention *mention, const Skill *from);

#endif
