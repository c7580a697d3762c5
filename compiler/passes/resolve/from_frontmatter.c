/* Edges that a skill declares in its frontmatter. */
#include "compiler/model/names.h"
#include "compiler/passes/resolve/resolve.h"
#include "compiler/support/path.h"
#include "formats/text/directives.h"
#include "runtime/host/spelling.h"

/* A key that other tools use. Most may list packages or programs just as well as skills. */
typedef struct {
    const char *path;
    Verb verb;
    bool lists_only_skills;
} ForeignKey;

static const ForeignKey foreign_keys[] = {
    {"depends_on", VERB_REQUIRES, false},    {"depends-on", VERB_REQUIRES, false},
    {"requires", VERB_REQUIRES, false},      {"prerequisites", VERB_REQUIRES, false},
    {"skills", VERB_REQUIRES, false},        {"openclaw.requires.skills", VERB_REQUIRES, true},
    {"related-skills", VERB_SEE_ALSO, true}, {"related_skills", VERB_SEE_ALSO, true},
    {"dependencies", VERB_SEE_ALSO, false},
};

typedef struct {
    Run *run;
    Library *library;
    Skill *skill;
    Verb verb;
    bool is_foreign;
    Code unknown;  /* for a name that is no skill's; CODE_COUNT to say nothing */
    bool is_guess; /* the names are nearly always packages', so even a tie is not worth a word */
} Declaring;

/* Where `name` stands in a scalar; all of the scalar if escapes or folding hide it. */
static Place place_in(const File *file, const YamlNode *scalar, Slice name) {
    Slice written = slice_range(file->text, scalar->start, scalar->end);
    size_t from = (size_t)(name.data - scalar->text.data);
    Slice rest = slice_range(written, from, from + name.size + 256);
    size_t at = slice_find(rest, name);
    return place_of(file, at < rest.size ? slice_range(rest, at, at + name.size) : written);
}

static void declare(const Declaring *d, const YamlNode *scalar, Slice name) {
    Run *run = d->run;
    Library *library = d->library;
    Place place = place_in(skill_entry_file(d->skill), scalar, name);
    if (d->is_guess && resolve_name(library, d->skill, name).rival)
        return;
    Skill *target = resolve_declared_name(library, run->worker, place, name, d->unknown);
    if (target && !(target == d->skill && d->is_foreign))
        PUSH(run->arena, library->edges,
             (Edge){.from = d->skill,
                    .to = target,
                    .verb = d->verb,
                    .origin = ORIGIN_DECLARED,
                    .is_foreign = d->is_foreign,
                    .weight = d->is_guess ? 0.5F : 1,
                    .place = place});
}

static bool is_name_like(Slice word) {
    for (size_t i = 0; i < word.size; i++)
        if (is_ascii(word.data[i]) && !ascii_is_alnum(word.data[i]) &&
            !is_one_of(word.data[i], "-_./:@"))
            return false;
    return true;
}

/* How strongly a word says that it stands in prose: 0 for a name, or a slip for one. */
static unsigned prose_evidence(const Declaring *d, Slice word) {
    if (resolve_name(d->library, d->skill, word).skill)
        return 0;
    if (!is_name_like(word))
        return 2;
    if (d->is_foreign)
        return slice_find_byte(word, '-') == word.size ? 2 : 0;
    if (suggest_skill(d->library, path_name(word)).size)
        return 0;
    return has_capital(word) ? 2 : slice_find_byte(word, '-') == word.size;
}

/* "Python 3 and a pdf reader" must neither fail a build nor make an edge to a skill called pdf. */
static bool is_sentence(const Declaring *d, Slice text) {
    if (slice_contains(text, SLICE("。"))) /* in a script without spaces, words cannot be counted */
        return true;
    unsigned count = 0, plain = 0;
    for (Slice items = text; items.size; count++) {
        Slice rest = slice_take(&items, ',');
        unsigned words = 0, evidence = 0;
        for (Slice word; (words < 2 || evidence < 2) && (word = take_listed(&rest)).size; words++)
            evidence += prose_evidence(d, word);
        if (words > 1 && evidence >= 2)
            return true;
        plain += evidence >= 2;
    }
    /* A list of products, as in "CUDA, Docker", or a version, as in python>=3.10. */
    return !d->is_foreign && ((count > 1 && plain == count) ||
                              strpbrk(arena_string(d->run->arena, text), "<>=") != NULL);
}

/* Whoever writes "the pdf skill" under one of our keys means an edge, and must hear that there is
 * none. */
static void warn_of_name_in_sentence(const Declaring *d, const YamlNode *scalar, Slice text) {
    for (Slice word; (word = take_listed(&text)).size;) {
        const Skill *named = resolve_name(d->library, d->skill, word).skill;
        if (named && named != d->skill) {
            Worker *worker = d->run->worker;
            add_help(worker,
                     report(worker, CODE_UNKNOWN_DEPENDENCY,
                            place_in(skill_entry_file(d->skill), scalar, word),
                            "this is read as a sentence, so it makes no edge to '%.*s'",
                            SLICE_ARGS(word)),
                     "list only the names of skills here, and say the rest under 'compatibility'");
            return;
        }
    }
}

static void declare_scalar(const Declaring *d, const YamlNode *scalar) {
    Slice rest = slice_trim(yaml_text(scalar));
    if (rest.size && resolve_name(d->library, d->skill, rest).skill) { /* a name may hold spaces */
        declare(d, scalar, rest);
        return;
    }
    if (is_sentence(d, rest)) {
        if (!d->is_foreign)
            warn_of_name_in_sentence(d, scalar, rest);
        return;
    }
    for (Slice name; (name = take_listed(&rest)).size;)
        declare(d, scalar, name);
}

static void declare_all(const Declaring *d, const YamlNode *value) {
    if (value && value->type == YAML_LIST)
        for (const YamlNode *item = value->first; item; item = item->next)
            declare_scalar(d, item);
    else
        declare_scalar(d, value);
}

static bool names_skill(const Library *library, const Skill *from, const YamlNode *value) {
    Slice rest = yaml_text(value->type == YAML_LIST ? value->first : value);
    Slice name = take_listed(&rest);
    const Skill *skill = name.size ? resolve_name(library, from, name).skill : NULL;
    return skill && skill != from;
}

/* Any key may stand under `metadata`, so only one that names skills is taken for a slip. */
static void check_spelling(Run *run, Library *library, const Skill *skill, const YamlNode *value) {
    Slice key = value->key->text;
    if (!names_skill(library, skill, value))
        return;
    Guess guess = guess_begin(key);
    for (unsigned verb = 0; verb < VERB_COUNT; verb++)
        guess_offer(&guess, slice_of(verb_name(verb)));
    guess_offer(&guess, SLICE("replaced-by"));
    if (!guess.best.size || slice_equal(guess.best, key))
        return;
    Place place = {skill_entry_file(skill), value->key->start, value->key->end};
    add_help(run->worker,
             report(run->worker, CODE_UNKNOWN_DEPENDENCY, place,
                    "'%.*s' is not a verb, so it makes no edge", SLICE_ARGS(key)),
             "did you mean '%.*s'?", SLICE_ARGS(guess.best));
}

static void resolve_skill(Run *run, Library *library, Skill *skill) {
    const YamlNode *metadata = yaml_child(skill->frontmatter, "metadata");
    for (const YamlNode *value = metadata && metadata->type == YAML_MAP ? metadata->first : NULL;
         value; value = value->next) {
        Verb verb = verb_from_name(value->key->text);
        /* The one form that is ours, and so is checked strictly, is a string. */
        bool is_ours = value->type == YAML_SCALAR;
        Declaring d = {run,  library,  skill,
                       verb, !is_ours, .unknown = is_ours ? CODE_UNKNOWN_TARGET : CODE_COUNT};
        if (verb != VERB_COUNT)
            declare_all(&d, value);
        else
            check_spelling(run, library, skill, value);
    }
    for (const ForeignKey *key = foreign_keys; key < foreign_keys + COUNT_OF(foreign_keys); key++) {
        Declaring d = {run,
                       library,
                       skill,
                       key->verb,
                       true,
                       key->lists_only_skills ? CODE_UNKNOWN_DEPENDENCY : CODE_COUNT,
                       strcmp(key->path, "dependencies") == 0};
        declare_all(&d, yaml_descend(skill->frontmatter, key->path));
        if (verb_from_name(slice_of(key->path)) == VERB_COUNT)
            declare_all(&d, yaml_descend(metadata, key->path));
    }
}

static void resolve_successor(Run *run, Library *library, Skill *skill) {
    const YamlNode *value = yaml_descend(skill->frontmatter, "metadata.replaced-by");
    Slice name = slice_trim(yaml_text(value));
    if (name.size)
        skill->successor = resolve_declared_name(library, run->worker,
                                                 place_in(skill_entry_file(skill), value, name),
                                                 name, CODE_UNKNOWN_TARGET);
}

void resolve_frontmatter(Run *run, Library *library) {
    FOR_EACH (Skill *, skill, library->skills) {
        resolve_skill(run, library, *skill);
        resolve_successor(run, library, *skill);
    }
}
