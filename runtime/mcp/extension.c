#include "runtime/mcp/extension.h"

#include "runtime/host/sha256.h"
#include "runtime/mcp/resources.h"

#define PAGE_SIZE 100

static json_t *manifest_json(Snapshot *snapshot, const Resource *entry) {
    json_t *manifest = json_array();
    ResourceSpan files = resources_under(resources_of(snapshot), entry_folder(entry));
    for (const Resource *each = files.first; each != files.end; each++) {
        skillrt_file file = reader_file(&snapshot->reader, each->file);
        json_push(&manifest, json_pack("{so ss+ sI}", "uri", uri_json(each->path), "digest",
                                       "sha256:", sha256_hex(file.sha256).text, "size",
                                       (json_int_t)file.byte_count));
    }
    return manifest;
}

typedef json_t *Describe(Snapshot *snapshot, const Resource *resource);

static json_t *entry_json(Snapshot *snapshot, const Resource *entry) {
    return json_pack("{so so so}", "uri", uri_json(entry->path), "frontmatter",
                     reader_frontmatter(&snapshot->reader, entry->skill), "resources",
                     manifest_json(snapshot, entry));
}

static Slice last_segment(Slice path) {
    size_t start = path.size;
    while (start && path.data[start - 1] != '/')
        start--;
    return slice_from(path, start);
}

static json_t *resource_json(Snapshot *snapshot, const Resource *resource) {
    json_t *json = json_pack("{so so ss* sI}", "uri", uri_json(resource->path), "name",
                             json_from_slice(last_segment(resource->path)), "mimeType",
                             media_type(resource->path), "size",
                             (json_int_t)reader_file(&snapshot->reader, resource->file).byte_count);
    if (resource->skill != NONE) {
        skillrt_skill skill = reader_skill(&snapshot->reader, resource->skill);
        json_put(&json, "name", json_from_string(skill.name));
        json_put(&json, "description", json_from_string(skill.description));
    }
    return json;
}

/* A cursor is the URI that its page begins with, so it outlasts a change of artifact. */
static bool skip_to_cursor(Call *call, ResourceSpan *span) {
    const json_t *cursor = json_object_get(call->params, "cursor");
    if (!cursor || json_is_null(cursor))
        return true;
    Buffer path = {0};
    bool is_valid = uri_add_path(&path, slice_of(json_plain_string(cursor)));
    if (!is_valid)
        call_fail(call, RPC_INVALID_PARAMS, "that is not a cursor from this server");
    span->first = resources_seek(*span, buffer_slice(&path));
    is_valid &= !path.failed;
    buffer_free(&path);
    return is_valid;
}

/* Takes over the items. `rest` is what did not fit. */
static json_t *page_json(const char *key, json_t *items, ResourceSpan rest) {
    json_t *result = json_pack("{so}", key, items);
    if (rest.first != rest.end)
        json_put(&result, "nextCursor", uri_json(rest.first->path));
    return result;
}

static json_t *list_entries(Call *call, const char *key, Describe *describe) {
    ResourceSpan rest = resources_of(call->snapshot);
    if (!skip_to_cursor(call, &rest))
        return NULL;
    json_t *items = json_array();
    for (; rest.first != rest.end; rest.first++) {
        if (rest.first->skill == NONE)
            continue;
        if (json_array_size(items) == PAGE_SIZE)
            break;
        json_push(&items, describe(call->snapshot, rest.first));
    }
    return page_json(key, items, rest);
}

json_t *list_skills(Call *call) {
    return list_entries(call, "skills", entry_json);
}

json_t *list_resources(Call *call) {
    return list_entries(call, "resources", resource_json);
}

json_t *list_resource_templates(Call *call) {
    (void)call;
    return json_pack("{s[]}", "resourceTemplates");
}

static json_t *refuse_uri(Call *call, RpcError code, const char *what, const char *uri) {
    Slice shown = excerpt(slice_of(uri));
    call_fail(call, code, "no %s is served at %.*s", what, SLICE_ARGS(shown));
    json_put(&call->error, "data", json_pack("{so}", "uri", json_from_slice(shown)));
    return NULL;
}

static const Resource *find_resource(Snapshot *snapshot, const char *uri) {
    ResourceSpan all = resources_of(snapshot);
    Buffer path = {0};
    const Resource *found =
        uri_add_path(&path, slice_of(uri)) ? resources_seek(all, buffer_slice(&path)) : all.end;
    if (found == all.end || !slice_equal(found->path, buffer_slice(&path)))
        found = NULL;
    buffer_free(&path);
    return found;
}

json_t *get_skill(Call *call) {
    const char *uri = call_string(call, "uri");
    if (!uri)
        return NULL;
    const Resource *entry = find_resource(call->snapshot, uri);
    if (!entry || entry->skill == NONE)
        return refuse_uri(call, RPC_INVALID_PARAMS, "skill", uri);
    return json_pack("{so}", "skill", entry_json(call->snapshot, entry));
}

json_t *read_resource(Call *call) {
    const char *uri = call_string(call, "uri");
    if (!uri)
        return NULL;
    const Resource *resource = find_resource(call->snapshot, uri);
    if (!resource)
        return refuse_uri(call, call->is_stateless ? RPC_INVALID_PARAMS : RPC_RESOURCE_NOT_FOUND,
                          "file", uri);
    Slice bytes = reader_text(&call->snapshot->reader, SKILLRT_FILE, resource->file, SKILLRT_FULL);
    return json_pack("{s[o]}", "contents", contents_json(resource->path, bytes));
}

/* Describes the file or folder that `rest` begins with, and moves past all of it. */
static json_t *take_child(Snapshot *snapshot, ResourceSpan *rest, size_t folder_size) {
    Slice path = rest->first->path;
    size_t end = folder_size + slice_find_byte(slice_from(path, folder_size), '/');
    if (end == path.size)
        return resource_json(snapshot, rest->first++);
    rest->first = resources_under(*rest, slice_range(path, 0, end + 1)).end;
    return json_pack("{so so ss}", "uri", uri_json(slice_range(path, 0, end)), "name",
                     json_from_slice(slice_range(path, folder_size, end)), "mimeType",
                     "inode/directory");
}

json_t *read_directory(Call *call) {
    const char *uri = call_string(call, "uri");
    if (!uri)
        return NULL;
    Buffer folder = {0};
    uri_add_path(&folder, slice_of(uri));
    buffer_add_byte(&folder, '/');
    size_t folder_size = folder.size;
    ResourceSpan rest = folder.failed
                            ? (ResourceSpan){0}
                            : resources_under(resources_of(call->snapshot), buffer_slice(&folder));
    buffer_free(&folder);
    if (rest.first == rest.end)
        return refuse_uri(call, RPC_INVALID_PARAMS, "directory", uri);
    if (!skip_to_cursor(call, &rest))
        return NULL;
    json_t *children = json_array();
    while (rest.first != rest.end && json_array_size(children) < PAGE_SIZE)
        json_push(&children, take_child(call->snapshot, &rest, folder_size));
    return page_json("resources", children, rest);
}
