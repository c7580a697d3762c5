/* Writes ORIGIN.md, and brings along the licence that covers the source. */
#include "compiler/model/licences.h"
#include "compiler/passes/source/repository.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler/tools/edit/subject.h"
#include "compiler/tools/split/splitter.h"
#include "runtime/host/sha256.h"

#include <dirent.h>
#include <stdlib.h>

#define ORIGIN_NAME "ORIGIN.md"
#define MAX_LOOSE_LEVELS 5 /* searched for a licence outside a repository */

static int is_legal_file(const struct dirent *item) {
    return is_legal_name(slice_of(item->d_name));
}

/* Returns whether the folder has a licence. Its notices come with it. */
static bool copy_licences(Splitter *s, Buffer *record, const char *folder, const char *skill) {
    struct dirent **items = NULL;
    int count = scandir(folder, &items, is_legal_file, alphasort);
    bool found = false;
    for (int i = 0; i < count; i++)
        found |= is_licence_name(slice_of(items[i]->d_name));
    for (int i = 0; i < count; i++) {
        const char *name = arena_string(s->arena, slice_of(items[i]->d_name));
        const char *path = path_join(s->arena, slice_of(folder), slice_of(name));
        free(items[i]);
        Slice bytes;
        if (!found || snapshot_find(&s->result->snapshot, name) ||
            read_file(s->arena, path, MAX_LICENCE_SIZE, &bytes) != 0)
            continue;
        snapshot_put(&s->result->snapshot, name, bytes);
        buffer_add_string(record, "- Licence: ");
        add_link(s->arena, record, slice_of(name), ORIGIN_NAME, name);
        uint32_t levels = 0;
        for (const char *c = skill + strlen(folder); *c; c++)
            levels += *c == '/';
        buffer_format(record, ", copied from %u folder%s above the source\n", levels,
                      levels == 1 ? "" : "s");
    }
    free((void *)items);
    return found;
}

static void bring_licence(Splitter *s, Buffer *record, const char *folder, const char *top) {
    Slice at = slice_of(folder);
    for (unsigned level = 0; at.size > 1 && (top || level <= MAX_LOOSE_LEVELS); level++) {
        if (copy_licences(s, record, arena_string(s->arena, at), folder) ||
            slice_equal(at, slice_of(top)))
            return;
        at = path_folder(at);
    }
}

/* A remote's address may carry a user and a token. */
static void add_address(Buffer *record, Slice address) {
    size_t host = MIN(address.size, slice_find(address, SLICE("://")) + 3);
    host = host == address.size ? 0 : host;
    Slice scheme = slice_range(address, 0, host), rest = slice_from(address, host);
    while (slice_contains(rest, SLICE("@")))
        slice_take(&rest, '@');
    buffer_add_string(record, "- Repository: ");
    add_literal(record, scheme);
    add_literal(record, slice_take(&rest, '?'));
    buffer_add_byte(record, '\n');
}

static void add_remote(Buffer *record, git_repository *repository) {
    git_config *config = NULL;
    const char *address = NULL;
    if (git_repository_config_snapshot(&config, repository) == 0 &&
        git_config_get_string(&address, config, "remote.origin.url") == 0)
        add_address(record, slice_of(address));
    git_config_free(config);
}

static void add_commit(const Splitter *s, Buffer *record, const char *top, const char *path) {
    git_repository *repository = repository_open(s->c->run, top);
    if (!repository)
        return;
    add_remote(record, repository);
    git_oid head;
    unsigned status = 0;
    if (git_reference_name_to_id(&head, repository, "HEAD") == 0) {
        bool is_committed = git_status_file(&status, repository, path) == 0 && status == 0;
        buffer_format(record, "- Commit: %s%s\n", git_oid_tostr_s(&head),
                      is_committed ? "" : ", with changes that were not committed");
    }
    repository_close(repository);
}

static void add_moves(const Splitter *s, Buffer *record) {
    add_blank_line(record);
    buffer_add_string(record, "| Lines of the source | Moved to |\n|---|---|\n");
    for (uint32_t first = 0, end; first < s->block_count; first = end) {
        const Page *home = s->homes[first];
        for (end = first; end < s->block_count && s->homes[end] == home;)
            end++;
        if (home == &s->index)
            continue;
        buffer_format(record, "| %u-%u | ", file_line_at(s->source, s->blocks[first].start),
                      file_line_at(s->source, s->blocks[end - 1].end - 1));
        add_link(s->arena, record, slice_of(home->path), ORIGIN_NAME, home->path);
        buffer_add_string(record, " |\n");
    }
}

/* An ORIGIN.md that is there already is added to. */
static Buffer begin_record(const Splitter *s, const File *earlier) {
    Buffer record = arena_buffer(s->arena);
    buffer_add(&record, earlier ? earlier->text : SLICE("# Origin"));
    add_blank_line(&record);
    buffer_add_string(&record, "Split by skillc " SKILLC_VERSION
                               " from one file. Only heading levels and links were changed.\n\n");
    return record;
}

void record_origin(Splitter *s, bool is_copy) {
    const char *folder = subject_folder(s->c, s->skill), *top = find_work_tree(s->arena, folder);
    const char *file = path_join(s->arena, slice_of(folder), slice_of(s->source->local_path));
    const char *path = path_relative(
        s->arena, top ? slice_of(top) : path_folder(slice_of(s->c->library->tree.root_path)),
        slice_of(file));
    const File *earlier = skill_find_file(s->skill, SLICE(ORIGIN_NAME));
    Buffer record = begin_record(s, earlier);
    uint8_t digest[SHA256_SIZE];
    sha256_of(s->source->bytes, digest);
    buffer_add_string(&record, "- Source: ");
    add_literal(&record, slice_of(path));
    buffer_format(&record, "\n- SHA-256: %s\n", sha256_hex(digest).text);
    if (top && !s->c->run->options.no_git)
        add_commit(s, &record, top, path);
    if (is_copy)
        bring_licence(s, &record, folder, top);
    if (s->moved_keys.size)
        buffer_format(&record, "- Keys moved under metadata: %s\n", buffer_string(&s->moved_keys));
    if (s->pages.count)
        add_moves(s, &record);
    Slice text = buffer_slice(&record);
    snapshot_put(&s->result->snapshot, ORIGIN_NAME,
                 earlier ? text_as_saved(s->arena, earlier, text) : text);
}
