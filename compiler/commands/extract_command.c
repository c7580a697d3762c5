/* skillc extract and skillc install */
#include "compiler/commands/common.h"
#include "compiler/commands/outputs.h"
#include "compiler/tools/install/extract.h"
#include "compiler/tools/install/install.h"
#include "runtime/host/extract.h"

#include <stdio.h>
#include <unistd.h>

#define RECORD_NAME ".skillc-install"

static const Option extract_options[] = {
    {"--only", NULL, "ID", "only this skill and those that it requires; may be repeated"},
    {"--force", "-f", NULL, "replace files that differ, and name each"},
    {"--verbose", "-v", NULL, "print the summary even when not on a terminal"},
    {0},
};

static const Option install_options[] = {
    {"--record", NULL, "NAME", "keep this install apart from others in the same DIR"},
    {0},
};

static bool has_folder(const Arguments *arguments) {
    const char *folder = arguments->operands[1];
    if (!*folder)
        usage_error(arguments, "DIR is empty");
    return *folder && may_write_path(arguments, "DIR", folder, OUTPUT_FOLDER);
}

static const bool *choose(Reader *reader) {
    const Arguments *arguments = reader->arguments;
    Arena *arena = command_arena(arguments);
    const char **room = NEW_ARRAY(arena, const char *, (size_t)arguments->given_count + 1);
    const char **ids = option_values(arguments, "--only", room);
    bool *chosen = ids ? NEW_ARRAY(arena, bool, reader->info.skills) : NULL;
    for (; ids && *ids; ids++) {
        uint32_t skill = reader_find_skill(reader, *ids);
        if (!reader_ok(reader) || !choose_with_requirements(reader, skill, chosen))
            break;
    }
    return chosen;
}

static void print_summary(const Reader *reader, const bool *chosen, uint32_t written,
                          uint32_t unchanged, uint32_t removed) {
    if (!isatty(STDERR_FILENO) && !option_given(reader->arguments, "--verbose"))
        return;
    uint32_t skills = 0;
    for (uint32_t i = 0; i < reader->info.skills; i++)
        skills += !chosen || chosen[i];
    fprintf(stderr, "%u skill%s: %u file%s written, %u unchanged", skills, plural(skills), written,
            plural(written), unchanged);
    if (removed)
        fprintf(stderr, ", %u removed", removed);
    fprintf(stderr, "\n");
}

static ExitStatus run_extract(const Arguments *arguments) {
    Extraction e = {arguments->operands[1], .force = option_given(arguments, "--force")};
    if (!has_folder(arguments))
        return EXIT_USAGE;
    Reader reader;
    if (reader_open(&reader, arguments, arguments->operands[0], SKILLRT_OPEN_VERIFY))
        e.chosen = choose(&reader);
    if (reader_ok(&reader) && extract_skills(command_arena(arguments), &reader, &e))
        print_summary(&reader, e.chosen, e.written, e.unchanged, 0);
    return reader_close(&reader);
}

static ExitStatus run_install(const Arguments *arguments) {
    Arena *arena = command_arena(arguments);
    const char *name = option_value(arguments, "--record");
    Installation i = {arguments->operands[1],
                      name ? arena_format(arena, RECORD_NAME "-%s", name) : RECORD_NAME,
                      .force = option_given(arguments, "--force")};
    if (!has_folder(arguments))
        return EXIT_USAGE;
    if (name && (!*name || strchr(name, '/')))
        return usage_error(arguments, "--record takes a name, without a slash");
    Reader reader;
    if (reader_open(&reader, arguments, arguments->operands[0], SKILLRT_OPEN_VERIFY))
        i.chosen = choose(&reader);
    if (reader_ok(&reader) && install_skills(arena, &reader, &i))
        print_summary(&reader, i.chosen, i.written, i.unchanged, i.removed);
    return reader_close(&reader);
}

const Command extract_command = {
    .name = "extract",
    .operands = "ART DIR",
    .summary = "write an artifact's skills back to a folder",
    .details = "Every file comes back at its path, byte for byte and with its mode. Nothing is "
               "written outside DIR or through a symlink in it, and nothing at all if a file there "
               "differs, unless --force is given.",
    .min_operands = 2,
    .max_operands = 2,
    .options = {extract_options},
    .run = run_extract,
};

const Command install_command = {
    .name = "install",
    .operands = "ART DIR",
    .summary = "lay an artifact's skills out in a folder that a host reads",
    .details = "Each skill goes to DIR/NAME with its licence, and its links are mended to work "
               "there. Run again, the command replaces and removes only what it wrote. It changes "
               "nothing if you have edited one of those files, unless --force is given.",
    .min_operands = 2,
    .max_operands = 2,
    .options = {extract_options, install_options},
    .run = run_install,
};
