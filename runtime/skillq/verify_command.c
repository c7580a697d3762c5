/* skillq verify */
#include "runtime/host/escape.h"
#include "runtime/host/sha256.h"
#include "runtime/skillq/output.h"

static const Option options[] = {
    {"--sha256", NULL, "DIGEST", "also require the file to have this SHA-256"},
    {0},
};

/* Takes "sha256:" before the digest, or sha256sum's file name after it. */
static Slice digest_in(const char *given) {
    Slice rest = slice_trim(slice_of(given));
    if (slice_starts_caseless(rest, SLICE("sha256:")))
        slice_take(&rest, ':');
    Slice digest = slice_take(&rest, ' ');
    bool is_hex = digest.size == sizeof(HexDigest) - 1 &&
                  strspn(digest.data, "0123456789abcdefABCDEF") == digest.size;
    return is_hex ? digest : SLICE("");
}

static void check(Reader *reader, Slice expected) {
    uint8_t digest[SHA256_SIZE];
    sha256_of((Slice){reader->info.bytes, reader->info.byte_count}, digest);
    HexDigest actual = sha256_hex(digest);
    if (expected.size && !slice_equal_caseless(expected, slice_of(actual.text)))
        reader->status =
            command_error(reader->arguments, EXIT_IO, "%s: its SHA-256 is %s, not %.*s",
                          reader->path, actual.text, SLICE_ARGS(expected));
    Buffer out = {0};
    escape_terminal(&out, slice_of(reader->path));
    buffer_format(&out, ": ok, sha256 %s\n", actual.text);
    output_text(reader, &out);
}

static ExitStatus run(const Arguments *arguments) {
    const char *given = option_value(arguments, "--sha256");
    if (given && !digest_in(given).size)
        return usage_error(arguments, "--sha256 takes 64 hexadecimal digits, not '%s'", given);
    Reader reader;
    if (reader_open(&reader, arguments, arguments->operands[0], SKILLRT_OPEN_VERIFY))
        check(&reader, digest_in(given));
    return reader_close(&reader);
}

const Command verify_command = {
    .name = "verify",
    .operands = "ART",
    .summary = "check every byte of an artifact",
    .details = "The artifact's own checksum finds accidents. Only --sha256, with a digest from a "
               "source that you trust, shows that it is the artifact that you meant.",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options},
    .run = run,
};
