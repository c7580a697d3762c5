/* Writes the sections as an LMDB file, and seals that with the trailer. */
#include "compiler/passes/emit/emit.h"
#include "compiler/support/disk.h"
#include "compiler/support/heap.h"
#include "formats/base/hash.h"
#include "runtime/skillrt.h"

#include <errno.h>
#include <fcntl.h>
#include <lmdb.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PAGE_HEADER_SIZE 16
#define COMPARED_BLOCK_SIZE (32U << 10)
#define MAX_PAGE_SIZE (64U << 10)

_Static_assert(sizeof(size_t) == 8, "LMDB's words are native, and the format has 64-bit ones");

typedef struct {
    Artifact *artifact;
    Slice manifest;
    Trailer trailer;
} Container;

static size_t block_count(Slice section) {
    return (section.size + GUARD_BLOCK_SIZE - 1) / GUARD_BLOCK_SIZE;
}

static bool is_guarded(Section section) {
    return known_sections[section].flags & SECTION_GUARDED;
}

static void hash_blocks(Run *run, Artifact *artifact) {
    Buffer hashes = arena_buffer(run->arena);
    for (Section section = 0; section < SECTION_COUNT; section++)
        for (size_t i = 0; is_guarded(section) && i < block_count(artifact->sections[section]);
             i++) {
            Slice block = slice_range(artifact->sections[section], i * GUARD_BLOCK_SIZE,
                                      (i + 1) * GUARD_BLOCK_SIZE);
            uint32_t hash = (uint32_t)hash_bytes(block.data, block.size);
            buffer_append(&hashes, &hash, sizeof hash);
        }
    artifact->sections[SECTION_BLOCK_HASHES] = buffer_slice(&hashes);
}

static Slice make_manifest(Run *run, Artifact *artifact) {
    Buffer manifest = arena_buffer(run->arena);
    buffer_extend(&manifest, sizeof artifact->manifest);
    uint32_t blocks = 0;
    for (Section section = 0; section < SECTION_COUNT; section++) {
        if (!artifact->sections[section].data)
            continue;
        SectionRecord record = known_sections[section];
        record.size = artifact->sections[section].size;
        if (is_guarded(section)) {
            record.first_block = blocks;
            blocks += (uint32_t)block_count(artifact->sections[section]);
        }
        buffer_append(&manifest, &record, sizeof record);
        artifact->manifest.section_count++;
    }
    memcpy(manifest.data, &artifact->manifest, sizeof artifact->manifest);
    return buffer_slice(&manifest);
}

/* Filling whole pages sends every value to pages of its own, where it is aligned, and leaves no
 * byte to chance. */
static int put(MDB_txn *transaction, MDB_dbi table, size_t page_size, const char *key, Slice bytes,
               uint64_t *hash) {
    size_t pages = (PAGE_HEADER_SIZE + bytes.size + page_size - 1) / page_size;
    MDB_val name = {strlen(key), (void *)key}, value = {pages * page_size - PAGE_HEADER_SIZE, NULL};
    int error = mdb_put(transaction, table, &name, &value, MDB_RESERVE);
    if (error)
        return error;
    memcpy(value.mv_data, bytes.data, bytes.size);
    memset((char *)value.mv_data + bytes.size, 0, value.mv_size - bytes.size);
    if (hash)
        *hash = hash_bytes(value.mv_data, value.mv_size);
    return 0;
}

static int put_sections(Container *container, MDB_txn *transaction) {
    Artifact *artifact = container->artifact;
    MDB_dbi table;
    MDB_stat shape;
    int error = mdb_dbi_open(transaction, NULL, 0, &table);
    if (error || (error = mdb_stat(transaction, table, &shape)))
        return error;
    container->trailer.page_size = shape.ms_psize;
    error = put(transaction, table, shape.ms_psize, MANIFEST_KEY, container->manifest,
                &container->trailer.manifest_hash);
    for (Section section = 0; !error && section < SECTION_COUNT; section++)
        if (artifact->sections[section].data)
            error = put(transaction, table, shape.ms_psize, known_sections[section].key,
                        artifact->sections[section], NULL);
    if (error || (error = mdb_stat(transaction, table, &shape)))
        return error;
    return shape.ms_leaf_pages == 1 && shape.ms_branch_pages == 0 ? 0 : MDB_PAGE_FULL;
}

/* LMDB stores this in the file, so it may depend on nothing but the contents. */
static size_t map_size(const Artifact *artifact) {
    size_t pages = SECTION_COUNT + 16;
    for (Section section = 0; section < SECTION_COUNT; section++)
        pages += artifact->sections[section].size / MAX_PAGE_SIZE + 1;
    return pages * MAX_PAGE_SIZE;
}

static int write_database(Container *container, const char *path) {
    MDB_env *environment = NULL;
    MDB_txn *transaction = NULL;
    int error = mdb_env_create(&environment);
    if (error)
        return error;
    error = mdb_env_set_mapsize(environment, map_size(container->artifact));
    if (!error)
        error = mdb_env_open(environment, path, MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOSYNC, 0666);
    if (!error)
        error = mdb_txn_begin(environment, NULL, 0, &transaction);
    if (!error && (error = put_sections(container, transaction)))
        mdb_txn_abort(transaction);
    if (!error)
        error = mdb_txn_commit(transaction);
    mdb_env_close(environment);
    return error;
}

/* Hashes the file as it was written, and proves that a reader can find its sections. */
static int seal(Container *container, int descriptor) {
    Trailer *trailer = &container->trailer;
    off_t end = lseek(descriptor, 0, SEEK_END);
    size_t size = trailer->file_size = (size_t)end + sizeof *trailer;
    int error = end < 0 ? errno : write_all(descriptor, (Slice){(char *)trailer, sizeof *trailer});
    char *bytes =
        error ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return error ? error : errno;
    trailer->tree_hash = hash_bytes(bytes, (size_t)trailer->page_size * TREE_PAGES);
    memcpy(bytes + end, trailer, sizeof *trailer);
    trailer->file_hash = hash_bytes(bytes, size - sizeof trailer->file_hash);
    skillrt_library *library = NULL;
    skillrt_status status = skillrt_open_memory(bytes, size, 0, &library, NULL);
    skillrt_close(library);
    munmap(bytes, size);
    if (status != SKILLRT_OK)
        return status == SKILLRT_NO_MEMORY ? ENOMEM : MDB_INCOMPATIBLE;
    if (lseek(descriptor, end, SEEK_SET) < 0)
        return errno;
    return write_all(descriptor, (Slice){(char *)trailer, sizeof *trailer});
}

static bool sections_fit(Run *run, Artifact *artifact) {
    for (Section section = 0; section < SECTION_COUNT; section++)
        if (artifact->sections[section].size > MAX_SECTION_SIZE)
            run_fail(run, EXIT_BAD_INPUT,
                     "the artifact's section '%s' would take %zu bytes, and the limit is "
                     "%u; exclude large files, or split the library",
                     known_sections[section].key, artifact->sections[section].size,
                     MAX_SECTION_SIZE);
    return run->status == EXIT_OK;
}

static bool files_are_equal(int first, int second) {
    char blocks[2][COMPARED_BLOCK_SIZE];
    for (off_t at = 0;;) {
        ssize_t size = pread(first, blocks[0], COMPARED_BLOCK_SIZE, at);
        if (size < 0 || pread(second, blocks[1], COMPARED_BLOCK_SIZE, at) != size ||
            memcmp(blocks[0], blocks[1], (size_t)size) != 0)
            return false;
        if (size == 0)
            return true;
        at += size;
    }
}

static bool changes_nothing(const Replacement *output) {
    int old = open(output->path, O_RDONLY | O_CLOEXEC);
    if (old < 0)
        return false;
    bool is_same = files_are_equal(old, output->descriptor);
    close(old);
    return is_same;
}

/* The rename makes the output's folder newer than the output. Where that folder is an input, make
 * would then build for ever, so the output's time is set once more. */
static int publish(const Run *run, Replacement *output, int error) {
    if (!error && run->options.keep_mtime && changes_nothing(output)) {
        replacement_cancel(output);
        return 0;
    }
    error = replacement_finish(output, error);
    if (!error)
        (void)utimensat(AT_FDCWD, output->path, NULL, 0);
    return error;
}

void write_artifact(Run *run, Artifact *artifact) {
    if (!sections_fit(run, artifact))
        return;
    heap_release_freed();
    hash_blocks(run, artifact);
    Container container = {
        artifact, make_manifest(run, artifact), {.major = FORMAT_MAJOR, .minor = FORMAT_MINOR}};
    memcpy(container.trailer.magic, FORMAT_MAGIC, sizeof container.trailer.magic);
    Replacement output;
    int error = replacement_begin(run->arena, &output, run->options.output, 0666);
    if (!error)
        error = write_database(&container, output.temporary_path);
    if (!error)
        error = seal(&container, output.descriptor);
    error = publish(run, &output, error);
    if (error)
        run_fail(run, EXIT_IO, "cannot write %s: %s", run->options.output, mdb_strerror(error));
    artifact->size = container.trailer.file_size;
}
