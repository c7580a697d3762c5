#include "compiler/tools/site/site.h"

#include "compiler/support/pool.h"
#include "compiler/tools/site/assets.h"
#include "compiler/tools/site/discovery.h"
#include "compiler/tools/site/file_list.h"
#include "compiler/tools/site/search_index.h"
#include "compiler/tools/site/views.h"

#include <stdatomic.h>

/* What one thread reads and writes through. */
typedef struct {
    Reader reader;
    Target target;
} Writer;

typedef struct {
    Plan *plan;
    Writer *writers;    /* one for each worker */
    HexDigest *digests; /* of each skill's archive */
    atomic_bool has_failed;
} SiteJobs;

static void write_file_page(const Plan *plan, Writer *writer, Arena *arena, uint32_t index) {
    const SiteFile *file = &plan->files[index];
    Page page = {plan, &writer->reader, arena, file->page, arena_buffer(arena)};
    if (index == plan->skills[file->record.skill].record.files.first)
        put_skill_page(&page, file->record.skill);
    else
        put_file_page(&page, index);
    store_file(&writer->reader, &writer->target, file->page, buffer_slice(&page.html));
    if (file->image)
        store_file(&writer->reader, &writer->target, file->image,
                   reader_text(&writer->reader, SKILLRT_FILE, index, SKILLRT_FULL));
}

static void write_archive(SiteJobs *jobs, Writer *writer, Arena *arena, uint32_t index) {
    Slice zip = skill_archive(arena, &writer->reader, jobs->plan, index);
    store_file(&writer->reader, &writer->target, jobs->plan->skills[index].archive, zip);
    if (!reader_ok(&writer->reader))
        return;
    uint8_t digest[SHA256_SIZE];
    sha256_of(zip, digest);
    jobs->digests[index] = sha256_hex(digest);
}

/* Pages tell live links from dead ones, so all anchors are known before any is written. */
static void find_anchors(Worker *worker, void *context, size_t index) {
    SiteJobs *jobs = context;
    SiteFile *file = &jobs->plan->files[index];
    Page page = {jobs->plan, &jobs->writers[worker->index].reader, .arena = &worker->scratch};
    if (file->record.is_markdown)
        file->anchors = document_anchors(&page, (uint32_t)index, &worker->arena);
}

/* The longest job is the first: the search index. Then come the archives, then the pages. */
static void write_part(Worker *worker, void *context, size_t job) {
    SiteJobs *jobs = context;
    Writer *writer = &jobs->writers[worker->index];
    uint32_t skills = jobs->plan->info.skills;
    if (jobs->has_failed)
        return;
    if (job == 0)
        store_file(&writer->reader, &writer->target, SEARCH_SCRIPT,
                   search_script(&worker->scratch, &writer->reader, jobs->plan));
    else if (job <= skills)
        write_archive(jobs, writer, &worker->scratch, (uint32_t)job - 1);
    else
        write_file_page(jobs->plan, writer, &worker->scratch, (uint32_t)job - 1 - skills);
    if (!reader_ok(&writer->reader))
        jobs->has_failed = true;
}

static void write_skills(Arena *arena, Reader *reader, const SiteOptions *options, SiteJobs *jobs) {
    Pool *pool = pool_new(arena, options->threads);
    jobs->writers = NEW_ARRAY(arena, Writer, pool_size(pool));
    for (Writer *writer = jobs->writers; writer < jobs->writers + pool_size(pool); writer++) {
        *writer = (Writer){*reader, {.path = options->folder}};
        writer->reader.context = NULL;
        reader_check(reader, skillrt_context_new(reader->library, &writer->reader.context));
    }
    if (reader_ok(reader)) {
        pool_run(pool, reader->info.files, find_anchors, jobs);
        pool_run(pool, 1UL + reader->info.skills + reader->info.files, write_part, jobs);
    }
    for (Writer *writer = jobs->writers; writer < jobs->writers + pool_size(pool); writer++) {
        reader->status = MAX(reader->status, writer->reader.status);
        skillrt_context_free(writer->reader.context);
        target_close(&writer->target);
    }
    pool_free(pool);
}

/* These come last, so that they never point at what is not there yet. */
static void write_front(Arena *arena, Reader *reader, Target *target, const SiteJobs *jobs) {
    for (size_t i = 0; i < ASSET_COUNT; i++)
        store_file(reader, target, assets[i].path, assets[i].bytes);
    store_file(reader, target, ARTIFACT_COPY, (Slice){reader->info.bytes, reader->info.byte_count});
    store_file(reader, target, DISCOVERY_INDEX, discovery_index(arena, jobs->plan, jobs->digests));
    Page page = {jobs->plan, reader, arena, CATALOG_PAGE, arena_buffer(arena)};
    put_catalog_page(&page);
    store_file(reader, target, CATALOG_PAGE, buffer_slice(&page.html));
}

bool write_site(Arena *arena, Reader *reader, const SiteOptions *options, SiteSummary *summary) {
    Plan *plan = plan_site(arena, reader, options);
    SiteJobs jobs = {plan, .digests = NEW_ARRAY(arena, HexDigest, plan->info.skills)};
    Target target = {.path = options->folder};
    FileList list = {arena, reader, &target, .plan = plan};
    if (reader_ok(reader) && check_archive_names(arena, reader, plan) &&
        file_list_open(&list, options->force)) {
        write_skills(arena, reader, options, &jobs);
        write_front(arena, reader, &target, &jobs);
        file_list_close(&list);
    }
    target_close(&target);
    *summary = (SiteSummary){.files = plan->outputs.count, .removed = list.stale.count};
    for (uint32_t i = 0; i < plan->info.skills; i++)
        summary->listed += plan->skills[i].listed_as == i;
    return reader_ok(reader);
}
