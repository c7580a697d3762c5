#include "compiler/passes/embed/embed.h"

#include "compiler/model/unit_key.h"
#include "compiler/passes/embed/models.h"
#include "compiler/passes/embed/vectors.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler/support/progress.h"

#include <dirent.h>
#include <stdlib.h>

#define MODEL_FOLDER_DEPTH 2

static int is_visible(const struct dirent *item) {
    return item->d_name[0] != '.';
}

/* Which of its files make up a model depends on which are there, so all of them count. */
static void watch_model(Run *run, const char *path, unsigned depth) {
    struct dirent **items = NULL;
    int count = scandir(path, &items, is_visible, alphasort);
    if (depth || count < 0)
        run_watch(run, path);
    for (int i = 0; i < count; i++) {
        if (depth)
            watch_model(run, path_join(run->arena, slice_of(path), slice_of(items[i]->d_name)),
                        depth - 1);
        free(items[i]);
    }
    free(items);
}

static Slice take_model(Run *run, const char *folder, LoadedModel loaded) {
    if (loaded.error)
        run_fail(run, loaded.status, "%s", loaded.error);
    else if ((folder = real_path(run->arena, folder)))
        watch_model(run, folder, MODEL_FOLDER_DEPTH);
    return loaded.bytes;
}

void load_model(Run *run, Artifact *artifact) {
    const char *words = run->options.embed_model, *encoder = run->options.encoder;
    artifact->sections[SECTION_MODEL] =
        words ? take_model(run, words, model2vec_load(run->arena, words)) : SLICE("");
    if (encoder && run->status == EXIT_OK)
        artifact->sections[SECTION_ENCODER] =
            take_model(run, encoder, bert_load(run->arena, encoder));
}

typedef struct {
    const Library *library;
    bool shows_progress;
    Encoder encoder;
    Cache *cache;
    CacheKey encoder_key;
    SkillVectors *vectors; /* by skill */
} EncodingJob;

static void encode_one(Worker *worker, void *context, size_t index) {
    EncodingJob *job = context;
    if (job->shows_progress && worker->index == 0)
        progress_count("encoding", index, job->library->skills.count);
    const Skill *skill = job->library->skills.items[index];
    SkillVectors *vectors = &job->vectors[index];
    CacheEntry entry = cache_entry(job->cache, "vectors");
    cache_depend(&entry, BYTES_OF(job->encoder_key));
    cache_depend_on_skill(&entry, skill);
    if (!cache_find(&entry, &worker->arena, &worker->scratch))
        *vectors = encode_skill(&job->encoder, worker, skill);
    CACHE_VALUE(&entry, vectors->wanted_count);
    CACHE_VALUE(&entry, vectors->excluded_count);
    size_t count = 1 + vectors->wanted_count + vectors->excluded_count; /* the centroid is first */
    vectors->steps = cache_transfer(&entry, vectors->steps, count * sizeof *vectors->steps);
    vectors->components =
        cache_transfer(&entry, vectors->components, count * job->encoder.header.width);
    cache_finish(&entry);
}

void encode_skills(Run *run, const Library *library, Artifact *artifact) {
    EncodingJob job = {.library = library, .shows_progress = run->options.show_progress};
    if (!encoder_open(&job.encoder, artifact->sections[SECTION_ENCODER]))
        return;
    CacheEntry model = cache_entry(run->cache, "encoder");
    cache_depend(&model, artifact->sections[SECTION_ENCODER]);
    job.cache = run->cache;
    job.encoder_key = model.key;
    job.vectors = NEW_ARRAY(run->arena, SkillVectors, library->skills.count);
    pool_run(run->pool, library->skills.count, encode_one, &job);
    artifact->sections[SECTION_PASSAGES] =
        link_vectors(run->arena, job.encoder.header.width, job.vectors, library->skills.count);
}
