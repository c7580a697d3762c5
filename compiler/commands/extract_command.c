/* skillc extract */
#include "compiler/commands/common.h"
#include "compiler/tools/install/extract.h"
#include "runtime/host/extract.h"

#include <stdio.h>
#include <unistd.h>

static const Option extract_options[] = {
    {"--only", NULL, "ID", "only this skill and those that it requires; may be repeated"},
    {"--force", "-f", NULL, "replace files that differ"},
    {"--verbose", "-v", NULL, "print the summary even when not on a terminal"},
    {0},
};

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

static void print_summary(const Reader *reader, const Extraction *extraction) {
    uint32_t skills = 0;
    for (uint32_t i = 0; i < reader->info.skills; i++)
        skills += !extraction->chosen || extraction->chosen[i];
    fprintf(stderr, "%u skill%s: %u file%s written, %u unchanged\n", skills, plural(skills),
            extraction->written, plural(extraction->written), extraction->unchanged);
}

static ExitStatus run(const Arguments *arguments) {
    Extraction extraction = {arguments->operands[1], .force = option_given(arguments, "--force")};
    if (!*extraction.folder)
        return usage_error(arguments, "DIR is empty");
    Reader reader;
    if (reader_open(&reader, arguments, arguments->operands[0], SKILLRT_OPEN_VERIFY))
        extraction.chosen = choose(&reader);
    if (reader_ok(&reader) && extract_skills(command_arena(arguments), &reader, &extraction) &&
        (isatty(STDERR_FILENO) || option_given(arguments, "--verbose")))
        print_summary(&reader, &extraction);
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
    .run = run,
};
