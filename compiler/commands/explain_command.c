/* skillc explain */
#include "compiler/commands/common.h"
#include "compiler/model/diagnostic.h"
#include "compiler/report/explain.h"
#include "runtime/host/escape.h"

/* CODE_COUNT after a usage error. */
static Code find_code(const Arguments *arguments, const char *name) {
    Code code;
    if (code_from_name(slice_of(name), &code))
        return code;
    Slice meant = code_guess(slice_of(name));
    if (meant.size)
        usage_error(arguments, "there is no code '%s'; did you mean '%.*s'?", name,
                    SLICE_ARGS(meant));
    else
        usage_error(arguments, "there is no code '%s'; `skillc explain` lists them", name);
    return CODE_COUNT;
}

static ExitStatus run(const Arguments *arguments) {
    Buffer out = arena_buffer(command_arena(arguments));
    bool in_markdown = option_is(arguments, "--format", "markdown");
    if (arguments->operand_count == 0) {
        (in_markdown ? explain_all_in_markdown : explain_all)(&out);
    } else {
        Code code = find_code(arguments, arguments->operands[0]);
        if (code == CODE_COUNT)
            return EXIT_USAGE;
        (in_markdown ? explain_code_in_markdown : explain_code)(&out, code);
    }
    print_text(buffer_slice(&out));
    return EXIT_OK;
}

static const Option options[] = {
    {"--format", NULL, "text|markdown", "how to print it (default: text)"},
    {0},
};

const Command explain_command = {
    .name = "explain",
    .operands = "[CODE]",
    .summary = "explain a diagnostic, or list them all",
    .details = "The list gives each code's severity under the default profile.",
    .max_operands = 1,
    .options = {options},
    .run = run,
};
