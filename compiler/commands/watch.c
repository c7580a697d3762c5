/* Polls, since POSIX has no way to be told of a change. One look at 10,000 files takes 20 ms. */
#include "compiler/commands/watch.h"

#include "compiler/commands/common.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler/support/progress.h"
#include "compiler/support/say.h"
#include "formats/base/hash.h"

#include <stdio.h>
#include <time.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

#define MIN_PAUSE 0.1
#define CLOCK_SLACK 0.02 /* file times come from a coarser clock */

const Option watch_options[] = {
    {"--watch", NULL, NULL, "keep running, and do it again whenever a file changes"},
    {0},
};

struct Watch {
    Arena *arena;
    Strings inputs;         /* absolute */
    const char *outputs[2]; /* absolute, or NULL */
    uint64_t neighbours[2]; /* of each, before the command ran */
};

/* The command itself changes the time of an output's folder, so there only the other names count.
 */
static uint64_t hash_neighbours(const Watch *watch, const char *output) {
    DIR *directory =
        output ? opendir(arena_string(watch->arena, path_folder(slice_of(output)))) : NULL;
    uint64_t sum = 0;
    for (const struct dirent *item; directory && (item = readdir(directory));) {
        Slice name = slice_of(item->d_name);
        if (!slice_equal(name, path_name(slice_of(watch->outputs[0]))) &&
            !slice_equal(name, path_name(slice_of(watch->outputs[1]))))
            sum += hash_bytes(name.data, name.size);
    }
    if (directory)
        closedir(directory);
    return sum;
}

static bool has_just_its_outputs_changed(const Watch *watch, const char *path) {
    for (size_t i = 0; i < COUNT_OF(watch->outputs); i++)
        if (watch->outputs[i] && slice_is(path_folder(slice_of(watch->outputs[i])), path))
            return hash_neighbours(watch, watch->outputs[i]) == watch->neighbours[i];
    return false;
}

static Watch watch_begin(Arena *arena, const Arguments *arguments) {
    const char *given[] = {option_value(arguments, "--output"),
                           option_value(arguments, "--depfile")};
    Watch watch = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(given); i++)
        watch.outputs[i] = given[i] ? real_path(arena, given[i]) : NULL;
    for (size_t i = 0; i < COUNT_OF(given); i++)
        watch.neighbours[i] = hash_neighbours(&watch, watch.outputs[i]);
    return watch;
}

static void add_path(Watch *watch, Slice folder, Slice path) {
    PUSH(watch->arena, watch->inputs, path_join(watch->arena, folder, path));
}

void watch_inputs(Watch *watch, const Compilation *c) {
    if (!watch)
        return;
    const Tree *tree = &c->library->tree;
    Slice root = slice_of(tree->root_path);
    FOR_EACH (Entry *const, entry, tree->entries)
        if (root.size && *(*entry)->path && !(*entry)->mount &&
            (!(*entry)->is_leftover || (*entry)->file))
            add_path(watch, root, slice_of((*entry)->path));
    if (root.size)
        add_path(watch, SLICE(""), root);
    FOR_EACH (const char *, path, c->run->watched)
        add_path(watch, SLICE(""), slice_of(*path));
}

static double seconds_of(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double time_of_day(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return seconds_of(now);
}

static void pause_for(double seconds) {
    nanosleep(
        &(struct timespec){(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)},
        NULL);
}

/* A hash of all the inputs' states. Unless it is NULL, `*edited` becomes the time of the latest
 * change that was not the command's own. */
static uint64_t look(const Watch *watch, double *edited) {
    uint64_t state[4] = {0};
    double now = time_of_day();
    FOR_EACH (const char *, path, watch->inputs) {
        struct stat status = {0};
        (void)lstat(*path, &status);
        double changed = seconds_of(status.st_ctim);
        if (edited && changed <= now && !has_just_its_outputs_changed(watch, *path))
            *edited = MAX(*edited, changed);
        state[1] = (uint64_t)status.st_ctim.tv_sec * 1000000000 + (uint64_t)status.st_ctim.tv_nsec;
        state[2] = (uint64_t)status.st_size;
        state[3] = status.st_ino;
        state[0] = hash_bytes(state, sizeof state);
    }
    return state[0];
}

/* A change while the command ran counts too. Looking takes at most a tenth of a core. */
static void wait_for_change(const Watch *watch, double started) {
    double edited = 0, before = monotonic_seconds();
    uint64_t first = look(watch, &edited);
    double pause = MAX(MIN_PAUSE, 10 * (monotonic_seconds() - before));
    while (edited < started - CLOCK_SLACK && look(watch, NULL) == first)
        pause_for(pause);
    pause_for(2 * CLOCK_SLACK); /* an editor may save in several steps */
}

ExitStatus run_watched(const Arguments *arguments, WatchedCommand *command) {
    if (!option_given(arguments, "--watch"))
        return command(arguments, NULL);
    for (;;) {
        Arena arena = {.escape = command_arena(arguments)->escape};
        Arguments round = *arguments;
        round.host = &arena;
        Watch watch = watch_begin(&arena, arguments);
        double started = time_of_day();
        ExitStatus status = command(&round, &watch);
        bool goes_on = status != EXIT_USAGE && watch.inputs.count;
        if (goes_on) {
            (void)fflush(stdout);
            say(&arena, "skillc: watching for changes; Ctrl-C stops");
            wait_for_change(&watch, started);
        }
        arena_free(&arena);
        if (!goes_on)
            return status;
    }
}
