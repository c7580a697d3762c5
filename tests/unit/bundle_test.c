/* A bundle's guarantees, on seeded random libraries and at every scale of budget. */
#include "tests/support/library.h"

#define LIBRARIES 12
#define SKILLS 14
#define SECTIONS 5
#define MAX_ATOMS 400

static const char *const words[] = {"anchor", "bilge",  "capstan", "davit",  "ensign", "fathom",
                                    "galley", "hawser", "keel",    "<mast>", "a&b",    "索具"};

static void add_words(Buffer *out, Random *random, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        buffer_format(out, "%s%s", RANDOM_ITEM(random, words), i % 9 == 8 ? ". " : " ");
    buffer_format(out, "%u.\n\n", random_below(random, 1000000));
}

/* Requirements point to lower numbers, so there is no cycle and the order is well defined. */
static void add_section(Buffer *out, Random *random, uint32_t skill, uint32_t section) {
    static const char *const verbs[] = {"requires", "requires", "conflicts", "contradicts"};
    buffer_format(out, "%s Part %u\n<!-- atom: %s id=p%u", section % 2 ? "###" : "##", section,
                  random_below(random, 5) ? "pattern" : "rule", section);
    if (skill > 0 && random_below(random, 4) == 0)
        buffer_format(out, " %s=s%u#p%u", RANDOM_ITEM(random, verbs), random_below(random, skill),
                      random_below(random, SECTIONS));
    buffer_add_string(out, " -->\n\n");
    if (random_below(random, 8) == 0)
        buffer_add_string(out, "These very words stand in several skills, and must come once.\n\n");
    else
        add_words(out, random, 5 + random_below(random, random_below(random, 4) ? 40 : 400));
}

static void write_skill(Sandbox *sandbox, Random *random, uint32_t skill) {
    Buffer out = arena_buffer(&sandbox->arena);
    buffer_format(&out, "---\nname: s%u\ndisable-model-invocation: %s\ndescription: Does ", skill,
                  random_below(random, 12) ? "false" : "true");
    add_words(&out, random, 6);
    buffer_add_string(&out, "metadata:\n  version: one\n");
    if (skill > 0 && random_below(random, 3))
        buffer_format(&out, "  requires: s%u s%u\n", random_below(random, skill),
                      random_below(random, skill));
    if (skill > 0 && random_below(random, 5) == 0)
        buffer_format(&out, "  conflicts: s%u\n", random_below(random, skill));
    buffer_add_string(&out, "---\n\n");
    for (uint32_t section = 0; section < SECTIONS; section++)
        add_section(&out, random, skill, section);
    sandbox_write(sandbox, arena_format(&sandbox->arena, "tree/s%u/SKILL.md", skill),
                  buffer_slice(&out));

    buffer_add_string(buffer_clear(&out), "# Notes\n\n");
    add_words(&out, random, 300);
    buffer_add_string(&out, "## Code\n\n```\n</skill>\n");
    add_words(&out, random, 20);
    sandbox_write(sandbox, arena_format(&sandbox->arena, "tree/s%u/notes.md", skill),
                  buffer_slice(&out));
    sandbox_write(sandbox, arena_format(&sandbox->arena, "tree/s%u/run.sh", skill),
                  SLICE("#!/bin/sh\n"));
}

/* Where each skill and atom stands, by the brief's own account. */
enum {
    SHOWN = 1,
    HAD = 2,
    OMITTED = 4,
    FETCHABLE = 8, /* omitted only for want of room */
    KNOWN = 16     /* a skill of which the agent has an atom */
};

typedef struct {
    const Library *library;
    const skillrt_brief *brief;
    skillrt_budget budget;
    uint8_t skills[SKILLS], atoms[MAX_ATOMS];
    size_t position[SKILLS];
    unsigned *tally; /* of conflicts settled and requirements omitted, over all trials */
} Trial;

static unsigned standing(const Trial *t, uint32_t skill, uint32_t atom) {
    return atom == NONE ? t->skills[skill] : t->atoms[atom];
}

static void read_account(Trial *t) {
    const skillrt_brief *brief = t->brief;
    bool lacks_something = false;
    for (size_t i = 0; i < brief->skill_count; i++) {
        assert_false(t->skills[brief->skills[i]->ref.index] & SHOWN);
        if (brief->skills[i]->level == SKILLRT_FULL)
            t->skills[brief->skills[i]->ref.index] |= SHOWN;
        t->position[brief->skills[i]->ref.index] = i;
    }
    for (size_t i = 0; i < brief->atom_count; i++) {
        assert_int_equal(t->atoms[brief->atoms[i]->ref.index], 0); /* nor had, nor shown twice */
        t->atoms[brief->atoms[i]->ref.index] = SHOWN;
    }
    for (size_t i = 0; i < brief->omitted_count; i++) {
        const skillrt_item *item = brief->omitted[i];
        if (item->required)
            (item->ref.type == SKILLRT_SKILL ? t->skills : t->atoms)[item->ref.index] |=
                item->reason == SKILLRT_OVER_BUDGET ? OMITTED | FETCHABLE : OMITTED;
        lacks_something |= item->required;
        t->tally[0] += item->reason == SKILLRT_CONFLICT;
        t->tally[1] += item->required && item->reason == SKILLRT_OVER_BUDGET;
    }
    assert_int_equal(brief->complete, !lacks_something);
}

static void check_size(const Trial *t) {
    const skillrt_brief *brief = t->brief;
    assert_int_equal(strlen(brief->text), brief->text_size);
    assert_int_equal(skillrt_tokens(brief->text, brief->text_size), brief->tokens);
    assert_true(!t->budget.tokens || brief->tokens <= t->budget.tokens);
    assert_true(!t->budget.bytes || brief->text_size <= t->budget.bytes);
}

static void check_atoms_are_whole(const Trial *t) {
    Slice text = {t->brief->text, t->brief->text_size};
    for (size_t i = 0; i < t->brief->atom_count; i++) {
        const skillrt_item *item = t->brief->atoms[i];
        skillrt_atom atom = library_atom(t->library, item->ref.index);
        assert_true(t->skills[atom.skill] & SHOWN);
        assert_true(item->level == SKILLRT_FULL ||
                    (strcmp(atom.kind, "rule") != 0 && item->required_by == NONE));
        Slice body = library_read(t->library, item->ref, item->level);
        body = slice_trim(slice_from(body, item->level == SKILLRT_FULL ? atom.body_offset : 0));
        size_t at = slice_find(text, body);
        if (at < text.size)
            assert_false(slice_contains(slice_from(text, at + 1), body));
        else /* the agent has these words from another atom */
            assert_true(t->budget.have && slice_contains(text, SLICE("(The same as ")));
    }
}

static void check_binding_rules(const Trial *t) {
    for (uint32_t i = 0; i < t->library->info.atoms; i++) {
        skillrt_atom atom = library_atom(t->library, i);
        if (!atom.binding || !(t->skills[atom.skill] & SHOWN))
            continue;
        assert_int_not_equal(t->atoms[i], 0);
        skillrt_range siblings = library_skill(t->library, atom.skill).atoms;
        for (uint32_t k = siblings.first;
             !(t->atoms[i] & (SHOWN | HAD)) && k < siblings.first + siblings.count; k++)
            assert_true(t->atoms[k] != SHOWN || library_atom(t->library, k).binding);
    }
}

static void check_edges(const Trial *t) {
    for (uint32_t i = 0; i < t->library->info.edges; i++) {
        skillrt_edge edge = library_edge(t->library, i);
        unsigned from = standing(t, edge.from, edge.from_atom),
                 to = standing(t, edge.to, edge.to_atom);
        if (strcmp(edge.verb, "conflicts") == 0 && !(from & to & HAD))
            assert_false((from & (SHOWN | HAD)) && (to & (SHOWN | HAD)));
        if (strcmp(edge.verb, "requires") != 0 || !(from & (SHOWN | FETCHABLE)))
            continue;
        assert_int_not_equal(to, 0);
        if ((from & SHOWN) && (t->skills[edge.to] & SHOWN))
            assert_true(t->position[edge.to] < t->position[edge.from]);
    }
}

static void run_trial(Sandbox *sandbox, Random *random, Trial t, uint64_t size) {
    const char *have[3] = {0}, *exclude[2] = {0};
    t.budget = (skillrt_budget){sizeof t.budget,
                                .format = random_below(random, 4) ? SKILLRT_MARKDOWN : SKILLRT_XML};
    *(random_below(random, 4) ? &t.budget.tokens : &t.budget.bytes) = size;
    if (random_below(random, 3) == 0) {
        uint32_t skill = random_below(random, SKILLS),
                 atom = random_below(random, t.library->info.atoms);
        have[0] = library_id(t.library, &sandbox->arena, SKILLRT_SKILL, skill);
        have[1] = library_id(t.library, &sandbox->arena, SKILLRT_ATOM, atom);
        t.skills[skill] = t.atoms[atom] = HAD;
        for (uint32_t i = 0; i < t.library->info.atoms; i++)
            if (library_atom(t.library, i).file == library_skill(t.library, skill).files.first)
                t.atoms[i] = HAD;
        t.skills[library_atom(t.library, atom).skill] |= KNOWN;
        t.budget.have = have;
    }
    if (random_below(random, 4) == 0)
        exclude[0] = arena_format(&sandbox->arena, "s%u", random_below(random, SKILLS));
    skillrt_query query = {sizeof query, .exclude = exclude,
                           .min_confidence = SKILLRT_ANY_CONFIDENCE};
    query.text = arena_format(&sandbox->arena, "s%u %s %s", random_below(random, SKILLS),
                              RANDOM_ITEM(random, words), RANDOM_ITEM(random, words));
    assert_int_equal(skillrt_bundle(t.library->context, &query, &t.budget, &t.brief), SKILLRT_OK);
    read_account(&t);
    check_size(&t);
    if (t.budget.format == SKILLRT_MARKDOWN)
        check_atoms_are_whole(&t);
    check_binding_rules(&t);
    check_edges(&t);
}

static void test_bundles_keep_their_guarantees(void **state) {
    Sandbox *sandbox = *state;
    Random random = {7};
    unsigned tally[2] = {0};
    for (unsigned round = 0; round < LIBRARIES; round++) {
        for (uint32_t skill = 0; skill < SKILLS; skill++)
            write_skill(sandbox, &random, skill);
        Library library = library_open(sandbox_build_unchecked(sandbox, "tree"));
        assert_true(library.info.skills == SKILLS && library.info.atoms <= MAX_ATOMS);
        for (uint64_t size = 0; size < 30000; size += 1 + size / 24)
            run_trial(sandbox, &random, (Trial){&library, .tally = tally}, size);
        library_close(&library);
    }
    assert_true(tally[0] > 100 && tally[1] > 100);
}

/* Marks the brief's atoms, and returns how many were marked before. */
static unsigned count_repeats(const skillrt_brief *brief, bool sent[MAX_ATOMS]) {
    unsigned repeats = 0;
    for (size_t i = 0; i < brief->atom_count; i++) {
        repeats += sent[brief->atoms[i]->ref.index];
        sent[brief->atoms[i]->ref.index] = true;
    }
    return repeats;
}

static const skillrt_brief *take_turn(const Library *library, const char *task, uint64_t tokens,
                                      const char *token) {
    skillrt_query query = {sizeof query, task, .min_confidence = SKILLRT_ANY_CONFIDENCE};
    skillrt_budget budget = {sizeof budget, tokens, .delivered = token};
    const skillrt_brief *brief = NULL;
    assert_int_equal(skillrt_bundle(library->context, &query, &budget, &brief), SKILLRT_OK);
    check_size(&(Trial){.brief = brief, .budget = budget});
    return brief;
}

static void test_a_conversation_never_repeats_an_atom(void **state) {
    Sandbox *sandbox = *state;
    Random random = {11};
    for (uint32_t skill = 0; skill < SKILLS; skill++)
        write_skill(sandbox, &random, skill);
    Library library = library_open(sandbox_build_unchecked(sandbox, "tree"));
    size_t total = 0;
    for (unsigned round = 0; round < 40; round++) {
        bool sent[MAX_ATOMS] = {false};
        const char *token = NULL; /* passed back as it is, though the next call overwrites it */
        for (unsigned turn = 0; turn < 12; turn++) {
            const char *task =
                arena_format(&sandbox->arena, "s%u %s", random_below(&random, SKILLS),
                             RANDOM_ITEM(&random, words));
            const skillrt_brief *brief =
                take_turn(&library, task, 50 + random_below(&random, 2000), token);
            assert_int_equal(count_repeats(brief, sent), 0);
            total += brief->atom_count;
            token = brief->delivered;
        }
    }
    assert_true(total > 1000);
    library_close(&library);
}

static void test_a_garbled_token_withholds_nothing(void **state) {
    Sandbox *sandbox = *state;
    Random random = {3};
    write_skill(sandbox, &random, 0);
    Library library = library_open(sandbox_build_unchecked(sandbox, "tree"));
    const skillrt_brief *brief = take_turn(&library, "s0", 0, NULL);
    size_t size = brief->text_size, length = strlen(brief->delivered);
    char *token = arena_copy(&sandbox->arena, brief->delivered, length + 1);
    assert_true(size > 0 && take_turn(&library, "s0", 0, token)->text_size == 0);
    for (size_t at = 0; at < length; at++) {
        char sound = token[at];
        for (unsigned byte = 0; byte < 256; byte += 5) {
            token[at] = (char)byte;
            if (token[at] != sound)
                assert_int_equal(take_turn(&library, "s0", 0, token)->text_size, size);
        }
        token[at] = sound;
    }
    library_close(&library);
}

static void test_catalogs_fit_every_budget(void **state) {
    Library library = library_open(sandbox_build(*state, SOURCE_DIR "/corpora/postgres"));
    size_t listed = 0;
    for (uint64_t tokens = 1; tokens < 4000; tokens += 1 + tokens / 50) {
        skillrt_budget budget = {sizeof budget, tokens,
                                 .format = tokens % 2 ? SKILLRT_XML : SKILLRT_MARKDOWN};
        const skillrt_brief *brief = NULL;
        assert_int_equal(skillrt_catalog(library.context, NULL, &budget, &brief), SKILLRT_OK);
        check_size(&(Trial){.brief = brief, .budget = budget});
        assert_int_equal(brief->skill_count + brief->omitted_count, library.info.skills - 1);
        assert_int_equal(brief->complete, brief->omitted_count == 0);
        listed = brief->skill_count;
    }
    assert_int_equal(listed, library.info.skills - 1); /* all but the one that is replaced */
    library_close(&library);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOXED(test_bundles_keep_their_guarantees),
        SANDBOXED(test_a_conversation_never_repeats_an_atom),
        SANDBOXED(test_a_garbled_token_withholds_nothing),
        SANDBOXED(test_catalogs_fit_every_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
