/*
 * Cuts shell text into simple commands, and notes the variables that it expands.
 *
 * This is a tokeniser and no parser: a command ends at any operator, whatever holds it, so `if`
 * and `for` are only words for commands.c to pass over. Manuals are not always valid shell. So a
 * quote that never closes is a letter, and <file> or [a|b] is one word.
 */
#include "compiler/support/path.h"
#include "compiler/tools/inventory/scanner.h"

#define MAX_NESTING 32
#define MAX_BRACKETS_SIZE 400 /* how far a closing bracket is looked for */

typedef struct {
    Scanner *scanner;
    Slice rest;
    bool is_powershell;
    unsigned nesting;
    Slice heredoc_end; /* if a here-document follows this line */
    bool heredoc_expands;
    Language heredoc_language;
} Shell;

static void read_commands(Shell *shell, char closer);

static void advance(Shell *shell, size_t size) {
    shell->rest = slice_from(shell->rest, size);
}

static bool accept(Shell *shell, const char *prefix) {
    bool found = begins(shell->rest, prefix);
    advance(shell, found ? strlen(prefix) : 0);
    return found;
}

/* The size up to and with `closer`, if that is near; else 0. */
static size_t size_through(const Shell *shell, const char *closer, bool on_this_line) {
    Slice near = slice_range(shell->rest, 0, MAX_BRACKETS_SIZE);
    near.size = on_this_line ? slice_find_byte(near, '\n') : near.size;
    size_t at = slice_find(near, slice_of(closer));
    return at < near.size ? at + strlen(closer) : 0;
}

static void read_nested(Shell *shell, char closer) {
    if (shell->nesting == MAX_NESTING)
        return;
    shell->nesting++;
    read_commands(shell, closer);
    shell->nesting--;
}

/* After a $. */
static void read_expansion(Shell *shell) {
    if (begins(shell->rest, "((") || begins(shell->rest, "{{")) {
        advance(shell, size_through(shell, shell->rest.data[0] == '(' ? "))" : "}}", false));
    } else if (accept(shell, "(")) {
        read_nested(shell, ')');
    } else if (slice_starts_caseless(shell->rest, SLICE("env:"))) {
        note_variable(shell->scanner, leading(slice_from(shell->rest, 4), "_"));
    } else if (!shell->is_powershell) {
        Slice name = leading(slice_from(shell->rest, begins(shell->rest, "{")), "_");
        if (is_variable_name(name))
            note_expansion(shell->scanner, name);
    }
}

/* Reads one character, or all that it opens, as between double quotes. */
static void read_expanding(Shell *shell) {
    char c = shell->rest.data[0];
    advance(shell, 1);
    if (c == (shell->is_powershell ? '`' : '\\'))
        advance(shell, 1);
    else if (c == '$')
        read_expansion(shell);
    else if (c == '`' && size_through(shell, "`", true) > 1)
        read_nested(shell, '`');
}

static void read_expanding_text(Shell *shell, Slice text) {
    Shell inner = {shell->scanner, text, shell->is_powershell, .nesting = shell->nesting};
    while (inner.rest.size)
        read_expanding(&inner);
}

static void pass_over(Shell *shell, size_t size) {
    read_expanding_text(shell, slice_range(shell->rest, 0, size));
    advance(shell, size);
}

/* The size of a <placeholder>, [option] or {choice} that begins here, or 0. */
static size_t bracketed_size(const Shell *shell) {
    Slice rest = shell->rest;
    if (rest.size < 3 || !is_one_of(rest.data[0], "<[{") || is_one_of(rest.data[1], " \n<(["))
        return 0;
    size_t size = size_through(shell,
                               rest.data[0] == '<'   ? ">"
                               : rest.data[0] == '[' ? "]"
                                                     : "}",
                               true);
    return size && rest.data[size - 2] != ' ' ? size : 0;
}

static void read_quoted(Shell *shell) {
    char quote = shell->rest.data[0];
    advance(shell, 1);
    size_t size = slice_find_byte(shell->rest, quote);
    if (size == shell->rest.size)
        return;
    if (quote == '\'')
        advance(shell, size);
    while (shell->rest.size && shell->rest.data[0] != quote)
        read_expanding(shell);
    advance(shell, 1);
}

static Slice read_word(Shell *shell, char closer) {
    Slice word = shell->rest;
    while (shell->rest.size) {
        char c = shell->rest.data[0];
        bool is_array = c == '(' && shell->rest.data > word.data && shell->rest.data[-1] == '=';
        size_t size = is_array ? slice_find_byte(shell->rest, ')') + 1 : bracketed_size(shell);
        if (size)
            pass_over(shell, size);
        else if (c == closer || is_one_of(c, " \t\n;&|()<>"))
            break;
        else if (c == '"' || c == '\'')
            read_quoted(shell);
        else
            read_expanding(shell);
    }
    word.size -= shell->rest.size;
    return word;
}

static void read_redirection(Shell *shell, Words *words, char closer) {
    bool is_heredoc = !accept(shell, "<<<") && accept(shell, "<<");
    if (words->count && LAST(*words).size == 1 && ascii_is_digit(LAST(*words).data[0]))
        words->count--;
    while (shell->rest.size && is_one_of(shell->rest.data[0], "<>&- ") && !bracketed_size(shell))
        advance(shell, 1);
    Slice target = read_word(shell, closer);
    if (is_heredoc) {
        shell->heredoc_end = unquoted(target);
        shell->heredoc_expands = shell->heredoc_end.size == target.size;
        shell->heredoc_language = LANGUAGE_NONE;
    }
}

static void read_heredoc(Shell *shell) {
    Slice body = {shell->rest.data, 0};
    while (shell->rest.size &&
           !slice_equal(slice_trim(slice_take(&shell->rest, '\n')), shell->heredoc_end))
        body.size = (size_t)(shell->rest.data - body.data);
    shell->heredoc_end.size = 0;
    if (shell->heredoc_expands)
        read_expanding_text(shell, body);
    scan(shell->scanner, shell->heredoc_language, body);
}

/* After `case X in` and after each ;; */
static void skip_pattern(Shell *shell) {
    for (shell->rest = slice_trim_start(shell->rest); begins(shell->rest, "#");) {
        slice_take(&shell->rest, '\n');
        shell->rest = slice_trim_start(shell->rest);
    }
    if (!begins(shell->rest, "esac"))
        advance(shell, size_through(shell, ")", true));
}

static void end_command(Shell *shell, Words *words) {
    Slice program = note_command(shell->scanner, *words);
    if (shell->heredoc_end.size && program.size && !shell->heredoc_language)
        shell->heredoc_language = language_named(program);
    words->count = 0;
}

static void read_parenthesis(Shell *shell, Words *words) {
    bool is_call = words->count && LAST(*words).data + LAST(*words).size == shell->rest.data;
    if (begins(shell->rest, "((")) {
        advance(shell, MAX(size_through(shell, "))", false), 1));
    } else if (words->count && accept(shell, "()")) {
        define_function(shell->scanner, LAST(*words));
        words->count = 0;
    } else if (is_call) { /* of some other language */
        advance(shell, slice_find_byte(shell->rest, '\n'));
        Slice call = {LAST(*words).data, (size_t)(shell->rest.data - LAST(*words).data)};
        scan(shell->scanner, LANGUAGE_OTHER_CODE, call);
        words->count = 0;
    } else if (words->count && !slice_is_any(LAST(*words), "if then else do while ! time {")) {
        pass_over(shell, MAX(size_through(shell, ")", true), 1)); /* a remark */
    } else {
        advance(shell, 1);
        read_nested(shell, ')');
    }
}

/* Also takes a backslash that a remark follows, as its author meant it. */
static bool accept_continuation(Shell *shell) {
    if (!is_one_of(shell->rest.data[0], shell->is_powershell ? "`^" : "\\"))
        return false;
    Slice rest = slice_from(shell->rest, 1);
    while (begins(rest, " "))
        rest = slice_from(rest, 1);
    if (!begins(rest, "\n") && !begins(rest, "#"))
        return false;
    slice_take(&shell->rest, '\n');
    return true;
}

static void read_operator(Shell *shell, Words *words) {
    end_command(shell, words);
    char c = shell->rest.data[0];
    advance(shell, 1);
    if (c == '\n' && shell->heredoc_end.size)
        read_heredoc(shell);
    else if (c == ';' && accept(shell, ";"))
        skip_pattern(shell);
}

static void add_word(Shell *shell, Words *words, char closer) {
    Slice word = read_word(shell, closer);
    PUSH(shell->scanner->arena, *words, unquoted(word));
    if (slice_is(word, "[["))
        pass_over(shell, size_through(shell, "]]", false));
    if (words->count >= 3 && slice_is(word, "in") &&
        slice_is(words->items[words->count - 3], "case")) {
        words->count = 0;
        skip_pattern(shell);
    }
}

static void read_commands(Shell *shell, char closer) {
    Words words = {0};
    while (shell->rest.size && (!closer || shell->rest.data[0] != closer)) {
        char c = shell->rest.data[0];
        if (accept(shell, " ") || accept(shell, "\t") || accept_continuation(shell))
            continue;
        if (c == '#' || (!words.count && begins(shell->rest, "//")))
            advance(shell, slice_find_byte(shell->rest, '\n'));
        else if (accept(shell, "<(") || accept(shell, ">("))
            read_nested(shell, ')');
        else if ((is_one_of(c, "<>") && !bracketed_size(shell)) || begins(shell->rest, "&>"))
            read_redirection(shell, &words, closer);
        else if (c == '(')
            read_parenthesis(shell, &words);
        else if (is_one_of(c, "\n;&|)"))
            read_operator(shell, &words);
        else
            add_word(shell, &words, closer);
    }
    end_command(shell, &words);
    advance(shell, 1);
}

static bool has_line(Slice code, const char *prefix) {
    while (code.size)
        if (begins(slice_trim_start(slice_take(&code, '\n')), prefix))
            return true;
    return false;
}

/* Where other lines may be anything, only those that show themselves to be commands are read. */
static void read_some_lines(Shell shell, bool needs_prompt) {
    for (Slice rest = shell.rest; rest.size;) {
        shell.rest = slice_trim_start(take_joined_line(&rest));
        Slice value = shell.rest;
        if (shell.is_powershell && !begins(value, "#"))
            read_expanding_text(&shell, value);
        if (shell.is_powershell && begins(value, "$") && slice_take(&value, '=').size)
            shell.rest = slice_trim_start(value);
        Slice version = slice_from(value, leading(value, "._-[]").size);
        if (!needs_prompt && (skip(&version, "==") || skip(&version, ">=")) &&
            path_extension(leading(version, ".")).size)
            note_package(shell.scanner, value); /* a line of a requirements file */
        if (skip(&shell.rest, "$ ") ||
            (!needs_prompt && looks_like_command(shell.scanner, shell.rest)))
            read_commands(&shell, 0);
    }
}

void scan_shell(Scanner *scanner, Language language, Slice code) {
    Shell shell = {scanner, code, .is_powershell = language == LANGUAGE_POWERSHELL};
    bool has_prompt = !begins(code, "#!") && has_line(code, "$ ");
    if (language == LANGUAGE_SHELL && !has_prompt)
        read_commands(&shell, 0);
    else if (language == LANGUAGE_UNLABELLED && has_line(code, "#!/bin/"))
        scan(scanner, LANGUAGE_SHELL, code);
    else if (language == LANGUAGE_UNLABELLED && has_line(code, "import "))
        scan(scanner, slice_contains(code, SLICE(";\n")) ? LANGUAGE_JAVASCRIPT : LANGUAGE_PYTHON,
             code);
    else
        read_some_lines(shell, has_prompt);
}
