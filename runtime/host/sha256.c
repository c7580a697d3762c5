#include "runtime/host/sha256.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

void sha256_of(Slice bytes, uint8_t digest[SHA256_SIZE]) {
    struct sha256_ctx state;
    sha256_init(&state);
    if (bytes.size)
        sha256_update(&state, bytes.size, (const uint8_t *)bytes.data);
    sha256_digest(&state, SHA256_SIZE, digest);
}

HexDigest sha256_hex(const uint8_t digest[SHA256_SIZE]) {
    HexDigest hex = {{0}};
    base16_encode_update(hex.text, SHA256_SIZE, digest);
    return hex;
}
