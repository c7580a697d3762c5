/* Zips each skill under a folder with its name, as hosts that take .skill files expect. */
#include "compiler/tools/package/package.h"

#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler/tools/package/copy.h"
#include "compiler/tools/package/zip.h"
#include "runtime/host/target.h"

#define PACKAGE_SUFFIX ".skill"
#define PACKAGE_MODE 0644

typedef struct {
    const Skill *skill;
    ARRAY(const Skill *) members; /* the skill, and those nested in its folder */
    Slice path;                   /* under the output folder */
    Slice zip;
    const char *failure;
    bool has_licence;
    uint32_t brought_in;
    ARRAY(const char *) dead_links;
} Package;

typedef struct {
    Compilation *c;
    Packaging *packaging;
    const char *output; /* from the library's root, if it is known; may begin with ../ */
    ARRAY(Package) packages;
} Packer;

static bool is_earlier_output(const Packer *packer, const File *file) {
    return packer->output && path_is_within(slice_of(file->path), slice_of(packer->output)) &&
           slice_ends_with(slice_of(file->path), SLICE(PACKAGE_SUFFIX));
}

static SkillCopy copy_skill(Arena *arena, const Packer *packer, Package *package) {
    SkillCopy copy = {arena, packer->c->library, package->skill,
                      .folder = arena_string(arena, package->skill->name)};
    FOR_EACH (const Skill *, member, package->members)
        FOR_EACH (File *, file, (*member)->files)
            if (!file_is_outside(*file) && !is_earlier_output(packer, *file))
                copy_add_file(&copy, *file);
    package->has_licence = copy_add_licences(&copy);
    if (packer->packaging->brings_in)
        copy_mend_links(&copy);
    return copy;
}

static void zip_package(Worker *worker, void *context, size_t index) {
    const Packer *packer = context;
    Package *package = &packer->packages.items[index];
    Arena *scratch = &worker->scratch;
    SkillCopy copy = copy_skill(scratch, packer, package);
    package->brought_in = copy.brought_in;
    FOR_EACH (const char *, message, copy.dead_links)
        PUSH(&worker->arena, package->dead_links, arena_string(&worker->arena, slice_of(*message)));
    ZipEntries entries = {0};
    FOR_EACH (const CopiedFile, file, copy.files)
        PUSH(scratch, entries, (ZipEntry){file->path, file->bytes, file->mode});
    const char *failure = zip_write(scratch, &entries, &package->zip);
    if (failure)
        package->failure = arena_string(&worker->arena, slice_of(failure));
    else
        package->zip.data = arena_copy(&worker->arena, package->zip.data, package->zip.size);
}

/* A package holds the skills nested in it, so it shares their faults. */
static void choose_packages(Packer *packer) {
    Compilation *c = packer->c;
    Package *all = NEW_ARRAY(c->arena, Package, c->library->skills.count);
    bool *is_faulty = NEW_ARRAY(c->arena, bool, c->library->skills.count);
    FOR_EACH (Skill *, skill, c->library->skills)
        for (const Skill *holder = *skill; holder; holder = holder->outer) {
            PUSH(c->arena, all[holder->index].members, *skill);
            is_faulty[holder->index] |= (*skill)->is_faulty;
        }
    for (uint32_t i = 0; i < c->library->skills.count; i++) {
        all[i].skill = c->library->skills.items[i];
        packer->packaging->left_out += all[i].skill->in_scope && is_faulty[i];
        if (all[i].skill->in_scope && !is_faulty[i])
            PUSH(c->arena, packer->packages, all[i]);
    }
}

/* NAME.skill; skills that share a name keep their folders instead. */
static void name_packages(Packer *packer) {
    Arena *arena = packer->c->arena;
    Map uses = {0}, taken = {0};
    FOR_EACH (const Package, package, packer->packages) {
        uint32_t *count = map_at(arena, &uses, package->skill->name);
        *count = *count == NONE ? 1 : *count + 1;
    }
    FOR_EACH (Package, package, packer->packages) {
        const Skill *skill = package->skill;
        bool by_name = map_get(&uses, skill->name) == 1 || !skill->folder.size;
        Slice stem = by_name ? skill->name : slice_of(skill->path);
        package->path = slice_of(arena_format(arena, "%.*s" PACKAGE_SUFFIX, SLICE_ARGS(stem)));
        uint32_t *claim = map_at(arena, &taken, package->path);
        if (*claim != NONE)
            package->failure =
                arena_format(arena, "%s is also the package of %s", package->path.data,
                             packer->c->library->skills.items[*claim]->path);
        *claim = skill->index;
    }
}

static void store_packages(const Packer *packer, const char *folder) {
    Compilation *c = packer->c;
    FOR_EACH (const Package, package, packer->packages)
        if (package->failure && c->run->status == EXIT_OK)
            run_fail(c->run, EXIT_BAD_INPUT, "cannot package %s: %s", package->skill->path,
                     package->failure);
    Target target = {.path = folder};
    for (int writing = 0; writing <= 1; writing++)
        FOR_EACH (const Package, package, packer->packages) {
            if (c->run->status != EXIT_OK)
                break;
            TargetState state =
                writing ? target_write(&target, package->path, package->zip, PACKAGE_MODE, true)
                        : target_inspect(&target, package->path, package->zip, PACKAGE_MODE);
            if (state >= TARGET_BLOCKED)
                run_fail(c->run, state == TARGET_FAILED ? EXIT_IO : EXIT_BAD_INPUT, "%s",
                         buffer_string(&target.failure));
        }
    target_close(&target);
}

static void sum_up(const Packer *packer) {
    Packaging *packaging = packer->packaging;
    FOR_EACH (const Package, package, packer->packages) {
        packaging->written++;
        packaging->brought_in += package->brought_in;
        if (!package->has_licence)
            PUSH(packer->c->arena, packaging->unlicensed, package->skill->path);
        FOR_EACH (const char *, message, package->dead_links)
            PUSH(packer->c->arena, packaging->dead_links, *message);
    }
}

void write_packages(Compilation *c, Packaging *packaging) {
    Packer packer = {.c = c, .packaging = packaging};
    const char *folder = packaging->folder;
    const char *output = real_path(c->arena, folder);
    if (output && c->library->tree.root_path)
        packer.output =
            path_relative(c->arena, slice_of(c->library->tree.root_path), slice_of(output));
    choose_packages(&packer);
    if (!packer.packages.count) {
        run_fail(c->run, EXIT_BAD_INPUT, "every skill has errors, so there is nothing to package");
        return;
    }
    name_packages(&packer);
    pool_run(c->run->pool, packer.packages.count, zip_package, &packer);
    store_packages(&packer, folder);
    if (c->run->status == EXIT_OK)
        sum_up(&packer);
}
