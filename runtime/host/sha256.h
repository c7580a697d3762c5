/* SHA-256, from Nettle, and its hexadecimal form. */
#ifndef RUNTIME_HOST_SHA256_H
#define RUNTIME_HOST_SHA256_H

#include "formats/artifact/layout.h"

typedef struct {
    char text[2 * SHA256_SIZE + 1];
} HexDigest;

void sha256_of(Slice bytes, uint8_t digest[SHA256_SIZE]);
HexDigest sha256_hex(const uint8_t digest[SHA256_SIZE]);

#endif
