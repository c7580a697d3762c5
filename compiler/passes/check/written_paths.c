/*
 * Paths outside links. Most belong to the reader's own project or are examples, so one counts as
 * missing only behind a placeholder for the skill's folder, or when it lies under a conventional
 * folder and the words around it send the reader there.
 */
#include "compiler/model/names.h"
#include "compiler/passes/check/missing_paths.h"
#include "compiler/support/path.h"
#include "formats/base/sieve.h"
#include "formats/text/directives.h"
#include "formats/text/placeholders.h"

#define INTERPRETERS                                                                               \
    "python python3 bash sh zsh node ruby perl rscript pwsh uv run npx tsx deno bun source cat"
#define MAX_COMMAND 1000
#define MAX_CONTEXT 240 /* bytes on either side of a path */

#define SENDING_WORDS                                                                              \
    "see read open run execute refer consult load use follow check review reference template "     \
    "documented described copy invoke call"
#define CREATING_WORDS                                                                             \
    "create creates created creating write writes written save saves saved generate generates "    \
    "generated add adds store stores stored produce produces output outputs put place download"
/* It is an example, someone else's, or known to be absent. */
#define DOUBTING_WORDS "would could might like such good bad not never instead"
#define OWNING_WORDS "your their its project repo repository upstream"
#define LATER_DOUBTING_WORDS "exists present soon planned optional todo future would"
#define DOUBTING_HEADINGS "output outputs generated future planned extension extensions roadmap"

/* Chinese has no spaces, so these are sought inside runs of text. */
#define CHINESE_SENDING                                                                            \
    "读 讀 参考 参见 参阅 參考 參見 详见 詳見 查看 查阅 打开 加载 运行 执行 執行"
#define CHINESE_CREATING "创建 新建 生成 保存 写入 输出 添加 存放 下载 建立"
#define CHINESE_DOUBTING "例如 比如 不要 无需 你的 您的 项目 仓库"

typedef struct {
    Inspection *in;
    const File *file;
    MissingPaths told;
    Map *created; /* paths that the skill says to create */
} Scan;

static bool has_chinese(Slice text, const char *phrases) {
    for (size_t i = 0; i < text.size; i++)
        if (!is_ascii(text.data[i]))
            return contains_any(slice_from(text, i), phrases);
    return false;
}

static bool ends_sentence(Slice text, size_t at) {
    if (!is_ascii(text.data[at]) && slice_ends_with(slice_range(text, 0, at + 1), SLICE("。")))
        return true;
    return at + 1 < text.size && is_one_of(text.data[at], ".!?") && text.data[at + 1] == ' ' &&
           !slice_ends_caseless(slice_range(text, 0, at), SLICE("e.g"));
}

/* Whether the line at `start` goes on with the sentence of the line before. */
static bool is_wrapped(Slice text, size_t start) {
    return start >= 2 &&
           (ascii_is_letter(text.data[start - 2]) || is_one_of(text.data[start - 2], ",`")) &&
           markdown_strip_containers(slice_range(text, start, start + 16)).data ==
               slice_trim_start(slice_range(text, start, start + 16)).data;
}

static Slice sentence_before(Slice text, size_t end) {
    size_t start = end;
    while (start > 0 && end - start < MAX_CONTEXT && !ends_sentence(text, start - 1) &&
           (text.data[start - 1] != '\n' || is_wrapped(text, start)))
        start--;
    return slice_range(text, start, end);
}

static Slice sentence_after(Slice text, size_t start) {
    size_t end = start;
    while (end < text.size && end - start < MAX_CONTEXT && text.data[end] != '\n' &&
           !ends_sentence(text, end))
        end++;
    return slice_range(text, start, end);
}

/* Whether the last verb before a path makes it, as in "read the log and save it to". */
static bool says_to_create(Slice before) {
    if (slice_ends_with(before, SLICE(" > ")) || slice_ends_with(before, SLICE(" > \"")))
        return true;
    bool creates = false;
    for (Slice word; (word = take_alnum(&before)).size;)
        if (slice_is_any(word, CREATING_WORDS) || has_chinese(word, CHINESE_CREATING))
            creates = true;
        else if (slice_is_any(word, SENDING_WORDS) || has_chinese(word, CHINESE_SENDING))
            creates = false;
    return creates;
}

/* "For examples, see ..." is none. */
static bool is_example(Slice before) {
    return contains_any(before, "e.g. Example") ||
           (slice_contains(before, SLICE("or example")) && has_any_word(before, "example"));
}

/* "If you are not sure, read ..." is a plain order; what stands before its comma casts no doubt. */
static Slice ordering_clause(Slice before) {
    for (Slice rest = before; slice_take(&rest, ','), rest.size;) {
        Slice clause = rest;
        if (slice_is_any(take_alnum(&clause), SENDING_WORDS))
            before = rest;
    }
    return before;
}

/* A reader's project may well have scripts or assets of its own, but hardly references. */
static bool is_in_doubt(Slice before, Slice written) {
    Slice clause = ordering_clause(before);
    return has_any_word(clause, DOUBTING_WORDS) || has_chinese(before, CHINESE_DOUBTING) ||
           has_any_word(slice_contains(written, SLICE("references/")) ? clause : before,
                        OWNING_WORDS) ||
           is_example(before);
}

/* "... in your project", "... from the upstream repository". */
static bool is_placed_elsewhere(Slice after) {
    return slice_is_any(take_alnum(&after), "in from of at inside") &&
           has_any_word(slice_range(after, 0, 40), "your their project repo repository");
}

/* "- `references/api.md`: the endpoints", or the same as a table's row. */
static bool is_listed(Slice text, Slice before, Slice after) {
    Slice rest = before;
    bool opens_line = before.data == text.data || before.data[-1] == '\n';
    return opens_line && !take_alnum(&rest).size && take_alnum(&after).size &&
           is_one_of(slice_trim_start(before).data[0], "-*+|");
}

static bool is_under_doubting_heading(const File *file, uint32_t offset) {
    for (const Atom *atom = file_atom_at(file, offset);; atom = &file->atoms.items[atom->parent]) {
        if (atom->level > 1 && has_any_word(atom->heading, DOUBTING_HEADINGS))
            return true;
        if (atom->parent == NONE)
            return false;
    }
}

static bool sends_reader(const Scan *scan, const Mark *mark, Slice before, bool is_command) {
    Slice text = scan->file->text, after = sentence_after(text, mark->end);
    if (is_in_doubt(before, mark->value) || is_placed_elsewhere(after) ||
        slice_ends_with(before, SLICE("'s `")) || has_any_word(after, LATER_DOUBTING_WORDS) ||
        is_under_doubting_heading(scan->file, mark->start))
        return false;
    return has_any_word(before, is_command ? "run execute use" : SENDING_WORDS) ||
           has_chinese(before, CHINESE_SENDING) || is_listed(text, before, after);
}

static bool exists(const Scan *scan, Slice written) {
    return resolve_path(&scan->in->library->tree, scan->in->scratch, scan->file, written).entry;
}

static bool exists_under(const Scan *scan, Slice folder, Slice written) {
    const char *path = path_resolve(scan->in->scratch, folder, written);
    return path && tree_find(&scan->in->library->tree, slice_of(path));
}

/* A skill without scripts of its own may be about a repository that has some. */
static bool is_in_clone(const Scan *scan, Slice written) {
    const Inspection *in = scan->in;
    return slice_contains(written, SLICE("scripts/")) &&
           !exists_under(scan, slice_of(in->skill->path), SLICE("scripts")) &&
           (!slice_is(path_name(path_folder(written)), "scripts") ||
            slice_contains(in->entry->text, SLICE("git clone ")));
}

/* In a folder above, as a repository's own scripts are; in a subfolder; or in a skill named. */
static bool exists_elsewhere(const Scan *scan, const Mark *mark, Slice written) {
    for (Slice folder = slice_of(scan->file->path); folder.size;)
        if (exists_under(scan, folder = path_folder(folder), written))
            return true;
    Inspection *in = scan->in;
    for (uint32_t i = first_file_named(in, path_name(written)); i != NONE; i = in->namesakes[i]) {
        Slice path = slice_of(in->skill->files.items[i]->local_path);
        if (slice_ends_with(path, written) && path.size > written.size &&
            path.data[path.size - written.size - 1] == '/')
            return true;
    }
    Slice around = slice_range(scan->file->text, mark->start - MIN(mark->start, MAX_CONTEXT),
                               mark->end + MAX_CONTEXT);
    for (size_t at = 0, start = 0; at <= around.size; at++) {
        if (at < around.size &&
            (ascii_is_alnum(around.data[at]) || is_one_of(around.data[at], "-_")))
            continue;
        const Skill *other = at > start + 2 ? resolve_name(scan->in->library, scan->in->skill,
                                                           slice_range(around, start, at))
                                                  .skill
                                            : NULL;
        const File *theirs = other ? skill_find_file(other, written) : NULL;
        note_used(scan->in, theirs ? theirs->entry : NULL);
        if (other && exists_under(scan, slice_of(other->path), written))
            return true;
        start = at + 1;
    }
    return false;
}

/* A missing path, as seen from the skill's folder; its `is_local` is false if nothing is amiss. */
static MissingPath look_up(const Scan *scan, Slice written) {
    Inspection *in = scan->in;
    LinkTarget target = resolve_path(&in->library->tree, in->scratch, scan->file, written);
    target.is_local &= !target.entry && target.path && !path_is_pattern(target.written);
    return (MissingPath){place_of(scan->file, written), target, false};
}

/* Notes a path that the text says to create, and tells whether it ever has. */
static bool is_created(Scan *scan, const MissingPath *missing, Slice before) {
    uint32_t *created = map_at(scan->in->scratch, scan->created, slice_of(missing->target.path));
    if (says_to_create(before))
        *created = 0;
    return *created != NONE;
}

static bool is_conventional(Slice path) {
    if (slice_starts_with(path, SLICE("./")))
        path = slice_from(path, 2);
    Slice top = slice_take(&path, '/');
    return path.size && slice_is_any(top, CONVENTIONAL_FOLDERS);
}

/* Each conventional folder's name is a plural. */
static inline Matches conventional_ends_at(const char *text) {
    return (letters_at(text) == 's') & (bytes_at(text + 1) == '/');
}

static void check_code_span(Scan *scan, const Mark *mark) {
    if (slice_find_byte(mark->value, '/') == mark->value.size)
        return;
    Slice rest = mark->value, word = take_listed(&rest);
    bool is_command = false;
    for (; rest.size && slice_is_any(word, INTERPRETERS); word = take_listed(&rest))
        is_command = true;
    word = slice_take(&word, ':'); /* a line number or a symbol may follow */
    if (!is_conventional(word))
        return;
    MissingPath missing = look_up(scan, word);
    if (!missing.target.is_local || exists(scan, mark->value) ||
        report_wrong_case(scan->in, &missing) || !path_extension(missing.target.written).size)
        return;
    Slice before = sentence_before(scan->file->text, mark->start);
    if (!is_created(scan, &missing, before) && sends_reader(scan, mark, before, is_command) &&
        !exists_elsewhere(scan, mark, missing.target.written) &&
        !is_in_clone(scan, missing.target.written))
        report_missing_path(scan->in, &scan->told, &missing);
}

/* An author's own word for the skill's folder. Those that hosts replace are sought everywhere. */
static bool is_stand_in_for_skill(Slice folder) {
    if (!folder.size || !is_one_of(folder.data[0], "$<{") || !has_any_word(folder, "skill") ||
        slice_is_any(folder, SKILL_FOLDER_PLACEHOLDERS))
        return false;
    for (Slice word; (word = take_alnum(&folder)).size;)
        if (!slice_is_any(word, "this skill dir directory folder path root base home to"))
            return false;
    return true;
}

/* `~/.claude/skills/NAME/scripts/x` and `$SKILL_DIR/scripts/x` can only mean the skill's own. */
static Slice after_own_folder(const Skill *skill, Slice word) {
    for (Slice rest = word; rest.size;) {
        Slice folder = slice_take(&rest, '/');
        bool is_installed = folder.data > word.data && slice_equal(folder, skill->folder) &&
                            slice_ends_with(slice_range(word, 0, (size_t)(folder.data - word.data)),
                                            SLICE("skills/"));
        if ((is_stand_in_for_skill(folder) || is_installed) && is_conventional(rest))
            return rest;
    }
    return SLICE("");
}

/* Whether a command surely reads this argument, and does not write it. */
static bool is_input(Slice before, Slice written, Slice after, bool is_own) {
    if (slice_starts_with(before, SLICE("cp ")))
        return slice_trim(after).size;
    Slice option = slice_from(before, before.size - MIN(before.size, 16));
    return !contains_any(option, "> -o touch tee save dest") &&
           (is_own || slice_contains(written, SLICE("references/")) ||
            has_any_word(option, "cat template input schema"));
}

/* Without a folder of scripts, only the words above a command tell that it is the skill's. */
static bool is_called_bundled(const Scan *scan, const Mark *block) {
    Slice lead =
        slice_range(scan->file->text, block->start - MIN(block->start, MAX_CONTEXT), block->start);
    return has_any_word(lead, "bundled included ships helper") ||
           contains_any(lead, "skill's skill’s");
}

/* A command's word that is a path: the program itself, or an argument. */
static void check_command_word(Scan *scan, const Mark *block, Slice line, Slice word, bool is_run) {
    Inspection *in = scan->in;
    Slice own = after_own_folder(in->skill, word), text = scan->file->text;
    if (!own.size && !is_conventional(word))
        return;
    MissingPath missing = look_up(scan, own.size ? own : word);
    Slice written = missing.target.written,
          before = slice_range(line, 0, (size_t)(word.data - line.data));
    if (!missing.target.is_local || !path_extension(written).size ||
        report_wrong_case(in, &missing) || is_created(scan, &missing, is_run ? SLICE("") : before))
        return;
    if (!is_run && !is_input(before, written, slice_from(line, before.size + word.size), own.size))
        return;
    Slice lead = slice_trim_end(slice_range(text, 0, block->start));
    lead = sentence_before(text, lead.size - (lead.size > 0));
    if (own.size || (!is_in_doubt(lead, written) && !has_any_word(word, "my your example") &&
                     !is_under_doubting_heading(scan->file, block->start) &&
                     (exists_under(scan, slice_of(in->skill->path), path_folder(written)) ||
                      (is_run && slice_is(path_name(path_folder(written)), "scripts") &&
                       is_called_bundled(scan, block))) &&
                     !exists_elsewhere(scan, block, written) && !is_in_clone(scan, written)))
        report_missing_path(in, &scan->told, &missing);
}

static Slice without_quotes(Slice word) {
    while (word.size && is_one_of(word.data[0], "\"'("))
        word = slice_from(word, 1);
    while (word.size && is_one_of(word.data[word.size - 1], "\"');"))
        word.size--;
    return word;
}

/* After a `cd`, or in a here-document, paths are no longer the skill's. */
static void check_commands(Scan *scan, const Mark *block) {
    if (block->value.size && !slice_is_any(block->value, SHELLS " powershell pwsh"))
        return;
    Slice rest = slice_range(scan->file->text, block->start, block->end);
    if (sift(rest, 0, conventional_ends_at) == rest.size)
        return;
    for (bool goes_on = false; rest.size;) {
        Slice line = slice_trim(slice_take(&rest, '\n')), words = line;
        bool is_run = !goes_on, has_interpreter = false;
        goes_on = slice_ends_with(line, SLICE("\\"));
        if (slice_starts_with(line, SLICE("cd ")) && !has_any_word(line, "skill skills"))
            return;
        if (line.size > MAX_COMMAND || slice_find_byte(line, '/') == line.size)
            continue;
        for (Slice word; (word = take_listed(&words)).size && word.data[0] != '#';) {
            if (slice_starts_with(word, SLICE("<<")))
                return;
            if (slice_find_byte(word, '/') < word.size && (block->value.size || has_interpreter))
                check_command_word(scan, block, line, without_quotes(word), is_run);
            has_interpreter |= is_run && slice_is_any(word, INTERPRETERS);
            is_run = slice_is_any(word, "$ && || | sudo") ||
                     (is_run &&
                      (slice_is_any(word, INTERPRETERS) || word.data[0] == '-' ||
                       (slice_find_byte(word, '=') < word.size && !contains_any(word, "\" '"))));
        }
    }
}

static void check_placeholder_path(Scan *scan, size_t start, size_t end) {
    Slice text = scan->file->text;
    while (end < text.size && (unsigned char)text.data[end] > ' ' &&
           !is_one_of(text.data[end], "`\"'),;:\\"))
        end++;
    while (is_one_of(text.data[end - 1], ".!?"))
        end--;
    Slice before = sentence_before(text, start), rest = slice_from(text, start);
    bool is_link = slice_ends_with(before, SLICE("](")) || slice_ends_with(before, SLICE("]: "));
    MissingPath missing = look_up(scan, slice_range(text, start, end));
    if (is_link || !missing.target.is_local || report_wrong_case(scan->in, &missing))
        return;
    /* In quotes, a name may go on after a space. */
    if (start && is_one_of(text.data[start - 1], "`\"'")) {
        Slice quoted = slice_range(rest, 0, MAX_CONTEXT);
        if (exists(scan, slice_take(&quoted, text.data[start - 1])))
            return;
    }
    bool is_made_at_work = slice_starts_with(path_name(missing.target.written), SLICE(".")) ||
                           slice_is_any(path_extension(missing.target.written), "log pid db");
    if (!is_created(scan, &missing, before) && !is_made_at_work)
        report_missing_path(scan->in, &scan->told, &missing);
}

/* Every placeholder has "DIR" or "Dir", and little else has. */
static inline Matches placeholders_at(const char *text) {
    return (bytes_at(text) == 'D') & (letters_at(text + 1) == 'i') & (letters_at(text + 2) == 'r');
}

static void check_placeholder_paths(Scan *scan) {
    Slice text = scan->file->text;
    for (size_t at = 0; (at = sift(text, at, placeholders_at)) < text.size; at++) {
        size_t end = at + 4 + slice_starts_with(slice_from(text, at + 3), SLICE("}"));
        if (end > text.size || text.data[end - 1] != '/')
            continue;
        for (Slice all = SLICE(SKILL_FOLDER_PLACEHOLDERS); all.size;) {
            Slice placeholder = slice_take(&all, ' ');
            if (slice_ends_with(slice_range(text, 0, end - 1), placeholder))
                check_placeholder_path(scan, end - 1 - placeholder.size, end);
        }
    }
}

/* A path to the skill's own file as Windows writes it, where the text is not about Windows. */
static void check_backslash(Scan *scan, const Mark *code, size_t at) {
    Slice text = scan->file->text;
    size_t start = at, end = at;
    while (start > code->start && ascii_is_letter(text.data[start - 1]))
        start--;
    if (!slice_is_any(slice_range(text, start, at), CONVENTIONAL_FOLDERS) ||
        (start && is_one_of(text.data[start - 1], "\\/")))
        return;
    while (end < code->end &&
           (ascii_is_alnum(text.data[end]) || is_one_of(text.data[end], "\\/._-")))
        end++;
    char *path = arena_string(&scan->in->worker->arena, slice_range(text, start, end));
    for (char *c = path; (c = strchr(c, '\\'));)
        *c = '/';
    if (!skill_find_file(scan->in->skill, slice_of(path)) ||
        slice_is_any(path_extension(slice_of(path)), "ps1 bat cmd exe") ||
        has_any_word(slice_range(text, start - MIN(start, MAX_CONTEXT), end + MAX_CONTEXT / 4),
                     "windows powershell pwsh cmd bat backslash backslashes"))
        return;
    Place place = {scan->file, (uint32_t)start, (uint32_t)end};
    Diagnostic *diagnostic =
        report(scan->in->worker, CODE_BROKEN_LINK, place, "'%.*s' is found only on Windows",
               SLICE_ARGS(place_text(place)));
    add_help(scan->in->worker, diagnostic, "write '%s', which works everywhere", path);
    diagnostic->fix = (Fix){FIX_REPLACE, place, slice_of(path)};
}

static void check_backslashes(Scan *scan) {
    Slice text = scan->file->text;
    for (size_t at = 1; (at += slice_find_byte(slice_from(text, at), '\\')) < text.size; at++) {
        const Mark *code = text.data[at - 1] == 's' ? code_at(scan->file, (uint32_t)at) : NULL;
        if (code && (code->type == MARK_CODE_SPAN || !code->value.size ||
                     slice_is_any(code->value, SHELLS)))
            check_backslash(scan, code, at);
    }
}

void check_written_paths(Inspection *in) {
    Map created = {0};
    FOR_EACH (File *, file, in->skill->files) {
        if (!file_is_instructions(*file))
            continue;
        Scan scan = {.in = in, .file = *file, .created = &created};
        uint32_t link_end = 0; /* a span in a link's text is only its label */
        FOR_EACH (const Mark, mark, (*file)->markdown.marks)
            if (mark->type == MARK_LINK)
                link_end = mark->end;
            else if (mark->type == MARK_CODE_SPAN && mark->start >= link_end)
                check_code_span(&scan, mark);
            else if (mark->type == MARK_CODE_BLOCK)
                check_commands(&scan, mark);
        check_placeholder_paths(&scan);
        check_backslashes(&scan);
    }
}
