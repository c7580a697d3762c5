/* The steps of indexing, in order, and the memory that they share. */
#include "compiler/passes/index/index.h"

#include "compiler/passes/index/indexer.h"

void *indexer_section(Indexer *indexer, Section section, size_t count, size_t size) {
    char *data = arena_allocate(indexer->run->arena, MAX(count, 1), size);
    indexer->artifact->sections[section] = (Slice){data, count * size};
    return data;
}

Cutoff cutoff_find(const uint8_t *keys, size_t count, uint32_t wanted) {
    if (count <= wanted)
        return (Cutoff){0, 0};
    uint32_t counts[UINT8_MAX + 1] = {0};
    uint8_t key = 0;
    for (size_t i = 0; i < count; i++) {
        counts[keys[i]]++;
        key = MAX(key, keys[i]);
    }
    for (; key > 0 && counts[key] < wanted; key--)
        wanted -= counts[key];
    return (Cutoff){key, key ? wanted : 0};
}

static void write_header(Indexer *indexer) {
    IndexHeader *header = indexer_section(indexer, SECTION_INDEX, 1, sizeof *header);
    header->analysis_probe = analyzer_probe(indexer->analyzers[0]);
    header->analysis_version = ANALYSIS_VERSION;
    header->ranking = RANKING_VERSION;
    header->learned_dimensions = indexer->learned.width;
    header->model_dimensions = indexer->embedded.width;
}

static void make_analyzers(Indexer *indexer) {
    unsigned cache_bits = indexer->skill_count < 256 ? 14 : 18;
    for (unsigned i = 0; i < pool_size(indexer->run->pool); i++) {
        indexer->analyzers[i] = analyzer_new(cache_bits);
        if (!indexer->analyzers[i])
            arena_exhausted(indexer->arena);
    }
}

static void run_steps(Indexer *indexer) {
    make_analyzers(indexer);
    embed_skills(indexer);
    read_documents(indexer);
    build_lexicon(indexer);
    build_matrix(indexer);
    learn_vectors(indexer);
    link_neighbours(indexer);
    spread_rank(indexer);
    write_header(indexer);
    write_postings(indexer);
    write_spellings(indexer);
    write_vectors(indexer);
    write_profiles(indexer);
    write_atom_terms(indexer);
}

/* False if memory ran out. */
static bool run_guarded(Indexer *indexer) {
    jmp_buf escape;
    if (setjmp(escape) != 0)
        return false;
    indexer->arena->escape = indexer->run->arena->escape = &escape;
    run_steps(indexer);
    return true;
}

void build_index(Run *run, Library *library, Artifact *artifact, Job *after_reading,
                 void *context) {
    unsigned workers = pool_size(run->pool);
    Indexer indexer = {run,           library, artifact,
                       after_reading, context, .skill_count = library->skills.count};
    indexer.analyzers = NEW_ARRAY(run->arena, Analyzer *, workers);
    indexer.arenas = NEW_ARRAY(run->arena, Arena, workers + 1);
    indexer.arena = &indexer.arenas[workers];

    jmp_buf *outer = run->arena->escape;
    bool finished = run_guarded(&indexer);
    run->arena->escape = pool_worker(run->pool, 0)->scratch.escape = outer;
    for (unsigned i = 0; i < workers; i++) {
        analyzer_free(indexer.analyzers[i]);
        arena_free(&indexer.arenas[i]);
    }
    arena_free(indexer.arena);
    if (!finished)
        arena_exhausted(run->arena);
}
