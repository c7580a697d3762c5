#include "compiler/passes/judge/baseline.h"

#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler/syntax/encoding.h"
#include "formats/base/hash.h"
#include "formats/text/utf8.h"
#include "runtime/host/json.h"

#include <errno.h>
#include <inttypes.h>

#define BASELINE_VERSION 1
#define MAX_BASELINE_SIZE (64U << 20)

typedef struct {
    const char *file, *code, *message;
    const char *source; /* a hash; "" if the finding marks no text */
} Fingerprint;

typedef struct {
    uint32_t next[MATCH_COUNT]; /* another entry with the same key, or NONE */
    bool is_used;
} Known;

struct Baseline {
    Arena *arena;
    ARRAY(Known) entries;
    Map by_key[MATCH_COUNT];
};

/* Counts and line numbers come and go, but a digit in quotes is part of a name. */
static void add_without_numbers(Buffer *out, const char *message) {
    bool is_quoted = false;
    for (; *message; message++) {
        is_quoted ^= *message == '\'';
        if (is_quoted || !(ascii_is_digit(*message) || *message == ','))
            buffer_add_byte(out, *message);
    }
}

static Slice key_of(Arena *arena, Fingerprint print, Match match) {
    Buffer key = arena_buffer(arena);
    buffer_format(&key, "%s %s ", print.code, match == MATCH_MESSAGE ? "" : print.source);
    utf8_add_repaired(&key, slice_of(print.file));
    buffer_add_byte(&key, '\0');
    if (match != MATCH_SOURCE)
        add_without_numbers(&key, print.message);
    return buffer_slice(&key);
}

static Fingerprint fingerprint_of(Arena *arena, const Diagnostic *diagnostic) {
    Slice marked = diagnostic->place.file ? slice_trim(place_text(diagnostic->place)) : SLICE("");
    Buffer message = arena_buffer(arena);
    utf8_add_repaired(&message, slice_of(diagnostic->message));
    return (Fingerprint){
        diagnostic->path, codes[diagnostic->code].name, buffer_string(&message),
        marked.size ? arena_format(arena, "%016" PRIx64, hash_bytes(marked.data, marked.size))
                    : ""};
}

static void add_entry(Baseline *baseline, Fingerprint print) {
    Known known = {0};
    for (Match match = 0; match < MATCH_COUNT; match++) {
        uint32_t *first = map_at(baseline->arena, &baseline->by_key[match],
                                 key_of(baseline->arena, print, match));
        known.next[match] = *first;
        *first = baseline->entries.count;
    }
    PUSH(baseline->arena, baseline->entries, known);
}

bool baseline_take(Baseline *baseline, const Diagnostic *diagnostic, Match match) {
    Arena *arena = baseline->arena;
    Fingerprint print = fingerprint_of(arena, diagnostic);
    if (match == MATCH_SOURCE && !*print.source)
        return false;
    uint32_t *first = map_at(arena, &baseline->by_key[match], key_of(arena, print, match));
    while (*first != NONE && baseline->entries.items[*first].is_used)
        *first = baseline->entries.items[*first].next[match];
    if (*first != NONE)
        baseline->entries.items[*first].is_used = true;
    return *first != NONE;
}

/* Returns what is wrong with the document, or NULL. */
static const char *take_entries(Baseline *baseline, json_t *document) {
    json_t *findings = json_object_get(document, "findings");
    if (json_number_value(json_object_get(document, "version")) > BASELINE_VERSION)
        return "it was written by a newer skillc";
    if (!json_is_array(findings))
        return "it has no list of 'findings'";
    for (size_t i = 0; i < json_array_size(findings); i++) {
        Fingerprint print = {.source = ""};
        if (json_unpack(json_array_get(findings, i), "{ss ss ss s?s}", "file", &print.file, "code",
                        &print.code, "message", &print.message, "source", &print.source) != 0)
            return arena_format(baseline->arena,
                                "finding %zu needs text for 'file', 'code' and 'message'", i + 1);
        add_entry(baseline, print);
    }
    return NULL;
}

static void parse_baseline(Run *run, Diagnostics *diagnostics, const char *path, Slice bytes) {
    Slice text = decode_text(run->arena, bytes);
    diagnostics->baseline = NEW(run->arena, Baseline);
    diagnostics->baseline->arena = run->arena;
    json_error_t error;
    json_t *document = json_loadb(text.data, text.size, 0, &error);
    const char *fault = document ? take_entries(diagnostics->baseline, document)
                                 : arena_format(run->arena, "line %d: %s", error.line, error.text);
    json_decref(document);
    if (fault)
        run_fail(run, EXIT_BAD_INPUT,
                 "cannot use the baseline %s: %s; `skillc check --write-baseline` makes one", path,
                 fault);
}

static Content read_from_disk(Arena *arena, const char *path) {
    Content content = {0};
    int error = read_file(arena, path, MAX_BASELINE_SIZE, &content.bytes);
    if (error)
        return (Content){error == EFBIG ? READ_TOO_LARGE : READ_FAILED, .cause = strerror(error)};
    return content;
}

void load_baseline(Run *run, const Library *library, Diagnostics *diagnostics) {
    const char *given = run->options.overrides.baseline;
    const char *path = given ? given : library->config.baseline_path;
    if (!path || !*path)
        return;
    const char *on_disk = given ? real_path(run->arena, given) : NULL;
    if (!given && library->tree.root_path)
        on_disk = path_join(run->arena, slice_of(library->tree.root_path), slice_of(path));
    if (on_disk)
        run_watch(run, on_disk);
    Content content = given ? read_from_disk(run->arena, path)
                            : source_read_path(&library->tree, run->arena, path, MAX_BASELINE_SIZE);
    if (content.outcome == READ_OK)
        parse_baseline(run, diagnostics, path, content.bytes);
    else if (content.outcome == READ_TOO_LARGE)
        run_fail(run, EXIT_BAD_INPUT, "the baseline %s is larger than %u MiB", path,
                 MAX_BASELINE_SIZE >> 20);
    else
        run_fail(run, EXIT_IO, "cannot read the baseline %s: %s", path, content.cause);
}

static const char *entry_line(Arena *arena, const Diagnostic *diagnostic) {
    Fingerprint print = fingerprint_of(arena, diagnostic);
    Buffer line = arena_buffer(arena);
    json_t *entry = json_pack("{so ss ss ss}", "file", json_from_string(print.file), "code",
                              print.code, "message", print.message, "source", print.source);
    if (!entry)
        arena_exhausted(arena);
    json_add_new(&line, entry);
    return buffer_string(&line);
}

/* Sorted as text, so that moving lines in a skill does not reorder the file. */
Slice baseline_text(Run *run, Diagnostics *diagnostics) {
    ARRAY(const char *) lines = {0};
    FOR_EACH (Diagnostic *, diagnostic, diagnostics->list)
        PUSH(run->arena, lines, entry_line(run->arena, *diagnostic));
    SORT(lines, compare_strings);
    Buffer out = arena_buffer(run->arena);
    buffer_format(&out, "{\"version\":%d,\"findings\":[", BASELINE_VERSION);
    for (uint32_t i = 0; i < lines.count; i++)
        buffer_format(&out, "%s\n%s", i ? "," : "", lines.items[i]);
    buffer_add_string(&out, "\n]}\n");
    return buffer_slice(&out);
}
