/* Skills whose SKILL.md is nearly a copy of another's. */
#include "compiler/passes/check/sketches.h"

#define SHINGLE_SIZE 16  /* bytes from the start of each word */
#define SAMPLE_SIZE 2048 /* of a body; a copy is a copy there too */
#define MIN_SHINGLES 30  /* two stubs are alike without being copies */
#define MIN_PERCENT 80

static Slice body_of(const Skill *skill) {
    const File *file = skill_entry_file(skill);
    return slice_from(file->text, file->body);
}

/* Ignores letter case and how lines are wrapped. Without spaces, as in Chinese, each character
 * starts a shingle. */
static Features shingle(Arena *arena, Slice text) {
    char *plain = NEW_ARRAY(arena, char, text.size + SHINGLE_SIZE + 1);
    Features features = {arena_allocate_raw(arena, (text.size + 1) * sizeof(uint32_t)), 0, 0};
    uint32_t size = 0;
    bool after_space = true;
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        bool is_space = c <= ' ';
        features.items[features.count] = size;
        features.count += (after_space & !is_space) | (c >= 0xE3);
        plain[size] = (char)((is_space ? 0 : c) | 0x20);
        size += !(is_space & after_space);
        after_space = is_space;
    }
    FOR_EACH (uint32_t, feature, features) {
        uint64_t halves[2];
        memcpy(halves, plain + *feature, sizeof halves);
        uint64_t mixed = halves[0] * 0x9E3779B97F4A7C15U;
        *feature = (uint32_t)((mixed ^ mixed >> 32 ^ halves[1]) * 0xD6E8FEB86659FD93U >> 32);
    }
    return features;
}

static Features sample(Arena *arena, const Skill *skill) {
    Features features = shingle(arena, slice_range(body_of(skill), 0, SAMPLE_SIZE));
    return skill->frontmatter && features.count >= MIN_SHINGLES ? features : (Features){0};
}

static bool confirm(Arena *arena, const Skill *a, const Skill *b) {
    Slice first = body_of(a), second = body_of(b);
    if (MIN(first.size, second.size) < MAX(first.size, second.size) / 2)
        return false;
    return slice_equal(first, second) ||
           percent_shared(arena, shingle(arena, first), shingle(arena, second)) >= MIN_PERCENT;
}

void check_similar_bodies(Checker *checker) {
    if (!is_enabled(&checker->library->config, CODE_NEAR_DUPLICATE_SKILL))
        return;
    const Skill **alike = find_alike(checker, &(Likeness){"bodies", sample, confirm});
    for (uint32_t i = 0; i < checker->library->skills.count; i++) {
        const Skill *skill = checker->library->skills.items[i], *original = alike[i];
        if (!original)
            continue;
        checker->notes[i].original = original;
        Diagnostic *diagnostic = report(
            checker->worker, CODE_NEAR_DUPLICATE_SKILL, field_place(skill, "name"),
            "this skill's text is %s that of %s",
            slice_equal(body_of(skill), body_of(original)) ? "exactly" : "nearly", original->path);
        add_note(checker->worker, diagnostic, field_place(original, "name"), "the other skill");
        add_help(checker->worker, diagnostic,
                 "merge them, or move what they share into a skill that both require");
    }
}
