/* The reader and real LMDB agree on an artifact, and each kind of wrong file has its own answer. */
#include "formats/base/hash.h"
#include "runtime/artifact/library.h"
#include "tests/support/library.h"

#include <lmdb.h>

#define CORPUS SOURCE_DIR "/corpora/repair"

typedef struct {
    MDB_env *environment;
    MDB_txn *transaction;
    MDB_dbi table;
} Database;

static Database database_open(const char *path, unsigned flags) {
    Database d;
    assert_int_equal(mdb_env_create(&d.environment), 0);
    assert_int_equal(mdb_env_open(d.environment, path, MDB_NOSUBDIR | MDB_NOLOCK | flags, 0666), 0);
    assert_int_equal(mdb_txn_begin(d.environment, NULL, flags, &d.transaction), 0);
    assert_int_equal(mdb_dbi_open(d.transaction, NULL, 0, &d.table), 0);
    return d;
}

static void database_close(Database d) {
    assert_int_equal(mdb_txn_commit(d.transaction), 0);
    mdb_env_close(d.environment);
}

static void test_lmdb_finds_the_same_sections(void **state) {
    if (MDB_VERSION_MAJOR > 0)
        skip(); /* LMDB 1.0 reads no file of 0.9 */
    const char *path = sandbox_build(*state, CORPUS);
    Library ours = library_open(path);
    Database theirs = database_open(path, MDB_RDONLY);
    MDB_stat shape;
    assert_int_equal(mdb_stat(theirs.transaction, theirs.table, &shape), 0);
    assert_int_equal(shape.ms_entries, ours.info.sections + 1);
    for (Section section = 0; section < SECTION_COUNT; section++) {
        SectionView view = ours.library->sections[section];
        const char *name = known_sections[section].key;
        MDB_val key = {strlen(name), (void *)name}, value;
        assert_int_equal(mdb_get(theirs.transaction, theirs.table, &key, &value),
                         view.data ? 0 : MDB_NOTFOUND);
        if (view.data) {
            assert_in_range(value.mv_size, view.size, view.size + shape.ms_psize);
            assert_memory_equal(value.mv_data, view.data, view.size);
        }
    }
    database_close(theirs);
    library_close(&ours);
}

static void expect_refusal(Sandbox *sandbox, const char *name, skillrt_status status,
                           const char *words) {
    skillrt_library *library = NULL;
    skillrt_error error;
    const char *path = arena_format(&sandbox->arena, "%s/%s", sandbox->folder, name);
    assert_int_equal(skillrt_open(path, 0, &library, &error), status);
    assert_null(library);
    if (!strstr(error.message, words))
        fail_msg("%s: %s", name, error.message);
}

static void test_each_wrong_file_has_its_own_message(void **state) {
    Sandbox *sandbox = *state;
    Library good = library_open(sandbox_build(sandbox, CORPUS));
    Slice bytes = good.library->bytes;
    sandbox_write(sandbox, "folder/empty", SLICE(""));
    sandbox_write(sandbox, "text", SLICE("# A page of Markdown\n"));
    sandbox_write(sandbox, "pointer", SLICE("version https://git-lfs.github.com/spec/v1\n"));
    sandbox_write(sandbox, "cut",
                  slice_range(bytes, 0, (size_t)good.library->trailer.page_size * 5));
    Database other = database_open(arena_format(&sandbox->arena, "%s/other", sandbox->folder), 0);
    assert_int_equal(
        mdb_put(other.transaction, other.table, &(MDB_val){1, "k"}, &(MDB_val){1, "v"}, 0), 0);
    database_close(other);
    char *newer = arena_copy(&sandbox->arena, bytes.data, bytes.size);
    newer[bytes.size - sizeof(Trailer) + offsetof(Trailer, major)] = FORMAT_MAJOR + 1;
    sandbox_write(sandbox, "newer", (Slice){newer, bytes.size});
    library_close(&good);

    expect_refusal(sandbox, "absent", SKILLRT_IO, "No such file");
    expect_refusal(sandbox, "folder", SKILLRT_NOT_ARTIFACT, "a folder");
    expect_refusal(sandbox, "folder/empty", SKILLRT_NOT_ARTIFACT, "empty");
    expect_refusal(sandbox, "text", SKILLRT_NOT_ARTIFACT, "not a skillc artifact");
    expect_refusal(sandbox, "pointer", SKILLRT_NOT_ARTIFACT, "LFS");
    expect_refusal(sandbox, "other", SKILLRT_NOT_ARTIFACT,
                   MDB_VERSION_MAJOR == 0 ? "another program's LMDB" : "not a skillc artifact");
    expect_refusal(sandbox, "cut", SKILLRT_DAMAGED, "end is missing");
    expect_refusal(sandbox, "newer", SKILLRT_UNSUPPORTED, "format 2");
}

/* As a later compiler would write it: a higher minor version, and one more section. */
static void write_with_future_section(Sandbox *sandbox, const Library *good, uint32_t flags) {
    const skillrt_library *library = good->library;
    char *bytes = arena_copy(&sandbox->arena, library->bytes.data, library->bytes.size);
    Manifest *manifest = (void *)(bytes + ((const char *)library->manifest - library->bytes.data));
    ((SectionRecord *)(manifest + 1))[manifest->section_count++] =
        (SectionRecord){"future", .flags = flags};
    Trailer *trailer = (void *)(bytes + library->bytes.size - sizeof *trailer);
    trailer->minor++;
    trailer->manifest_hash = hash_bytes(manifest, trailer->page_size - 16);
    sandbox_write(sandbox, "future", (Slice){bytes, library->bytes.size});
}

static void test_unknown_sections_are_skipped_unless_required(void **state) {
    Sandbox *sandbox = *state;
    Library good = library_open(sandbox_build(sandbox, CORPUS));
    write_with_future_section(sandbox, &good, 0);
    Library future = library_open(arena_format(&sandbox->arena, "%s/future", sandbox->folder));
    skillrt_ref first = {SKILLRT_SKILL, 0};
    assert_true(slice_equal(library_read(&future, first, SKILLRT_FULL),
                            library_read(&good, first, SKILLRT_FULL)));
    library_close(&future);
    write_with_future_section(sandbox, &good, SECTION_REQUIRED);
    expect_refusal(sandbox, "future", SKILLRT_UNSUPPORTED, "'future'");
    library_close(&good);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOXED(test_lmdb_finds_the_same_sections),
        SANDBOXED(test_each_wrong_file_has_its_own_message),
        SANDBOXED(test_unknown_sections_are_skipped_unless_required),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
