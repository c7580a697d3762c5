/*
 * Authors turn tasks away in two ways. They say so ("Not for X", "Do not use when X"), and then
 * the rest of the sentence is the exclusion. Or they send them elsewhere ("For X, use other-skill",
 * "X → other-skill"), and then the whole sentence is. A mere "not" excludes nothing: descriptions
 * are full of symptoms such as "the job does not start".
 */
#include "compiler/model/routing.h"

#define ARROW "\xE2\x86\x92"

static const char *const refusals[] = {
    "not for",
    "not intended for",
    "not meant for",
    "not suitable for",
    "not designed for",
    "not to be used",
    "never for",
    "route elsewhere",
    "refuse and route",
    "does not cover",
    "does not handle",
    "should not be used",
    NULL,
};

/* These refuse only as orders, so not in "teams that do not use Docker". */
static const char *const orders[] = {
    "do not use",      "don't use",      "don\xE2\x80\x99t use",
    "never use",       "do not trigger", "do not invoke",
    "do not activate", "do not load",    "not when",
    "skip for",        "skip when",      "skip if",
    "avoid for",       "avoid when",     NULL,
};

static const char *const conditions[] = {"for", "to", "if", NULL};
static const char *const pointers[] = {"use", "see", "prefer", NULL};

/* Headings that hold one of these say when the skill is wanted, or when it is not. */
static const char *const occasions[] = {
    "when to use",     "when to load",     "when to invoke",
    "when to apply",   "when to activate", "use when",
    "this skill when", "example prompts",  NULL,
};
static const char *const limits[] = {"not to", "not use", "n't use", "out of scope", NULL};

/* How some phrases begin: for each first byte, a bit for each second one. Both go by their low five
 * bits, so case does not count. Few places in a text pass, and only those are looked at. */
typedef struct {
    uint32_t seconds[32];
} Beginnings;

typedef struct {
    Arena *arena;
    const Skill *skill;
    Beginnings of_refusals;
} Splitter;

static void add_beginnings(Beginnings *beginnings, const char *const *phrases) {
    for (; *phrases; phrases++)
        beginnings->seconds[(*phrases)[0] & 31] |= 1U << ((*phrases)[1] & 31);
}

/* The first place from `at` on that passes, or the text's size. */
static size_t next_beginning(const Beginnings *beginnings, Slice text, size_t at) {
    for (; at + 1 < text.size; at++)
        if (beginnings->seconds[text.data[at] & 31] >> (text.data[at + 1] & 31) & 1)
            return at;
    return text.size;
}

/* The size of the one of these phrases that stands at `at` as whole words, or 0. */
static size_t phrase_at(Slice text, size_t at, const char *const *phrases) {
    if (at >= text.size || (at > 0 && ascii_is_alnum(text.data[at - 1])))
        return 0;
    for (; *phrases; phrases++) {
        if (**phrases != ascii_lower(text.data[at]))
            continue;
        Slice phrase = slice_of(*phrases);
        size_t end = at + phrase.size;
        if (slice_starts_caseless(slice_from(text, at), phrase) &&
            (end == text.size || !ascii_is_alnum(text.data[end])))
            return phrase.size;
    }
    return 0;
}

static bool opens_clause(Slice sentence, size_t at) {
    Slice before = slice_trim_end(slice_range(sentence, 0, at));
    return before.size == 0 || !ascii_is_alnum(before.data[before.size - 1]) ||
           slice_ends_caseless(before, SLICE(" but"));
}

/* Whether the text begins with what looks like the name of another skill. */
static bool names_other_skill(const Skill *skill, Slice text) {
    while (text.size && is_one_of(text.data[0], " `/*$"))
        text = slice_from(text, 1);
    size_t size = 0;
    while (size < text.size && !ascii_is_upper(text.data[size]) &&
           (ascii_is_alnum(text.data[size]) || text.data[size] == '-'))
        size++;
    Slice name = slice_range(text, 0, size);
    return slice_find_byte(name, '-') + 1 < size && !slice_contains(skill->name, name);
}

static bool sends_elsewhere(const Skill *skill, Slice sentence) {
    bool is_conditional = phrase_at(sentence, 0, conditions);
    if (!is_conditional && !slice_contains(sentence, SLICE(ARROW)) &&
        !slice_contains(sentence, SLICE("instead")))
        return false;
    for (size_t at = 0; at < sentence.size; at++) {
        size_t size = phrase_at(sentence, at, pointers);
        if (!size && sentence.data[at] != ARROW[0])
            continue;
        Slice rest = slice_range(sentence, at + size, MIN(at + 80, sentence.size));
        if (slice_starts_with(rest, SLICE(ARROW)) &&
            names_other_skill(skill, slice_from(rest, sizeof ARROW - 1)))
            return true;
        if (size && is_conditional && names_other_skill(skill, rest))
            return true;
        if (size && slice_contains(rest, SLICE(" instead")) &&
            !slice_contains(rest, SLICE(" instead of")) && !slice_starts_with(rest, SLICE(" this")))
            return true;
    }
    return false;
}

static void add_text(Arena *arena, Texts *texts, Slice text) {
    if (slice_trim(text).size)
        PUSH(arena, *texts, slice_trim(text));
}

/* Returns what is left after any refusal. One in brackets ends with them. */
static Slice take_refusal(const Splitter *splitter, Slice sentence, Texts *wanted,
                          Texts *unwanted) {
    Arena *arena = splitter->arena;
    for (size_t at = 0; (at = next_beginning(&splitter->of_refusals, sentence, at)) < sentence.size;
         at++) {
        size_t size = phrase_at(sentence, at, orders);
        size = size && opens_clause(sentence, at) ? size : phrase_at(sentence, at, refusals);
        if (!size)
            continue;
        Slice rest = slice_from(sentence, at + size);
        bool is_bracketed = at > 0 && sentence.data[at - 1] == '(';
        add_text(arena, wanted, slice_range(sentence, 0, at));
        add_text(arena, unwanted, is_bracketed ? slice_take(&rest, ')') : rest);
        return is_bracketed ? rest : SLICE("");
    }
    return sentence;
}

/* An item of a list counts as a sentence. */
static size_t sentence_size(Slice text) {
    for (size_t at = 1; at < text.size; at++)
        if ((is_one_of(text.data[at - 1], ".;!?") && ascii_is_space(text.data[at]) &&
             !slice_ends_with(slice_range(text, 0, at), SLICE("e.g."))) ||
            (text.data[at - 1] == '\n' && is_one_of(text.data[at], "\n-*|")))
            return at;
    return text.size;
}

/* Sorts the sentences of any text of the skill into those for it and those against it. */
static void routing_split(const Splitter *splitter, Slice text, Texts *wanted, Texts *unwanted) {
    for (bool is_first = true; (text = slice_trim_start(text)).size; is_first = false) {
        Slice sentence = slice_range(text, 0, sentence_size(text));
        text = slice_from(text, sentence.size);
        Slice rest = take_refusal(splitter, sentence, wanted, unwanted);
        add_text(splitter->arena,
                 !is_first && sends_elsewhere(splitter->skill, rest) ? unwanted : wanted, rest);
    }
}

/* A list, or a string with an item on each line: the specification allows only strings. */
static void add_items(Arena *arena, Texts *texts, const YamlNode *node) {
    for (Slice rest = yaml_text(node); rest.size;)
        add_text(arena, texts, slice_take(&rest, '\n'));
    for (const YamlNode *item = node && node->type == YAML_LIST ? node->first : NULL; item;
         item = item->next)
        add_text(arena, texts, yaml_text(item));
}

static void add_keys(const Splitter *splitter, const YamlNode *map, Routing *routing) {
    Arena *arena = splitter->arena;
    for (const YamlNode *node = map && map->type == YAML_MAP ? map->first : NULL; node;
         node = node->next) {
        Slice key = node->key->text;
        bool is_prose = slice_is_any(key, "when_to_use when-to-use whenToUse");
        if (is_prose && node->type == YAML_SCALAR)
            routing_split(splitter, yaml_text(node), &routing->triggers, &routing->exclusions);
        else if (is_prose || slice_is_any(key, "tags keywords triggers trigger trigger-phrases "
                                               "trigger_phrases trigger-keywords trigger_keywords"))
            add_items(arena, &routing->triggers, node);
        else if (slice_is(key, "example-prompts"))
            add_items(arena, &routing->examples, node);
        else if (slice_is(key, "counterexample-prompts"))
            add_items(arena, &routing->counterexamples, node);
    }
}

static Splitter make_splitter(Arena *arena, const Skill *skill) {
    Splitter splitter = {arena, skill, {{0}}};
    add_beginnings(&splitter.of_refusals, refusals);
    add_beginnings(&splitter.of_refusals, orders);
    return splitter;
}

Routing skill_routing(Arena *arena, const Skill *skill) {
    Splitter splitter = make_splitter(arena, skill);
    Routing routing = {0};
    routing_split(&splitter, skill->description, &routing.purposes, &routing.exclusions);
    const YamlNode *metadata = yaml_child(skill->frontmatter, "metadata");
    add_keys(&splitter, skill->frontmatter, &routing);
    add_keys(&splitter, metadata, &routing);
    /* Some hosts keep their keys under their own name. */
    for (const YamlNode *host = metadata && metadata->type == YAML_MAP ? metadata->first : NULL;
         host; host = host->next)
        add_keys(&splitter, host, &routing);
    return routing;
}

static bool heading_has(Slice heading, const char *const *phrases) {
    Beginnings beginnings = {{0}};
    add_beginnings(&beginnings, phrases);
    for (size_t at = 0; (at = next_beginning(&beginnings, heading, at)) < heading.size; at++)
        for (const char *const *phrase = phrases; *phrase; phrase++)
            if (slice_starts_caseless(slice_from(heading, at), slice_of(*phrase)))
                return true;
    return false;
}

Texts body_purposes(Arena *arena, const Skill *skill, size_t opening) {
    Splitter splitter = make_splitter(arena, skill);
    Texts wanted = {0}, unwanted = {0};
    FOR_EACH (const Atom, atom, skill_entry_file(skill)->atoms) {
        Slice text = atom_body(atom);
        if (!heading_has(atom->heading, occasions)) {
            text.size = MIN(text.size, opening);
            opening -= text.size;
        }
        if (text.size && !heading_has(atom->heading, limits))
            routing_split(&splitter, text, &wanted, &unwanted);
    }
    return wanted;
}
