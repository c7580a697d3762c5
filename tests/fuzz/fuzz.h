/* libFuzzer's entry point, which replay.c calls too. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "formats/base/slice.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void expect_no_fault(const char *fault) {
    if (fault) {
        fprintf(stderr, "%s\n", fault);
        abort();
    }
}

#endif
