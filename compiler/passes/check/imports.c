/* A script's imports of the skill's other files. Packages are not judged. */
#include "compiler/passes/check/checks.h"
#include "compiler/passes/check/missing_paths.h"
#include "compiler/support/path.h"

#define MAX_LINE 400 /* longer ones are a bundler's */
#define JAVASCRIPT "js mjs cjs jsx ts mts cts tsx"

/* What each language adds to a path, after trying it as it is. */
#define JAVASCRIPT_ENDINGS ".js .mjs .cjs .jsx .ts .mts .cts .tsx .d.ts .json .node"
#define PYTHON_ENDINGS ".py .pyi .pyx .so .pyd"

typedef struct {
    Inspection *in;
    const File *file;
} Script;

static const Entry *find(const Script *script, Slice relative, Slice ending) {
    Arena *scratch = script->in->scratch;
    const char *path = path_resolve(
        scratch, path_folder(slice_of(script->file->entry->path)),
        slice_of(arena_format(scratch, "%.*s%.*s", SLICE_ARGS(relative), SLICE_ARGS(ending))));
    const Tree *tree = &script->in->library->tree;
    return path ? tree_find(tree, slice_of(path)) : tree->root; /* above the root, who knows */
}

static bool exists(const Script *script, Slice relative, const char *endings) {
    for (Slice rest = slice_of(endings); rest.size;)
        if (find(script, relative, slice_take(&rest, ' ')))
            return true;
    return find(script, relative, SLICE(""));
}

static void expect(Script *script, Slice written, Slice relative, const char *endings) {
    if (path_is_pattern(relative) || exists(script, relative, endings) ||
        has_any_word(relative, "dist build target generated modules venv env local"))
        return;
    Worker *worker = script->in->worker;
    script->file = with_lines(&worker->arena, script->file);
    add_help(worker,
             report(worker, CODE_MISSING_IMPORT, place_of(script->file, written),
                    "this script loads '%.*s', which does not exist", SLICE_ARGS(written)),
             "add the file to the skill, or mend the path");
}

/* What stands in quotes right after the word, or after the word and a bracket. */
static Slice quoted_after(Slice line, const char *word) {
    Slice rest = slice_from(line, slice_find(line, slice_of(word)) + strlen(word));
    while (rest.size && is_one_of(rest.data[0], " ("))
        rest = slice_from(rest, 1);
    if (!rest.size || !is_one_of(rest.data[0], "\"'"))
        return SLICE("");
    char quote = rest.data[0];
    rest = slice_from(rest, 1);
    Slice quoted = slice_take(&rest, quote);
    return slice_starts_with(slice_trim_start(rest), SLICE("+")) ? SLICE("") : quoted;
}

static void check_javascript(Script *script, Slice line) {
    static const char *const words[] = {"from ", "require(", "import"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        Slice path = quoted_after(line, words[i]), extension = path_extension(path);
        if (!slice_starts_with(path, SLICE("./")) && !slice_starts_with(path, SLICE("../")))
            continue;
        /* TypeScript names the file that it will compile to. */
        Slice stem = slice_range(path, 0, path.size - extension.size - 1);
        if (!contains_any(slice_range(line, 0, slice_find(line, slice_of(words[i]))),
                          "\" ' ` // /*") &&
            !(slice_is_any(extension, JAVASCRIPT) && exists(script, stem, ".ts .mts .cts .tsx")))
            expect(script, path, slice_range(path, 0, slice_find_byte(path, '?')),
                   JAVASCRIPT_ENDINGS);
    }
}

/* `from .a.b import c`; or `from a.b import c`, where `a` is a package beside the script. */
static void check_python(Script *script, Slice line) {
    Slice rest = line, word = slice_take(&rest, ' '), module = slice_take(&rest, ' '),
          names = module;
    if (!slice_is(word, "from") || !slice_starts_with(rest, SLICE("import ")))
        return;
    Buffer path = arena_buffer(script->in->scratch);
    for (; slice_starts_with(names, SLICE(".")); names = slice_from(names, 1))
        buffer_add_string(&path, path.size ? "../" : "./");
    Slice top = slice_range(names, 0, slice_find_byte(names, '.'));
    if (!path.size && slice_is(top, "scripts") &&
        slice_is(path_folder(slice_of(script->file->local_path)), "scripts"))
        buffer_add_string(&path, "../");
    else if (!path.size && !find(script, top, SLICE("/__init__.py")))
        return;
    for (size_t i = 0; i < names.size; i++)
        buffer_add_byte(&path, (char)(names.data[i] == '.' ? '/' : names.data[i]));
    expect(script, module, buffer_slice(&path), PYTHON_ENDINGS);
}

/* `source "$(dirname "$0")/x.sh"`, or the same through a variable named for the script's folder. */
static void check_shell(Script *script, Slice line) {
    Slice rest = line, word = slice_take(&rest, ' '), start = slice_take(&rest, '/');
    bool is_own_folder =
        contains_any(start, "SCRIPT_DIR script_dir") ||
        (slice_contains(start, SLICE("dirname")) && contains_any(start, "$0 BASH_SOURCE"));
    size_t end = 0;
    while (end < rest.size && !is_one_of(rest.data[end], "\" ;\r"))
        end++;
    if (slice_is_any(word, "source .") && is_own_folder && !slice_contains(rest, SLICE("||")))
        expect(script, slice_range(rest, 0, end), slice_range(rest, 0, end), "");
}

static void check_ruby(Script *script, Slice line) {
    Slice path = slice_starts_with(line, SLICE("require_relative"))
                     ? quoted_after(line, "require_relative")
                     : SLICE("");
    if (path.size)
        expect(script, path, path, ".rb .so");
}

static size_t count_of(Slice text, Slice part) {
    size_t count = 0;
    for (size_t at = 0; (at += slice_find(slice_from(text, at), part)) < text.size; at += part.size)
        count++;
    return count;
}

static const struct {
    const char *extensions;
    void (*check_line)(Script *script, Slice line);
    const char *long_quote; /* between two of them stands code that the script only writes out */
    bool skips_indented;    /* such an import is often one that may fail */
} languages[] = {
    {JAVASCRIPT, check_javascript, "`", false},
    {"py", check_python, "\"\"\"", true},
    {"sh bash zsh", check_shell, "EOF", true},
    {"rb", check_ruby, "EOF", true},
};

static void check_script(Script script, size_t language) {
    bool is_quoted = false;
    Slice previous = {0};
    for (Slice rest = script.file->text; rest.size;) {
        Slice line = slice_take(&rest, '\n'), bare = slice_trim(line);
        bool may_fail = (languages[language].skips_indented && bare.data != line.data) ||
                        slice_starts_with(previous, SLICE("try")) ||
                        slice_starts_with(bare, SLICE("try"));
        if (!is_quoted && !may_fail && bare.size && bare.size < MAX_LINE && bare.data[0] != '*')
            languages[language].check_line(&script, bare);
        is_quoted ^= count_of(line, slice_of(languages[language].long_quote)) % 2;
        previous = bare;
    }
}

void check_imports(Inspection *in) {
    FOR_EACH (File *, file, in->skill->files)
        for (size_t i = 0; i < COUNT_OF(languages) && !file_is_markdown(*file); i++)
            if (slice_is_any(path_extension(slice_of((*file)->path)), languages[i].extensions) &&
                file_is_original(*file) && !file_is_sample(*file) &&
                !file_is_under(*file, REFERENCE_FOLDERS))
                check_script((Script){in, *file}, i);
}
