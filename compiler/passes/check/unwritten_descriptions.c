/* Descriptions that were never written. */
#include "compiler/passes/check/checks.h"

#define EMPTY_WORDS                                                                                          \
    "a an the my this your new of for here goes skill description short brief todo tbd fixme "               \
    "xxx wip placeholder none na n no add insert write enter coming soon 待补充 待填写 待定 暂无 " \
    "暂无描述 描述 技能描述"

/* What templates put there. */
static const char *const openings[] = {
    "lorem ipsum",
    "replace with description",
    "replace with a description",
    "replace this with",
    "describe what this skill",
    "description of what this skill",
    "what this skill does",
    "a brief description of",
    "brief description of what",
    "a clear description of what this skill",
};

/* "TODO: write this", but not "Todo lists" or "TODO comments". */
static bool opens_with_marker(Slice text) {
    Slice word = take_alnum(&text);
    text = slice_trim_start(text);
    return slice_is_any(word, "todo tbd fixme placeholder") &&
           (slice_starts_with(text, SLICE(":")) || slice_starts_with(text, SLICE("- ")) ||
            slice_starts_with(text, SLICE("]")) ||
            slice_is_any(take_alnum(&text), "describe write add fill replace"));
}

/* A word among those of the name makes a sentence of it: "Create a report". */
static bool says_nothing(Slice text, Slice whole_name) {
    Slice name = whole_name;
    for (Slice word; (word = take_alnum(&text)).size;) {
        Slice rest = name;
        if (slice_equal_caseless(word, take_alnum(&rest)))
            name = rest;
        else if (!slice_is_any(word, EMPTY_WORDS) ||
                 (name.size && name.size < whole_name.size && slice_is_any(word, "a an the")))
            return false;
    }
    return true;
}

static bool is_placeholder(const Skill *skill) {
    Slice text = skill->description, rest = text;
    Slice from_first_word = slice_from(text, (size_t)(take_alnum(&rest).data - text.data));
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (slice_starts_caseless(from_first_word, slice_of(openings[i])))
            return true;
    return opens_with_marker(text) || says_nothing(text, skill->name);
}

void check_unwritten_description(Inspection *in) {
    in->skill->description_is_unwritten = in->skill->description.size && is_placeholder(in->skill);
    if (in->skill->description_is_unwritten)
        add_help(in->worker,
                 report(in->worker, CODE_PLACEHOLDER_DESCRIPTION,
                        field_place(in->skill, "description"),
                        "this description tells an agent nothing that the name does not"),
                 "say what the skill does, and when to use it");
}
