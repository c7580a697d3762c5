/* skillc lock, and skillc update */
#include "compiler/commands/common.h"
#include "compiler/driver/driver.h"
#include "compiler/passes/source/source.h"
#include "compiler/report/report.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler/tools/diff/diff.h"
#include "compiler/tools/edit/subject.h"
#include "runtime/host/escape.h"

#include <errno.h>
#include <stdlib.h>

static const Option pin_options[] = {
    {"--root", NULL, "DIR",
     "the library's root (default: the nearest folder above with a skillc.yaml)"},
    {"--no-git", NULL, NULL, "read the folder as it is, ignored files too"},
    {"--offline", NULL, NULL, "never fetch: every source must be in the store"},
    {0},
};

static Compilation *compile(const Arguments *arguments, Options options) {
    options.shows_source_warnings = true; /* no finding is shown here, so none is summed up */
    options.skip_invalid = true;
    options.overrides.only_reports = !options.output;
    Compilation *c = compilation_new(command_arena(arguments), &options);
    analyse(c);
    if (c->run->status == EXIT_OK && !c->library->config.mounts.count)
        run_fail(c->run, EXIT_BAD_INPUT,
                 "there is nothing to pin: %s has no " CONFIG_NAME " with 'sources'",
                 options.directory);
    return c;
}

static void say_pins(Compilation *c) {
    FOR_EACH (Mount *const, each, c->library->config.mounts) {
        uint32_t skills = 0;
        FOR_EACH (Skill *, skill, c->library->skills)
            skills += (*skill)->mount == *each;
        Pin pin = (*each)->pin;
        say(c->arena, "%s: %u skill%s at %.*s", (*each)->folder, skills, plural(skills),
            pin.commit ? 12 : 19, pin.commit ? pin.commit : pin.digest);
    }
}

/* A lock that would not change is left alone, or make would build again. */
static void write_lock(Compilation *c) {
    const char *path = path_join(c->arena, slice_of(c->library->tree.root_path), SLICE(LOCK_NAME));
    Slice text = lock_text(c->arena, &c->library->config), old;
    bool is_same = read_file(c->arena, path, 4 * text.size + 4, &old) == 0 &&
                   slice_equal(decode_text(c->arena, old), text);
    int error = is_same ? 0 : replace_file(c->arena, path, text, 0666);
    if (error)
        run_fail(c->run, EXIT_IO, "cannot write %s: %s", path, strerror(error));
}

/* Faults in skills are for `check` to report, and stop nothing here. */
static ExitStatus finish(const Arguments *arguments, Compilation *c) {
    if (c->run->status == EXIT_OK && c->diagnostics->errors)
        say(c->arena, "skillc: note: the library has %u error%s; `skillc check` shows them",
            c->diagnostics->errors, plural(c->diagnostics->errors));
    return subject_conclude(arguments, c);
}

static ExitStatus run_lock(const Arguments *arguments) {
    Options options;
    if (!take_options(arguments, &options))
        return EXIT_USAGE;
    options.pins = PINS_COMPLETE;
    Compilation *c = compile(arguments, options);
    if (c->run->status == EXIT_OK)
        write_lock(c);
    if (c->run->status == EXIT_OK)
        say_pins(c);
    return finish(arguments, c);
}

static void check_moved_name(Compilation *c) {
    const char *name = c->run->options.moved_source;
    Buffer names = arena_buffer(c->arena);
    FOR_EACH (Mount *const, mount, c->library->config.mounts) {
        if (!name || strcmp(name, (*mount)->name) == 0)
            return;
        buffer_format(&names, "%s%s", names.size ? ", " : "", (*mount)->name);
    }
    if (names.size)
        run_fail(c->run, EXIT_USAGE, "there is no source '%s'; " CONFIG_NAME " has %s", name,
                 buffer_string(&names));
}

static void print_changes(const Arguments *arguments, const char *old_path, const char *new_path) {
    Arena *arena = command_arena(arguments);
    Reader old, new;
    reader_open(&old, arguments, old_path, 0);
    reader_open(&new, arguments, new_path, 0);
    if (reader_ok(&old) && reader_ok(&new)) {
        Diff diff = compare_artifacts(arena, &old, &new);
        Buffer out = arena_buffer(arena);
        add_diff_text(arena, &out, &diff, (DiffStyle){0});
        print_text(buffer_slice(&out));
    }
    reader_close(&old);
    reader_close(&new);
}

/* The old pins may be past building, as when a commit has vanished; that must not stop an update.
 */
static bool build_before(const Arguments *arguments, Options options) {
    options.pins = PINS_OBEY;
    Compilation *c = compile(arguments, options);
    generate(c);
    bool is_built = c->run->status == EXIT_OK;
    if (!is_built)
        say(c->arena, "skillc: note: no changes are shown, since the old pins do not build: %s",
            c->run->failure ? c->run->failure : "they have errors");
    compilation_free(c);
    return is_built;
}

static void update(const Arguments *arguments, Compilation *c, Options options,
                   const char *folder) {
    check_moved_name(c);
    generate(c);
    if (c->run->status != EXIT_OK)
        return;
    options.output = path_join(c->arena, slice_of(folder), SLICE("old.skb"));
    bool has_old = build_before(arguments, options);
    write_lock(c);
    if (c->run->status == EXIT_OK)
        say_pins(c);
    if (c->run->status == EXIT_OK && has_old)
        print_changes(arguments, options.output, c->run->options.output);
}

static ExitStatus run_update(const Arguments *arguments) {
    Arena *arena = command_arena(arguments);
    Options options;
    if (!take_options(arguments, &options))
        return EXIT_USAGE;
    const char *folder = make_temporary_folder(arena);
    if (!folder)
        return command_error(arguments, EXIT_IO, "cannot make a temporary folder: %s",
                             strerror(errno));
    const char *name = arguments->operand_count > 1 ? arguments->operands[1] : NULL;
    options.moved_source = name && name[0] == '@' ? name + 1 : name;
    options.pins = PINS_MOVE;
    options.output = path_join(arena, slice_of(folder), SLICE("new.skb"));
    Compilation *c = compile(arguments, options);
    update(arguments, c, options, folder);
    remove_tree(arena, folder);
    return finish(arguments, c);
}

const Command lock_command = {
    .name = "lock",
    .operands = "[DIR]",
    .summary = "fetch the sources of skillc.yaml, and pin them in skillc.lock",
    .details = "A pin stays as long as its source names the same place and ref. The lock is "
               "written only if every source can be read and every patch applies.",
    .min_operands = 0,
    .max_operands = 1,
    .options = {pin_options},
    .run = run_lock,
};

const Command update_command = {
    .name = "update",
    .operands = "[DIR [NAME]]",
    .summary = "move the pins of all sources, or of one, and show what that changes",
    .details = "The changes are printed as `skillc diff` prints them. The lock is written only if "
               "every source can be read and every patch applies.",
    .min_operands = 0,
    .max_operands = 2,
    .options = {pin_options},
    .run = run_update,
};
