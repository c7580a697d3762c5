/* "Always X" and "never X" in one closure. X must agree word for word, to the sentence's end. */
#include "compiler/passes/check/checks.h"
#include "compiler/passes/check/clashes.h"

#define MAX_SENTENCE 200
#define MAX_OPENING 24
#define MAX_LONE_WORD 14 /* bytes; a longer one is a phrase in a script without spaces */

static const struct {
    const char *words;
    bool forbids;
} openings[] = {
    {"always", false}, {"never", true}, {"do not", true}, {"don't", true}, {"don’t", true},
    {"始终", false},   {"总是", false}, {"务必", false},  {"绝不", true},  {"永远不要", true},
    {"不要", true},    {"切勿", true},  {"禁止", true},
};

/* The size of the sign that ends a sentence at the start of the text, or 0. */
static size_t stop_size(Slice text) {
    char c = text.data[0];
    if (c == '.' || c == '!' || c == ';')
        return text.size == 1 || is_one_of(text.data[1], " *\n");
    return (uint8_t)c >= 0xE3 && slice_is_any(slice_range(text, 0, 3), "。 ！ ；") ? 3 : 0;
}

static Slice take_sentence(Slice *rest) {
    size_t end = 0, stop = 0;
    while (end < rest->size && !(stop = stop_size(slice_from(*rest, end))))
        end++;
    Slice sentence = slice_range(*rest, 0, end);
    *rest = slice_from(*rest, end + stop);
    return slice_trim(sentence);
}

/* Without case, emphasis and articles, and with a space after each word. Other signs stay: `==` is
 * not `===`. */
static Slice normalise(Arena *arena, Slice text) {
    Buffer plain = arena_buffer(arena);
    for (size_t at = 0, start = 0; at <= text.size; at++) {
        if (at < text.size && !ascii_is_space(text.data[at])) {
            if (text.data[at] != '*' && text.data[at] != '`')
                buffer_add_byte(&plain, ascii_lower(text.data[at]));
        } else if (plain.size - start <= 3 &&
                   slice_is_any(slice_from(buffer_slice(&plain), start), "a an the")) {
            plain.size = start;
        } else if (plain.size > start) {
            buffer_add_byte(&plain, ' ');
            start = plain.size;
        }
    }
    return buffer_slice(&plain);
}

static Slice from_first_letter(Slice text) {
    while (text.size && is_ascii(text.data[0]) && !ascii_is_letter(text.data[0]))
        text = slice_from(text, 1);
    return text;
}

/* The text from its first word that is not "you must" or the like. */
static Slice from_order(Slice text) {
    for (text = from_first_letter(text); text.size && is_one_of(text.data[0], "YyMmSs");) {
        Slice rest = text;
        if (!slice_is_any(take_alnum(&rest), "you must should"))
            break;
        text = from_first_letter(rest);
    }
    return text;
}

/* The index of the opening that the text has, or NONE. */
static uint32_t find_opening(Slice text) {
    if (!text.size)
        return NONE;
    char first = ascii_lower(text.data[0]);
    if (is_ascii(first) && first != 'a' && first != 'n' && first != 'd')
        return NONE; /* this is asked of every block */
    for (uint32_t i = 0; i < COUNT_OF(openings); i++) {
        if (openings[i].words[0] != first)
            continue;
        Slice words = slice_of(openings[i].words);
        if (slice_starts_caseless(text, words) && words.size < text.size &&
            (!is_ascii(first) || !ascii_is_alnum(text.data[words.size])))
            return i;
    }
    return NONE;
}

static void collect_sentence(Inspection *in, const Atom *atom, Slice sentence) {
    Slice order = from_order(sentence);
    uint32_t opening = find_opening(order);
    /* One that ends in a colon goes on below. */
    if (opening == NONE || sentence.size > MAX_SENTENCE ||
        slice_find_byte(order, ':') < order.size || slice_contains(order, SLICE("：")))
        return;
    Slice rest = slice_from(order, strlen(openings[opening].words)), words = rest;
    /* "Never guess." is too little to go by. */
    if (take_alnum(&words).size > MAX_LONE_WORD || take_alnum(&words).size)
        PUSH(&in->worker->arena, in->notes->rules,
             (Rule){normalise(&in->worker->arena, rest), openings[opening].forbids, atom,
                    place_of(atom->file, sentence)});
}

/* A line, with those after it that only wrap it. */
static Slice take_wrapped(Slice *lines) {
    Slice line = markdown_strip_containers(slice_take(lines, '\n'));
    while (line.size && slice_trim_start(*lines).size &&
           ascii_is_letter(slice_trim_start(*lines).data[0]) &&
           find_opening(slice_trim_start(*lines)) == NONE) {
        Slice next = slice_take(lines, '\n');
        line.size = (size_t)(next.data - line.data) + next.size;
    }
    return line;
}

static void collect_block(Inspection *in, const Atom *atom, const Block *block) {
    if (block->has_code || (block->type != BLOCK_PARAGRAPH && block->type != BLOCK_BULLET &&
                            block->type != BLOCK_STEP))
        return;
    for (Slice lines = block_text(atom->file, block); lines.size;)
        for (Slice line = take_wrapped(&lines); line.size;)
            collect_sentence(in, atom, take_sentence(&line));
}

static bool opens_with_commandment(Slice text) {
    return find_opening(from_order(slice_range(text, 0, MAX_OPENING))) != NONE;
}

/* A rule may also be one item among steps or facts. What an example says is not a rule. */
static void collect_atom(Inspection *in, const Atom *atom) {
    if (atom->kind == KIND_EXAMPLE || atom->kind == KIND_ANTI_PATTERN)
        return;
    for (uint32_t i = 0; i < atom->blocks.count; i++) {
        const Block *block = &atom->file->markdown.blocks.items[atom->blocks.first + i];
        if (atom->kind == KIND_RULE || opens_with_commandment(block_text(atom->file, block)))
            collect_block(in, atom, block);
    }
}

void collect_rules(Inspection *in) {
    FOR_EACH (File *, file, in->skill->files)
        FOR_EACH (const Atom, atom, (*file)->atoms)
            if (*file == in->entry || (atom->flags & ATOM_KIND_DECLARED))
                collect_atom(in, atom);
}

/* Its author knows, then, and check_contradictions has judged it. */
static bool declares_contradiction(const Atom *atom) {
    FOR_EACH (const Declaration, declaration, atom->file->declarations)
        if (declaration->verb == VERB_CONTRADICTS &&
            &atom->file->atoms.items[declaration->atom] == atom)
            return true;
    return false;
}

/* Under two headings of one file, each may hold for its own case: "On Linux", "On Windows". */
static bool may_be_two_cases(const Atom *a, const Atom *b) {
    return a->file == b->file && !slice_equal(a->heading, b->heading) &&
           !(a->flags & b->flags & ATOM_KIND_DECLARED);
}

static const char *unwrapped(Arena *arena, Place place) {
    Buffer text = arena_buffer(arena);
    for (Slice rest = place_text(place); rest.size;) {
        buffer_add(&text, slice_trim(slice_take(&rest, '\n')));
        buffer_add_string(&text, rest.size ? " " : "");
    }
    return buffer_string(&text);
}

static void report_opposition(void *context, const Clash *clash) {
    Checker *checker = context;
    const Rule *always = clash->sides[0]->subject, *never = clash->sides[1]->subject;
    if (!clash->is_traced || may_be_two_cases(always->atom, never->atom) ||
        declares_contradiction(always->atom) || declares_contradiction(never->atom))
        return;
    const Rule *own = clash->routes[1].count ? always : never,
               *other = own == never ? always : never;
    bool is_third_holder = clash->routes[0].count && clash->routes[1].count;
    Diagnostic *diagnostic =
        report(checker->worker, CODE_OPPOSING_RULES,
               is_third_holder ? clash_place(clash, own->place) : own->place,
               "an agent is told both \"%s\" and \"%s\"", unwrapped(checker->arena, own->place),
               unwrapped(checker->arena, other->place));
    if (is_third_holder)
        add_note(checker->worker, diagnostic, own->place, "one rule");
    add_note(checker->worker, diagnostic, other->place, "the opposite rule");
    add_clash_notes(checker->worker, diagnostic, clash);
    add_help(checker->worker, diagnostic, "drop one of them, or say in each when it holds");
}

static int compare_sides(const void *left, const void *right) {
    const Side *a = left, *b = right;
    const Rule *first = a->subject, *second = b->subject;
    int order = ORDER(a->pair, b->pair);
    order = order ? order : ORDER(a->node, b->node);
    return order ? order : ORDER(first->place.start, second->place.start);
}

/* Maps each subject that is forbidden somewhere to its number, and notes which are demanded too. */
static Map number_subjects(const Checker *checker, bool **is_disputed) {
    Map subjects = {0};
    for (uint32_t i = 0; i < checker->library->skills.count; i++)
        FOR_EACH (const Rule, rule, checker->notes[i].rules)
            if (rule->forbids && map_get(&subjects, rule->subject) == NONE) {
                uint32_t number = subjects.count;
                *map_at(checker->arena, &subjects, rule->subject) = number;
            }
    *is_disputed = NEW_ARRAY(checker->arena, bool, subjects.count + 1);
    for (uint32_t i = 0; i < checker->library->skills.count; i++)
        FOR_EACH (const Rule, rule, checker->notes[i].rules)
            if (!rule->forbids && map_get(&subjects, rule->subject) != NONE)
                (*is_disputed)[map_get(&subjects, rule->subject)] = true;
    return subjects;
}

void check_opposing_rules(Checker *checker) {
    bool *is_disputed;
    Map subjects = number_subjects(checker, &is_disputed);
    Graph graph = {0};
    Sides sides = {0};
    for (uint32_t i = 0; i < checker->library->skills.count; i++)
        FOR_EACH (const Rule, rule, checker->notes[i].rules) {
            uint32_t subject = map_get(&subjects, rule->subject);
            if (subject == NONE || !is_disputed[subject])
                continue;
            if (!graph.arena)
                graph = graph_of(checker, VERB_REQUIRES, CERTAINTY_STATED, true);
            uint32_t node = graph_node(&graph, checker->library->skills.items[i],
                                       file_is_entry(rule->atom->file) ? NULL : rule->atom);
            PUSH(checker->arena, sides, (Side){subject, rule->forbids, node, rule});
        }
    SORT(sides, compare_sides);
    find_clashes(&graph, &sides, report_opposition, checker);
}
