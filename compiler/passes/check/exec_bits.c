/* Scripts that the text runs directly, and that cannot be run so. */
#include "compiler/model/links.h"
#include "compiler/passes/check/checks.h"
#include "compiler/support/path.h"
#include "formats/text/directives.h"

#define SCRIPTS "sh bash zsh py rb pl js mjs"
#define SHELLS "sh bash zsh shell console terminal"

static bool lacks_exec_bit(const File *file) {
    return !(file->flags & FILE_EXECUTABLE) &&
           (slice_starts_with(file->bytes, SLICE("#!")) ||
            slice_is_any(path_extension(slice_of(file->path)), SCRIPTS));
}

static void report_script(Inspection *in, Place place, const File *script) {
    Diagnostic *diagnostic =
        report(in->worker, CODE_SCRIPT_NOT_EXECUTABLE, place,
               "'%s' is run directly, but is not executable", script->local_path);
    bool names_interpreter = slice_starts_with(script->bytes, SLICE("#!"));
    add_help(in->worker, diagnostic,
             "%smake it executable (chmod +x), or name its interpreter here",
             names_interpreter ? "" : "give it a #! line and ");
    if (names_interpreter)
        diagnostic->fix = (Fix){.type = FIX_MAKE_EXECUTABLE, .place = {.file = script}};
}

/* Outside a shell's code block, a path alone is a name: a command has ./ or an option. */
static void check_command(Inspection *in, Map *told, const File *file, Slice line, bool in_shell) {
    Slice word = take_listed(&line);
    if (slice_is(word, "$"))
        word = take_listed(&line);
    if (word.size > 2 && word.data[0] == '"' && word.data[word.size - 1] == '"')
        word = slice_range(word, 1, word.size - 1);
    Slice argument = take_listed(&line);
    bool has_option = argument.size > 1 && is_one_of(argument.data[0], "-<\"");
    if (slice_find_byte(word, '/') == word.size ||
        !(in_shell || has_option || slice_starts_with(word, SLICE("./"))))
        return;
    const Entry *entry = resolve_path(&in->library->tree, in->scratch, file, word).entry;
    if (entry && entry->file && lacks_exec_bit(entry->file) &&
        set_add(in->scratch, told, entry->path, strlen(entry->path)))
        report_script(in, place_of(file, word), entry->file);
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
