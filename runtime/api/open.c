/* Gets an artifact's bytes into memory, and lets them go. */
#include "formats/base/hash.h"
#include "runtime/artifact/library.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SECTION_ALIGNMENT 16

static skillrt_status system_failure(skillrt_error *error, const char *action) {
    int cause = errno;
    char reason[128] = "";
    (void)strerror_r(cause, reason, sizeof reason);
    return open_failure(error, cause == ENOMEM ? SKILLRT_NO_MEMORY : SKILLRT_IO, "cannot %s: %s",
                        action, reason);
}

static char *allocate_bytes(skillrt_library *library, size_t size) {
    void *bytes = NULL;
    errno = posix_memalign(&bytes, SECTION_ALIGNMENT, MAX(size, 1));
    library->bytes = (Slice){bytes, size};
    library->ownership = BYTES_ALLOCATED;
    return bytes;
}

static skillrt_status copy_file(skillrt_library *library, int file, size_t size,
                                skillrt_error *error) {
    char *bytes = allocate_bytes(library, size);
    if (!bytes)
        return system_failure(error, "copy it");
    size_t done = 0;
    while (done < size) {
        ssize_t got = read(file, bytes + done, size - done);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return system_failure(error, "read it");
        done += got > 0 ? (size_t)got : 0;
    }
    library->bytes.size = done;
    return SKILLRT_OK;
}

static skillrt_status load_file(skillrt_library *library, int file, unsigned flags,
                                skillrt_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return system_failure(error, "examine it");
    if (S_ISDIR(status.st_mode))
        return open_failure(error, SKILLRT_NOT_ARTIFACT,
                            "it is a folder; `skillc build` compiles a folder into an artifact");
    if (!S_ISREG(status.st_mode))
        return open_failure(error, SKILLRT_NOT_ARTIFACT, "it is not a regular file");
    size_t size = (size_t)status.st_size;
    if (size == 0)
        return SKILLRT_OK;
    if (flags & SKILLRT_OPEN_COPY)
        return copy_file(library, file, size, error);
    void *bytes = mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0);
    if (bytes == MAP_FAILED)
        return system_failure(error, "map it");
    library->bytes = (Slice){bytes, size};
    library->ownership = BYTES_MAPPED;
    /* To touch the far end of the mapping would take a quarter of the time of opening. */
    size_t end = sizeof library->trailer;
    if (size >= end && pread(file, &library->trailer, end, (off_t)(size - end)) < 0)
        return system_failure(error, "read it");
    return SKILLRT_OK;
}

static skillrt_status verify(const skillrt_library *library, skillrt_error *error) {
    size_t covered = library->bytes.size - sizeof library->trailer.file_hash;
    if (hash_bytes(library->bytes.data, covered) != library->trailer.file_hash)
        return open_failure(error, SKILLRT_DAMAGED, "it is damaged: its checksum does not match");
    return SKILLRT_OK;
}

/* Takes over what `loaded` owns. */
static skillrt_status finish(skillrt_library *loaded, skillrt_status status, unsigned flags,
                             skillrt_library **library, skillrt_error *error) {
    if (status == SKILLRT_OK)
        status = library_locate_sections(loaded, error);
    if (status == SKILLRT_OK && (flags & SKILLRT_OPEN_VERIFY))
        status = verify(loaded, error);
    if (status == SKILLRT_OK)
        *library = loaded;
    else
        skillrt_close(loaded);
    return status;
}

static skillrt_status begin(const void *source, unsigned flags, skillrt_library **library,
                            skillrt_library **loaded, skillrt_error *error) {
    if (library)
        *library = NULL;
    if (!source || !library || (flags & ~(unsigned)(SKILLRT_OPEN_VERIFY | SKILLRT_OPEN_COPY)))
        return open_failure(error, SKILLRT_INVALID, "a NULL argument, or an unknown flag");
    *loaded = calloc(1, sizeof **loaded);
    return *loaded ? SKILLRT_OK : system_failure(error, "open it");
}

skillrt_status skillrt_open(const char *path, unsigned flags, skillrt_library **library,
                            skillrt_error *error) {
    skillrt_library *loaded = NULL;
    skillrt_status status = begin(path, flags, library, &loaded, error);
    if (!loaded)
        return status;
    /* O_NONBLOCK, or opening a named pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    status = file < 0 ? system_failure(error, "open it") : load_file(loaded, file, flags, error);
    if (file >= 0)
        close(file);
    return finish(loaded, status, flags, library, error);
}

skillrt_status skillrt_open_memory(const void *bytes, size_t size, unsigned flags,
                                   skillrt_library **library, skillrt_error *error) {
    skillrt_library *loaded = NULL;
    skillrt_status status = begin(bytes, flags, library, &loaded, error);
    if (!loaded)
        return status;
    if (flags & SKILLRT_OPEN_COPY) {
        char *copy = allocate_bytes(loaded, size);
        if (copy)
            memcpy(copy, bytes, size);
        else
            status = system_failure(error, "copy it");
    } else if ((uintptr_t)bytes % SECTION_ALIGNMENT) {
        status = open_failure(error, SKILLRT_INVALID, "the bytes are not aligned to 16");
    } else {
        loaded->bytes = (Slice){bytes, size};
    }
    return finish(loaded, status, flags, library, error);
}

void skillrt_close(skillrt_library *library) {
    if (!library)
        return;
    library_free_atoms(library);
    if (library->ownership == BYTES_MAPPED)
        munmap((void *)library->bytes.data, library->bytes.size);
    else if (library->ownership == BYTES_ALLOCATED)
        free((void *)library->bytes.data);
    free(library);
}
