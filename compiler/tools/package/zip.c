#include "compiler/tools/package/zip.h"

#include "formats/text/utf8.h"
#include "runtime/host/target.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdio.h>

#define HEADER_ROOM 256 /* for an entry's two headers, less its name */

typedef struct {
    struct archive *archive;
    locale_t utf8; /* made for the first name that needs it */
} Zipper;

/* On Windows a backslash parts folders too. */
const char *zip_name_fault(Arena *arena, const char *name) {
    char *copy = arena_string(arena, slice_of(name));
    for (char *c = copy; (c = strchr(c, '\\'));)
        *c = '/';
    if (path_is_safe(slice_of(copy)))
        return NULL;
    return arena_format(arena, "the name '%s' would be unsafe to unpack", name);
}

/* libarchive marks a name as UTF-8 only if the thread's locale is. */
static int write_header(Zipper *zipper, struct archive_entry *header, Slice name) {
    static const char *const locales[] = {"C.UTF-8", "en_US.UTF-8", "UTF-8"};
    bool is_utf8 = utf8_valid_size(name) == name.size && utf8_length(name) < name.size;
    for (size_t i = 0; is_utf8 && !zipper->utf8 && i < COUNT_OF(locales); i++)
        zipper->utf8 = newlocale(LC_CTYPE_MASK, locales[i], (locale_t)0);
    if (is_utf8 && !zipper->utf8) {
        archive_set_error(zipper->archive, 0, "no UTF-8 locale is installed, and '%s' needs one",
                          name.data);
        return ARCHIVE_FATAL;
    }
    locale_t before = uselocale(is_utf8 ? zipper->utf8 : (locale_t)0);
    int status = archive_write_header(zipper->archive, header);
    uselocale(before);
    return status;
}

/* With no time set, an entry is dated 1980-01-01 in every time zone. */
static bool write_entry(Zipper *zipper, const ZipEntry *entry) {
    struct archive_entry *header = archive_entry_new();
    if (!header)
        return false;
    archive_entry_set_pathname(header, entry->name);
    archive_entry_set_filetype(header, AE_IFREG);
    archive_entry_set_perm(header, (mode_t)entry->mode);
    archive_entry_set_size(header, (la_int64_t)entry->bytes.size);
    int status = write_header(zipper, header, slice_of(entry->name));
    archive_entry_free(header);
    return status == ARCHIVE_OK &&
           (!entry->bytes.size ||
            archive_write_data(zipper->archive, entry->bytes.data, entry->bytes.size) ==
                (la_ssize_t)entry->bytes.size);
}

static bool write_entries(Zipper *zipper, const ZipEntries *entries, char *room, size_t capacity,
                          size_t *size) {
    bool ok = archive_write_set_format_zip(zipper->archive) == ARCHIVE_OK &&
              archive_write_set_bytes_per_block(zipper->archive, 0) == ARCHIVE_OK &&
              archive_write_open_memory(zipper->archive, room, capacity, size) == ARCHIVE_OK;
    FOR_EACH (const ZipEntry, entry, *entries)
        ok = ok && write_entry(zipper, entry);
    return ok && archive_write_close(zipper->archive) == ARCHIVE_OK;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const ZipEntry *)a)->name, ((const ZipEntry *)b)->name);
}

const char *zip_write(Arena *arena, ZipEntries *entries, Slice *zip) {
    SORT(*entries, compare_names);
    size_t capacity = HEADER_ROOM;
    FOR_EACH (const ZipEntry, entry, *entries) {
        const char *fault = zip_name_fault(arena, entry->name);
        if (fault)
            return fault;
        /* Deflate adds far less than 1 byte in 256 to what it cannot shrink. */
        capacity += HEADER_ROOM + 2 * strlen(entry->name) + entry->bytes.size * 257 / 256;
    }
    char *room = arena_allocate_raw(arena, capacity), cause[256] = "out of memory";
    *zip = (Slice){room, 0};
    Zipper zipper = {.archive = archive_write_new()};
    bool ok = zipper.archive && write_entries(&zipper, entries, room, capacity, &zip->size);
    if (!ok && zipper.archive && archive_error_string(zipper.archive))
        (void)snprintf(cause, sizeof cause, "%s", archive_error_string(zipper.archive));
    archive_write_free(zipper.archive);
    if (zipper.utf8)
        freelocale(zipper.utf8);
    return ok ? NULL : arena_string(arena, slice_of(cause));
}
