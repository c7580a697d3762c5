/* Text that Claude Code takes for a command or an argument. It expands only SKILL.md, and does so
 * without regard to Markdown, so code is no shelter. */
#include "compiler/passes/check/checks.h"

#define NEARBY 120 /* bytes */

/* On purpose, the ! stands in prose before a code span, or in a fence that is to hold the output.
 */
static bool is_meant_as_command(const File *file, uint32_t bang) {
    const Mark *code = code_at(file, bang);
    return !code ||
           (code->type == MARK_CODE_BLOCK && !slice_is_any(code->value, "markdown md yaml yml"));
}

void check_accidental_commands(Inspection *in) {
    const File *file = in->entry;
    Slice text = file->text;
    for (size_t at = file->body; (at += slice_find(slice_from(text, at), SLICE("!`"))) < text.size;
         at++) {
        Slice command = slice_from(text, at + 2);
        size_t size = slice_find_byte(command, '`');
        if (!ascii_is_space(text.data[at - 1]) || !size || size == command.size ||
            is_meant_as_command(file, (uint32_t)at))
            continue;
        Diagnostic *diagnostic = report(
            in->worker, CODE_ACCIDENTAL_COMMAND, place_of(file, slice_range(text, at, at + 2)),
            "Claude Code runs what follows this, up to the next backtick, as a shell command");
        add_help(in->worker, diagnostic,
                 "reword it so that no backtick follows the '!', or move it to a reference");
        diagnostic->cause.message = "Claude Code runs pieces of this text as shell commands";
    }
}

/* `$1.50`, `$15`, `costs $5` or `$5 a night`. */
static bool is_price(Slice before, Slice digits, Slice after) {
    if (digits.size > 1 ||
        (after.size > 1 && is_one_of(after.data[0], ".,") && ascii_is_digit(after.data[1])))
        return true;
    Slice unit = take_alnum(&after);
    return slice_is_any(unit, "per each month mo year hour day night million billion usd") ||
           (slice_is_any(unit, "a an") &&
            slice_is_any(take_alnum(&after), "month year week hour day night")) ||
           has_any_word(slice_from(before, before.size - MIN(before.size, 12)),
                        "cost costs pay pays charge charges fee price");
}

/* In a plain command `$1` is the skill's argument. In awk, SQL or a function it is that code's own.
 */
static bool belongs_to_code(const File *file, const Mark *code, Slice before) {
    Slice earlier = slice_range(file->text, code->start, place_of(file, before).end);
    earlier = slice_from(earlier, earlier.size - MIN(earlier.size, 8 * NEARBY));
    if (has_any_word(before, "awk gawk sed perl local replace WHERE VALUES"))
        return true;
    return code->type == MARK_CODE_BLOCK &&
           (slice_is_any(code->value, "sql awk perl nginx js javascript ts typescript go php") ||
            slice_contains(earlier, SLICE("() {")) || slice_contains(earlier, SLICE("#!/")));
}

static void check_dollar(Inspection *in, size_t at, size_t end) {
    const File *file = in->entry;
    Slice before = line_before(file, at);
    const Mark *code = code_at(file, (uint32_t)at);
    bool is_money = is_price(before, slice_range(file->text, at + 1, end),
                             slice_range(file->text, end, end + NEARBY));
    if (!is_money && !(code && belongs_to_code(file, code, before)))
        return;
    Place place = {file, (uint32_t)at, (uint32_t)end};
    Diagnostic *diagnostic =
        report(in->worker, CODE_ACCIDENTAL_ARGUMENT, place,
               "this skill takes arguments, so Claude Code puts one of them in place of '%.*s'",
               SLICE_ARGS(place_text(place)));
    diagnostic->cause.message =
        "this skill takes arguments, and Claude Code puts them in place of its '$' and digits";
    /* In code, other hosts would show the backslash. */
    add_help(in->worker, diagnostic, "%s",
             code ? "move the code to a script or a reference, which are not expanded"
                  : "put a backslash before the '$'");
    if (!code)
        diagnostic->fix = (Fix){FIX_REPLACE, {file, place.start, place.start + 1}, SLICE("\\$")};
}

void check_accidental_arguments(Inspection *in) {
    const YamlNode *root = in->skill->frontmatter;
    Slice text = in->entry->text;
    if (!yaml_child(root, "argument-hint") && !yaml_child(root, "arguments") &&
        !slice_contains(text, SLICE("$ARGUMENTS")))
        return;
    for (size_t at = in->entry->body;
         (at += slice_find_byte(slice_from(text, at), '$')) < text.size; at++) {
        size_t end = at + 1;
        while (end < text.size && ascii_is_digit(text.data[end]))
            end++;
        bool goes_on =
            end < text.size && (ascii_is_letter(text.data[end]) || text.data[end] == '_');
        /* Nobody types twenty arguments, and a number without one is left alone. */
        if (end > at + 1 && end - at <= (text.data[at + 1] == '1' ? 3U : 2U) && !goes_on &&
            text.data[at - 1] != '\\')
            check_dollar(in, at, end);
    }
}
