/* Keeps the terms that tell most about each atom, so that a bundle can choose without reading. */
#include "compiler/passes/index/highest.h"
#include "compiler/passes/index/indexer.h"
#include "compiler/passes/index/weights.h"

/* What a term brings to any atom that mentions it. */
typedef struct {
    uint16_t tag;
    uint8_t worth;
    bool is_slight; /* it is not kept where it stands only once */
} Candidate;

/* Past this, a rarer word is no likelier to decide a query: it is likelier to be in none. */
#define RARE_ENOUGH (2 * IDF_UNIT)
#define MAX_WORTH 40

/* A word of so many skills, and of such a share of them, weighs little in any query. It is slight
 * where it is also worth little. */
#define COMMON_SKILLS 200
#define COMMON_SHARE 10
#define SLIGHT_WORTH 22

static const Candidate *list_candidates(const Indexer *indexer, const Document *document,
                                        Arena *arena) {
    Candidate *candidates = arena_allocate_raw(arena, document->ids.count * sizeof *candidates);
    uint32_t common = MAX(COMMON_SKILLS, indexer->skill_count / COMMON_SHARE);
    for (uint32_t i = 0; i < document->ids.count; i++) {
        const Lexeme *lexeme = &indexer->lexicon.items[document->ids.items[i]];
        uint32_t rarity = MIN(lexeme->idf, RARE_ENOUGH);
        uint32_t weight = IMPACT_UNIT / 4 + document->impacts.items[i] * 3U / 4; /* in the skill */
        uint32_t worth = 1 + MAX_WORTH * rarity * weight / (RARE_ENOUGH * IMPACT_UNIT);
        candidates[i] = (Candidate){term_tag(lexeme->term), (uint8_t)worth,
                                    (lexeme->skills > common) & (worth <= SLIGHT_WORTH)};
    }
    return candidates;
}

static Mention mention_at(const Document *document, uint32_t at) {
    Mention high = document->high_halves.count ? document->high_halves.items[at] : 0;
    return high << 16 | document->mentions.items[at];
}

/* Writes the tags of the best of an atom's mentions, and returns how many. */
static uint32_t pick_tags(Document document, const Candidate *candidates, uint8_t *keys, Range atom,
                          uint32_t most, uint16_t *out) {
    static const uint8_t by_frequency[MENTION_LIMIT] = {0, 2, 3, 4, 4, 5, 5, 5};
    for (uint32_t i = 0; i < atom.count; i++) {
        Mention mention = mention_at(&document, atom.first + i);
        keys[i] = (uint8_t)(candidates[mention / MENTION_LIMIT].worth *
                            by_frequency[mention % MENTION_LIMIT]);
    }
    uint32_t places[ENTRY_ATOM_TERMS];
    uint32_t count = pick_highest(keys, atom.count, most, places), kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Mention mention = mention_at(&document, atom.first + places[i]);
        Candidate candidate = candidates[mention / MENTION_LIMIT];
        uint32_t uses = mention % MENTION_LIMIT;
        out[kept] = (uint16_t)(candidate.tag | (uses >= MENTION_STRONG ? TAG_STRONG : 0));
        kept += !candidate.is_slight | (uses > 1);
    }
    return kept;
}

/* Replaces the skill's mentions by tags. */
static void pick_for_skill(Worker *worker, void *context, size_t skill) {
    const Indexer *indexer = context;
    Document *document = &indexer->documents[skill];
    if (document->mentions.count == 0)
        return;
    const Candidate *candidates = list_candidates(indexer, document, &worker->scratch);
    uint8_t *keys = arena_allocate_raw(&worker->scratch, document->ids.count + SIEVE_WIDTH);
    uint32_t start = 0, kept = 0;
    for (uint32_t atom = 0; atom < document->atom_ends.count; atom++) {
        uint32_t *end = &document->atom_ends.items[atom];
        uint32_t most = atom < document->entry_atoms ? ENTRY_ATOM_TERMS : OTHER_ATOM_TERMS;
        kept += pick_tags(*document, candidates, keys, (Range){start, *end - start}, most,
                          document->mentions.items + kept);
        start = *end;
        *end = kept;
    }
    document->mentions.count = kept;
}

void write_atom_terms(Indexer *indexer) {
    pool_run(indexer->run->pool, indexer->skill_count, pick_for_skill, indexer);
    size_t atoms = 0;
    size_t total = 0;
    for (uint32_t i = 0; i < indexer->skill_count; i++) {
        atoms += indexer->documents[i].atom_ends.count;
        total += indexer->documents[i].mentions.count;
    }
    AtomGroup *groups =
        indexer_section(indexer, SECTION_ATOM_GROUPS, atom_group_count(atoms), sizeof *groups);
    uint16_t *tags = indexer_section(indexer, SECTION_ATOM_TERMS, total, sizeof *tags);
    uint32_t atom = 0;
    uint32_t used = 0;
    for (uint32_t i = 0; i < indexer->skill_count; i++) {
        const Document *document = &indexer->documents[i];
        for (uint32_t j = 0, at = 0; j < document->atom_ends.count; j++, atom++) {
            AtomGroup *group = &groups[atom / GROUP_ATOMS];
            group->first = atom % GROUP_ATOMS ? group->first : used;
            group->counts[atom % GROUP_ATOMS] = (uint8_t)(document->atom_ends.items[j] - at);
            while (at < document->atom_ends.items[j])
                tags[used++] = document->mentions.items[at++];
        }
    }
}
