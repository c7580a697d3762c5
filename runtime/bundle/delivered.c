/*
 * A token is "1" and then a receipt for each skill, the latest first, each after a dot. Its digits
 * are those of base64url:
 *
 *     5   a hash of the skill's id and SKILL.md
 *     3   a hash of the digits that follow, and of the bodies of the atoms that they stand for
 *     ..  numbers: the skill's own; RECEIPT_* bits; then the lengths of the runs of atoms that the
 *         agent has and has not, by turns
 *
 * A number has five bits to a digit, the lowest first, with the sixth set if more follow. The
 * skill's number only says where to start looking, so a token outlives a rebuild. A receipt for a
 * skill that has changed, or one that was copied wrongly, fails a hash; the skill is then sent
 * again.
 */
#include "runtime/bundle/delivered.h"

#include "formats/base/hash.h"
#include "runtime/artifact/lookup.h"
#include "runtime/bundle/outline.h"

#define DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
#define KEY_SIZE 5
#define CHECK_SIZE 3
#define HEAD_SIZE (KEY_SIZE + CHECK_SIZE)
#define MAX_RECEIPT_SIZE 400 /* further runs are forgotten */
#define MAX_SHIFT 1024U      /* how far a rebuild may have moved a skill */
#define BASE 32U

enum {
    RECEIPT_NAMED = 1,
    RECEIPT_DESCRIBED = 2,
    RECEIPT_LED = 4
};

static void spell(char *digits, size_t count, uint64_t hash) {
    for (size_t i = 0; i < count; i++, hash /= 64)
        digits[i] = DIGITS[hash % 64];
}

static void spell_key(Cursor *cursor, char key[KEY_SIZE], uint32_t skill) {
    const SkillRecord *record = skill_at(cursor, skill);
    Slice path = string_at(cursor, record->path);
    const uint8_t *sha256 = file_at(cursor, record->files.first)->sha256;
    spell(key, KEY_SIZE, hash_bytes(path.data, path.size) ^ hash_bytes(sha256, SHA256_SIZE));
}

static uint32_t take_number(Slice *runs) {
    uint32_t length = 0, digit = BASE;
    for (uint32_t unit = 1; digit >= BASE && runs->size; unit *= BASE) {
        digit = (uint32_t)slice_find_byte(SLICE(DIGITS), runs->data[0]);
        *runs = slice_from(*runs, 1);
        length += digit % BASE * unit;
    }
    return length;
}

static void add_number(Buffer *out, uint32_t length) {
    for (; length >= BASE; length /= BASE)
        buffer_add_byte(out, DIGITS[BASE + length % BASE]);
    buffer_add_byte(out, DIGITS[length]);
}

/* Moves `*had` on to the next run of atoms that the agent has. It starts empty, at the first. */
static bool next_run(Slice *runs, Range atoms, Range *had, bool is_first) {
    uint64_t first = (uint64_t)range_end(*had) + (is_first ? 0 : take_number(runs));
    bool has_more = runs->size > 0;
    uint32_t count = take_number(runs);
    *had = (Range){(uint32_t)first, count};
    return has_more && first + count <= range_end(atoms);
}

static void spell_check(Cursor *cursor, char check[CHECK_SIZE], uint32_t skill, Slice receipt) {
    Slice rest = slice_from(receipt, HEAD_SIZE), runs = rest;
    take_number(&runs);
    take_number(&runs);
    uint64_t hash = hash_bytes(rest.data, rest.size);
    Range atoms = skill_at(cursor, skill)->atoms, had = {atoms.first, 0};
    for (bool is_first = true; next_run(&runs, atoms, &had, is_first); is_first = false)
        for (uint32_t atom = had.first; atom < range_end(had); atom++)
            hash = hash_bytes((uint64_t[]){hash, atom_at(cursor, atom)->hash}, 2 * sizeof hash);
    spell(check, CHECK_SIZE, hash);
}

static void note_had(Bundler *b, uint32_t skill, Range atoms) {
    for (uint32_t atom = atoms.first; atom < range_end(atoms) && cursor_ok(b->cursor); atom++) {
        state_add(b, (Thing){skill, atom}, STATE_HAD);
        body_remember(b, atom);
    }
}

static void redeem(Bundler *b, uint32_t skill, Slice receipt) {
    char check[CHECK_SIZE];
    spell_check(b->cursor, check, skill, receipt);
    if (memcmp(check, receipt.data + KEY_SIZE, CHECK_SIZE) != 0)
        return;
    Slice runs = slice_from(receipt, HEAD_SIZE);
    take_number(&runs);
    uint32_t bits = take_number(&runs);
    state_add(b, whole(skill),
              (bits & RECEIPT_NAMED ? STATE_NAMED : 0U) |
                  (bits & RECEIPT_DESCRIBED ? STATE_HAD : 0U) |
                  (bits & RECEIPT_LED ? STATE_LED_BEFORE : 0U) | (runs.size ? STATE_KNOWN : 0U));
    Range atoms = skill_at(b->cursor, skill)->atoms, had = {atoms.first, 0};
    for (bool is_first = true; next_run(&runs, atoms, &had, is_first); is_first = false)
        note_had(b, skill, had);
}

/* Looks on both sides of where the skill last stood. */
static uint32_t find_skill(Cursor *cursor, Slice receipt) {
    Slice numbers = slice_from(receipt, HEAD_SIZE);
    uint32_t last = take_number(&numbers);
    for (uint32_t i = 0; i <= 2 * MAX_SHIFT && cursor_ok(cursor); i++) {
        uint32_t skill = i % 2 ? last + (i + 1) / 2 : last - i / 2;
        char key[KEY_SIZE];
        if (skill >= cursor->library->skill_count)
            continue;
        spell_key(cursor, key, skill);
        if (memcmp(key, receipt.data, KEY_SIZE) == 0)
            return skill;
    }
    return NONE;
}

static void read_token(Bundler *b, Slice token) {
    token = slice_range(slice_trim(token), 0, SKILLRT_MAX_DELIVERED);
    for (bool is_ours = slice_is(slice_take(&token, '.'), "1"); is_ours && token.size;) {
        Slice receipt = slice_take(&token, '.');
        uint32_t skill = receipt.size > HEAD_SIZE ? find_skill(b->cursor, receipt) : NONE;
        if (skill != NONE)
            redeem(b, skill, receipt);
    }
}

/* To have a skill is to have its SKILL.md. */
static void read_ref(Bundler *b, skillrt_ref ref) {
    Cursor *cursor = b->cursor;
    uint32_t index = ref.type == SKILLRT_ATOM ? file_of_atom(cursor, ref.index) : ref.index;
    if (ref.type == SKILLRT_SKILL)
        index = skill_at(cursor, ref.index)->files.first;
    const FileRecord *file = file_at(cursor, index);
    bool is_entry = ref.type != SKILLRT_ATOM && index == skill_at(cursor, file->skill)->files.first;
    state_add(b, whole(file->skill), is_entry ? STATE_HAD | STATE_LED_BEFORE : STATE_KNOWN);
    note_had(b, file->skill, ref.type == SKILLRT_ATOM ? (Range){ref.index, 1} : file->atoms);
}

void delivered_read(Bundler *b, const skillrt_budget *budget) {
    read_token(b, slice_of(budget->delivered));
    for (const char *const *id = budget->have; id && *id && cursor_ok(b->cursor); id++) {
        skillrt_ref ref;
        if (lookup_ref(b->cursor, slice_of(*id), &ref))
            read_ref(b, ref);
        cursor_forgive_id(b->cursor);
    }
}

/* An atom with nothing to say goes with its neighbours, which keeps the runs long. */
static void add_runs(Bundler *b, Buffer *out, uint32_t skill) {
    const SkillRecord *record = skill_at(b->cursor, skill);
    size_t limit = out->size + MAX_RECEIPT_SIZE, kept = out->size;
    uint32_t start = record->atoms.first, end = range_end(record->atoms);
    bool had = true;
    for (uint32_t atom = start; atom <= end && out->size < limit; atom++) {
        bool has = atom < end && agent_will_have(b, (Thing){skill, atom});
        bool is_empty = atom < end && had && !has && !atom_at(b->cursor, atom)->tokens &&
                        range_holds(entry_atoms(b->cursor, skill), atom) &&
                        !says_something(b->cursor, record, atom);
        if (has == had || is_empty)
            continue;
        add_number(out, atom - start);
        kept = had && atom > start ? out->size : kept;
        start = atom;
        had = has;
    }
    out->size = MIN(out->size, kept);
}

static void add_receipt(Bundler *b, Buffer *out, uint32_t skill) {
    Thing thing = whole(skill);
    uint32_t bits = (state_has(b, thing, STATE_NAMED) ? RECEIPT_NAMED : 0U) |
                    (state_has(b, thing, STATE_HAD | STATE_HEADED) ? RECEIPT_DESCRIBED : 0U) |
                    (state_has(b, thing, STATE_LEADS | STATE_LED_BEFORE) ? RECEIPT_LED : 0U);
    if (!bits && !state_has(b, thing, STATE_KNOWN))
        return;
    size_t start = out->size + 1;
    buffer_add_repeated(out, '.', 1 + HEAD_SIZE);
    add_number(out, skill);
    add_number(out, bits);
    if (bits != RECEIPT_NAMED || state_has(b, thing, STATE_KNOWN))
        add_runs(b, out, skill);
    if (out->failed)
        return;
    spell_key(b->cursor, out->data + start, skill);
    spell_check(b->cursor, out->data + start + KEY_SIZE, skill,
                slice_from(buffer_slice(out), start));
    if (out->size > SKILLRT_MAX_DELIVERED)
        out->size = start - 1;
}

/* The candidates are this turn's hits, and then the skills of the last token in its order. */
void delivered_write(Bundler *b) {
    Buffer *out = buffer_clear(&b->delivered);
    buffer_add_byte(out, '1');
    for (uint32_t i = 0; i < candidate_count(b); i++)
        add_receipt(b, out, candidate_at(b, i)->skill);
    out->size *= out->size > 1;
    b->brief.delivered = cursor_string(b->cursor, out);
}
