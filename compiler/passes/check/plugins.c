/* The plugins that skills ship in: each path in a manifest, or behind the plugin's root, is there.
 */
#include "compiler/model/yaml_findings.h"
#include "compiler/passes/check/missing_paths.h"
#include "compiler/support/path.h"
#include "runtime/host/json.h"

#define PATH_KEYS "skills commands agents hooks mcpServers lspServers outputStyles rules apps"

typedef struct {
    Checker *checker;
    const File *file;
    bool is_for_claude;
    uint32_t near; /* where the entry that is being read begins */
} Reading;

/* A file outside the skills is read only for this check. NULL if it cannot be. */
static File *read_entry(const Checker *checker, Entry *entry) {
    const Library *library = checker->library;
    Content content =
        source_read(&library->tree, checker->arena, entry, library->config.limits.markdown_size);
    File file = {.skill = entry_skill(entry),
                 .path = entry->path,
                 .local_path = entry->path,
                 .entry = entry,
                 .flags = content.executable ? FILE_EXECUTABLE : 0U,
                 .is_readable = true,
                 .bytes = content.bytes};
    bool is_stub = !content.bytes.size && checker->has_only_markdown;
    return content.outcome == READ_OK && !is_stub ? decoded_copy(checker->arena, &file) : NULL;
}

static bool is_in_own_skill(Worker *worker, const Tree *tree, const File *file, Slice written) {
    const char *path =
        file->skill ? path_resolve(&worker->scratch, slice_of(file->skill->path), written) : NULL;
    return path && tree_find(tree, slice_of(path));
}

static void report_missing(Worker *worker, const Tree *tree, Place place, Slice written,
                           const char *path) {
    if (path && path_is_explained(tree, slice_of(path)))
        return;
    Diagnostic *diagnostic =
        report(worker, CODE_BROKEN_PLUGIN_PATH, place,
               path ? "the plugin has no '%.*s'"
                    : "'%.*s' lies outside the plugin, and is not installed with it",
               SLICE_ARGS(written));
    Slice name = path_name(slice_of(path));
    const Entry *folder = path ? tree_find(tree, path_folder(slice_of(path))) : NULL;
    const Entry *meant = folder ? nearest_child(folder, name) : NULL;
    if (meant)
        add_help(worker, diagnostic, "did you mean '%.*s'?", SLICE_ARGS(meant->name));
    else if (is_in_own_skill(worker, tree, place.file, written))
        add_help(worker, diagnostic, "the skill has it; write the path from the skill's folder");
    else
        add_help(worker, diagnostic, "add it to the plugin, or remove what points at it");
    if (meant && slice_equal_caseless(meant->name, name) &&
        slice_ends_with(place_text(place), name))
        diagnostic->fix = (Fix){
            FIX_REPLACE, {place.file, place.end - (uint32_t)name.size, place.end}, meant->name};
}

/* Manifests */

/* Where the quoted string stands as the key's value, or in its list; else the text's size. */
static size_t find_value(Slice text, size_t at, Slice key, Slice value) {
    while ((at += slice_find(slice_from(text, at), key) + key.size) < text.size) {
        Slice rest = slice_trim_start(slice_from(text, at));
        if (!slice_starts_with(rest, SLICE(":")))
            continue;
        rest = slice_trim_start(slice_from(rest, 1));
        rest = slice_range(
            rest, 0, slice_starts_with(rest, SLICE("[")) ? slice_find_byte(rest, ']') : value.size);
        if (slice_contains(rest, value))
            return (size_t)(rest.data - text.data) + slice_find(rest, value);
    }
    return text.size;
}

/* Jansson keeps no places. One that is not found, for its escapes, is the top of the file. */
static Place place_of_value(const Reading *manifest, Slice key, const char *value) {
    Arena *arena = manifest->checker->arena;
    Slice text = manifest->file->text;
    size_t at =
        find_value(text, manifest->near, slice_of(arena_format(arena, "\"%.*s\"", SLICE_ARGS(key))),
                   slice_of(arena_format(arena, "\"%s\"", value)));
    return at < text.size
               ? place_of(manifest->file, slice_range(text, at + 1, at + 1 + strlen(value)))
               : (Place){manifest->file, 0, 0};
}

static Diagnostic *refuse(const Reading *manifest, Place place, const char *message,
                          const char *help) {
    Worker *worker = manifest->checker->worker;
    Diagnostic *diagnostic = report(worker, CODE_INVALID_MANIFEST, place, "%s", message);
    add_help(worker, diagnostic, "%s", help);
    return diagnostic;
}

static const Entry *check_path(const Reading *manifest, Slice root, Place place,
                               const char *written, bool needs_dot) {
    Checker *checker = manifest->checker;
    if (path_is_pattern(slice_of(written)) || strchr(written, ':'))
        return NULL;
    const char *inner =
        *written == '/' ? NULL : path_resolve(checker->arena, SLICE(""), slice_of(written));
    const char *path = inner ? path_resolve(checker->arena, root, slice_of(inner)) : NULL;
    const Entry *entry = path ? tree_find(&checker->library->tree, slice_of(path)) : NULL;
    if (!entry) {
        report_missing(checker->worker, &checker->library->tree, place, slice_of(written), path);
    } else if (needs_dot && manifest->is_for_claude && strcmp(written, ".") != 0 &&
               strncmp(written, "./", 2) != 0) {
        Diagnostic *diagnostic =
            refuse(manifest, place, "Claude Code refuses a path that does not begin with './'",
                   "put './' before it");
        if (place.end)
            diagnostic->fix =
                (Fix){FIX_REPLACE, {place.file, place.start, place.start}, SLICE("./")};
    }
    return entry;
}

static bool holds_a_skill(const Entry *entry) {
    FOR_EACH (Entry *const, child, entry->children)
        if (slice_is_any((*child)->name, ENTRY_FILE_NAME) || (*child)->type == ENTRY_SYMLINK ||
            (*child)->type == ENTRY_SUBMODULE || holds_a_skill(*child))
            return true;
    return false;
}

static void check_part(const Reading *manifest, Slice root, Slice key, const char *written) {
    if (!written)
        return;
    Place place = place_of_value(manifest, key, written);
    const Entry *entry = check_path(manifest, root, place, written, true);
    if (!entry)
        return;
    if (slice_is(key, "skills") && entry->type == ENTRY_FOLDER && !holds_a_skill(entry))
        add_help(manifest->checker->worker,
                 report(manifest->checker->worker, CODE_BROKEN_PLUGIN_PATH, place,
                        "there is no " ENTRY_FILE_NAME " under '%s'", written),
                 "name a skill's folder, or the folder that holds the skills");
    else if (manifest->is_for_claude && slice_is(key, "agents") && entry->type == ENTRY_FOLDER)
        refuse(manifest, place, "Claude Code refuses a folder under 'agents'",
               "list each agent's Markdown file, or remove the key to load all of agents/");
    else if (manifest->is_for_claude && slice_is(key, "hooks") &&
             strcmp(entry->path,
                    path_join(manifest->checker->arena, root, SLICE("hooks/hooks.json"))) == 0)
        refuse(manifest, place,
               "Claude Code loads hooks/hooks.json by itself, and fails when it is named again",
               "remove this path");
}

static void check_parts(const Reading *manifest, Slice root, const json_t *plugin) {
    for (Slice keys = SLICE(PATH_KEYS); keys.size;) {
        Slice key = slice_take(&keys, ' ');
        const json_t *value = json_object_get(plugin, arena_string(manifest->checker->arena, key));
        check_part(manifest, root, key, json_plain_string(value));
        for (size_t i = 0; i < json_array_size(value); i++)
            check_part(manifest, root, key, json_plain_string(json_array_get(value, i)));
    }
}

/* Hooks and servers that stand in a marketplace's entry have that entry's source for their root. */
static void check_inline_paths(const Reading *manifest, Slice root, const json_t *plugin) {
    Checker *checker = manifest->checker;
    Buffer entry = arena_buffer(checker->arena);
    json_add(&entry, plugin);
    Slice text = slice_from(manifest->file->text, manifest->near);
    for (Slice rest = buffer_slice(&entry), path; (path = take_plugin_path(&rest)).size;) {
        size_t at = slice_find(text, path);
        check_path(manifest, root, place_of(manifest->file, slice_range(text, at, at + path.size)),
                   arena_string(checker->arena, path), false);
    }
}

/* A plugin from another repository has a map for its source, and is not here to be checked. */
static void check_marketplace(Reading *manifest, Slice root, const json_t *document) {
    const json_t *plugins = json_object_get(document, "plugins");
    const char *base =
        json_plain_string(json_object_get(json_object_get(document, "metadata"), "pluginRoot"));
    const char *under = base ? path_resolve(manifest->checker->arena, root, slice_of(base)) : NULL;
    uint32_t after_last = 0; /* source, since several plugins may have the same */
    for (size_t i = 0; i < json_array_size(plugins); i++) {
        const json_t *plugin = json_array_get(plugins, i);
        const char *source = json_plain_string(json_object_get(plugin, "source"));
        if (!source)
            continue;
        manifest->near = after_last;
        Place place = place_of_value(manifest, SLICE("source"), source);
        after_last = MAX(after_last, place.end);
        manifest->near +=
            (uint32_t)slice_find_byte(slice_from(manifest->file->text, manifest->near), '{');
        const char *direct = path_resolve(manifest->checker->arena, root, slice_of(source));
        bool is_under =
            under && !(direct && tree_find(&manifest->checker->library->tree, slice_of(direct)));
        const Entry *folder =
            check_path(manifest, is_under ? slice_of(under) : root, place, source, !base);
        if (folder && folder->type == ENTRY_FOLDER) {
            check_parts(manifest, slice_of(folder->path), plugin);
            check_inline_paths(manifest, slice_of(folder->path), plugin);
        }
    }
}

static void check_json(Checker *checker, const File *file, bool is_manifest) {
    const Entry *folder = file->entry->parent;
    Reading manifest = {checker, file, .is_for_claude = slice_is(folder->name, ".claude-plugin")};
    json_error_t error;
    json_t *document =
        json_loadb(file->text.data, file->text.size, JSON_DECODE_INT_AS_REAL, &error);
    if (!document)
        refuse(&manifest, line_place_at(file, (uint32_t)MAX(error.position, 1) - 1),
               arena_format(checker->arena,
                            "this is not valid JSON, so the plugin does not load: %s", error.text),
               "look for a comma too many or too few; JSON has no comments");
    else if (is_manifest && !json_plain_string(json_object_get(document, "name")))
        refuse(&manifest, line_place_at(file, 0),
               "this manifest has no 'name', so the host refuses it",
               "add one, in lower case with hyphens");
    if (is_manifest && slice_is(file->entry->name, "plugin.json"))
        check_parts(&manifest, slice_of(folder->parent->path), document);
    else if (is_manifest)
        check_marketplace(&manifest, slice_of(folder->parent->path), document);
    json_decref(document);
}

/* Paths behind the plugin's root */

/* Whether a hook's or a server's "command" begins with the path, and so names no interpreter. */
static bool is_run_directly(const File *file, Slice written) {
    Slice before = slice_range(file->text, 0, place_of(file, written).start);
    while (before.size && before.data[before.size - 1] != '$')
        before.size--;
    while (before.size && is_one_of(before.data[before.size - 1], "$\"\\: "))
        before.size--;
    return slice_ends_with(before, SLICE("\"command"));
}

static void check_program(Checker *checker, Place place, Entry *entry) {
    const File *script = entry->type == ENTRY_FILE ? read_entry(checker, entry) : NULL;
    if (script && !entry->file)
        check_script_endings_of(checker->worker, script);
    if (script && !(script->flags & FILE_EXECUTABLE) &&
        is_run_directly(place.file, place_text(place)))
        report_not_executable(checker->worker, place, script);
}

/* A fence of JSON or the like shows what the reader is to write in a plugin of their own. */
static bool is_example(const File *file, uint32_t at) {
    const Mark *code = code_at(file, at);
    Slice before = line_before(file, at);
    return (code && code->type == MARK_CODE_BLOCK &&
            slice_is_any(code->value, "json jsonc yaml yml markdown md")) ||
           contains_any(before, "e.g. xample mkdir") ||
           contains_any(slice_from(before, before.size - MIN(before.size, 28)), ">");
}

/* Returns the entry, or NULL. Each missing path is told once in a file. */
static Entry *check_root_path(Worker *worker, const Tree *tree, Map *told, const File *file,
                              Slice written) {
    LinkTarget target = resolve_plugin_path(tree, &worker->scratch, file->entry, written);
    if (target.is_local && !target.entry && !path_is_pattern(written) &&
        !is_example(file, place_of(file, written).start) &&
        !has_any_word(written, "dist build modules venv") &&
        set_add(&worker->scratch, told, written.data, written.size))
        report_missing(worker, tree, place_of(with_lines(&worker->arena, file), written), written,
                       target.path);
    return target.entry;
}

void check_plugin_paths(Inspection *in) {
    FOR_EACH (File *, file, in->skill->files) {
        Map told = {0};
        if (file_is_instructions(*file))
            for (Slice rest = (*file)->text, path; (path = take_plugin_path(&rest)).size;)
                check_root_path(in->worker, &in->library->tree, &told, *file, path);
    }
}

static bool is_manifest(const Entry *entry) {
    return slice_is_any(entry->name, "plugin.json marketplace.json") &&
           slice_is_any(entry->parent->name, MANIFEST_FOLDERS);
}

/* A command, an agent, or the settings of hooks and servers, in a plugin that has a manifest. */
static bool is_plugin_part(const Entry *entry) {
    bool is_config = slice_ends_with(entry->name, SLICE(".json")) &&
                     has_any_word(entry->name, "hooks mcp lsp") &&
                     !has_any_word(slice_of(entry->path), "test tests fixtures example examples");
    bool is_listed = is_config;
    if (!is_config && !path_is_markdown(entry->name))
        return false;
    for (const Entry *folder = entry->parent; folder; folder = folder->parent) {
        if (folder->skill && folder->parent)
            return false;
        if (is_listed && manifest_folder(folder))
            return true;
        is_listed |= slice_is_any(folder->name, "commands agents");
    }
    return false;
}

/* Other links of a command or an agent may well be for the document that it writes. */
static void check_links_of_part(Checker *checker, const File *file) {
    const Tree *tree = &checker->library->tree;
    Markdown markdown = {0};
    markdown_parse(checker->arena, &checker->worker->scratch, file->text, 0, &markdown,
                   &(MarkdownRefusal){0});
    FOR_EACH (const Mark, mark, markdown.marks) {
        Slice written = slice_range(mark->value, 0, slice_find_byte(mark->value, '#')),
              rest = written;
        if (mark->type != MARK_LINK || path_is_pattern(written) || contains_any(written, "%") ||
            !slice_is_any(slice_take(&rest, '/'), ".. skills agents commands references"))
            continue;
        const char *path =
            path_resolve(checker->arena, slice_of(file->entry->parent->path), written);
        if (path && !tree_find(tree, slice_of(path)) &&
            !resolve_plugin_path(tree, checker->arena, file->entry, written).entry)
            report_missing(checker->worker, tree, (Place){file, mark->start, mark->end}, written,
                           path);
    }
}

static void check_plugin_file(Checker *checker, const File *file) {
    if (path_is_markdown(file->entry->name))
        check_links_of_part(checker, file);
    else
        check_json(checker, file, is_manifest(file->entry));
    if (slice_is(file->entry->name, "marketplace.json")) /* each of its plugins has another root */
        return;
    Map told = {0};
    for (Slice rest = file->text, path; (path = take_plugin_path(&rest)).size;) {
        Entry *entry = check_root_path(checker->worker, &checker->library->tree, &told, file, path);
        if (entry && !path_is_markdown(entry->name))
            check_program(checker, place_of(file, path), entry);
        if (entry && entry->file)
            PUSH(checker->arena, checker->used_by_plugins, entry->file);
    }
}

void check_plugins(Checker *checker) {
    FOR_EACH (Entry *const, entry, checker->library->tree.entries) {
        bool is_wanted = (*entry)->type == ENTRY_FILE && !(*entry)->is_leftover &&
                         (is_manifest(*entry) || is_plugin_part(*entry));
        const File *file = is_wanted ? read_entry(checker, *entry) : NULL;
        if (file)
            check_plugin_file(checker, file);
    }
}
