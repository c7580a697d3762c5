/*
 * Walks from SKILL.md through every mention of a file, breadth first, and reports what is left.
 * The graph profile follows only what Markdown names; the others also follow what an agent would
 * find unaided: a folder, a pattern, a name without its extension, a script's imports.
 */
#include "compiler/model/links.h"
#include "compiler/model/names.h"
#include "compiler/passes/check/checks.h"
#include "compiler/support/path.h"
#include "formats/base/sieve.h"

#define MAX_HOPS 2
#define MAX_GUESSED_NAMESAKES 32
#define MAX_BORROWED_PATH 300
#define MAX_ODD_NAMES 64
#define MAX_SCANNED_SCRIPT (1U << 20)

/* Tools and people find these by convention. */
#define UNNAMED_FILES "__init__.py LICENSE LICENSE.txt LICENSE.md NOTICE"
#define SUPPORT_FILES                                                                              \
    "README.md index.md package.json pyproject.toml setup.py setup.cfg tox.ini pytest.ini "        \
    "Pipfile Gemfile environment.yml go.mod go.sum Cargo.toml deno.json composer.json pom.xml "    \
    "Makefile justfile Dockerfile CMakeLists.txt conftest.py __main__.py py.typed"

typedef struct {
    Inspection *in;
    bool is_lenient;
    uint32_t *hops;        /* for each of the skill's files; NONE until it is reached */
    ARRAY(uint32_t) queue; /* the files reached, nearest first */
    uint32_t from;         /* the one being read */
    uint32_t wanted;       /* files that must be reached, and are not yet */
    Map stems;             /* names without extension, and folders' names, to a file that has one */
    Map folders;           /* those whose files have been reached */
    Map lost_folders;      /* to whether one is the cause of the orphans in it */
    Map loadable;          /* those whose files, but for Markdown, have been reached */
    ARRAY(uint32_t) odd;   /* files whose names are not one token */
    bool names_references, names_scripts; /* the folder itself */
} Walk;

static File *file_at(const Walk *walk, uint32_t index) {
    return walk->in->skill->files.items[index];
}

static bool is_test(Slice path) {
    return has_any_word(path, "test tests spec pycache");
}

/* What a package manager, a compiler or a test runner looks for by itself. */
static bool is_for_tooling(Slice name) {
    return slice_is_any(name, SUPPORT_FILES) ||
           slice_is_any(path_extension(name), "lock lockb csproj") ||
           contains_any(name, "-lock. .config. .d.ts tsconfig jsconfig") ||
           (slice_ends_with(name, SLICE(".txt")) && contains_any(name, "requirements constraints"));
}

static bool must_be_reached(const Walk *walk, const File *file) {
    Slice path = slice_of(file->local_path), name = path_name(path);
    if (!file_is_under(file, ON_DEMAND_FOLDERS) || name.data[0] == '.' ||
        slice_is_any(name, UNNAMED_FILES))
        return false;
    return !walk->is_lenient ||
           !(is_for_tooling(name) || (file_is_under(file, "scripts") && is_test(path)));
}

static void reach(Walk *walk, uint32_t index) {
    if (index == NONE || walk->hops[index] != NONE)
        return;
    walk->hops[index] = walk->hops[walk->from] + 1;
    walk->wanted -= must_be_reached(walk, file_at(walk, index));
    PUSH(walk->in->scratch, walk->queue, index);
}

/* After SKILL.md, the files are sorted by path. */
static uint32_t first_file_from(const Walk *walk, Slice local_path) {
    uint32_t low = 1, high = walk->in->skill->files.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (slice_compare(slice_of(file_at(walk, middle)->local_path), local_path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The files whose local paths begin with `prefix`. */
static Range files_from(const Walk *walk, Slice prefix) {
    Range range = {first_file_from(walk, prefix), 0};
    while (
        range.first + range.count < walk->in->skill->files.count &&
        slice_starts_with(slice_of(file_at(walk, range.first + range.count)->local_path), prefix))
        range.count++;
    return range;
}

/* False if no path begins so. */
static bool reach_all(Walk *walk, Slice prefix) {
    uint32_t *count = map_at(walk->in->scratch, &walk->folders, prefix);
    if (*count == NONE) {
        Range range = files_from(walk, prefix);
        *count = range.count;
        for (uint32_t i = 0; i < range.count; i++)
            reach(walk, range.first + i);
    }
    return *count > 0;
}

/* `start` is what stands before the first wildcard; it may hold a stand-in too: `step-N-*.md`. */
static void reach_pattern(Walk *walk, Slice start) {
    Slice folder = path_folder(start);
    if (!reach_all(walk, start) && folder.size)
        reach_all(walk, slice_range(start, 0, folder.size + 1));
}

static void reach_folder(Walk *walk, Slice folder) {
    walk->names_references |= slice_is(folder, "references");
    walk->names_scripts |= slice_is(folder, "scripts");
    if (walk->is_lenient && folder.size && !slice_is_any(folder, ON_DEMAND_FOLDERS))
        reach_all(walk, slice_of(arena_format(walk->in->scratch, "%.*s/", SLICE_ARGS(folder))));
}

static Slice local_path_of(const Walk *walk, const LinkTarget *target) {
    return slice_of(
        path_relative(walk->in->scratch, slice_of(walk->in->skill->path), slice_of(target->path)));
}

static bool reach_target(Walk *walk, const LinkTarget *target) {
    if (!target->entry)
        return false;
    Slice path = local_path_of(walk, target);
    uint32_t index = first_file_from(walk, path);
    if (target->entry->type == ENTRY_FOLDER)
        reach_folder(walk, path);
    else if (index < walk->in->skill->files.count &&
             slice_is(path, file_at(walk, index)->local_path))
        reach(walk, index);
    return true;
}

/* A path that leads nowhere has its own finding, or begins where the skill will be installed. */
static void reach_by_name(Walk *walk, Slice written) {
    uint32_t index = first_file_named(walk->in, path_name(written));
    for (unsigned i = 0; index != NONE && i < MAX_GUESSED_NAMESAKES;
         i++, index = walk->in->namesakes[index])
        reach(walk, index);
}

static void reach_by_stem(Walk *walk, Slice stem) {
    uint32_t index = map_get(&walk->stems, stem);
    if (index == NONE)
        return;
    Slice path = slice_of(file_at(walk, index)->local_path);
    if (slice_starts_with(path_name(path), stem))
        reach_by_name(walk, path);
    else
        reach_folder(walk, path_folder(path));
}

/* A token without one of these is a plain word, and names no file. */
static inline Matches signs_at(const char *text) {
    return (bytes_at(text) - '-' < 3) | (bytes_at(text) == '_');
}

static bool is_in_token(char c) {
    return (int)ascii_is_alnum(c) | (int)is_one_of(c, "-./_");
}

/* Not the end of bold text, nor a tag that closes. */
static bool opens_wildcard(Slice text) {
    return text.size && is_one_of(text.data[0], "*<{[$") && !slice_starts_with(text, SLICE("</")) &&
           (!slice_starts_with(text, SLICE("**")) || slice_starts_with(text, SLICE("**/")));
}

/* Names that are not quite the file's: `api-guide`, or `python -m scripts.report`. */
static void follow_loose_name(Walk *walk, Slice name) {
    Slice last = path_extension(name);
    reach_by_stem(walk, name);
    if (last.size &&
        (slice_is_any(slice_range(name, 0, slice_find_byte(name, '.')), ON_DEMAND_FOLDERS) ||
         slice_contains(last, SLICE("_"))))
        reach_by_stem(walk, last);
    else if (last.size)
        reach_by_name(walk, slice_range(name, 0, name.size - last.size - 1));
}

static void follow_token(Walk *walk, Slice token, Slice after) {
    Inspection *in = walk->in;
    while (token.size && token.data[token.size - 1] == '.')
        token.size--;
    if (!token.size || slice_starts_with(token, SLICE("//")))
        return;
    Slice name = path_name(token);
    bool has_folder = name.size < token.size, is_file = first_file_named(in, name) != NONE;
    if (is_file || has_folder) {
        Slice relative = slice_from(token, token.data[0] == '/');
        LinkTarget target =
            resolve_path(&in->library->tree, in->scratch, file_at(walk, walk->from), relative);
        if (walk->is_lenient && has_folder && target.path && opens_wildcard(after))
            reach_pattern(walk, local_path_of(walk, &target));
        if (target.written.size && reach_target(walk, &target))
            return;
    }
    if (is_file)
        reach_by_name(walk, token);
    else if (walk->is_lenient)
        follow_loose_name(walk, name);
}

static void follow_text(Walk *walk, Slice text) {
    for (size_t at = 0; walk->wanted && (at = sift(text, at, signs_at)) < text.size;) {
        size_t start = at;
        while (start > 0 && is_in_token(text.data[start - 1]))
            start--;
        while (at < text.size && is_in_token(text.data[at]))
            at++;
        if (at - start > 1)
            follow_token(walk, slice_range(text, start, at), slice_from(text, at));
    }
    FOR_EACH (const uint32_t, odd, walk->odd)
        if (walk->hops[*odd] == NONE &&
            slice_contains(text, path_name(slice_of(file_at(walk, *odd)->path))))
            reach(walk, *odd);
}

static void follow_imports(Walk *walk, Slice text) {
    while (text.size && walk->wanted) {
        Slice line = slice_take(&text, '\n');
        if (!has_any_word(line, "import from require source use mod include"))
            continue;
        for (size_t at = 0, start = 0; at <= line.size; at++)
            if (at == line.size ||
                !(ascii_is_alnum(line.data[at]) || is_one_of(line.data[at], "_-"))) {
                reach_by_stem(walk, slice_range(line, start, at));
                start = at + 1;
            }
    }
}

static void follow_marks(Walk *walk, const File *file) {
    FOR_EACH (const Mark, mark, file->markdown.marks) {
        bool is_link = mark->type == MARK_LINK || mark->type == MARK_IMAGE;
        if (!is_link && (mark->type != MARK_CODE_SPAN ||
                         first_file_named(walk->in, path_name(mark->value)) == NONE))
            continue;
        LinkTarget target = resolve_link(&walk->in->library->tree, walk->in->scratch, file, mark);
        if (target.is_local && !reach_target(walk, &target))
            reach_by_name(walk, target.written);
    }
}

/* A stub or a huge bundle does not show what it loads, so nothing that it could is an orphan. */
static void reach_loadable(Walk *walk, const File *script) {
    Slice path = slice_of(script->local_path);
    Slice folder = file_is_under(script, "scripts")
                       ? SLICE("scripts/")
                       : slice_range(path, 0, path_folder(path).size + 1);
    if (!set_add(walk->in->scratch, &walk->loadable, folder.data, folder.size))
        return;
    Range files = files_from(walk, folder);
    for (uint32_t i = files.first; i < files.first + files.count; i++)
        if (!file_is_markdown(file_at(walk, i)))
            reach(walk, i);
}

static void follow_other_file(Walk *walk, const File *file) {
    Slice text = file->text;
    if (text.size && text.size < MAX_SCANNED_SCRIPT && slice_find_byte(text, '\0') == text.size) {
        follow_text(walk, text);
        follow_imports(walk, text);
    } else if (must_be_reached(walk, file) && (!text.size || file_is_under(file, "scripts"))) {
        reach_loadable(walk, file);
    }
}

static void follow_file(Walk *walk, const File *file) {
    if (file_is_markdown(file)) {
        follow_marks(walk, file);
        follow_text(walk, file->text);
    } else if (walk->is_lenient) {
        follow_other_file(walk, file);
    }
}

static void index_file(Walk *walk, uint32_t index) {
    Arena *scratch = walk->in->scratch;
    Slice path = slice_of(file_at(walk, index)->local_path), name = path_name(path);
    Slice extension = path_extension(name), folder = path_name(path_folder(path));
    *map_at(scratch, &walk->stems,
            slice_range(name, 0, name.size - extension.size - (extension.size > 0))) = index;
    if (slice_is_any(name, "__init__.py index.js index.ts mod.rs") && folder.size)
        *map_at(scratch, &walk->stems, folder) = index;
    size_t plain = 0;
    while (plain < name.size && is_in_token(name.data[plain]))
        plain++;
    if (plain < name.size && walk->odd.count < MAX_ODD_NAMES)
        PUSH(scratch, walk->odd, index);
}

static void walk_on(Walk *walk, uint32_t *done) {
    for (; *done < walk->queue.count && walk->wanted; ++*done) {
        walk->from = walk->queue.items[*done];
        follow_file(walk, file_at(walk, walk->from));
    }
}

/* "See references/" leads to all of it; but where files are named, those left out are lost. */
static void reach_unlisted(Walk *walk, Slice folder) {
    Range range = files_from(walk, folder);
    for (uint32_t i = 0; i < range.count; i++)
        if (walk->hops[range.first + i] != NONE)
            return;
    walk->from = 0;
    reach_all(walk, folder);
}

/* The widest folder that holds the orphan and nothing that is reached, narrowed to the orphans. */
static Cause cause_of(Walk *walk, const File *orphan) {
    Arena *arena = &walk->in->worker->arena;
    Slice path = slice_of(orphan->local_path);
    for (size_t end = 0; (end += slice_find_byte(slice_from(path, end), '/') + 1) <= path.size;) {
        uint32_t *is_lost =
            map_at(walk->in->scratch, &walk->lost_folders, slice_range(path, 0, end));
        if (*is_lost == NONE) {
            Range range = files_from(walk, slice_range(path, 0, end));
            Slice first = slice_of(file_at(walk, range.first)->local_path);
            Slice last = slice_of(file_at(walk, range.first + range.count - 1)->local_path);
            Slice subfolder =
                slice_range(first, 0, end + slice_find_byte(slice_from(first, end), '/') + 1);
            *is_lost =
                !(slice_ends_with(subfolder, SLICE("/")) && slice_starts_with(last, subfolder));
            for (uint32_t i = range.first; i < range.first + range.count; i++)
                *is_lost &= walk->hops[i] == NONE;
        }
        if (*is_lost)
            return (Cause){"nothing leads to the files of this folder, so no agent will find them",
                           arena_format(arena, "say in %s when to use %.*s, or delete it",
                                        walk->in->entry->local_path, (int)end, path.data),
                           .path = path_join(arena, slice_of(walk->in->skill->path),
                                             slice_range(path, 0, end - 1))};
    }
    return (Cause){"this folder has files that nothing leads to, so no agent will find them",
                   arena_format(arena, "say in %s when to use each, or delete it",
                                walk->in->entry->local_path),
                   .path = arena_string(arena, path_folder(slice_of(orphan->path)))};
}

static void report_file(Walk *walk, const File *file, uint32_t hops) {
    Inspection *in = walk->in;
    if (hops == NONE) {
        Diagnostic *diagnostic = report_path(
            in->worker, CODE_ORPHAN_FILE, in->skill, file->path,
            "nothing leads from %s to this file, so no agent will find it", in->entry->local_path);
        add_help(in->worker, diagnostic, "say in %s when to use %s, or delete it",
                 in->entry->local_path, file->local_path);
        diagnostic->cause = cause_of(walk, file);
    } else if (file_is_under(file, "references")) {
        add_help(in->worker,
                 report_path(in->worker, CODE_REFERENCE_TOO_FAR, in->skill, file->path,
                             "this reference is %u hops from %s; the limit is %d", hops,
                             in->entry->local_path, MAX_HOPS),
                 "link to it from %s, or from a file that is linked there", in->entry->local_path);
    }
}

static void walk_skill(Walk *walk) {
    Inspection *in = walk->in;
    uint32_t count = in->skill->files.count, done = 0;
    for (uint32_t i = 1; i < count; i++) {
        walk->hops[i] = NONE;
        walk->wanted += must_be_reached(walk, file_at(walk, i));
    }
    if (!walk->wanted)
        return;
    for (uint32_t i = 1; i < count; i++)
        index_file(walk, i);
    PUSH(in->scratch, walk->queue, 0);
    walk_on(walk, &done);
    walk->from = 0;
    FOR_EACH (const File *, file, in->notes->reached)
        reach(walk, first_file_from(walk, slice_of((*file)->local_path)));
    walk_on(walk, &done);
    if (walk->is_lenient && walk->names_references)
        reach_unlisted(walk, SLICE("references/"));
    walk_on(walk, &done);
    if (walk->is_lenient && walk->names_scripts)
        reach_unlisted(walk, SLICE("scripts/"));
    walk_on(walk, &done);
}

/* Only the hops are cached. They depend on what other skills use of this one, too. */
static void walk_or_load(Walk *walk) {
    const Inspection *in = walk->in;
    const Skill *skill = in->skill;
    CacheTable *table = in->checker->walks;
    CacheKey key = skill->key;
    FOR_EACH (const File *, file, in->notes->reached)
        key = cache_key_with(key, slice_of((*file)->local_path));
    walk->hops = (uint32_t *)cache_row(table, skill->index, key).data;
    if (walk->hops)
        return;
    walk->hops = NEW_ARRAY(&in->worker->analysis, uint32_t, skill->files.count);
    walk_skill(walk);
    cache_set_row(table, skill->index, key,
                  (Slice){(const char *)walk->hops, skill->files.count * sizeof *walk->hops});
}

/* A path into another skill, however it begins, has that skill's folder before `references`. */
static void note_borrowed_path(Inspection *in, const File *file, size_t slash) {
    Slice text = file->text;
    size_t start = slash, end = slash;
    while (start > 0 && is_in_token(text.data[start - 1]) && text.data[start - 1] != '/')
        start--;
    while (end < MIN(text.size, slash + MAX_BORROWED_PATH) && is_in_token(text.data[end]))
        end++;
    const Skill *owner =
        resolve_name(in->library, in->skill, slice_range(text, start, slash)).skill;
    const File *used = owner && owner != in->skill
                           ? skill_find_file(owner, slice_range(text, slash + 1,
                                                                end - (text.data[end - 1] == '.')))
                           : NULL;
    note_used(in, used ? used->entry : NULL);
}

static inline Matches folders_at(const char *text) {
    return (bytes_at(text) == '/') & ((bytes_at(text + 8) == '/') | (bytes_at(text + 11) == '/'));
}

void note_borrowed_files(Inspection *in) {
    FOR_EACH (File *, file, in->skill->files) {
        Slice text = (*file)->text;
        for (size_t at = 0; (at = sift(text, at, folders_at)) < text.size; at++)
            if (slice_starts_with(slice_from(text, at), SLICE("/references/")) ||
                slice_starts_with(slice_from(text, at), SLICE("/scripts/")))
                note_borrowed_path(in, *file, at);
    }
}

static void walk_one(Worker *worker, void *context, size_t index) {
    const Checker *checker = context;
    Skill *skill = checker->library->skills.items[index];
    if (!skill->frontmatter || skill->files.count == 1)
        return;
    Inspection in = {&checker->library->config, worker,
                     &worker->scratch,          skill,
                     skill_entry_file(skill),   .library = checker->library,
                     .checker = checker,        .notes = &checker->notes[index]};
    Walk walk = {.in = &in, .is_lenient = !is_strict(in.config)};
    walk_or_load(&walk);
    for (uint32_t i = 1; i < skill->files.count; i++)
        if (walk.hops[i] > MAX_HOPS && must_be_reached(&walk, file_at(&walk, i)))
            report_file(&walk, file_at(&walk, i), walk.hops[i]);
}

static void hand_to_owners(Checker *checker, Files uses) {
    FOR_EACH (const File *, file, uses)
        if (!file_is_entry(*file))
            PUSH(checker->arena, checker->notes[(*file)->skill->index].reached, *file);
}

void check_reachability(Checker *checker) {
    uint32_t count = checker->library->skills.count;
    hand_to_owners(checker, checker->used_by_plugins);
    for (uint32_t i = 0; i < count; i++)
        hand_to_owners(checker, checker->notes[i].uses);
    checker->walks = cache_table_beside(checker->silent, &checker->worker->analysis, "walks");
    pool_run(checker->pool, count, walk_one, checker);
    cache_table_close(checker->walks, &checker->worker->scratch);
}
