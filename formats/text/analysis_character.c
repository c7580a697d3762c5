#include "formats/text/analysis_character.h"

#include <utf8proc.h>

static bool within(int32_t point, int32_t first, int32_t last) {
    return point >= first && point <= last;
}

static CharacterClass classify(int32_t point) {
    if (within(point, 0x3400, 0x9FFF) || within(point, 0x20000, 0x323AF))
        return CHARACTER_HAN;
    if (point == 0x3001 || point == 0x3002 || (point < 0x80 && is_one_of((char)point, ",;!?")))
        return CHARACTER_PAUSE;
    utf8proc_category_t category = utf8proc_category(point);
    if (category != UTF8PROC_CATEGORY_ND &&
        (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_LO))
        return CHARACTER_GAP;
    bool unspaced = within(point, 0x0E00, 0x0EFF) || within(point, 0x1000, 0x11FF) ||
                    within(point, 0x1780, 0x17FF) || within(point, 0x3005, 0x30FF) ||
                    within(point, 0xAC00, 0xD7FF);
    return unspaced ? CHARACTER_SYLLABLE : CHARACTER_LETTER;
}

/* Marks, Hangul vowels and finals, half-width voicing signs, the soft hyphen and the joiners. */
static bool extends_character(int32_t point) {
    utf8proc_category_t category = utf8proc_category(point);
    return (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) ||
           within(point, 0x1160, 0x11FF) || within(point, 0xFF9E, 0xFF9F) || point == 0xAD ||
           within(point, 0x200C, 0x200D);
}

/* Marks that writers leave out at will: accents, and the vowel points of Hebrew and Arabic. */
static bool is_optional_mark(int32_t point) {
    return within(point, 0x0300, 0x036F) || within(point, 0x05B0, 0x05BD) ||
           within(point, 0x064B, 0x0652);
}

/* A byte that is not UTF-8 reads as a space. */
static size_t decode(Slice text, size_t at, int32_t *point) {
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text.data + at,
                                             (utf8proc_ssize_t)MIN(text.size - at, 4), point);
    if (size > 0)
        return (size_t)size;
    *point = ' ';
    return 1;
}

static void character_add(Character *character, int32_t point) {
    int32_t parts[MAX_CHARACTER];
    int boundary = 0;
    utf8proc_ssize_t count = utf8proc_decompose_char(
        point, parts, MAX_CHARACTER,
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE, &boundary);
    for (utf8proc_ssize_t i = 0; i < count && count <= MAX_CHARACTER; i++)
        if (!is_optional_mark(parts[i]) && character->count < MAX_CHARACTER)
            character->points[character->count++] = parts[i];
}

void character_read(Character *character, Slice text, size_t at) {
    character->kind = CHARACTER_GAP;
    character->start = character->end = at;
    character->count = 0;
    if (at >= text.size)
        return;
    int32_t point;
    at += decode(text, at, &point);
    character_add(character, point);
    bool is_symbol = utf8proc_category(point) == UTF8PROC_CATEGORY_SO; /* "™" is not "tm" */
    while (at < text.size && !is_ascii(text.data[at])) {
        size_t size = decode(text, at, &point);
        if (!extends_character(point))
            break;
        character_add(character, point);
        at += size;
    }
    character->end = at;
    if (character->count && !is_symbol)
        character->kind = classify(character->points[0]);
}
