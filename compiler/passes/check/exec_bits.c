/* Scripts that the text runs directly, and that cannot be run so. */
#include "compiler/model/links.h"
#include "compiler/passes/check/checks.h"
#include "compiler/support/path.h"
#include "formats/text/directives.h"

#define SCRIPTS "sh bash zsh py rb pl js mjs"
#define RUNNING_WORDS "run runs running rerun execute call invoke launch start with via 运行 执行"
#define NEARBY 48 /* bytes */

static bool lacks_exec_bit(const File *file) {
    return !(file->flags & FILE_EXECUTABLE) &&
           (slice_starts_with(file->bytes, SLICE("#!")) ||
            slice_is_any(path_extension(slice_of(file->path)), SCRIPTS));
}

void report_not_executable(Worker *worker, Place place, const File *script) {
    Diagnostic *diagnostic =
        report(worker, CODE_SCRIPT_NOT_EXECUTABLE, place,
               "'%s' is run directly, but is not executable", script->local_path);
    bool names_interpreter = slice_starts_with(script->bytes, SLICE("#!"));
    add_help(worker, diagnostic, "%smake it executable (chmod +x), or name its interpreter here",
             names_interpreter ? "" : "give it a #! line and ");
    if (names_interpreter)
        diagnostic->fix = (Fix){.type = FIX_MAKE_EXECUTABLE, .place = {.file = script}};
}

/* "Run `./x.sh`", "then call `./x.sh`"; or the ! with which Claude Code runs a code span. */
static bool is_told_to_run(const File *file, Slice word) {
    uint32_t at = place_of(file, word).start;
    Slice before = slice_range(file->text, at - MIN(at, NEARBY), at);
    before = slice_from(before, line_start(before, before.size));
    return slice_ends_with(before, SLICE("!`")) ||
           (has_any_word(before, RUNNING_WORDS) &&
            !has_any_word(before, "python python3 node bash sh import imports"));
}

/* Outside a shell's code block, a path alone is a name: a command has arguments, or a verb. */
static void check_command(Inspection *in, Map *told, const File *file, Slice line, bool in_shell) {
    Slice word = take_listed(&line);
    if (slice_is(word, "$"))
        word = take_listed(&line);
    if (word.size > 2 && word.data[0] == '"' && word.data[word.size - 1] == '"')
        word = slice_range(word, 1, word.size - 1);
    if (slice_find_byte(word, '/') == word.size)
        return;
    Slice argument = take_listed(&line);
    bool has_option = argument.size > 1 && is_one_of(argument.data[0], "-<\"");
    bool is_dotted = slice_starts_with(word, SLICE("./"));
    const Mark *code = code_at(file, place_of(file, word).start);
    if (!in_shell && !has_option &&
        !(is_dotted &&
          (argument.size || (code && code->type == MARK_CODE_BLOCK) || is_told_to_run(file, word))))
        return;
    const Entry *entry = resolve_path(&in->library->tree, in->scratch, file, word).entry;
    if (entry && entry->file && lacks_exec_bit(entry->file) &&
        (entry->file->bytes.size || !in->checker->has_only_markdown) &&
        set_add(in->scratch, told, entry->path, strlen(entry->path)))
        report_not_executable(in->worker, place_of(file, word), entry->file);
}

static void check_block(Inspection *in, Map *told, const File *file, const Mark *mark) {
    bool in_shell = slice_is_any(mark->value, SHELLS), goes_on = false;
    if (!in_shell && mark->value.size)
        return;
    for (Slice rest = slice_range(file->text, mark->start, mark->end); rest.size;) {
        Slice line = slice_take(&rest, '\n');
        if (!goes_on)
            check_command(in, told, file, line, in_shell);
        goes_on = slice_ends_with(line, SLICE("\\"));
    }
}

void check_exec_bits(Inspection *in) {
    bool any = false;
    FOR_EACH (File *, file, in->skill->files)
        any |= lacks_exec_bit(*file);
    Map told = {0};
    FOR_EACH (File *, file, in->skill->files) {
        /* A text that has the reader set the bit knows that it is missing. */
        if (!any || !file_is_instructions(*file) || slice_contains((*file)->text, SLICE("+x ")))
            continue;
        FOR_EACH (const Mark, mark, (*file)->markdown.marks)
            if (mark->type == MARK_CODE_SPAN)
                check_command(in, &told, *file, mark->value, false);
            else if (mark->type == MARK_CODE_BLOCK)
                check_block(in, &told, *file, mark);
    }
}
