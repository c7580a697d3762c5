/* Reads the key `sources` of skillc.yaml. */
#include "compiler/passes/config/settings.h"
#include "compiler/support/path.h"

#define MAX_SOURCE_NAME 64

static const char *string_of(Settings *s, const YamlNode *value) {
    Slice word = word_of(value);
    if (!word.size || slice_find_byte(word, '\0') < word.size)
        reject(s, value, "this must be one line of text");
    return arena_string(s->run->arena, word);
}

/* A token may stand where a URL has its user, so that goes too; but ssh://git@host needs it. */
static const char *without_credentials(Arena *arena, const char *url) {
    Slice whole = slice_of(url);
    size_t start = slice_find(whole, SLICE("://")) + 3;
    if (start > whole.size)
        return url;
    Slice rest = slice_from(whole, start);
    rest.size = slice_find_byte(rest, '?');
    size_t host = slice_find_byte(rest, '/');
    while (host && rest.data[host - 1] != '@')
        host--;
    Slice user = slice_range(rest, 0, host);
    if (slice_starts_with(whole, SLICE("ssh:")) && !slice_contains(user, SLICE(":")))
        return url;
    rest = slice_from(rest, host);
    return arena_format(arena, "%.*s%.*s", (int)start, url, SLICE_ARGS(rest));
}

static void take_location(Settings *s, const YamlNode *value) {
    Mount *mount = s->mount;
    if (mount->location)
        reject(s, value->key, "a source has just one of 'git', 'path' and 'artifact'");
    for (MountKind kind = 0; kind < MOUNT_KIND_COUNT; kind++)
        if (slice_is_any(value->key->text, mount_kind_name(kind)))
            mount->kind = kind;
    mount->location = string_of(s, value);
    mount->shown_location = without_credentials(s->run->arena, mount->location);
}

static void take_ref(Settings *s, const YamlNode *value) {
    const char *ref = s->mount->ref = string_of(s, value);
    if (is_one_of(ref[0], "-+") || strpbrk(ref, " \t\n:~^*?[\\"))
        reject(s, value, "this must be the name of a branch or tag, or a commit's id");
}

static const char *path_inside(Settings *s, const YamlNode *value, const char *fault) {
    const char *written = string_of(s, value);
    const char *path = path_resolve(s->run->arena, SLICE(""), slice_of(written));
    if (!path || written[0] == '/')
        reject(s, value, fault);
    return path ? path : "";
}

static void take_subdir(Settings *s, const YamlNode *value) {
    s->mount->subdir = path_inside(s, value, "this must be a folder inside the source");
}

/* One item may stand without a list around it. */
static const YamlNode *first_item(const YamlNode *value) {
    return value->type == YAML_LIST ? value->first : value;
}

static const YamlNode *next_item(const YamlNode *value, const YamlNode *item) {
    return value->type == YAML_LIST ? item->next : NULL;
}

static void take_names(Settings *s, const YamlNode *value, Strings *names) {
    for (const YamlNode *item = first_item(value); item; item = next_item(value, item))
        for (Slice rest = slice_of(string_of(s, item)); rest.size;)
            PUSH(s->run->arena, *names,
                 arena_string(s->run->arena, slice_trim(slice_take(&rest, ','))));
}

static void take_only(Settings *s, const YamlNode *value) {
    take_names(s, value, &s->mount->only);
    if (!s->mount->only.count)
        reject(s, value, "'only' must name at least one skill");
}

static void take_own_exclude(Settings *s, const YamlNode *value) {
    take_exclude(s, value);
    if (s->run->status == EXIT_OK)
        take_names(s, value, &s->mount->excluded_names);
}

static void take_patches(Settings *s, const YamlNode *value) {
    for (const YamlNode *item = first_item(value); item; item = next_item(value, item))
        PUSH(
            s->run->arena, s->mount->patches,
            path_inside(s, item, "a patch must be a file inside the library, named from its root"));
}

static bool is_source_name(Slice name) {
    for (size_t i = 0; i < name.size; i++)
        if (!ascii_is_alnum(name.data[i]) && !(i && is_one_of(name.data[i], "-_.")))
            return false;
    return name.size && name.size <= MAX_SOURCE_NAME;
}

static void take_source(Settings *outer, const YamlNode *map) {
    static const Key keys[] = {{"git", take_location},
                               {"path", take_location},
                               {"artifact", take_location},
                               {"ref", take_ref},
                               {"subdir", take_subdir},
                               {"only", take_only},
                               {"exclude", take_own_exclude},
                               {"patches", take_patches},
                               {0}};
    Arena *arena = outer->run->arena;
    Mount *mount = NEW(arena, Mount);
    const char *name = map->key->text.data;
    *mount = (Mount){name, arena_format(arena, "@%s", name), .ref = "", .subdir = ""};
    Settings s = *outer;
    s.mount = mount;
    s.exclude = &mount->exclude;
    take_keys(&s, map, keys);
    if (!is_source_name(map->key->text))
        reject(&s, map->key, "a source's name is up to 64 letters, digits, '-', '_' and '.'");
    else if (!mount->location && map->type == YAML_MAP)
        reject(&s, map->key, "this source needs 'git: URL', 'path: DIR' or 'artifact: FILE'");
    else if (*mount->ref && mount->kind != MOUNT_GIT)
        reject(&s, map->key, "only a source with 'git' can have a 'ref'");
    else if (s.run->options.pins != PINS_NO_SOURCES)
        PUSH(arena, s.config->mounts, mount);
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(Mount *const *)a)->name, (*(Mount *const *)b)->name);
}

void take_sources(Settings *s, const YamlNode *map) {
    for (const YamlNode *value = first_of_map(s, map); value; value = value->next)
        take_source(s, value);
    SORT(s->config->mounts, compare_names);
}
