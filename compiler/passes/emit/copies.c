/*
 * Finds the skills that are copies of another: backups, second installs, vendored or translated
 * ones. A search lists such a family once.
 *
 * Two skills made from one template can differ in a single word that matters ("to AWS", "to GCP").
 * So likeness alone never makes a copy. The two must share a name, and either one description only
 * adds words to the other, or the path says what the copy is. Under different names, both
 * description and text must be the same.
 */
#include "compiler/passes/emit/emit.h"
#include "compiler/support/map.h"
#include "formats/base/hash.h"

/* As a folder on the path, or at the end of a name. */
#define COPY_WORDS                                                                                 \
    "backup backups bak copy copies old orig archive archived vendor vendored third_party "        \
    "third-party external node_modules dist"
#define LANGUAGES                                                                                  \
    "ar cn de es fr ja jp ko kr nl pl pt pt-br ru th tr uk vi zh zh-cn zh_cn zh-tw zh_tw zh-hans " \
    "zh-hant ja-jp ko-kr"

#define MAX_ENDING 9U
#define MAX_COMPARED 16   /* originals of one name */
#define MAX_WORDS 200     /* of a description */
#define MIN_BODY_SIZE 200 /* two stubs are the same without being copies */

/* The fewer of these a skill has, the likelier it is the original. */
enum {
    SIGN_COPY = 1,
    SIGN_TRANSLATION = 2,
    SIGN_MANUAL = 4
};

typedef struct {
    const Skill *skill;
    Slice name;                       /* without a sign at its end */
    unsigned signs, magnitude, depth; /* the magnitude of its SKILL.md's size, in bits */
    uint32_t namesake;                /* the last original before it with that name, or NONE */
} Candidate;

static unsigned sign_of(Slice word) {
    return slice_is_any(word, COPY_WORDS)  ? SIGN_COPY
           : slice_is_any(word, LANGUAGES) ? SIGN_TRANSLATION
                                           : 0;
}

/* Takes the sign off `pdf-zh`, `pdf.bak` or `pdf copy`. */
static unsigned take_ending(Slice *name) {
    for (size_t at = MAX(name->size, MAX_ENDING + 1) - MAX_ENDING; at < name->size; at++) {
        unsigned sign = is_one_of(name->data[at], "-_. ") ? sign_of(slice_from(*name, at + 1)) : 0;
        if (sign) {
            name->size = at;
            return sign;
        }
    }
    return 0;
}

static Candidate examine(const Skill *skill) {
    Candidate candidate = {skill, skill->name,
                           .signs = skill->flags & SKILL_MANUAL ? SIGN_MANUAL : 0};
    candidate.signs |= take_ending(&candidate.name);
    for (size_t size = skill_entry_file(skill)->text.size; size; size /= 2)
        candidate.magnitude++;
    for (Slice rest = slice_of(skill->path); rest.size; candidate.depth++) {
        Slice folder = slice_take(&rest, '/');
        bool is_hidden = folder.size > 1 && folder.data[0] == '.';
        candidate.signs |= is_hidden ? SIGN_COPY : sign_of(folder) | take_ending(&folder);
    }
    return candidate;
}

/* Where the paths do not tell, an abridged skill is the copy, or else the deeper one. */
static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->signs != b->signs)
        return ORDER(a->signs, b->signs);
    if (a->magnitude != b->magnitude)
        return ORDER(b->magnitude, a->magnitude);
    return a->depth != b->depth ? ORDER(a->depth, b->depth)
                                : ORDER(a->skill->index, b->skill->index);
}

static bool is_word_byte(char c) {
    return ascii_is_alnum(c) || !is_ascii(c);
}

static size_t list_words(Slice text, Slice words[MAX_WORDS]) {
    size_t count = 0;
    for (size_t at = 0, start = 0; at <= text.size && count < MAX_WORDS; at++)
        if (at == text.size || !is_word_byte(text.data[at])) {
            if (at > start)
                words[count++] = slice_range(text, start, at);
            start = at + 1;
        }
    return count;
}

/* How many of the first text's words the second has, in percent. */
static size_t percent_kept(Slice first, Slice second) {
    Slice ours[MAX_WORDS], theirs[MAX_WORDS];
    size_t our_count = list_words(first, ours), their_count = list_words(second, theirs), kept = 0;
    for (size_t i = 0; i < our_count; i++) {
        size_t at = 0;
        while (at < their_count && !slice_equal_caseless(ours[i], theirs[at]))
            at++;
        kept += at < their_count;
    }
    return our_count ? 100 * kept / our_count : 0;
}

static uint32_t count_headings(const Skill *skill) {
    uint32_t count = 0;
    FOR_EACH (const Atom, atom, skill_entry_file(skill)->atoms)
        count += atom->part == 1 && atom->level;
    return count;
}

static bool is_copy(const Candidate *copy, const Candidate *original) {
    Slice a = copy->skill->description, b = original->skill->description;
    size_t kept = MAX(percent_kept(a, b), percent_kept(b, a));
    if (kept == 100 || ((copy->signs & SIGN_COPY) && kept >= 60))
        return true;
    /* A translation shares no words, but keeps the outline. */
    uint32_t ours = count_headings(copy->skill), theirs = count_headings(original->skill);
    return (copy->signs & ~original->signs & SIGN_TRANSLATION) &&
           4 * MIN(ours, theirs) >= 3 * MAX(ours, theirs);
}

/* Each finds the position of a candidate's original among those before it, or NONE. */

static uint32_t original_by_name(Arena *arena, Map *latest, Candidate *all, uint32_t position) {
    uint32_t *last = map_at(arena, latest, all[position].name), other = *last;
    for (unsigned i = 0; i < MAX_COMPARED && other != NONE; i++, other = all[other].namesake)
        if (is_copy(&all[position], &all[other]))
            return other;
    all[position].namesake = *last;
    *last = position;
    return NONE;
}

static uint32_t original_by_text(Arena *arena, Map *firsts, const Skill *skill, uint32_t position) {
    const File *file = skill_entry_file(skill);
    Slice body = slice_trim(slice_from(file->text, file->body));
    if (body.size < MIN_BODY_SIZE)
        return NONE;
    uint64_t *key = NEW_ARRAY(arena, uint64_t, 2);
    key[0] = hash_bytes(body.data, body.size);
    key[1] = hash_bytes(skill->description.data, skill->description.size);
    uint32_t *first = map_at(arena, firsts, (Slice){(const char *)key, 2 * sizeof *key});
    *first = MIN(*first, position);
    return *first < position ? *first : NONE;
}

void emit_originals(Run *run, const Library *library, Artifact *artifact) {
    uint32_t count = library->skills.count, *originals = NEW_ARRAY(run->arena, uint32_t, count);
    Candidate *all = NEW_ARRAY(&run->worker->scratch, Candidate, count);
    for (uint32_t i = 0; i < count; i++) {
        all[i] = examine(library->skills.items[i]);
        originals[i] = i;
    }
    array_sort(all, count, sizeof *all, compare_candidates);
    Map names = {0}, texts = {0};
    artifact->sections[SECTION_ORIGINALS] = SLICE("");
    for (uint32_t i = 0; i < count; i++) {
        const Skill *skill = all[i].skill;
        if (skill->successor) /* it may well resemble the one that replaces it */
            continue;
        uint32_t found = original_by_text(&run->worker->scratch, &texts, skill, i);
        if (found == NONE)
            found = original_by_name(&run->worker->scratch, &names, all, i);
        if (found != NONE) {
            originals[skill->index] = originals[all[found].skill->index];
            artifact->sections[SECTION_ORIGINALS] = SECTION_OF(originals, count);
        }
    }
}
