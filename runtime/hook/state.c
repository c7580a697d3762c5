#include "runtime/hook/state.h"

#include "formats/base/hash.h"
#include "formats/text/utf8.h"
#include "runtime/host/escape.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SUFFIX ".conversation"
#define LOG "hook.log"
#define OLDER_LOG "hook.log.1"
#define LAST_SWEEP "hook.swept"

#define KEPT_SECONDS (7 * 24 * 3600)
#define SECONDS_BETWEEN_SWEEPS 3600
#define LOCK_WAIT_MILLISECONDS 3000
#define MAX_TURN_SIZE 1000
#define MAX_LOG_SIZE (24 << 10)
#define MAX_FILE_SIZE (64 << 10)
#define READ_SIZE 8192

/* Prompts are private. O_NONBLOCK, or a named pipe in a file's place would hold the prompt up. */
static int open_in(int state, const char *name, int flags) {
    return openat(state, name, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
}

static void warn(const char *place) {
    const char *cause = strerror(errno);
    Buffer shown = {0};
    escape_terminal(&shown, slice_of(place));
    fprintf(stderr, "skillq: warning: cannot keep state in %s: %s; skills may be sent again\n",
            buffer_string(&shown), cause);
    buffer_free(&shown);
}

bool read_rest(int file, size_t limit, Buffer *out) {
    char block[READ_SIZE];
    for (ssize_t got = 1; got && limit; limit -= (size_t)MAX(got, 0)) {
        got = read(file, block, MIN(sizeof block, limit));
        if (got < 0 && errno != EINTR)
            return false;
        buffer_append(out, block, (size_t)MAX(got, 0));
    }
    return !out->failed;
}

static int make_and_open(Buffer *path) {
    int folder = open(buffer_string(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0 || errno != ENOENT)
        return folder;
    for (size_t end = 1; end <= path->size; end++) {
        char next = path->data[end];
        path->data[end] = '\0';
        if (!next || next == '/')
            (void)mkdir(path->data, 0700);
        path->data[end] = next;
    }
    return open(buffer_string(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

int state_open(const char *path) {
    const char *shared = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    Buffer chosen = {0};
    if (path)
        buffer_add_string(&chosen, path);
    else if (shared && *shared == '/')
        buffer_format(&chosen, "%s/skillq", shared);
    else if (home && *home)
        buffer_format(&chosen, "%s/.local/state/skillq", home);
    int state = chosen.failed ? -1 : make_and_open(&chosen);
    if (state < 0)
        warn(chosen.size ? buffer_string(&chosen) : "$HOME");
    buffer_free(&chosen);
    return state;
}

static bool is_older(int state, const char *name, time_t seconds) {
    struct stat status;
    return fstatat(state, name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
           llabs(time(NULL) - status.st_mtime) > seconds;
}

/* The folder may hold other things than ours. */
static void remove_expired(int state) {
    if (!is_older(state, LAST_SWEEP, SECONDS_BETWEEN_SWEEPS))
        return;
    int stamp = open_in(state, LAST_SWEEP, O_WRONLY | O_CREAT);
    if (stamp >= 0) {
        (void)futimens(stamp, NULL);
        close(stamp);
    }
    DIR *listing = fdopendir(open_in(state, ".", O_RDONLY));
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        Slice name = slice_of(entry->d_name);
        if ((slice_ends_with(name, SLICE(SUFFIX)) || slice_is_any(name, LOG " " OLDER_LOG)) &&
            is_older(state, name.data, KEPT_SECONDS))
            (void)unlinkat(state, name.data, 0);
    }
    if (listing)
        closedir(listing);
}

static bool lock(int file) {
    struct flock whole = {.l_type = F_WRLCK};
    for (int waited = 0; fcntl(file, F_SETLK, &whole) != 0; waited++) {
        if ((errno != EAGAIN && errno != EACCES) || waited == LOCK_WAIT_MILLISECONDS)
            return false;
        (void)nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return true;
}

/* A file that was torn or tampered with reads as a new conversation. */
static void load(Conversation *conversation, Slice text) {
    json_t *saved = conversation->saved = json_loadb(text.data, text.size, 0, NULL);
    conversation->delivered = json_string_value(json_object_get(saved, "delivered"));
    conversation->transcript_size =
        (uint64_t)json_integer_value(json_object_get(saved, "transcript_size"));
    for (size_t i = 0; i < MAX_EARLIER_TURNS; i++)
        conversation->earlier[i] =
            json_string_value(json_array_get(json_object_get(saved, "earlier"), i));
}

Conversation conversation_open(int state, Slice key) {
    Conversation conversation = {.file = -1};
    if (state < 0 || !key.size)
        return conversation;
    remove_expired(state);
    char name[16 + sizeof SUFFIX];
    (void)snprintf(name, sizeof name, "%016" PRIx64 SUFFIX, hash_bytes(key.data, key.size));
    Buffer text = {0};
    int file = open_in(state, name, O_RDWR | O_CREAT);
    if (file >= 0 && lock(file) && read_rest(file, MAX_FILE_SIZE, &text)) {
        conversation.file = file;
        conversation.file_size = text.size;
        load(&conversation, buffer_slice(&text));
    } else {
        warn(name);
        if (file >= 0)
            close(file);
    }
    buffer_free(&text);
    return conversation;
}

static json_t *turns_json(const char *const *earlier, Slice prompt) {
    json_t *turns = json_array();
    for (; *earlier; earlier++)
        json_push(&turns, json_from_string(*earlier));
    if (prompt.size)
        json_push(&turns, json_from_slice(utf8_fit_words(prompt, MAX_TURN_SIZE)));
    if (json_array_size(turns) > MAX_EARLIER_TURNS)
        json_array_remove(turns, 0);
    return turns;
}

void conversation_close(Conversation *conversation, Slice prompt) {
    if (conversation->file < 0)
        return;
    Buffer text = {0};
    json_add_new(&text, json_pack("{ss* so sI}", "delivered", conversation->delivered, "earlier",
                                  turns_json(conversation->earlier, prompt), "transcript_size",
                                  (json_int_t)conversation->transcript_size));
    if (text.failed || pwrite(conversation->file, text.data, text.size, 0) != (ssize_t)text.size ||
        (text.size < conversation->file_size &&
         ftruncate(conversation->file, (off_t)text.size) != 0))
        warn("the conversation's file");
    close(conversation->file);
    json_decref(conversation->saved);
    buffer_free(&text);
}

/* One write to the end of the file, so that the entries of parallel calls stay whole. */
void log_append(int state, Slice entry) {
    if (state < 0)
        return;
    int file = open_in(state, LOG, O_WRONLY | O_CREAT | O_APPEND);
    if (file < 0 || write(file, entry.data, entry.size) < 0)
        warn(LOG);
    else if (lseek(file, 0, SEEK_CUR) > MAX_LOG_SIZE)
        (void)renameat(state, LOG, state, OLDER_LOG);
    if (file >= 0)
        close(file);
}

void log_read(int state, Buffer *out) {
    static const char *const names[] = {OLDER_LOG, LOG};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        int file = open_in(state, names[i], O_RDONLY);
        if (file >= 0) {
            read_rest(file, MAX_FILE_SIZE, out);
            close(file);
        }
    }
}
