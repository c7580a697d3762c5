/* skillc site */
#include "compiler/commands/common.h"
#include "compiler/commands/outputs.h"
#include "compiler/support/path.h"
#include "compiler/tools/site/site.h"

#include <stdio.h>
#include <unistd.h>

#define MAX_SITE_THREADS 256

static const Option site_options[] = {
    {"--title", NULL, "TEXT", "the site's name (default: the artifact's, without its extension)"},
    {"--base-url", NULL, "URL",
     "where the site will be served, for its install commands (default: the address that a page is "
     "read from)"},
    {"--force", "-f", NULL, "replace files in the way that no earlier site wrote"},
    {"--jobs", "-j", "N", "use N threads (default: one for each core)"},
    {"--verbose", "-v", NULL, "print the summary even when not on a terminal"},
    {0},
};

static const char *site_title(const Arguments *arguments) {
    if (option_given(arguments, "--title"))
        return option_value(arguments, "--title");
    Slice name = path_name(slice_of(arguments->operands[0]));
    size_t extension = path_extension(name).size;
    name.size -= extension + (extension > 0);
    return arena_string(command_arena(arguments), name);
}

/* Sets `url` without the slashes at its end. */
static bool read_base_url(const Arguments *arguments, const char **url) {
    if (!option_given(arguments, "--base-url"))
        return true;
    Slice text = slice_of(option_value(arguments, "--base-url"));
    while (slice_ends_with(text, SLICE("/")))
        text.size--;
    *url = arena_string(command_arena(arguments), text);
    for (size_t at = 0; at < text.size; at++)
        if ((unsigned char)text.data[at] <= ' ' || is_one_of(text.data[at], "?#"))
            return false;
    return slice_starts_with(text, SLICE("http://")) || slice_starts_with(text, SLICE("https://"));
}

static void print_summary(uint32_t skills, const SiteSummary *summary) {
    fprintf(stderr, "%u skill%s in %u files", skills, plural(skills), summary->files);
    if (summary->removed)
        fprintf(stderr, "; %u stale file%s removed", summary->removed, plural(summary->removed));
    if (summary->listed < skills)
        fprintf(stderr, "; %u left out of the discovery index for a name that is invalid or taken",
                skills - summary->listed);
    fprintf(stderr, "\n");
}

static ExitStatus run(const Arguments *arguments) {
    uint64_t threads = 0;
    if (!option_number(arguments, "--jobs", 1, MAX_SITE_THREADS, &threads))
        return EXIT_USAGE;
    SiteOptions options = {arguments->operands[1], site_title(arguments),
                           .threads = (unsigned)threads,
                           .force = option_given(arguments, "--force")};
    if (!read_base_url(arguments, &options.base_url))
        return usage_error(
            arguments, "--base-url needs an http:// or https:// address without a space, ? or #");
    if (!*options.folder)
        return usage_error(arguments, "DIR is empty");
    if (!may_write_path(arguments, "DIR", options.folder, OUTPUT_FOLDER))
        return EXIT_USAGE;
    Reader reader;
    SiteSummary summary;
    if (reader_open(&reader, arguments, arguments->operands[0], SKILLRT_OPEN_VERIFY) &&
        write_site(command_arena(arguments), &reader, &options, &summary) &&
        (isatty(STDERR_FILENO) || option_given(arguments, "--verbose") ||
         summary.listed < reader.info.skills))
        print_summary(reader.info.skills, &summary);
    return reader_close(&reader);
}

const Command site_command = {
    .name = "site",
    .operands = "ART DIR",
    .summary = "write a static web site for an artifact",
    .details = "The site works from file:// and from any host, and has a discovery index that "
               "clients can install from. Written over an earlier site, it removes that site's "
               "stale files and leaves all others alone.",
    .min_operands = 2,
    .max_operands = 2,
    .options = {site_options},
    .run = run,
};
