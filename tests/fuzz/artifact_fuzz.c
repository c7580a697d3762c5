/*
 * The input is a list of edits to a real artifact. Its checksums are then made right again, as
 * someone who crafts a file would, so that the reader's bounds checks alone stand in the way.
 */
#include "compiler/support/disk.h"
#include "formats/base/hash.h"
#include "runtime/artifact/library.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/library.h"

typedef struct {
    uint8_t region; /* a section; or past those, the manifest, the leaf page or the trailer */
    uint8_t size;
    uint16_t offset;
    uint8_t bytes[4];
} Edit;

static skillrt_library *build_original(void) {
    void *sandbox = NULL;
    skillrt_library *library = NULL;
    if (sandbox_setup(&sandbox) != 0 ||
        skillrt_open(sandbox_build(sandbox, SOURCE_DIR "/corpora/postgres"), SKILLRT_OPEN_COPY,
                     &library, NULL) != SKILLRT_OK)
        abort();
    sandbox_teardown(&sandbox);
    return library;
}

static Slice manifest_of(const skillrt_library *original) {
    return (Slice){(const char *)original->manifest, original->trailer.page_size - 16};
}

static Slice region_of(const skillrt_library *original, unsigned number) {
    size_t page = original->trailer.page_size;
    switch (number %= SECTION_COUNT + 3) {
    case SECTION_COUNT:
        return slice_range(manifest_of(original), 0,
                           sizeof(Manifest) + SECTION_COUNT * sizeof(SectionRecord));
    case SECTION_COUNT + 1: return slice_range(original->bytes, 2 * page, 3 * page);
    case SECTION_COUNT + 2:
        return slice_from(original->bytes, original->bytes.size - sizeof(Trailer));
    default: return (Slice){original->sections[number].data, original->sections[number].size};
    }
}

static void reseal(const skillrt_library *original, char *copy) {
    const char *base = original->bytes.data;
    char *hashes = copy + (original->sections[SECTION_BLOCK_HASHES].data - base);
    for (Section section = 0; section < SECTION_COUNT; section++) {
        SectionView view = original->sections[section];
        for (size_t at = 0; (known_sections[section].flags & SECTION_GUARDED) && at < view.size;
             at += GUARD_BLOCK_SIZE) {
            uint32_t hash = (uint32_t)hash_bytes(copy + (view.data - base) + at,
                                                 MIN(view.size - at, GUARD_BLOCK_SIZE));
            memcpy(hashes + (view.first_block + at / GUARD_BLOCK_SIZE) * sizeof hash, &hash,
                   sizeof hash);
        }
    }
    Trailer *trailer = (Trailer *)(void *)(copy + original->bytes.size - sizeof *trailer);
    Slice manifest = manifest_of(original);
    trailer->tree_hash = hash_bytes(copy, (size_t)original->trailer.page_size * TREE_PAGES);
    trailer->manifest_hash = hash_bytes(copy + (manifest.data - base), manifest.size);
}

static void walk(skillrt_context *context, uint32_t index) {
    skillrt_describe(context, &(skillrt_info){.size = sizeof(skillrt_info)});
    skillrt_skill_at(context, index, &(skillrt_skill){.size = sizeof(skillrt_skill)});
    skillrt_file_at(context, index, &(skillrt_file){.size = sizeof(skillrt_file)});
    skillrt_atom_at(context, index, &(skillrt_atom){.size = sizeof(skillrt_atom)});
    skillrt_incoming_at(context, index, &(skillrt_edge){.size = sizeof(skillrt_edge)});
    skillrt_source_at(context, index, &(skillrt_source){.size = sizeof(skillrt_source)});
    static const char command[] = "${CLAUDE_PLUGIN_ROOT}/scripts/a {baseDir}/b";
    skillrt_expand(context, index, "/a b", command, sizeof command - 1, &(const char *){NULL},
                   NULL);
    skillrt_frontmatter(context, index, &(const char *){NULL});
    for (skillrt_ref ref = {SKILLRT_SKILL, index}, found; ref.type <= SKILLRT_ATOM; ref.type++) {
        const char *text = NULL;
        if (skillrt_id(context, ref, &text) == SKILLRT_OK)
            skillrt_find(context, text, &found);
        for (skillrt_level level = SKILLRT_FULL; level <= SKILLRT_SUMMARY; level++)
            skillrt_read(context, ref, level, &text, NULL);
    }
}

static void ask(skillrt_context *context, uint8_t choice) {
    static const char *const tasks[] = {"add a column to a busy table", "restore a backup",
                                        "bind parameters, sql injection", "slow query plan index"};
    static const char *const had[] = {"lock-modes", NULL}, *const filter[] = {"requires=*", NULL};
    skillrt_query query = {sizeof query, tasks[choice % COUNT_OF(tasks)],
                           .pin = choice & 4 ? had : NULL, .metadata = choice & 8 ? filter : NULL};
    skillrt_budget budget = {sizeof budget, choice & 16 ? 400 : 3000,
                             .have = choice & 32 ? had : NULL,
                             .folder = choice & 1 ? "/skills" : NULL,
                             .format = choice & 64 ? SKILLRT_XML : SKILLRT_MARKDOWN};
    const skillrt_brief *brief = NULL;
    const char *why = NULL;
    if ((choice & 128 ? skillrt_catalog : skillrt_bundle)(context, &query, &budget, &brief) !=
        SKILLRT_OK)
        return;
    expect_no_fault(brief->tokens > budget.tokens ? "a brief is over budget" : NULL);
    for (size_t i = 0; i < brief->skill_count; i++)
        skillrt_why(context, brief->skills[i]->ref.index, &why);
    budget.delivered = brief->delivered;
    skillrt_bundle(context, &query, &budget, &brief);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static skillrt_library *original; /* libFuzzer has no other place to keep it */
    if (size < 2)
        return 0;
    original = original ? original : build_original();
    Arena arena = {0};
    char *copy = arena_copy(&arena, original->bytes.data, original->bytes.size);
    Edit edit;
    for (size_t at = 2; at + sizeof edit <= size; at += sizeof edit) {
        memcpy(&edit, data + at, sizeof edit);
        Slice region = region_of(original, edit.region);
        Slice target = slice_from(region, edit.offset % MAX(region.size, 1));
        if (target.size)
            memcpy(copy + (target.data - original->bytes.data), edit.bytes,
                   MIN(edit.size % 4U + 1, target.size));
    }
    reseal(original, copy);
    skillrt_library *library = NULL;
    skillrt_context *context = NULL;
    if (skillrt_open_memory(copy, original->bytes.size, 0, &library, NULL) == SKILLRT_OK &&
        skillrt_context_new(library, &context) == SKILLRT_OK) {
        ask(context, data[0]);
        walk(context, data[1]);
    }
    skillrt_context_free(context);
    skillrt_close(library);
    arena_free(&arena);
    return 0;
}
