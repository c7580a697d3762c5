/* The steps of indexing, in order, and the memory that they share. */
#include "compiler/passes/index/index.h"

#include "compiler/passes/index/indexer.h"

void *indexer_section(Indexer *indexer, Section section, size_t count, size_t size) {
    char *data = arena_allocate(indexer->run->arena, MAX(count, 1), size);
    indexer->artifact->sections[section] = (Slice){data, count * size};
    return data;
}

static IndexHeader *start_header(Indexer *indexer) {
    IndexHeader *header = indexer_section(indexer, SECTION_INDEX, 1, sizeof *header);
    header->analysis_probe = analyzer_probe(indexer->shares[0].analyzer);
    header->analysis_version = ANALYSIS_VERSION;
    header->ranking = RANKING_VERSION;
    return header;
}

static void make_analyzers(Indexer *indexer) {
    unsigned cache_bits = indexer->skill_count < 256 ? 14 : 17;
    for (unsigned i = 0; i < pool_size(indexer->run->pool); i++) {
        indexer->shares[i].analyzer = analyzer_new(cache_bits);
        if (!indexer->shares[i].analyzer)
            arena_exhausted(indexer->kept);
    }
}

static void end_stage(Indexer *indexer) {
    for (unsigned i = 0; i <= pool_size(indexer->run->pool); i++) {
        analyzer_free(indexer->shares[i].analyzer);
        indexer->shares[i].analyzer = NULL;
        arena_free(&indexer->shares[i].passing);
    }
}

static void run_steps(Indexer *indexer) {
    make_analyzers(indexer);
    IndexHeader *header = start_header(indexer);
    embed_skills(indexer);
    read_documents(indexer);
    build_lexicon(indexer);
    write_spellings(indexer);
    write_profiles(indexer);
    write_atom_terms(indexer);
    end_stage(indexer);

    build_matrix(indexer);
    learn_vectors(indexer);
    write_vectors(indexer);
    link_neighbours(indexer);
    header->learned_dimensions = indexer->learned.width;
    header->model_dimensions = indexer->embedded.width;
    end_stage(indexer);

    spread_rank(indexer);
    write_postings(indexer);
}

/* False if memory ran out. */
static bool run_guarded(Indexer *indexer) {
    jmp_buf escape;
    if (setjmp(escape) != 0)
        return false;
    indexer->kept->escape = indexer->passing->escape = indexer->run->arena->escape = &escape;
    run_steps(indexer);
    return true;
}

void build_index(Run *run, Library *library, Artifact *artifact, Job *after_reading,
                 void *context) {
    unsigned workers = pool_size(run->pool);
    Indexer indexer = {run,           library, artifact,
                       after_reading, context, .skill_count = library->skills.count};
    indexer.shares = NEW_ARRAY(run->arena, Share, workers + 1);
    indexer.kept = &indexer.shares[workers].kept;
    indexer.passing = &indexer.shares[workers].passing;

    jmp_buf *outer = run->arena->escape;
    bool finished = run_guarded(&indexer);
    run->arena->escape = pool_worker(run->pool, 0)->scratch.escape = outer;
    end_stage(&indexer);
    for (unsigned i = 0; i <= workers; i++)
        arena_free(&indexer.shares[i].kept);
    if (!finished)
        arena_exhausted(run->arena);
}
