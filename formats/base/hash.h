/* The one non-cryptographic hash of the format: XXH3, 64 bits. */
#ifndef FORMATS_BASE_HASH_H
#define FORMATS_BASE_HASH_H

#include "formats/base/slice.h"

uint64_t hash_bytes(const void *bytes, size_t size);

/* The hash of the slices, one after another. */
uint64_t hash_slices(const Slice *slices, size_t count);

#endif
