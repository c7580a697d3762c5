#include "compiler/tools/site/site.h"

#include "compiler/support/pool.h"
#include "compiler/tools/site/assets.h"
#include "compiler/tools/site/discovery.h"
#include "compiler/tools/site/ledger.h"
#include "compiler/tools/site/views.h"

#include <stdatomic.h>

/* What one thread reads and writes through. */
typedef struct {
    Reader reader;
    Target target;
} Desk;

typedef struct {
    const Plan *plan;
    Desk *desks;        /* one for each worker */
    HexDigest *digests; /* of each skill's archive */
    atomic_bool has_failed;
} Press;

static void write_file_page(const Plan *plan, Desk *desk, Arena *arena, uint32_t index) {
    const SiteFile *file = &plan->files[index];
    Page page = {plan, &desk->reader, arena, file->page, arena_buffer(arena)};
    if (index == plan->skills[file->record.skill].record.files.first)
        put_skill_page(&page, file->record.skill);
    else
        put_file_page(&page, index);
    store_file(&desk->reader, &desk->target, file->page, buffer_slice(&page.html));
    if (file->image)
        store_file(&desk->reader, &desk->target, file->image,
                   reader_text(&desk->reader, SKILLRT_FILE, index, SKILLRT_FULL));
}

static void write_archive(Press *press, Desk *desk, Arena *arena, uint32_t index) {
    Slice zip = skill_archive(arena, &desk->reader, press->plan, index);
    store_file(&desk->reader, &desk->target, press->plan->skills[index].archive, zip);
    if (!reader_ok(&desk->reader))
        return;
    uint8_t digest[SHA256_SIZE];
    sha256_of(zip, digest);
    press->digests[index] = sha256_hex(digest);
}

/* The first jobs are the skills' archives, and the rest the files' pages. */
static void run_job(Worker *worker, void *context, size_t job) {
    Press *press = context;
    Desk *desk = &press->desks[worker->index];
    uint32_t skills = press->plan->info.skills;
    if (press->has_failed)
        return;
    if (job < skills)
        write_archive(press, desk, &worker->scratch, (uint32_t)job);
    else
        write_file_page(press->plan, desk, &worker->scratch, (uint32_t)(job - skills));
    if (!reader_ok(&desk->reader))
        press->has_failed = true;
}

static void write_skills(Arena *arena, Reader *reader, const SiteOptions *options, Press *press) {
    Pool *pool = pool_new(arena, options->threads);
    press->desks = NEW_ARRAY(arena, Desk, pool_size(pool));
    for (Desk *desk = press->desks; desk < press->desks + pool_size(pool); desk++) {
        *desk = (Desk){*reader, {.path = options->folder}};
        desk->reader.context = NULL;
        reader_check(reader, skillrt_context_new(reader->library, &desk->reader.context));
    }
    if (reader_ok(reader))
        pool_run(pool, (size_t)reader->info.skills + reader->info.files, run_job, press);
    for (Desk *desk = press->desks; desk < press->desks + pool_size(pool); desk++) {
        reader->status = MAX(reader->status, desk->reader.status);
        skillrt_context_free(desk->reader.context);
        target_close(&desk->target);
    }
    pool_free(pool);
}

/* These come last, so that they never point at what is not there yet. */
static void write_front(Arena *arena, Reader *reader, Target *target, const Press *press) {
    for (size_t i = 0; i < ASSET_COUNT; i++)
        store_file(reader, target, assets[i].path, assets[i].bytes);
    store_file(reader, target, DISCOVERY_INDEX,
               discovery_index(arena, press->plan, press->digests));
    Page page = {press->plan, reader, arena, CATALOG_PAGE, arena_buffer(arena)};
    put_catalog_page(&page);
    store_file(reader, target, CATALOG_PAGE, buffer_slice(&page.html));
}

bool write_site(Arena *arena, Reader *reader, const SiteOptions *options, SiteSummary *summary) {
    const Plan *plan = plan_site(arena, reader, options->title);
    Press press = {plan, .digests = NEW_ARRAY(arena, HexDigest, plan->info.skills)};
    Target target = {.path = options->folder};
    Ledger ledger = {arena, reader, &target, .plan = plan};
    if (reader_ok(reader) && check_archive_names(arena, reader, plan) &&
        ledger_open(&ledger, options->force)) {
        write_skills(arena, reader, options, &press);
        write_front(arena, reader, &target, &press);
        ledger_close(&ledger);
    }
    target_close(&target);
    *summary = (SiteSummary){.files = plan->outputs.count, .removed = ledger.stale.count};
    for (uint32_t i = 0; i < plan->info.skills; i++)
        summary->listed += plan->skills[i].listed_as == i;
    return reader_ok(reader);
}
