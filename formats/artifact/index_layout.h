/*
 * The sections that rank skills; docs/format-index.md is the specification.
 *
 * Only the header is guarded by hashes. The reader bounds-checks all else, so damage there can
 * change a ranking and nothing more.
 */
#ifndef FORMATS_ARTIFACT_INDEX_LAYOUT_H
#define FORMATS_ARTIFACT_INDEX_LAYOUT_H

#include "formats/text/analysis.h"

/* X(identifier, key, flags), as in layout.h, with what each holds. */
#define INDEX_SECTIONS(X)                                                                          \
    X(INDEX, "index", SECTION_RECORDS)                /* IndexHeader */                            \
    X(TERM_BUCKETS, "term-buckets", SECTION_REQUIRED) /* uint32_t: first term; one more ends */    \
    X(TERMS, "terms", SECTION_REQUIRED)               /* TermRecord; one more ends */              \
    X(POSTINGS, "postings", SECTION_REQUIRED)         /* each term's head, vector and postings */  \
    X(PROFILES, "profiles", SECTION_REQUIRED)         /* ProfileRecord, by skill; one more ends */ \
    X(PHRASES, "phrases", SECTION_REQUIRED)           /* uint32_t: Bloom filters of word pairs */  \
    X(VECTORS, "vectors", SECTION_REQUIRED)           /* of skills, as simd_place says */          \
    X(SPREAD, "spread", SECTION_REQUIRED)             /* SpreadRecord: rows of PageRank */         \
    X(ATOM_GROUPS, "atom-groups", SECTION_REQUIRED)   /* AtomGroup */                              \
    X(ATOM_TERMS, "atom-terms", SECTION_REQUIRED)     /* uint16_t: a tag, and TAG_STRONG */        \
    X(MODEL, "model", SECTION_REQUIRED)               /* a pretrained model, or empty */           \
    X(CUE_STARTS, "cue-starts", 0)                    /* uint32_t, by skill; one more ends */      \
    X(CUES, "cues", 0)                                /* uint16_t: a head, then its tags */        \
    X(SPELLINGS, "spellings", 0)                      /* uint32_t: a Bloom filter of words */

enum {
    RANKING_VERSION = 1,
    MAX_DIMENSIONS = 1280,
    VECTOR_UNIT = 127, /* each half of a skill's vector has this length... */
    VECTOR_BIAS = 128, /* ...and this is added to each of its components */
};

typedef struct {
    uint64_t analysis_probe;
    uint32_t analysis_version;
    uint32_t learned_dimensions; /* a vector begins with what was learned from the library... */
    uint32_t model_dimensions;   /* ...and goes on with the pretrained model's */
    uint32_t ranking;            /* the rules that it was weighed for; 0 in format 1.0 */
} IndexHeader;

/* The dictionary holds no words: a term's high half picks its bucket, and the low half is kept. */
typedef struct {
    uint32_t low_half;
    uint32_t offset; /* in postings; the term's bytes end where the next term's begin */
} TermRecord;

/* Maps a hash evenly onto [0, count). */
static inline uint32_t hash_reduce(uint32_t hash, uint32_t count) {
    return (uint32_t)((uint64_t)hash * count >> 32);
}

static inline uint32_t term_bucket(Term term, uint32_t bucket_count) {
    return hash_reduce((uint32_t)(term >> 32), bucket_count);
}

/* A term's bytes begin with a uint16_t head: its inverse document frequency, and these flags. */
enum {
    TERM_DENSE = 0x8000, /* the postings are one impact for each skill, padded to SIMD_LANES */
    TERM_VECTOR =
        0x4000, /* a float scale and an int8_t for each learned dimension come before them */
    TERM_IDF_MASK = 0x3FFF,
    IDF_UNIT = 512,
    IMPACT_UNIT = 255,
};

/* The low bit of an impact: the word is in the skill's name, description, triggers or examples. */
#define IMPACT_CLAIMED 1U

/* Moves on by `gap` skills and scores the one there; with no impact, only by 256 times `gap`. */
typedef struct {
    uint8_t gap;
    uint8_t impact; /* the saturated term frequency of BM25F, out of IMPACT_UNIT */
} Posting;

/* A tag is enough of a term to tell it from the other terms of one query. */
enum {
    TAG_MASK = 0x7FFF,
    TAG_STRONG = 0x8000, /* in the atom's heading, or often in its body */
};

static inline uint16_t term_tag(Term term) {
    return term & TAG_MASK;
}

enum {
    GROUP_ATOMS = 12
};

/* Where the tags of some consecutive atoms lie in atom-terms. */
typedef struct {
    uint32_t first;
    uint8_t counts[GROUP_ATOMS];
} AtomGroup;

static inline size_t atom_group_count(size_t atoms) {
    return (atoms + GROUP_ATOMS - 1) / GROUP_ATOMS;
}

enum {
    NAME_TERMS = 8,
    NAME_UNIT = 255,
};

typedef struct {
    uint32_t phrases; /* where its filter begins, in words; it ends at the next skill's */
    uint32_t spread;  /* where its row begins, likewise */
    uint32_t folder;  /* in format 1.0, the first skill with the same parent folder; else 0 */
    uint16_t name_tags[NAME_TERMS];
    uint8_t name_shares[NAME_TERMS]; /* of the name's information, out of NAME_UNIT */
} ProfileRecord;

/* Two words in a row, as three bits of one word of a filter. */
typedef struct {
    uint32_t hash; /* picks the word, by hash_reduce */
    uint32_t bits;
} Phrase;

static inline Phrase phrase_of(Term first, Term second) {
    uint64_t hash = first * UINT64_C(0x9E3779B97F4A7C15) + second;
    return (Phrase){(uint32_t)(hash >> 32),
                    1U << (hash & 31) | 1U << (hash >> 5 & 31) | 1U << (hash >> 10 & 31)};
}

static inline bool filter_holds(const uint32_t *words, uint32_t count, Phrase phrase) {
    return (words[hash_reduce(phrase.hash, count)] & phrase.bits) == phrase.bits;
}

/* A word as written, but in lower case. Its hash is a polynomial in its letters, so that changing
 * one of them takes one multiplication. */
enum {
    MIN_SPELLING = 4,
    MAX_SPELLING = 24,
};

#define SPELLING_BASE UINT64_C(0xD6E8FEB86659FD93)

static inline bool has_spelling(Slice word) {
    bool is_letters = word.size >= MIN_SPELLING && word.size <= MAX_SPELLING;
    for (size_t i = 0; is_letters && i < word.size; i++)
        is_letters = ascii_is_letter(word.data[i]);
    return is_letters;
}

static inline uint64_t spelling_hash(Slice word) {
    uint64_t hash = 0;
    for (size_t i = 0; i < word.size; i++)
        hash = hash * SPELLING_BASE + (uint8_t)(word.data[i] | 0x20);
    return hash;
}

static inline Phrase spelling_bits(uint64_t hash) {
    return phrase_of(hash ^ hash >> 32, 0);
}

/* A cue is a set of words that an author gave. Its head is its kind times CUE_LIMIT, plus how many
 * tags follow. */
typedef enum {
    CUE_AGAINST,        /* each word counts against the skill */
    CUE_EXAMPLE,        /* a prompt that the skill should get */
    CUE_COUNTEREXAMPLE, /* one that it must not */
} CueKind;

enum {
    CUE_LIMIT = 256
};

enum {
    SPREAD_UNIT = 65535,
    VIA_SOURCE = 0xFE,  /* straight from the skill whose row this is */
    VIA_UNKNOWN = 0xFF, /* through a skill that the row leaves out */
    STEP_BACKWARD = 0x80,
};

/* One skill in another's row of personalised PageRank, and the main way that rank reached it. */
typedef struct {
    uint32_t skill;
    uint16_t mass; /* out of SPREAD_UNIT */
    uint8_t via;   /* the place in this row of the skill before it on the way */
    uint8_t step;  /* the verb of the last edge, and STEP_BACKWARD if it was walked against */
} SpreadRecord;

_Static_assert(sizeof(IndexHeader) == 24 && sizeof(TermRecord) == 8 && sizeof(Posting) == 2 &&
                   sizeof(ProfileRecord) == 36 && sizeof(SpreadRecord) == 8 &&
                   sizeof(AtomGroup) == 16,
               "records have no padding");

#endif
