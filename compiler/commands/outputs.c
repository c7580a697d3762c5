#include "compiler/commands/outputs.h"

#include "compiler/commands/common.h"
#include "compiler/passes/source/source.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "runtime/host/json.h"

#include "runtime/skillrt.h"
#include <unistd.h>

#define MAX_INSPECTED_SIZE (256U << 20)

static const char *const kind_names[] = {"an artifact", "a depfile", "a baseline",
                                         "a record of rounds", "a folder"};

/* A damaged artifact is still one, and rebuilding is how to mend it. */
static bool is_artifact(const char *path) {
    skillrt_library *library = NULL;
    skillrt_status status = skillrt_open(path, 0, &library, NULL);
    skillrt_close(library);
    return status == SKILLRT_OK || status == SKILLRT_DAMAGED || status == SKILLRT_UNSUPPORTED ||
           slice_is(path_extension(slice_of(path)), "skb");
}

/* Ours is one rule that goes on over its lines, and then bare targets; a Makefile has recipes. */
static bool is_depfile(Slice text) {
    if (!slice_ends_with(slice_take(&text, '\n'), SLICE(": \\")))
        return false;
    while (text.size && text.data[0] == ' ')
        slice_take(&text, '\n');
    while (text.size) {
        Slice line = slice_take(&text, '\n');
        if (line.size && !slice_ends_with(line, SLICE(":")))
            return false;
    }
    return true;
}

static bool is_json_with_lists(Arena *arena, Slice bytes, const char *list, const char *other) {
    Slice text = decode_text(arena, bytes);
    json_t *document = json_loadb(text.data, text.size, 0, NULL);
    bool has_both =
        json_is_array(json_object_get(document, list)) && json_object_get(document, other);
    json_decref(document);
    /* A baseline that a merge has broken is written anew. */
    return has_both ||
           (!document && slice_contains(slice_range(text, 0, 256),
                                        slice_of(arena_format(arena, "\"%s\":[", list))));
}

static bool is_of_kind(Arena *arena, const char *path, OutputKind kind) {
    Slice bytes;
    if (kind == OUTPUT_ARTIFACT)
        return is_artifact(path);
    if (kind == OUTPUT_FOLDER || read_file(arena, path, MAX_INSPECTED_SIZE, &bytes) != 0)
        return false;
    if (kind == OUTPUT_DEPFILE)
        return is_depfile(bytes);
    return kind == OUTPUT_BASELINE ? is_json_with_lists(arena, bytes, "findings", "version")
                                   : is_json_with_lists(arena, bytes, "rounds", "kept");
}

static bool is_in_skill(Arena *arena, const char *absolute) {
    for (Slice folder = slice_of(absolute); folder.size > 1;) {
        folder = path_folder(folder);
        for (Slice names = SLICE(ENTRY_FILE_NAME " skill.md Skill.md"); names.size;)
            if (access(path_join(arena, folder, slice_take(&names, ' ')), F_OK) == 0)
                return true;
    }
    return false;
}

static bool is_under_root(const Arguments *arguments, const char *absolute) {
    Arena *arena = command_arena(arguments);
    const char *given = option_value(arguments, "--root");
    const char *root = real_path(arena, given                      ? given
                                        : arguments->operand_count ? arguments->operands[0]
                                                                   : ".");
    if (root && !given)
        root = find_library_root(arena, root);
    return root && path_is_within(slice_of(absolute), slice_of(root));
}

/* An empty file is a skill's own only inside it: elsewhere, `touch` or `mktemp` made it. */
static bool is_in_library(const Arguments *arguments, const char *absolute, bool is_empty) {
    return absolute && (is_in_skill(command_arena(arguments), absolute) ||
                        (!is_empty && is_under_root(arguments, absolute)));
}

/* Where the name itself lies, though it may be a symlink that leads elsewhere. */
static const char *place_of_name(Arena *arena, Slice path) {
    const char *folder = real_path(arena, path_join(arena, path_folder(path), SLICE(".")));
    return folder ? path_join(arena, slice_of(folder), path_name(path)) : NULL;
}

bool may_write_path(const Arguments *arguments, const char *label, const char *path,
                    OutputKind kind) {
    Arena *arena = command_arena(arguments);
    Slice written = slice_of(path);
    if (kind != OUTPUT_FOLDER &&
        (path_is_markdown(written) || slice_is(path_name(written), CONFIG_NAME))) {
        usage_error(arguments, "%s names %s, which looks like a source file", label, path);
        return false;
    }
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        is_of_kind(arena, path, kind))
        return true;
    if (!is_in_library(arguments, real_path(arena, path), !status.st_size) &&
        !is_in_library(arguments, place_of_name(arena, written), !status.st_size))
        return true;
    usage_error(arguments,
                "%s names %s, which is a file of the library and not %s; nothing is written", label,
                path, kind_names[kind]);
    return false;
}

bool may_write(const Arguments *arguments, const char *option, OutputKind kind) {
    return may_write_path(arguments, option, option_value(arguments, option), kind);
}
