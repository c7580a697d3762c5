/*
 * How to think about it: this is no parser. It asks one question, "what do the words around this
 * name say of it?", and answers with the first phrasing in cues.c that fits.
 *
 * A sentence is first boiled down to a row of tokens. Each token is only a set of classes, a bit
 * for each list of cue words that it is in. Fillers vanish, and a list of names becomes one token.
 * So "You must first read the `a` and `b` skills" is: must, first, load, @.
 *
 * A phrasing is a small regular expression over such tokens, pinned at the name. Its two halves are
 * matched outwards from there, each over at most 63 tokens, so that every way to match fits in the
 * bits of one integer. Nothing backtracks, and no text makes a mention cost more than a constant.
 */
#include "compiler/passes/resolve/grammar.h"

#include <assert.h>

#define MAX_ITEMS 8  /* on one side of a pattern's @ */
#define CLAUSE_GAP 6 /* tokens that * may skip */
#define SENTENCE_GAP 40

#define CLAUSE_ENDS (CLASS_EDGE | CLASS_NAME | CLASS_PAUSE | CLASS_COLON | CLASS_BAR)

/* Takes from `least` to `most` tokens: those with one of the classes, or for a gap those without.
 */
typedef struct {
    Classes classes;
    unsigned least, most;
    bool is_gap;
} Item;

/* Both sides run outwards from the name, and end with a zeroed item. */
typedef struct {
    Sense sense;
    Item before[MAX_ITEMS + 1], after[MAX_ITEMS + 1];
} Rule;

typedef ARRAY(Rule) Rules;

struct Grammar {
    Map class_bits; /* by the name that patterns use */
    Map cues;       /* and their beginnings, to indexes in `classes` */
    ARRAY(Classes) classes;
    Rules sentences, references, labels;
};

bool cue_extend(char *cue, size_t *size, Slice word) {
    for (size_t i = 0; i < word.size; i++) {
        if (word.data[i] < '0' && is_one_of(word.data[i], " -'."))
            continue;
        if (!is_ascii(word.data[i]) && slice_starts_with(slice_from(word, i), SLICE("’"))) {
            i += sizeof "’" - 2;
            continue;
        }
        if (*size == MAX_CUE_SIZE)
            return false;
        cue[(*size)++] = ascii_lower(word.data[i]);
    }
    return true;
}

static void add_cue(Arena *arena, Grammar *grammar, Slice phrase, Classes classes) {
    char *cue = arena_allocate_raw(arena, MAX_CUE_SIZE);
    size_t size = 0;
    for (size_t i = 0; i < phrase.size; i++) {
        cue_extend(cue, &size, slice_range(phrase, i, i + 1));
        bool is_whole = i + 1 == phrase.size;
        if (!is_whole && phrase.data[i + 1] != ' ' && is_ascii(phrase.data[i]))
            continue;
        uint32_t *index = map_at(arena, &grammar->cues, (Slice){cue, size});
        if (*index == NONE) {
            *index = grammar->classes.count;
            PUSH(arena, grammar->classes, 0);
        }
        grammar->classes.items[*index] |= is_whole ? classes : 0;
    }
}

static Classes class_named(Arena *arena, Grammar *grammar, Slice name) {
    uint32_t next = grammar->class_bits.count;
    uint32_t *bit = map_at(arena, &grammar->class_bits, name);
    *bit = *bit == NONE ? next : *bit;
    assert(*bit < 64);
    return (Classes)1 << *bit;
}

static Item parse_item(Arena *arena, Grammar *grammar, Slice text) {
    if (slice_is(text, "*"))
        return (Item){CLAUSE_ENDS, 0, CLAUSE_GAP, true};
    if (slice_is(text, "**"))
        return (Item){CLASS_EDGE, 0, SENTENCE_GAP, true};
    if (slice_is(text, "~"))
        return (Item){CLASS_EDGE | CLASS_GLOSS, 0, SENTENCE_GAP, true};
    Item item = {.least = !slice_ends_with(text, SLICE("?")), .most = 1};
    for (text.size -= !item.least; text.size;) {
        Slice name = slice_take(&text, '|');
        name = slice_is(name, "$") ? SLICE("^") : name;
        if (map_get(&grammar->class_bits, name) == NONE)
            add_cue(arena, grammar, name, class_named(arena, grammar, name));
        item.classes |= class_named(arena, grammar, name);
    }
    return item;
}

static size_t parse_items(Arena *arena, Grammar *grammar, Slice text, Item *items) {
    size_t count = 0;
    for (text = slice_trim(text); text.size; count++) {
        assert(count < MAX_ITEMS);
        items[count] = parse_item(arena, grammar, slice_take(&text, ' '));
    }
    return count;
}

static Rules parse_rules(Arena *arena, Grammar *grammar, const Phrasing *phrasings, size_t count) {
    Rules rules = {0};
    for (size_t i = 0; i < count; i++) {
        Rule rule = {.sense = phrasings[i].sense};
        Slice rest = slice_of(phrasings[i].pattern);
        Item before[MAX_ITEMS];
        size_t size = parse_items(arena, grammar, slice_take(&rest, '@'), before);
        for (size_t j = 0; j < size; j++)
            rule.before[j] = before[size - 1 - j];
        parse_items(arena, grammar, rest, rule.after);
        PUSH(arena, rules, rule);
    }
    return rules;
}

const Grammar *grammar_new(Arena *arena) {
    Grammar *grammar = NEW(arena, Grammar);
    /* In the order of CLASS_*. */
    for (Slice known = SLICE("^ name , : bar \" self filler and or program gloss"); known.size;)
        class_named(arena, grammar, slice_take(&known, ' '));
    for (const CueWords *each = cues.words; each < cues.words + cues.word_count; each++) {
        Classes classes = class_named(arena, grammar, slice_of(each->name));
        for (Slice rest = slice_of(each->words); rest.size;)
            add_cue(arena, grammar, slice_take(&rest, ','), classes);
    }
    grammar->sentences = parse_rules(arena, grammar, cues.sentences, cues.sentence_count);
    grammar->references = parse_rules(arena, grammar, cues.references, cues.reference_count);
    grammar->labels = parse_rules(arena, grammar, cues.labels, cues.label_count);
    return grammar;
}

bool grammar_find(const Grammar *grammar, Slice cue, Classes *classes) {
    uint32_t index = map_get(&grammar->cues, cue);
    *classes = index == NONE ? 0 : grammar->classes.items[index];
    return index != NONE;
}

/* One side of a name: `size` tokens, `step` apart, up to the edge of its sentence. */
typedef struct {
    const Classes *name;
    ptrdiff_t step;
    unsigned size;
    Classes present;
} Side;

static Classes side_token(const Side *side, unsigned index) {
    return side->name[side->step * (ptrdiff_t)(index + 1)];
}

static Side side_of(const Classes *name, ptrdiff_t step) {
    Side side = {name, step, 0, 0};
    while (!(side.present & CLASS_EDGE) && side.size < 63)
        side.present |= side_token(&side, side.size++);
    return side;
}

static bool side_could_fit(const Side *side, const Item *item) {
    for (; item->most; item++)
        if (item->least && !(item->classes & side->present))
            return false;
    return true;
}

/* Follows every way to match at once: bit n of `reached` says that n tokens can have been taken. */
static bool side_fits(const Side *side, const Item *item) {
    uint64_t reached = 1;
    for (; item->most && reached; item++) {
        uint64_t takeable = 0;
        for (unsigned i = 0; i < side->size; i++)
            takeable |= (uint64_t)(!(side_token(side, i) & item->classes) == item->is_gap) << i;
        uint64_t front = reached;
        reached = item->least ? 0 : reached;
        for (unsigned taken = 0; taken < item->most && front; taken++)
            reached |= front = (front & takeable) << 1;
    }
    return reached != 0;
}

static Reading apply_rules(const Rules *rules, const Tokens *tokens, uint32_t at) {
    Side before = side_of(&tokens->items[at], -1), after = side_of(&tokens->items[at], 1);
    Reading reading = {.speaks_of_programs = (before.present | after.present) & CLASS_PROGRAM};
    FOR_EACH (const Rule, rule, *rules) {
        if (!side_could_fit(&before, rule->before) || !side_could_fit(&after, rule->after) ||
            !side_fits(&before, rule->before) || !side_fits(&after, rule->after))
            continue;
        if (rule->sense != SENSE_CONDITIONAL) {
            reading.sense = rule->sense;
            break;
        }
        reading.is_conditional = true;
    }
    return reading;
}

Reading read_sentence(const Grammar *grammar, const Tokens *tokens, uint32_t at) {
    return apply_rules(&grammar->sentences, tokens, at);
}

Reading read_reference(const Grammar *grammar, const Tokens *tokens, uint32_t at) {
    return apply_rules(&grammar->references, tokens, at);
}

Reading read_label(const Grammar *grammar, const Tokens *tokens, uint32_t at) {
    return apply_rules(&grammar->labels, tokens, at);
}
