#include "runtime/mcp/resources.h"

#include "formats/artifact/ids.h"
#include "formats/text/utf8.h"

#include <nettle/base64.h>
#include <stdlib.h>

/* What the extension obliges every host to accept. */
#define MAX_SKILL_FILES 512
#define MAX_SKILL_BYTES (16U << 20)

struct Resources {
    Buffer paths; /* end to end */
    size_t count;
    Resource items[];
};

/* The specification's rule to the letter: some validators allow other alphabets, no URI does. */
static bool is_portable_name(Slice name) {
    return name.size && strspn(name.data, "abcdefghijklmnopqrstuvwxyz0123456789-") == name.size;
}

static bool ends_with_name(Slice id, Slice name) {
    return slice_ends_with(id, name) &&
           (id.size == name.size || id.data[id.size - name.size - 1] == '/');
}

static bool may_serve(Snapshot *snapshot, uint32_t index) {
    const SnapshotSkill *skill = &snapshot->skills[index];
    return skill->is_visible && reader_skill(&snapshot->reader, index).meets_spec &&
           is_portable_name(skill->name) &&
           (slice_is(skill->id, ".") || ends_with_name(skill->id, skill->name));
}

/* A URI must end its skill's folder with the name, so a skill at the root lends all its own. */
static Slice root_name(Snapshot *snapshot) {
    for (uint32_t i = 0; i < snapshot->reader.info.skills; i++)
        if (slice_is(snapshot->skills[i].id, ".") && may_serve(snapshot, i))
            return snapshot->skills[i].name;
    return SLICE("");
}

static void add_folder(Buffer *path, Slice folder) {
    if (folder.size && !slice_is(folder, ".")) {
        buffer_add(path, folder);
        buffer_add_byte(path, '/');
    }
}

/* Paths get their addresses later, since the buffer still moves. */
static void add_files(Resources *resources, Snapshot *snapshot, uint32_t skill, Slice root) {
    skillrt_range files = reader_skill(&snapshot->reader, skill).files;
    for (uint32_t i = 0; i < files.count && resources->count < snapshot->reader.info.files; i++) {
        Slice local = slice_of(reader_file(&snapshot->reader, files.first + i).path);
        if (slice_starts_with(local, SLICE("../")))
            continue;
        size_t start = resources->paths.size;
        add_folder(&resources->paths, root);
        add_folder(&resources->paths, snapshot->skills[skill].id);
        buffer_add(&resources->paths, i == 0 ? SLICE(ENTRY_NAME) : local);
        resources->items[resources->count++] =
            (Resource){.path.size = resources->paths.size - start,
                       .file = files.first + i,
                       .skill = i == 0 && may_serve(snapshot, skill) ? skill : NONE};
    }
}

static int compare_resources(const void *a, const void *b) {
    return slice_compare(((const Resource *)a)->path, ((const Resource *)b)->path);
}

static void sort_by_path(Resources *resources) {
    const char *next = resources->paths.data;
    for (size_t i = 0; i < resources->count; next += resources->items[i++].path.size)
        resources->items[i].path.data = next;
    qsort(resources->items, resources->count, sizeof *resources->items, compare_resources);
}

static ResourceSpan span_of(const Resources *resources) {
    return (ResourceSpan){resources->items, resources->items + resources->count};
}

static bool is_within_limits(Reader *reader, ResourceSpan files) {
    if (files.end - files.first > MAX_SKILL_FILES)
        return false;
    uint64_t bytes = 0;
    for (const Resource *each = files.first; each < files.end; each++)
        bytes += reader_file(reader, each->file).byte_count;
    return bytes <= MAX_SKILL_BYTES;
}

/* A skill that is not served keeps its files only as those of a served skill around it. */
static bool keep_served(Resources *resources, Reader *reader) {
    bool *is_kept = calloc(resources->count + 1, sizeof *is_kept);
    if (!is_kept)
        return false;
    for (Resource *entry = resources->items; entry < span_of(resources).end; entry++) {
        if (entry->skill == NONE)
            continue;
        ResourceSpan files = resources_under(span_of(resources), entry_folder(entry));
        if (!is_within_limits(reader, files))
            entry->skill = NONE;
        for (; entry->skill != NONE && files.first < files.end; files.first++)
            is_kept[files.first - resources->items] = true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < resources->count; i++)
        if (is_kept[i])
            resources->items[kept++] = resources->items[i];
    resources->count = kept;
    free(is_kept);
    return true;
}

static bool gather(Resources *resources, Snapshot *snapshot) {
    Slice root = root_name(snapshot);
    for (uint32_t skill = 0; skill < snapshot->reader.info.skills; skill++)
        if (snapshot_shows(snapshot, skill))
            add_files(resources, snapshot, skill, root);
    if (resources->paths.failed)
        return false;
    sort_by_path(resources);
    return keep_served(resources, &snapshot->reader);
}

ResourceSpan resources_of(Snapshot *snapshot) {
    Reader *reader = &snapshot->reader;
    if (!snapshot->resources) {
        Resources *resources = calloc(1, sizeof *resources + reader->info.files * sizeof(Resource));
        bool is_whole = resources && gather(resources, snapshot);
        if (reader_check(reader, is_whole ? SKILLRT_OK : SKILLRT_NO_MEMORY))
            snapshot->resources = resources;
        else
            resources_free(resources);
    }
    return snapshot->resources ? span_of(snapshot->resources) : (ResourceSpan){0};
}

void resources_free(Resources *resources) {
    if (resources)
        buffer_free(&resources->paths);
    free(resources);
}

const Resource *resources_seek(ResourceSpan span, Slice path) {
    while (span.first != span.end) {
        const Resource *middle = span.first + (span.end - span.first) / 2;
        if (slice_compare(middle->path, path) < 0)
            span.first = middle + 1;
        else
            span.end = middle;
    }
    return span.first;
}

ResourceSpan resources_under(ResourceSpan span, Slice prefix) {
    const Resource *first = resources_seek(span, prefix), *end = first;
    while (end != span.end && slice_starts_with(end->path, prefix))
        end++;
    return (ResourceSpan){first, end};
}

json_t *uri_json(Slice path) {
    Buffer uri = {0};
    buffer_add(&uri, SLICE(URI_SCHEME));
    for (size_t i = 0; i < path.size; i++)
        if (ascii_is_alnum(path.data[i]) || is_one_of(path.data[i], "-._~/"))
            buffer_add_byte(&uri, path.data[i]);
        else
            buffer_format(&uri, "%%%02X", (unsigned char)path.data[i]);
    return json_from_buffer(&uri);
}

bool uri_add_path(Buffer *out, Slice uri) {
    if (!slice_starts_caseless(uri, SLICE(URI_SCHEME)))
        return false;
    percent_decode(out, slice_from(uri, sizeof URI_SCHEME - 1));
    return true;
}

static const struct {
    const char *extensions, *type;
} media_types[] = {
    {"md markdown", "text/markdown"},
    {"txt", "text/plain"},
    {"html htm", "text/html"},
    {"css", "text/css"},
    {"csv", "text/csv"},
    {"js mjs cjs", "text/javascript"},
    {"py", "text/x-python"},
    {"sh bash", "text/x-shellscript"},
    {"json", "application/json"},
    {"yaml yml", "application/yaml"},
    {"toml", "application/toml"},
    {"xml", "application/xml"},
    {"sql", "application/sql"},
    {"pdf", "application/pdf"},
    {"zip", "application/zip"},
    {"png", "image/png"},
    {"jpg jpeg", "image/jpeg"},
    {"gif", "image/gif"},
    {"webp", "image/webp"},
    {"svg", "image/svg+xml"},
};

bool is_text(Slice bytes) {
    return utf8_valid_size(bytes) == bytes.size && slice_find_byte(bytes, '\0') == bytes.size;
}

const char *media_type(Slice path) {
    size_t start = path.size;
    while (start && !is_one_of(path.data[start - 1], "./"))
        start--;
    for (size_t i = 0; start && path.data[start - 1] == '.' && i < COUNT_OF(media_types); i++)
        if (slice_is_any(slice_from(path, start), media_types[i].extensions))
            return media_types[i].type;
    return NULL;
}

static json_t *base64_json(Slice bytes) {
    Buffer encoded = {0};
    char *digits = buffer_extend(&encoded, BASE64_ENCODE_RAW_LENGTH(bytes.size));
    if (digits)
        base64_encode_raw(digits, bytes.size, (const uint8_t *)bytes.data);
    return json_from_buffer(&encoded);
}

json_t *contents_json(Slice path, Slice bytes) {
    bool as_text = is_text(bytes);
    const char *type = media_type(path);
    if (!type)
        type = as_text ? "text/plain" : "application/octet-stream";
    return json_pack("{so ss so}", "uri", uri_json(path), "mimeType", type,
                     as_text ? "text" : "blob",
                     as_text ? json_from_slice(bytes) : base64_json(bytes));
}
