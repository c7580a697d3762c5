/* Reads and writes skillc.lock. */
#include "compiler/passes/source/mounting.h"
#include "compiler/support/path.h"
#include "runtime/host/json.h"

#define LOCK_VERSION 1
#define MAX_LOCK_SIZE (4U << 20)
#define COMMIT_DIGITS 40

static bool says(const json_t *entry, const char *key, const char *value) {
    return slice_is(slice_of(json_plain_string(json_object_get(entry, key))), value);
}

static bool is_commit(const char *text) {
    return text && strlen(text) == COMMIT_DIGITS &&
           strspn(text, "0123456789abcdef") == COMMIT_DIGITS;
}

/* A pin stands while the source names the same place and ref. Another subdir keeps the commit. */
static const char *take_pin(Arena *arena, const json_t *entry, const Mount *mount, Pin *pin) {
    if (!says(entry, mount_kind_name(mount->kind), mount->shown_location) ||
        !says(entry, "ref", mount->ref))
        return NULL;
    const char *commit = json_plain_string(json_object_get(entry, "commit"));
    const char *digest = json_plain_string(json_object_get(entry, "digest"));
    if (!digest || (mount->kind == MOUNT_GIT && !is_commit(commit)))
        return arena_format(arena, "the source '%s' lacks its digest, or a commit of 40 digits",
                            mount->name);
    if (mount->kind == MOUNT_GIT)
        pin->commit = arena_string(arena, slice_of(commit));
    if (says(entry, "subdir", mount->subdir))
        pin->digest = arena_string(arena, slice_of(digest));
    return NULL;
}

/* Returns what is wrong with it, or NULL. */
static const char *take_pins(Arena *arena, const Config *config, Slice text, Pin *pins) {
    if (slice_contains(text, SLICE("\n<<<<<<< ")))
        return "it has a merge conflict that is not resolved";
    json_error_t error;
    json_t *document = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES, &error);
    const json_t *sources = json_object_get(document, "sources");
    const char *fault = NULL;
    if (!document)
        fault = arena_format(arena, "line %d: %s", error.line, error.text);
    else if (json_number_value(json_object_get(document, "version")) > LOCK_VERSION)
        fault = "it was written by a newer skillc";
    else if (!json_is_object(sources))
        fault = "it has no 'sources'";
    for (uint32_t i = 0; i < config->mounts.count && !fault; i++) {
        const Mount *mount = config->mounts.items[i];
        fault = take_pin(arena, json_object_get(sources, mount->name), mount, &pins[i]);
    }
    json_decref(document);
    return fault;
}

bool read_lock(const Lister *lister, Pin *pins, bool *is_present) {
    Run *run = lister->run;
    const Tree *tree = lister->tree;
    Content content = source_read_path(tree, run->arena, LOCK_NAME, MAX_LOCK_SIZE);
    *is_present = content.outcome != READ_ABSENT;
    if (!*is_present)
        return true;
    if (tree->root_path)
        run_watch(run, path_join(run->arena, slice_of(tree->root_path), SLICE(LOCK_NAME)));
    const char *fault =
        content.outcome == READ_OK
            ? take_pins(run->arena, lister->config, decode_text(run->arena, content.bytes), pins)
            : content.cause;
    if (fault)
        run_fail(run, content.outcome == READ_FAILED ? EXIT_IO : EXIT_BAD_INPUT,
                 "cannot use " LOCK_NAME
                 ": %s; mend it, or remove it and run `skillc lock`, which pins every source anew",
                 fault);
    return !fault;
}

static const char *unless_empty(const char *text) {
    return *text ? text : NULL;
}

/* A line for each value, so that a review shows just what has moved. */
Slice lock_text(Arena *arena, const Config *config) {
    json_t *sources = json_object();
    FOR_EACH (Mount *const, each, config->mounts) {
        const Mount *mount = *each;
        json_put(&sources, mount->name,
                 json_pack("{ss ss* ss* ss* ss}", mount_kind_name(mount->kind),
                           mount->shown_location, "ref", unless_empty(mount->ref), "subdir",
                           unless_empty(mount->subdir), "commit", mount->pin.commit, "digest",
                           mount->pin.digest));
    }
    json_t *document = json_pack("{si so}", "version", LOCK_VERSION, "sources", sources);
    size_t size = document ? json_dumpb(document, NULL, 0, JSON_INDENT(2)) : 0;
    if (!size)
        arena_exhausted(arena);
    char *text = arena_allocate_raw(arena, size + 1);
    json_dumpb(document, text, size, JSON_INDENT(2));
    json_decref(document);
    text[size] = '\n';
    return (Slice){text, size + 1};
}
