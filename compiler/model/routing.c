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
static Slice take_refusal(Arena *arena, Slice sentence, Texts *wanted, Texts *unwanted) {
    for (size_t at = 0; at < sentence.size; at++) {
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

void routing_split(Arena *arena, const Skill *skill, Slice text, Texts *wanted, Texts *unwanted) {
    for (bool is_first = true; (text = slice_trim_start(text)).size; is_first = false) {
        Slice sentence = slice_range(text, 0, sentence_size(text));
        text = slice_from(text, sentence.size);
        Slice rest = take_refusal(arena, sentence, wanted, unwanted);
        add_text(arena, !is_first && sends_elsewhere(skill, rest) ? unwanted : wanted, rest);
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

static void add_keys(Arena *arena, const Skill *skill, const YamlNode *map, Routing *routing) {
    for (const YamlNode *node = map && map->type == YAML_MAP ? map->first : NULL; node;
         node = node->next) {
        Slice key = node->key->text;
        bool is_prose = slice_is_any(key, "when_to_use when-to-use whenToUse");
        if (is_prose && node->type == YAML_SCALAR)
            routing_split(arena, skill, yaml_text(node), &routing->triggers, &routing->exclusions);
        else if (is_prose || slice_is_any(key, "tags keywords triggers trigger trigger-phrases "
                                               "trigger_phrases trigger-keywords trigger_keywords"))
            add_items(arena, &routing->triggers, node);
        else if (slice_is(key, "example-prompts"))
            add_items(arena, &routing->examples, node);
        else if (slice_is(key, "counterexample-prompts"))
            add_items(arena, &routing->counterexamples, node);
    }
}

Routing skill_routing(Arena *arena, const Skill *skill) {
    Routing routing = {0};
    routing_split(arena, skill, skill->description, &routing.purposes, &routing.exclusions);
    const YamlNode *metadata = yaml_child(skill->frontmatter, "metadata");
    add_keys(arena, skill, skill->frontmatter, &routing);
    add_keys(arena, skill, metadata, &routing);
    /* Some hosts keep their keys under their own name. */
    for (const YamlNode *host = metadata && metadata->type == YAML_MAP ? metadata->first : NULL;
         host; host = host->next)
        add_keys(arena, skill, host, &routing);
    return routing;
}
