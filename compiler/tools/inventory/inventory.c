/* Walks a skill's frontmatter, fenced blocks and scripts, and keeps the first of each finding. */
#include "compiler/support/path.h"
#include "compiler/syntax/encoding.h"
#include "compiler/tools/inventory/scanner.h"
#include "compiler/tools/package/document.h"

#define MAX_DEPTH 16 /* of one language inside another */
#define MAX_NAME_SIZE 1024
#define MAX_SEARCH_SIZE (64U << 10)

const CapabilityNames capability_names[CAPABILITY_COUNT] = {
    {"programs", "program"},     {"packages", "package"}, {"hosts", "host"},
    {"environment", "variable"}, {"tools", "tool"},
};

Language language_named(Slice name) {
    static const char *const names[] = {
        [LANGUAGE_SHELL] = "bash sh shell zsh ksh dash fish console terminal shell-session",
        [LANGUAGE_POWERSHELL] = "powershell pwsh ps1 psm1 bat batch cmd",
        [LANGUAGE_PYTHON] = "python python2 python3 py ipython",
        [LANGUAGE_JAVASCRIPT] = "javascript js jsx mjs cjs typescript ts tsx mts node deno bun",
        [LANGUAGE_R] = "r rscript",
        [LANGUAGE_OTHER_CODE] = ("ruby rb perl pl php go rust rs java kotlin kt scala groovy swift "
                                 "csharp cs c cpp lua julia jl dart elixir matlab http"),
        [LANGUAGE_DOCKERFILE] = "dockerfile docker containerfile",
        [LANGUAGE_MAKEFILE] = "makefile make mk",
        [LANGUAGE_SETTINGS] = "json jsonc json5 yaml yml toml",
        [LANGUAGE_DOTENV] = "env dotenv",
        [LANGUAGE_REQUIREMENTS] = "requirements",
    };
    for (Language language = LANGUAGE_SHELL; language < COUNT_OF(names); language++)
        if (slice_is_any(name, names[language]))
            return language;
    return LANGUAGE_NONE;
}

void scan(Scanner *scanner, Language language, Slice code) {
    if (language == LANGUAGE_NONE || scanner->depth == MAX_DEPTH ||
        (scanner->depth && scanner->scanned > MAX_DEPTH * scanner->text.size))
        return;
    scanner->scanned += code.size;
    scanner->depth++;
    if (language <= LANGUAGE_POWERSHELL)
        scan_shell(scanner, language, code);
    else if (language <= LANGUAGE_OTHER_CODE)
        scan_code(scanner, language, code);
    else if (language == LANGUAGE_SETTINGS)
        scan_settings(scanner, code);
    else
        scan_lines(scanner, language, code);
    scanner->depth--;
}

static void add_sighting(Scanner *scanner, Sighting sighting) {
    if (!sighting.name.size)
        return;
    sighting.name = slice_range(sighting.name, 0, MAX_NAME_SIZE);
    sighting.offset = (uintptr_t)sighting.name.data - (uintptr_t)scanner->text.data;
    if (sighting.offset >= scanner->text.size) {
        Slice near = slice_range(scanner->text, scanner->anchor, scanner->anchor + MAX_SEARCH_SIZE);
        size_t found = slice_find(near, sighting.name);
        sighting.offset = scanner->anchor + (found < near.size ? found : 0);
    }
    PUSH(scanner->arena, scanner->sightings, sighting);
}

void note(Scanner *scanner, CapabilityKind kind, Slice name) {
    add_sighting(scanner, (Sighting){.kind = kind, .name = name});
}

void note_expansion(Scanner *scanner, Slice variable) {
    add_sighting(scanner, (Sighting){CAPABILITY_VARIABLE, variable, .may_be_local = true});
}

void define_local(Scanner *scanner, Slice variable) {
    *map_at(scanner->arena, &scanner->locals, variable) = 0;
}

void define_function(Scanner *scanner, Slice name) {
    PUSH(scanner->arena, scanner->functions, name);
}

/* A host has no letter case; registries also take _ for -. */
static Slice key_of(Arena *arena, CapabilityKind kind, Slice name) {
    char *key = arena_string(arena, name);
    for (size_t i = 0; i < name.size && (kind == CAPABILITY_PACKAGE || kind == CAPABILITY_HOST);
         i++)
        key[i] = (char)(key[i] == '_' && kind == CAPABILITY_PACKAGE ? '-' : ascii_lower(key[i]));
    return (Slice){key, name.size};
}

bool inventory_has(Arena *arena, const Inventory *inventory, CapabilityKind kind, Slice name) {
    Slice bare = slice_range(name, 0, slice_find_byte(name, '('));
    return map_get(&inventory->keys[kind], key_of(arena, kind, name)) != NONE ||
           (kind == CAPABILITY_TOOL && map_get(&inventory->keys[kind], bare) != NONE);
}

static int compare_sightings(const void *left, const void *right) {
    const Sighting *a = left, *b = right;
    return a->offset != b->offset ? ORDER(a->offset, b->offset) : slice_compare(a->name, b->name);
}

static void keep_sightings(Arena *arena, Scanner *scanner, const char *file, Inventory *inventory) {
    SORT(scanner->sightings, compare_sightings);
    size_t at = 0;
    uint32_t line = 1;
    FOR_EACH (const Sighting, seen, scanner->sightings) {
        Map *keys = &inventory->keys[seen->kind];
        if ((seen->may_be_local && map_get(&scanner->locals, seen->name) != NONE) ||
            map_get(keys, key_of(scanner->arena, seen->kind, seen->name)) != NONE)
            continue;
        for (; at < seen->offset; at++)
            line += scanner->text.data[at] == '\n';
        Slice key = key_of(arena, seen->kind, seen->name);
        Slice name = {arena_string(arena, seen->name), seen->name.size};
        *map_at(arena, keys, key) = 0;
        PUSH(arena, inventory->of[seen->kind],
             (Capability){seen->kind == CAPABILITY_HOST ? key : name, file, line});
    }
}

/* Blanks the > that a quotation puts before each line, so that offsets stay as they are. */
static void blank_quote_marks(char *code, size_t size, size_t depth) {
    for (size_t i = 0, left = depth; i < size; i++) {
        bool is_mark = left && code[i] == '>';
        left = code[i] == '\n' ? depth : is_mark ? left - 1 : code[i] == ' ' ? left : 0;
        if (is_mark)
            code[i] = ' ';
    }
}

static void scan_block(Scanner *scanner, char *text, const Mark *mark) {
    Slice code = slice_range(scanner->text, mark->start, mark->end);
    Slice first = slice_take(&code, '\n'), fence = markdown_strip_containers(first);
    if (!begins(fence, "```") && !begins(fence, "~~~"))
        return;
    size_t quotes = 0;
    for (const char *c = first.data; c < fence.data; c++)
        quotes += *c == '>';
    blank_quote_marks(text + (code.data - text), code.size, quotes);
    code = slice_trim_end(code);
    size_t last = line_start(code, code.size);
    if (slice_starts_with(slice_trim_start(slice_from(code, last)), slice_range(fence, 0, 3)))
        code.size = last;
    Slice label = mark->value;
    skip(&label, "{");
    label = slice_is(label, "!") ? SLICE("sh") : leading(label, "-");
    bool is_plain = !label.size || slice_is_any(label, "text txt plaintext");
    scan(scanner, is_plain ? LANGUAGE_UNLABELLED : language_named(label), code);
    note_mcp_tools(scanner, code);
}

static void scan_markdown(Scanner *scanner, char *text) {
    Document document = parse_document(scanner->arena, scanner->text);
    FOR_EACH (const Mark, mark, document.markdown.marks) {
        Slice before = slice_range(scanner->text, 0, mark->start);
        if (mark->type == MARK_CODE_BLOCK)
            scan_block(scanner, text, mark);
        /* Claude Code runs !`command` as it loads the skill. */
        else if (mark->type == MARK_CODE_SPAN &&
                 (slice_ends_with(before, SLICE(" !`")) || slice_ends_with(before, SLICE("\n!`"))))
            scan(scanner, LANGUAGE_SHELL, slice_range(scanner->text, mark->start, mark->end));
    }
}

static Language language_of_file(const char *path) {
    Slice name = path_name(slice_of(path)), stem = leading(name, "");
    Language language = language_named(path_extension(name));
    if (slice_is_any(stem, "dockerfile containerfile makefile") ||
        (slice_is(stem, "requirements") && slice_is(path_extension(name), "txt")))
        return language_named(stem);
    if (begins(name, ".env"))
        return LANGUAGE_DOTENV;
    bool is_data = !slice_is_any(name, "pyproject.toml mcp.json .mcp.json openai.yaml hooks.json");
    return language == LANGUAGE_SETTINGS && is_data ? LANGUAGE_NONE : language;
}

static void scan_script(Scanner *scanner, Language language) {
    Slice first = scanner->text;
    if (skip(&first, "#!")) {
        first = slice_trim(slice_take(&first, '\n'));
        Slice interpreter = path_name(slice_take(&first, ' '));
        while (first.size && (slice_is(interpreter, "env") || begins(interpreter, "-")))
            interpreter = slice_take(&first, ' ');
        note(scanner, CAPABILITY_PROGRAM, interpreter);
        language = language ? language : language_named(leading(interpreter, ""));
    }
    scan(scanner, language, scanner->text);
}

/* `declared` is NULL for a file that declares nothing. */
static void scan_file(Scanner *scanner, const skillrt_file *file, Slice bytes, json_t *declared) {
    Language language = language_of_file(file->path);
    if (!file->is_markdown && !language && !declared && !begins(bytes, "#!"))
        return;
    Slice decoded = decode_text(scanner->arena, bytes);
    char *text = arena_string(scanner->arena, decoded);
    scanner->text = (Slice){text, decoded.size};
    scan_declarations(scanner, declared);
    if (file->is_markdown)
        scan_markdown(scanner, text);
    else
        scan_script(scanner, language);
}

static Map own_modules(Arena *arena, Reader *reader, skillrt_range files) {
    Map modules = {0};
    for (uint32_t i = 0; i < files.count; i++) {
        Slice path = slice_of(reader_file(reader, files.first + i).path);
        bool is_python = slice_is(path_extension(path), "py");
        while (is_python && path.size)
            *map_at(arena, &modules, leading(slice_take(&path, '/'), "_")) = 0;
    }
    return modules;
}

/* One script may source another, so a function may be called before its file is read. */
static void drop_functions(Arena *arena, Inventory *inventory, const Map *functions) {
    uint32_t kept = 0;
    FOR_EACH (const Capability, program, inventory->of[CAPABILITY_PROGRAM])
        if (map_get(functions, program->name) == NONE)
            inventory->of[CAPABILITY_PROGRAM].items[kept++] = *program;
        else
            *map_at(arena, &inventory->keys[CAPABILITY_PROGRAM], program->name) = NONE;
    inventory->of[CAPABILITY_PROGRAM].count = kept;
}

Inventory take_inventory(Arena *arena, Reader *reader, uint32_t skill) {
    Inventory inventory = {0};
    skillrt_range files = reader_skill(reader, skill).files;
    Map modules = own_modules(arena, reader, files), functions = {0};
    Arena scratch = {.escape = arena->escape};
    for (uint32_t i = 0; i < files.count && reader_ok(reader); i++) {
        skillrt_file file = reader_file(reader, files.first + i);
        json_t *declared = i == 0 ? reader_frontmatter(reader, skill) : NULL;
        Slice bytes = reader_text(reader, SKILLRT_FILE, files.first + i, SKILLRT_FULL);
        if (i && slice_is(path_name(slice_of(file.path)), "package.json"))
            declared = json_loadb(bytes.data, bytes.size, 0, NULL);
        Scanner scanner = {.arena = &scratch, .inventory = &inventory, .modules = &modules};
        scan_file(&scanner, &file, bytes, declared);
        keep_sightings(arena, &scanner, file.path, &inventory);
        FOR_EACH (const Slice, name, scanner.functions)
            *map_at(arena, &functions, slice_of(arena_string(arena, *name))) = 0;
        json_decref(declared);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    drop_functions(arena, &inventory, &functions);
    return inventory;
}

json_t *capability_json(const Capability *capability) {
    return json_pack("{so so sI}", "name", json_from_slice(capability->name), "file",
                     json_from_string(capability->file), "line", (json_int_t)capability->line);
}
