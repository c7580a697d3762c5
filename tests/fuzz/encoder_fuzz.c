/* The input is a task, a NUL, and a list of edits to the sections of a sentence encoder. */
#include "formats/text/encoder.h"
#include "tests/fuzz/fuzz.h"
#include "tests/unit/tiny_artifact.h"

typedef struct {
    uint8_t region; /* the passages; the encoder's start, its words, or a place in its layers */
    uint8_t size;
    uint16_t offset;
    uint8_t bytes[4];
} Edit;

static skillrt_library *build_original(void) {
    void *sandbox = NULL;
    if (sandbox_setup(&sandbox) != 0)
        abort();
    tiny_skill(sandbox, "locks", "Finds who holds the lock. Not for backups.", "Lock the table.");
    tiny_skill(sandbox, "backups", "Restores the backup of an index.", "Restore it.");
    skillrt_library *library = tiny_artifact(sandbox);
    sandbox_teardown(&sandbox);
    return library;
}

static void apply(skillrt_library *library, size_t words, Edit edit) {
    SectionView view = library->sections[edit.region % 4 ? SECTION_ENCODER : SECTION_PASSAGES];
    const size_t starts[] = {0, 0, words, words / 64 * (edit.region / 4)};
    size_t at = (starts[edit.region % 4] + edit.offset) % view.size;
    memcpy((char *)view.data + at, edit.bytes, MIN(1U + edit.size % 4U, view.size - at));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static skillrt_library *original;
    original = original ? original : build_original();
    skillrt_library library = *original;
    SectionView *views[] = {&library.sections[SECTION_ENCODER],
                            &library.sections[SECTION_PASSAGES]};
    size_t words = encoder_weights_size((const void *)views[0]->data);
    for (size_t i = 0; i < COUNT_OF(views); i++) /* each alone, so that ASan can watch its end */
        views[i]->data = memcpy(malloc(views[i]->size), views[i]->data, views[i]->size);

    Slice rest = {(const char *)data, size}, task = slice_take(&rest, '\0');
    for (Edit edit; rest.size >= sizeof edit; rest = slice_from(rest, sizeof edit)) {
        memcpy(&edit, rest.data, sizeof edit);
        apply(&library, words, edit);
    }
    expect_no_fault(check_cosines(&library, task, &(skillrt_status){SKILLRT_OK}));
    for (size_t i = 0; i < COUNT_OF(views); i++)
        free((void *)views[i]->data);
    return 0;
}
