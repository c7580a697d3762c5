#include "compiler/tools/revise/process.h"

#include "compiler/support/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define HALF (MAX_OUTPUT_SIZE / 2)
#define TICK_MILLISECONDS 20
#define GRACE_SECONDS 1.0 /* between SIGTERM and SIGKILL */
#define MAX_DRAIN_READS 64
#define CUT_MARK "\n[... output left out ...]\n"

extern char **environ; /* NOLINT(readability-redundant-declaration): not every unistd.h has it */

/* The first HALF bytes of a stream, then a ring of its last HALF. */
typedef struct {
    int pipe[2];
    char *bytes;
    uint64_t total;
} Capture;

static void close_end(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static int capture_open(Capture *capture) {
    if (pipe(capture->pipe) != 0)
        return errno;
    fcntl(capture->pipe[0], F_SETFD, FD_CLOEXEC);
    fcntl(capture->pipe[1], F_SETFD, FD_CLOEXEC);
    return 0;
}

static void capture_read(Capture *capture) {
    size_t at = capture->total < HALF ? capture->total : HALF + capture->total % HALF;
    ssize_t size = read(capture->pipe[0], capture->bytes + at, HALF - at % HALF);
    if (size > 0)
        capture->total += (uint64_t)size;
    else if (size == 0 || errno != EINTR)
        close_end(&capture->pipe[0]);
}

static Slice capture_text(Arena *arena, const Capture *capture) {
    if (capture->total <= MAX_OUTPUT_SIZE)
        return (Slice){capture->bytes, capture->total};
    Buffer text = arena_buffer(arena);
    size_t oldest = capture->total % HALF;
    buffer_append(&text, capture->bytes, HALF);
    buffer_add_string(&text, CUT_MARK);
    buffer_append(&text, capture->bytes + HALF + oldest, HALF - oldest);
    buffer_append(&text, capture->bytes + HALF, oldest);
    return buffer_slice(&text);
}

/* Returns whether either pipe had anything to say. */
static bool pump(Capture captures[2], int milliseconds) {
    struct pollfd waits[2] = {{captures[0].pipe[0], POLLIN, 0}, {captures[1].pipe[0], POLLIN, 0}};
    bool is_open = waits[0].fd >= 0 || waits[1].fd >= 0;
    if (poll(waits, 2, is_open ? milliseconds : milliseconds / 10) <= 0)
        return false;
    for (size_t i = 0; i < 2; i++)
        if (waits[i].revents)
            capture_read(&captures[i]);
    return true;
}

static bool is_set_by(const ProcessRequest *request, const char *variable) {
    for (const char *const *ours = request->variables; *ours; ours++)
        if (strncmp(*ours, variable, strcspn(*ours, "=") + 1) == 0)
            return true;
    return false;
}

static char **environment_for(Arena *arena, const ProcessRequest *request) {
    ARRAY(char *) variables = {0};
    for (char **each = environ; each && *each; each++)
        if (!is_set_by(request, *each))
            PUSH(arena, variables, *each);
    for (const char *const *ours = request->variables; *ours; ours++)
        PUSH(arena, variables, (char *)*ours);
    PUSH(arena, variables, NULL);
    return variables.items;
}

static int spawn(const ProcessRequest *request, char **environment, const Capture captures[2],
                 pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, request->input, O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, captures[0].pipe[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, captures[!request->merges_errors].pipe[1],
                                     STDERR_FILENO);
    posix_spawnattr_t attributes;
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setsigmask(&attributes, &request->interrupts->mask_before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    const char *words[] = {"sh", "-c", request->command, "sh", request->argument, NULL};
    int error = posix_spawn(child, "/bin/sh", &actions, &attributes, (char **)words, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* The child is not reaped yet, so that its id cannot pass to another group before we signal it. */
static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static ProcessEnd watch(const ProcessRequest *request, pid_t child, Capture captures[2]) {
    double deadline = monotonic_seconds() + request->seconds;
    while (!has_ended(child)) {
        if (interrupts_pending(request->interrupts))
            return PROCESS_INTERRUPTED;
        if (monotonic_seconds() > deadline)
            return PROCESS_TIMED_OUT;
        pump(captures, TICK_MILLISECONDS);
    }
    return PROCESS_EXITED;
}

static void end_group(pid_t child, Capture captures[2], Process *process) {
    kill(-child, SIGTERM);
    for (double deadline = monotonic_seconds() + GRACE_SECONDS;
         (!has_ended(child) || captures[0].pipe[0] >= 0) && monotonic_seconds() < deadline;)
        pump(captures, TICK_MILLISECONDS);
    kill(-child, SIGKILL);
    int status = 0;
    pid_t reaped;
    while ((reaped = waitpid(child, &status, 0)) < 0 && errno == EINTR)
        continue;
    for (unsigned reads = 0; reads < MAX_DRAIN_READS && pump(captures, 0);)
        reads++;
    if (process->end == PROCESS_EXITED && WIFSIGNALED(status))
        process->end = PROCESS_SIGNALLED;
    process->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    if (reaped < 0) /* a lost status must not pass for success */
        *process = (Process){PROCESS_NOT_STARTED, .code = ECHILD};
}

Process process_run(Arena *arena, const ProcessRequest *request) {
    Capture captures[2];
    for (size_t i = 0; i < 2; i++)
        captures[i] = (Capture){{-1, -1}, .bytes = arena_allocate_raw(arena, MAX_OUTPUT_SIZE)};
    char **environment = environment_for(arena, request);
    double started = monotonic_seconds();
    pid_t child = 0;
    (void)signal(SIGCHLD, SIG_DFL); /* if it was left ignored, no child can be waited for */
    int error = capture_open(&captures[0]);
    error = error ? error : capture_open(&captures[1]);
    error = error ? error : spawn(request, environment, captures, &child);
    close_end(&captures[0].pipe[1]);
    close_end(&captures[1].pipe[1]);
    Process process = {PROCESS_NOT_STARTED, .code = error};
    if (!error) {
        process.end = watch(request, child, captures);
        end_group(child, captures, &process);
    }
    close_end(&captures[0].pipe[0]);
    close_end(&captures[1].pipe[0]);
    process.output = capture_text(arena, &captures[0]);
    process.errors = capture_text(arena, &captures[1]);
    process.is_cut = captures[0].total > MAX_OUTPUT_SIZE;
    process.seconds = monotonic_seconds() - started;
    return process;
}

const char *process_ending(Arena *arena, const Process *process) {
    switch (process->end) {
    case PROCESS_EXITED: return arena_format(arena, "exited with status %d", process->code);
    case PROCESS_SIGNALLED: return arena_format(arena, "was killed by signal %d", process->code);
    case PROCESS_TIMED_OUT: return "timed out";
    case PROCESS_INTERRUPTED: return "was interrupted";
    default: return arena_format(arena, "could not be run: %s", strerror(process->code));
    }
}
