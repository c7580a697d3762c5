/* The stemmer is part of the format. Every expected value here is that of libstemmer 2.2.0. */
#include "formats/base/hash.h"
#include "formats/text/stem.h"
#include "tests/support/testing.h"

#include <stdio.h>

static void stems_a_word_for_each_rule(void **state) {
    (void)state;
    static const char pairs[] =
        "as:as ties:tie cries:cri gas:gas gaps:gap kiwis:kiwi caresses:caress status:status "
        "agreed:agre feed:feed sing:sing luxuriating:luxuri hopping:hop hoping:hope falling:fall "
        "bowing:bow cry:cri say:say youth:youth sayings:say relational:relat conditional:condit "
        "organization:organ hopefulness:hope geology:geolog demagogy:demagogi quickly:quick "
        "happily:happili formative:format electricity:electr adoption:adopt opinion:opinion "
        "replacement:replac rate:rate cease:ceas controlling:control roll:roll skies:sky "
        "dying:die news:news herrings:herring proceed:proceed generously:generous "
        "communism:communism arsenic:arsenic "
        /* Snowball 3 differs on these. */
        "added:ad evening:even university:univers emergency:emerg biologist:biologist paste:past "
        /* A character counts once, whatever its size. */
        "øy:øy øies:øie øøies:øøi baðing:baðe";
    for (Slice rest = slice_of(pairs); rest.size;) {
        Slice expected = slice_take(&rest, ' '), given = slice_take(&expected, ':');
        char word[MAX_STEMMED_SIZE];
        memcpy(word, given.data, given.size);
        Slice stem = {word, stem_english(word, given.size)};
        if (!slice_equal(stem, expected))
            fail_msg("%.*s became %.*s", SLICE_ARGS(given), SLICE_ARGS(stem));
    }
}

static void stems_every_stack_of_suffixes(void **state) {
    (void)state;
    static const char beginnings[] =
        " a y b by ow hop hopp bead troubl siz gener commun arsen relay catal nation ð baß";
    static const char suffixes[] =
        " s sses ied ies us eed eedly ed edly ing ingly y ly e l tional enci anci abli entli izer "
        "ization ational ation ator alism aliti alli fulness ousli ousness iveness iviti biliti "
        "bli ogi logi fulli lessli li alize icate iciti ical ful ness ative al ance ence er ic "
        "able ible ant ement ment ent ism ate iti ous ive ize ion sion";
    uint64_t digest = 0;
    for (Slice a = slice_of(beginnings); a.size;) {
        Slice beginning = slice_take(&a, ' ');
        for (Slice b = slice_of(suffixes); b.size;) {
            Slice inner = slice_take(&b, ' ');
            for (Slice c = slice_of(suffixes); c.size;) {
                Slice outer = slice_take(&c, ' ');
                char word[MAX_STEMMED_SIZE];
                int size = snprintf(word, sizeof word, "%.*s%.*s%.*s", SLICE_ARGS(beginning),
                                    SLICE_ARGS(inner), SLICE_ARGS(outer));
                digest = digest * 31 + hash_bytes(word, stem_english(word, (size_t)size));
            }
        }
    }
    assert_int_equal(digest, UINT64_C(0x546a552b0eee6810));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stems_a_word_for_each_rule),
        cmocka_unit_test(stems_every_stack_of_suffixes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
