/* Paths through one person's home folder. */
#include "compiler/passes/check/checks.h"
#include "compiler/support/path.h"

#define MAX_PATH 300

#define ANY_USER "name you me my myname someone somebody example xxx x u"

/* Those of examples, containers and services, unless the path ends at the skill's own file. */
#define COMMON_ACCOUNTS                                                                            \
    "foo bar test dev developer john jane johndoe jdoe doe alice bob shared public default all "   \
    "admin administrator root runner ubuntu ec2 node app vscode jovyan linuxbrew claude agent "    \
    "sandbox vagrant docker deploy git www site pi work coder codespace jenkins circleci gradle "  \
    "nonroot victim target attacker"

static bool is_in_path(char c) {
    return ascii_is_alnum(c) || !is_ascii(c) || is_one_of(c, "/\\._-");
}

/* The skill's own file, if the path goes through the skill's folder to one. */
static const File *own_file(const Inspection *in, Slice path) {
    for (Slice rest = path; rest.size;)
        if (slice_equal(slice_take(&rest, '/'), in->skill->name) &&
            skill_find_file(in->skill, rest))
            return skill_find_file(in->skill, rest);
    return NULL;
}

/* The path whose `Users` or `home` is at `at`; empty unless it is absolute and names a person. */
static Slice home_path_at(const Inspection *in, Slice text, size_t at, size_t size) {
    size_t start = at, name = at + size, end;
    while (start > 0 && is_one_of(text.data[start - 1], "/\\"))
        start--;
    while (name < text.size && is_one_of(text.data[name], "/\\"))
        name++;
    for (end = name; end < MIN(text.size, name + MAX_PATH) && is_in_path(text.data[end]);)
        end++;
    Slice before = slice_range(text, 0, start), rest = slice_range(text, name, end);
    Slice person =
        slice_range(rest, 0, MIN(slice_find_byte(rest, '/'), slice_find_byte(rest, '\\')));
    bool has_drive =
        start > 1 && text.data[start - 1] == ':' && ascii_is_upper(text.data[start - 2]);
    bool is_absolute = has_drive || !start || slice_ends_with(before, SLICE("file:")) ||
                       is_one_of(text.data[start - 1], " \t\n\"'`=(");
    if (start == at || name == at + size || !is_absolute || person.size + 1 >= rest.size ||
        !ascii_is_letter(person.data[0]) || has_any_word(person, ANY_USER) ||
        contains_any(person, "your Your user User"))
        return SLICE("");
    Slice path = slice_range(text, start - (has_drive ? 2 : 0), end - (text.data[end - 1] == '.'));
    return !has_any_word(person, COMMON_ACCOUNTS) || own_file(in, path) ? path : SLICE("");
}

/* Output, a warning against such paths and a mere example send no agent there. */
static bool is_only_shown(const File *file, Slice path) {
    uint32_t at = place_of(file, path).start;
    const Mark *code = code_at(file, at);
    Slice lead = line_before(file, at);
    if (!file_is_markdown(file))
        return contains_any(lead, "# // * e.g. xample");
    if (code && slice_contains(lead, SLICE("# ")))
        return true;
    Slice command = lead;
    if (code && code->type == MARK_CODE_BLOCK &&
        (code->value.size
             ? slice_is_any(code->value, "text txt log output console diff markdown md") ||
                   (slice_is(code->value, "json") &&
                    !contains_any(slice_range(file->text, code->start, at), "\"command\""))
             : !slice_is_any(take_alnum(&command), "cd python python3 node bash sh uv source cat")))
        return true;
    /* Another machine, which the text is about, may well have that account. */
    if (has_any_word(slice_range(file->text, at - MIN(at, 400), at),
                     "ssh scp remote container docker"))
        return true;
    return contains_any(lead, "e.g. xample ❌ ✗") ||
           has_any_word(lead, "not never avoid bad wrong like instead error such don");
}

static void report_path_in(Inspection *in, const File *file, Slice path) {
    const File *own = own_file(in, path);
    if (!own && is_only_shown(file, path))
        return;
    Diagnostic *diagnostic =
        report(in->worker, CODE_HOME_PATH, place_of(file, path),
               "'%.*s' is in one person's home folder, and on no other machine", SLICE_ARGS(path));
    diagnostic->cause = (Cause){"this skill has paths in one person's home folder",
                                .help = "write the path from the skill's folder, or from '~'"};
    diagnostic->help = diagnostic->cause.help;
    if (!own || !file_is_markdown(file))
        return;
    add_help(in->worker, diagnostic, "write '%s'", own->local_path);
    if (file == in->entry && diagnostic->place.start >= file->body && path.data[-1] != ':' &&
        !has_any_word(line_before(file, diagnostic->place.start), "cd cp ln mv"))
        diagnostic->fix = (Fix){FIX_REPLACE, diagnostic->place, slice_of(own->local_path)};
}

static void check_file(Inspection *in, const File *file) {
    static const struct {
        Slice sought;
        size_t skip, size;
    } homes[] = {{{"Users", 5}, 0, 5}, {{"/home/", 6}, 1, 4}};
    Slice text = file->text;
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        for (size_t at = 0; (at += slice_find(slice_from(text, at), homes[i].sought)) < text.size;
             at++) {
            Slice path = home_path_at(in, text, at + homes[i].skip, homes[i].size);
            if (!path.size)
                continue;
            file = with_lines(&in->worker->arena, file);
            report_path_in(in, file, path);
            at = place_of(file, path).end - 1;
        }
}

/* `~/code/skills/NAME/run.sh` is the author's checkout. Hosts install under a hidden folder. */
static void check_checkout_paths(Inspection *in) {
    Slice text = in->entry->text;
    for (size_t at = 0, end; (at += slice_find(slice_from(text, at), SLICE("~/"))) < text.size;
         at = end) {
        for (end = at + 1; end < text.size && is_in_path(text.data[end]);)
            end++;
        Slice path = slice_range(text, at, end - (text.data[end - 1] == '.'));
        if (!slice_contains(path, SLICE("/.")) && own_file(in, path) &&
            own_file(in, path) != in->entry)
            report_path_in(in, in->entry, path);
    }
}

/* Not a log or a record of results, which tells of the author's machine and harms nobody. */
static bool is_read_by_agent(const Inspection *in, const File *file) {
    return file_is_instructions(file) &&
           (file == in->entry || file_is_under(file, REFERENCE_FOLDERS) ||
            slice_contains(in->entry->text, slice_of(file->local_path)));
}

void check_home_paths(Inspection *in) {
    check_checkout_paths(in);
    FOR_EACH (File *, file, in->skill->files)
        if (is_read_by_agent(in, *file) ||
            (file_is_text_script(*file) && !file_is_sample(*file) &&
             !has_any_word(slice_of((*file)->local_path), "test spec")))
            check_file(in, *file);
}
