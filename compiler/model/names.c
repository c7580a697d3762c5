#include "compiler/model/names.h"

#include "compiler/support/path.h"
#include "runtime/host/spelling.h"

#define MAX_NAME_SIZE 512
#define ENDING_SIZE 8
#define ENDING_SLOTS (1 << 16)
#define MAX_SUGGESTION_CANDIDATES 256

typedef ARRAY(Skill *) Candidates; /* by path */

typedef struct Names {
    Map by_key; /* lower-case names and trailing paths, to indexes in `lists` */
    ARRAY(Candidates) lists;
    ARRAY(Slice) forward, backward; /* names, sorted from their first and from their last byte */
    bool endings[ENDING_SLOTS];     /* of keys */
} Names;

static uint32_t ending_slot(Slice name) {
    uint32_t ending = 0;
    for (size_t i = name.size - MIN(name.size, ENDING_SIZE); i < name.size; i++)
        ending = ending * 257 + (uint8_t)ascii_lower(name.data[i]);
    return ending * 0x9E3779B1U >> 16;
}

bool could_be_name(const Library *library, Slice word) {
    for (size_t i = word.size - MIN(word.size, ENDING_SIZE); i < word.size; i++)
        if (word.data[i] == ':' || word.data[i] == '$' || word.data[i] == '@')
            return true;
    return library->names->endings[ending_slot(word)];
}

static Slice lowered(Slice name, char *room) {
    for (size_t i = 0; i < name.size; i++)
        room[i] = ascii_lower(name.data[i]);
    return (Slice){room, name.size};
}

static void add_key(Arena *arena, Names *names, Slice key, Skill *skill) {
    names->endings[ending_slot(key)] = true;
    uint32_t *index = map_at(arena, &names->by_key, key);
    if (*index == NONE) {
        *index = names->lists.count;
        PUSH(arena, names->lists, (Candidates){0});
    }
    Candidates *list = &names->lists.items[*index];
    if (!list->count || LAST(*list) != skill)
        PUSH(arena, *list, skill);
}

static int compare_forward(const void *a, const void *b) {
    return slice_compare(*(const Slice *)a, *(const Slice *)b);
}

static int compare_backward(const void *left, const void *right) {
    const Slice *a = left, *b = right;
    for (size_t i = 1; i <= MIN(a->size, b->size); i++)
        if (a->data[a->size - i] != b->data[b->size - i])
            return ORDER((uint8_t)a->data[a->size - i], (uint8_t)b->data[b->size - i]);
    return ORDER(a->size, b->size);
}

/* Only under the keys that no other skill has, which keeps each list in the order of paths. */
static void add_aliases(Arena *arena, Names *names, const Override *override) {
    Slice path = slice_of(override->path);
    for (path = lowered(path, arena_string(arena, path)); path.size; slice_take(&path, '/'))
        if (map_get(&names->by_key, path) == NONE)
            add_key(arena, names, path, override->by);
}

void index_names(Arena *arena, Library *library) {
    Names *names = library->names = NEW(arena, Names);
    FOR_EACH (Skill *, each, library->skills) {
        Skill *skill = *each;
        add_key(arena, names, lowered(skill->name, arena_string(arena, skill->name)), skill);
        Slice path = slice_of(skill->path);
        for (path = lowered(path, arena_string(arena, path)); path.size; slice_take(&path, '/'))
            add_key(arena, names, path, skill);
        if (skill->mount) { /* @acme/pdf, however deep it lies in its source */
            char *id = path_join(arena, slice_of(skill->mount->folder), skill->name);
            const Entry *holder = tree_find(&library->tree, slice_of(id));
            if (!holder || !holder->skill) /* a real id goes first */
                add_key(arena, names, lowered(slice_of(id), id), skill);
        }
        PUSH(arena, names->forward, skill->name);
        PUSH(arena, names->backward, skill->name);
    }
    FOR_EACH (const Override, override, library->overrides)
        add_aliases(arena, names, override);
    SORT(names->forward, compare_forward);
    SORT(names->backward, compare_backward);
}

static unsigned shared_folders(const Skill *a, const Skill *b) {
    unsigned shared = 0;
    Slice left = slice_of(a->path), right = slice_of(b->path);
    while (left.size && right.size && slice_equal(slice_take(&left, '/'), slice_take(&right, '/')))
        shared++;
    return shared;
}

bool are_neighbours(const Skill *a, const Skill *b) {
    return shared_folders(a, b) > 0 ||
           slice_equal(path_folder(slice_of(a->path)), path_folder(slice_of(b->path)));
}

/* Paths are sorted, so the nearest candidates lie beside the place where `from` would stand. */
static Resolution nearest(const Candidates *list, const Skill *from) {
    uint32_t low = 0;
    for (uint32_t high = list->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (list->items[middle]->index < from->index)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < list->count && list->items[low] == from)
        return (Resolution){list->items[low], NULL};
    Resolution best = {0};
    unsigned most = 0;
    for (uint32_t i = low - MIN(low, 2); i < MIN(low + 2, list->count); i++) {
        unsigned shared = shared_folders(from, list->items[i]);
        if (!best.skill || shared > most)
            best = (Resolution){list->items[i], NULL};
        else if (shared == most && !best.rival)
            best.rival = list->items[i];
        most = MAX(most, shared);
    }
    return best;
}

static const Candidates *candidates_for(const Names *names, Slice key) {
    uint32_t index = map_get(&names->by_key, key);
    return index == NONE ? NULL : &names->lists.items[index];
}

/* A plugin's name settles a tie, if it is one of the folders above just one of the two. */
static Resolution prefer_plugin(Resolution found, Slice plugin) {
    bool in_plugin[2] = {false, false};
    for (size_t i = 0; found.rival && i < 2; i++)
        for (Slice rest = slice_of((i ? found.rival : found.skill)->path); rest.size;)
            in_plugin[i] |= slice_equal_caseless(slice_take(&rest, '/'), plugin);
    if (in_plugin[0] == in_plugin[1])
        return found;
    return (Resolution){in_plugin[0] ? found.skill : found.rival, NULL};
}

Resolution resolve_name(const Library *library, const Skill *from, Slice name) {
    char room[MAX_NAME_SIZE];
    if (name.size > sizeof room)
        return (Resolution){0};
    Slice key = lowered(name, room), plugin = {0};
    const Candidates *list = candidates_for(library->names, key);
    if (!list && slice_find_byte(key, ':') < key.size) {
        plugin = slice_take(&key, ':');
        list = candidates_for(library->names, key);
    }
    return list ? prefer_plugin(nearest(list, from), plugin) : (Resolution){0};
}

/* A slip leaves the start or the end of a name whole, so its neighbours in the two orders are the
 * candidates. That keeps a library full of slips from taking quadratic time. */
static void offer_neighbours(Guess *guess, const Slice *sorted, uint32_t count,
                             int (*compare)(const void *, const void *)) {
    uint32_t low = 0, reach = MAX_SUGGESTION_CANDIDATES / 4;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare(&sorted[middle], &guess->written) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (uint32_t i = low - MIN(low, reach); i < MIN(low + reach, count); i++)
        guess_offer(guess, sorted[i]);
}

Slice suggest_skill(const Library *library, Slice name) {
    const Names *names = library->names;
    Guess guess = guess_begin(name);
    offer_neighbours(&guess, names->forward.items, names->forward.count, compare_forward);
    offer_neighbours(&guess, names->backward.items, names->backward.count, compare_backward);
    return guess.best;
}

void help_find_skill(const Library *library, Worker *worker, Diagnostic *diagnostic, Slice name) {
    Slice guess = suggest_skill(library, path_name(name));
    if (guess.size)
        add_help(worker, diagnostic, "did you mean '%.*s'?", SLICE_ARGS(guess));
    else if (library->skills.count == 1 && !library->skills.items[0]->folder.size)
        add_help(
            worker, diagnostic,
            "this skill was read alone; name its library with --root, or put a skillc.yaml there");
    else
        add_help(worker, diagnostic, "add that skill to the library, or remove its name");
}

Skill *resolve_declared_name(const Library *library, Worker *worker, Place place, Slice name,
                             Code unknown) {
    Resolution found = resolve_name(library, place.file->skill, name);
    if (found.rival) {
        add_help(worker,
                 report(worker, CODE_AMBIGUOUS_TARGET, place,
                        "'%.*s' could be %s or %s, so no edge is made", SLICE_ARGS(name),
                        found.skill->path, found.rival->path),
                 "write enough of its path to tell them apart");
        return NULL;
    }
    if (!found.skill && unknown != CODE_COUNT)
        help_find_skill(
            library, worker,
            report(worker, unknown, place, "there is no skill '%.*s'", SLICE_ARGS(name)), name);
    return found.skill;
}
