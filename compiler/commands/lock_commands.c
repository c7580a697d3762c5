/* skillc lock, and skillc update */
#include "compiler/commands/common.h"
#include "compiler/commands/diff_command.h"
#include "compiler/driver/driver.h"
#include "compiler/passes/source/source.h"
#include "compiler/report/report.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler/tools/edit/subject.h"

#include <errno.h>
#include <unistd.h>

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

static const char *pin_name(Arena *arena, Pin pin) {
    return pin.commit ? arena_format(arena, "%.12s", pin.commit)
                      : arena_format(arena, "%.19s", pin.digest);
}

/* `before` is the same library under its old pins, or NULL. */
static void say_pins(Compilation *c, const Compilation *before) {
    for (uint32_t i = 0; i < c->library->config.mounts.count; i++) {
        const Mount *mount = c->library->config.mounts.items[i];
        uint32_t skills = 0;
        FOR_EACH (Skill *, skill, c->library->skills)
            skills += (*skill)->mount == mount;
        const char *now = pin_name(c->arena, mount->pin);
        const char *was =
            before ? pin_name(c->arena, before->library->config.mounts.items[i]->pin) : now;
        bool is_moved = strcmp(was, now) != 0;
        say(c->arena, "%s: %u skill%s at %s%s%s", mount->folder, skills, plural(skills), now,
            is_moved ? ", was " : "", is_moved ? was : "");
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

/* Faults in skills are for `check` to report, but a misspelled `ref` changes what is pinned. */
static ExitStatus finish(const Arguments *arguments, Compilation *c) {
    FOR_EACH (Diagnostic *, each, c->diagnostics->list)
        if (c->run->status == EXIT_OK && (*each)->code == CODE_UNKNOWN_CONFIG_KEY)
            say(c->arena, "skillc: warning: %s:%u: %s", (*each)->path, (*each)->line,
                (*each)->message);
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
        say_pins(c, NULL);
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

/* The old pins may be past building, as when a commit has vanished. That stops only a gate. */
static ExitStatus review(const Arguments *arguments, Compilation *c, Options old_options) {
    Compilation *before = compile(arguments, old_options);
    generate(before);
    ExitStatus verdict = EXIT_OK;
    const char *cause = before->run->failure ? before->run->failure : "they have errors";
    say_pins(c, before->run->status == EXIT_OK ? before : NULL);
    if (before->run->status == EXIT_OK)
        verdict = show_diff(arguments, old_options.output, c->run->options.output);
    else if (option_given(arguments, "--fail-on"))
        verdict = command_error(arguments, EXIT_BAD_INPUT,
                                "--fail-on needs the old pins, which do not build: %s", cause);
    else
        say(c->arena, "skillc: note: no changes are shown, since the old pins do not build: %s",
            cause);
    compilation_free(before);
    return verdict;
}

static void update(const Arguments *arguments, Compilation *c, Options options,
                   const char *folder) {
    check_moved_name(c);
    generate(c);
    if (c->run->status != EXIT_OK)
        return;
    options.pins = PINS_OBEY;
    options.output = path_join(c->arena, slice_of(folder), SLICE("old.skb"));
    ExitStatus verdict = review(arguments, c, options);
    if (verdict == EXIT_OK)
        write_lock(c);
    else
        run_fail(c->run, verdict, LOCK_NAME " is left as it was");
}

static ExitStatus run_update(const Arguments *arguments) {
    Arena *arena = command_arena(arguments);
    Options options;
    if (!take_options(arguments, &options))
        return EXIT_USAGE;
    if (arguments->operand_count == 1 && access(options.directory, F_OK) != 0)
        return command_error(
            arguments, EXIT_IO,
            "there is no folder '%s'; to update one source, run `skillc update . %s`",
            options.directory, options.directory);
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
               "every source can be read, every patch applies, and no --fail-on stops it.",
    .min_operands = 0,
    .max_operands = 2,
    .options = {pin_options, diff_options},
    .run = run_update,
};
