/* What one shell command runs, installs, reaches and sets. */
#include "compiler/support/path.h"
#include "compiler/tools/inventory/scanner.h"

#define OPENING_WORDS "if then elif else do while until ! { time exec builtin eval $"
#define BUILT_INS                                                                                  \
    "echo printf cd pushd popd set unset shift exit return break continue test true false fi "     \
    "done esac case source alias trap wait type ulimit umask shopt let hash jobs fg bg disown "    \
    "compgen import history end deactivate write-host write-output write-error write-warning "     \
    "write-verbose"
#define DEFINING_WORDS "for select read readarray mapfile local declare typeset readonly getopts"
#define ENGLISH_WORDS "the a an and or of to is are with that this your you in on for it be from"

/* These show a line to be a command where no label says that it is one. */
#define WELL_KNOWN_PROGRAMS                                                                        \
    "python python3 pip pip3 pipx uv uvx poetry conda mamba pytest node npm npx pnpm yarn bun "    \
    "deno git gh docker kubectl helm terraform az aws gcloud curl wget ssh scp rsync sudo apt "    \
    "apt-get brew choco winget cargo dotnet mvn gradle cmake bash sh chmod mkdir rm cp mv ls cat " \
    "grep sed awk jq tar unzip ffmpeg Rscript psql export"

typedef struct {
    const char *programs;
    const char *verbs;         /* one of which must come first; NULL if there is none */
    const char *value_options; /* those that take the next word */
    enum {
        OPERANDS_PACKAGES,
        OPERANDS_PACKAGE, /* only the first */
        OPERANDS_COMMAND,
        OPERANDS_HOST,  /* the first */
        OPERANDS_PATHS, /* some may be HOST:PATH */
    } operands;
} Usage;

#define PIP_OPTIONS                                                                                \
    "-r -c -e -i -f -t -p --requirement --index --index-url --extra-index-url --find-links "       \
    "--target --python --no-binary --only-binary --trusted-host --group --extra --platform"
#define DOCKER_OPTIONS                                                                             \
    "-v -e -p -w -u -m --name --env --volume --mount --gpus --network --net --platform --user "    \
    "--entrypoint --workdir --env-file --shm-size --runtime --ipc --memory --cpus --restart"

static const Usage usages[] = {
    {"pip pip3 pipx uv poetry pdm pipenv pixi", "install add", PIP_OPTIONS, OPERANDS_PACKAGES},
    {"conda mamba micromamba", "install create", "-c -n -p -f --channel --name --prefix --file",
     OPERANDS_PACKAGES},
    {"npm pnpm yarn bun deno", "install i add", "-w --workspace --filter --prefix --registry",
     OPERANDS_PACKAGES},
    {"apt apt-get dnf yum zypper apk brew port snap choco winget scoop gem tlmgr", "install add",
     "-t -v --version --source", OPERANDS_PACKAGES},
    {"cargo go composer dotnet", "install add get require",
     "-v --version --features --path --git --source", OPERANDS_PACKAGES},
    {"Install-Module", NULL, "-Scope -Repository", OPERANDS_PACKAGE},
    {"npx bunx pnpx uvx", NULL, "--python", OPERANDS_PACKAGE},
    {"pnpm yarn pipx npm", "dlx exec", "", OPERANDS_PACKAGE},
    {"pipx", "run", "", OPERANDS_PACKAGE},
    {"docker podman", "run pull", DOCKER_OPTIONS, OPERANDS_PACKAGE},
    {"uv poetry pdm pipenv conda mamba bundle", "run exec",
     "-n -p --with --python --project --directory --extra --group --env-file", OPERANDS_COMMAND},
    {"sudo doas env nohup nice timeout xargs watch stdbuf command", NULL, "-u -n -I -P -L -d -s -k",
     OPERANDS_COMMAND},
    {"ssh sftp ping nc telnet dig nslookup", NULL, "-i -p -l -o -L -R -D -F -J -c", OPERANDS_HOST},
    {"curl wget", NULL,
     "-o -d -H -X -u -F -T -A -b -c -w -K -P --output --data --header --data-binary --upload-file "
     "--cacert --cert --key",
     OPERANDS_HOST},
    {"scp rsync git", NULL, "", OPERANDS_PATHS},
};

static Words words_from(Words words, uint32_t first) {
    first = MIN(first, words.count);
    return (Words){first ? words.items + first : words.items, words.count - first, 0};
}

/* X=${X:-default} takes X from the environment; any other assignment makes X the script's own. */
static void note_assignment(Scanner *scanner, Slice word, bool is_exported) {
    Slice name = leading(word, "_"), value = unquoted(slice_from(word, name.size + 1));
    bool has_default =
        (skip(&value, "${") || skip(&value, "$")) && slice_equal(leading(value, "_"), name);
    if (!is_exported && !has_default)
        define_local(scanner, name);
    else if (is_variable_name(name))
        note(scanner, CAPABILITY_VARIABLE, name);
}

static bool is_cmdlet(Slice word) {
    size_t dash = slice_find_byte(word, '-');
    return dash + 1 < word.size && ascii_is_upper(word.data[0]) &&
           ascii_is_upper(word.data[dash + 1]);
}

static bool is_sentence(Words words) {
    uint32_t english = 0;
    FOR_EACH (const Slice, word, words) {
        if (begins(*word, "-") || slice_contains(*word, SLICE("/")))
            return false;
        english += slice_is_any(*word, ENGLISH_WORDS);
    }
    Slice first = words.items[0];
    bool is_capitalised = ascii_is_upper(first.data[0]) && !is_cmdlet(first) &&
                          !slice_is_any(first, WELL_KNOWN_PROGRAMS) && !path_extension(first).size;
    return is_capitalised || english >= 3 || slice_is_any(first, ENGLISH_WORDS) ||
           (words.count > 1 && slice_is_any(words.items[1], "= == :"));
}

/* A path that stands alone is more often a file that the text is about. */
static bool is_path_of_program(Slice path) {
    return slice_find_byte(path, '/') == path.size || begins(path, "./") ||
           slice_contains(path, SLICE("bin/")) || language_named(path_extension(path));
}

/* As it is listed: without a variable that holds its folder. Empty if it is no program. */
static Slice program_name(Words words) {
    Slice word = words.count ? words.items[0] : SLICE("");
    if (word.size && is_one_of(word.data[0], "${<\"")) {
        word = slice_from(word, slice_find_byte(word, '/') + 1);
    } else if (!is_path_of_program(word) && (words.count == 1 || !path_folder(word).size)) {
        return SLICE("");
    }
    (void)(skip(&word, "./") || skip(&word, ".\\") || skip(&word, "\\"));
    bool is_name = word.size && leading(word, "._-+/~\\").size == word.size &&
                   !is_one_of(word.data[0], "-+") && leading(path_name(word), "_").size &&
                   !is_one_of(word.data[word.size - 1], "./") &&
                   (!ascii_is_digit(word.data[0]) || ascii_is_letter(word.data[word.size - 1])) &&
                   !slice_is_any(path_extension(word), "md txt json yaml yml toml csv html");
    return is_name ? word : SLICE("");
}

/* Moves to the next word that is no option or option's value. */
static bool next_operand(Scanner *scanner, Words *words, const char *value_options) {
    while (words->count && begins(words->items[0], "-")) {
        if (slice_is(words->items[0], "--with") && words->count > 1)
            note_package(scanner, words->items[1]);
        *words = words_from(*words, slice_is_any(words->items[0], value_options) ? 2 : 1);
    }
    return words->count > 0;
}

static bool accept_verb(Scanner *scanner, const Usage *usage, Words *words) {
    if (!usage->verbs)
        return true;
    while (next_operand(scanner, words, usage->value_options) &&
           slice_is_any(words->items[0], "pip tool global"))
        *words = words_from(*words, 1);
    bool has_verb = words->count && slice_is_any(words->items[0], usage->verbs);
    *words = words_from(*words, 1);
    return has_verb;
}

static void note_remote_path(Scanner *scanner, Slice word) {
    Slice after = slice_from(word, leading(word, "._-@").size);
    bool has_user = slice_find_byte(word, '@') < word.size - after.size;
    if (has_user && begins(after, ":"))
        note_host(scanner, word);
}

/* Returns the command that the operands are, if they are one. */
static Words note_operands(Scanner *scanner, const Usage *usage, Words words) {
    for (; next_operand(scanner, &words, usage->value_options); words = words_from(words, 1)) {
        Slice word = words.items[0];
        if (usage->operands == OPERANDS_COMMAND && !(word.size && ascii_is_digit(word.data[0])))
            return words;
        if (usage->operands == OPERANDS_PATHS)
            note_remote_path(scanner, word);
        else if (usage->operands == OPERANDS_HOST && !slice_contains(word, SLICE("://")))
            note_host(scanner, word);
        else if (usage->operands <= OPERANDS_PACKAGE && !slice_is_any(word, "package or"))
            note_package(scanner, word);
        if (usage->operands == OPERANDS_PACKAGE || usage->operands == OPERANDS_HOST)
            break;
    }
    return (Words){0};
}

/* Returns the command that this one runs in turn, if any. */
static Words note_arguments(Scanner *scanner, Slice program, Words words) {
    Language language = language_named(leading(program, ""));
    for (uint32_t i = 0; i + 1 < words.count; i++) {
        if (i < 3 && slice_is_any(words.items[i], "-c -e -lc -Command"))
            scan(scanner, language, words.items[i + 1]);
        if (slice_is(program, "find") && slice_is_any(words.items[i], "-exec -execdir"))
            return words_from(words, i + 1);
    }
    if (language == LANGUAGE_PYTHON && words.count > 1 && slice_is(words.items[0], "-m")) {
        program = words.items[1];
        words = words_from(words, 2);
    }
    for (const Usage *usage = usages; usage < usages + COUNT_OF(usages); usage++) {
        Words rest = words;
        if (slice_is_any(program, usage->programs) && accept_verb(scanner, usage, &rest))
            return note_operands(scanner, usage, rest);
    }
    return (Words){0};
}

/* With a capital it opens a sentence. */
static bool is_keyword(Slice word, const char *keywords) {
    return slice_is_any(word, keywords) && !ascii_is_upper(word.data[0]);
}

static bool is_assignment(Slice word) {
    Slice name = leading(word, "_"), rest = slice_from(word, name.size);
    return name.size && (begins(rest, "=") || begins(rest, "+="));
}

/* Passes over keywords and assignments, to the word that names a program. */
static Words skip_to_program(Scanner *scanner, Words words) {
    if (words.count > 1 && slice_is(words.items[0], "function")) {
        define_function(scanner, words.items[1]);
        words = words_from(words, 2);
    }
    uint32_t count = 0;
    while (count < words.count &&
           (is_assignment(words.items[count]) || is_keyword(words.items[count], OPENING_WORDS)))
        count++;
    for (uint32_t i = 0; i < count; i++)
        if (is_assignment(words.items[i]))
            note_assignment(scanner, words.items[i], count < words.count);
    words = words_from(words, count);
    bool exports = words.count && slice_is(words.items[0], "export");
    if (!exports && !(words.count && is_keyword(words.items[0], DEFINING_WORDS)))
        return words;
    for (uint32_t i = 1; i < words.count && !slice_is(words.items[i], "in"); i++)
        note_assignment(scanner, words.items[i], exports);
    return (Words){0};
}

Slice note_command(Scanner *scanner, Words words) {
    Slice program = {0};
    if (words.count && !slice_is_any(words.items[0], "echo printf write-host"))
        FOR_EACH (const Slice, word, words)
            note_urls(scanner, *word);
    for (unsigned wrappers = 0; wrappers < 8; wrappers++) {
        words = skip_to_program(scanner, words);
        Slice name = program_name(words);
        if (!name.size || slice_is_any(name, BUILT_INS) || is_sentence(words))
            break;
        if (!slice_is(name, "command"))
            note(scanner, CAPABILITY_PROGRAM, name);
        program = path_name(name);
        words = note_arguments(scanner, program, words_from(words, 1));
    }
    return program;
}

bool looks_like_command(Scanner *scanner, Slice line) {
    Slice word = leading(line, "._-/\\"), after = slice_from(line, word.size);
    if (!word.size || (after.size && after.data[0] != ' '))
        return false;
    if (is_cmdlet(word))
        return slice_is_any(leading(word, ""), "get set new remove invoke install import start");
    bool is_known = slice_is_any(word, WELL_KNOWN_PROGRAMS) ||
                    map_get(&scanner->inventory->keys[CAPABILITY_PROGRAM], word) != NONE;
    Slice option = slice_from(after, slice_find(after, SLICE(" --")) + 3);
    bool has_option = word.size > 1 && option.size && ascii_is_letter(option.data[0]);
    bool is_lower = !ascii_is_upper(word.data[0]) || slice_is(word, "Rscript");
    return ((begins(word, "./") || begins(word, ".\\")) && !slice_ends_with(word, SLICE("/"))) ||
           (is_lower && after.size && (is_known || has_option));
}
