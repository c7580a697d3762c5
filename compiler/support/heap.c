#include "compiler/support/heap.h"

#include <stdlib.h> /* defines __GLIBC__ */
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

void heap_keep_freed(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

void *heap_huge_page(void) {
    void *page = aligned_alloc(HUGE_PAGE_SIZE, HUGE_PAGE_SIZE);
#ifdef MADV_HUGEPAGE
    if (page)
        (void)madvise(page, HUGE_PAGE_SIZE, MADV_HUGEPAGE);
#endif
    return page;
}

void heap_return_freed(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void heap_discard(Slice bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    bytes = slice_from(bytes, -(uintptr_t)bytes.data % page);
    if (bytes.size >= page)
        (void)madvise((void *)bytes.data, bytes.size - bytes.size % page, MADV_DONTNEED);
}
