#include "compiler/tools/edit/scaffold.h"

#include "compiler/tools/edit/subject.h"
#include "formats/text/utf8.h"

#define MAX_NAME_LENGTH 64
#define MAX_DESCRIPTION_LENGTH 1024

static const char index_body[] =
    "[TODO: Say in a sentence or two what this skill achieves. An agent reads this file every\n"
    "time, so it holds only the rules and the way to everything else.]\n"
    "\n"
    "## Rules\n"
    "\n"
    "- Always check the result with [scripts/check.sh](scripts/check.sh) before you report it.\n"
    "\n"
    "## Where to look\n"
    "\n"
    "| Reference | What it is for |\n"
    "|---|---|\n"
    "| [Workflow](references/workflow.md) | Doing the task, step by step |\n"
    "| [Troubleshooting](references/troubleshooting.md) | Recovering when a step fails |\n"
    "| [Overview](references/overview.md) | Finding any other reference |\n";

static const char overview[] =
    "# Overview\n"
    "\n"
    "Each reference serves one purpose. List a new one here, and in [the index](../SKILL.md) too\n"
    "if most tasks need it.\n"
    "\n"
    "- [Workflow](workflow.md): the steps, in order.\n"
    "- [Troubleshooting](troubleshooting.md): known failures and their cures.\n";

static const char workflow[] =
    "# Workflow\n"
    "\n"
    "1. [TODO: Name the inputs, and say how to tell that they are there.]\n"
    "2. [TODO: Give each step its exact command, and say what it leaves behind.]\n"
    "3. Run `scripts/check.sh FILE` on the result. If it fails, see\n"
    "   [Troubleshooting](troubleshooting.md).\n";

static const char troubleshooting[] =
    "# Troubleshooting\n"
    "\n"
    "[TODO: Quote each message as it is printed, so that an agent can match it.]\n"
    "\n"
    "| Message | Cause | Cure |\n"
    "|---|---|---|\n"
    "| `is missing or empty` | A step wrote nothing | Repeat the [workflow](workflow.md) |\n";

static const char check_script[] =
    "#!/bin/sh\n"
    "# Checks the result of the workflow. Add what a good result must satisfy.\n"
    "set -eu\n"
    "\n"
    "result=${1:?usage: check.sh FILE}\n"
    "if [ ! -s \"$result\" ]; then\n"
    "    echo \"$result is missing or empty\" >&2\n"
    "    exit 1\n"
    "fi\n";

const char *scaffold_name_fault(Slice name) {
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        if (c != '-' && (!ascii_is_alnum(c) || ascii_is_upper(c)))
            return "a name has only lower-case letters, digits and hyphens, as in pdf-forms";
        if (c == '-' && (i == 0 || i + 1 == name.size || name.data[i - 1] == '-'))
            return "each hyphen in a name stands between two words";
    }
    return name.size && name.size <= MAX_NAME_LENGTH ? NULL : "a name has 1 to 64 characters";
}

const char *scaffold_description_fault(Slice description) {
    if (utf8_valid_size(description) < description.size)
        return "the description is not UTF-8";
    if (slice_contains(description, SLICE("<")) || slice_contains(description, SLICE(">")))
        return "a description has no angle brackets";
    return utf8_length(description) > MAX_DESCRIPTION_LENGTH
               ? "a description has at most 1,024 characters"
               : NULL;
}

static void add_title(Buffer *out, Slice name) {
    buffer_format(out, "# %c", ascii_is_digit(name.data[0]) ? name.data[0] : name.data[0] - 32);
    for (size_t i = 1; i < name.size; i++)
        buffer_add_byte(out, (char)(name.data[i] == '-' ? ' ' : name.data[i]));
    add_blank_line(out);
}

static Slice index_text(Arena *arena, Slice name, Slice description) {
    Buffer text = arena_buffer(arena);
    buffer_add_string(&text, "---\nname: ");
    add_yaml_string(&text, name);
    buffer_add_string(&text, "\ndescription: ");
    add_yaml_string(&text, description);
    if (!description.size)
        buffer_add_string(&text, " # what the skill does, and when to use it");
    buffer_add_string(&text, "\n---\n\n");
    add_title(&text, name);
    buffer_add_string(&text, index_body);
    return buffer_slice(&text);
}

Snapshot scaffold_skill(Arena *arena, Slice name, Slice description) {
    Snapshot snapshot = {.arena = arena};
    snapshot_put(&snapshot, "SKILL.md", index_text(arena, name, description));
    snapshot_put(&snapshot, "references/overview.md", slice_of(overview));
    snapshot_put(&snapshot, "references/workflow.md", slice_of(workflow));
    snapshot_put(&snapshot, "references/troubleshooting.md", slice_of(troubleshooting));
    snapshot_put(&snapshot, "scripts/check.sh", slice_of(check_script))->is_executable = true;
    return snapshot;
}
