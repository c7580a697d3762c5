#include "compiler/model/yaml_findings.h"

#include "compiler/model/diagnostic.h"
#include "compiler/model/keys.h"
#include "compiler/passes/parse/parse.h"
#include "formats/text/utf8.h"

#include <limits.h>

#define MAX_BANNER_LINES 40

typedef struct {
    uint32_t open, close; /* the starts of the two fence lines; NONE if absent */
} Fences;

static Slice line_at(Slice text, uint32_t start) {
    return slice_range(text, start, line_end(text, start));
}

static bool is_fence(Slice line) {
    line = slice_trim_end(line);
    size_t dashes = 0;
    while (dashes < line.size && line.data[dashes] == '-')
        dashes++;
    return dashes >= 3 && dashes == line.size;
}

static Fences fences_from(Slice text, uint32_t open) {
    uint32_t at = line_end(text, open);
    while (at < text.size && !is_fence(line_at(text, at)) &&
           !slice_is(slice_trim_end(line_at(text, at)), "..."))
        at = line_end(text, at);
    return (Fences){open, at < text.size ? at : NONE};
}

static bool has_skill_key(Slice yaml) {
    while (yaml.size) {
        Slice line = slice_take(&yaml, '\n');
        if (slice_starts_with(line, SLICE("name:")) ||
            slice_starts_with(line, SLICE("description:")))
            return true;
    }
    return false;
}

/* Under a banner, a pair of rules is frontmatter only if it holds a skill's keys. */
static Fences find_fences(Slice text, unsigned max_banner_lines) {
    if (is_fence(slice_trim_start(line_at(text, 0))))
        return fences_from(text, 0);
    uint32_t at = 0;
    for (unsigned lines = 0; at < text.size && lines <= max_banner_lines; lines++) {
        Slice line = line_at(text, at);
        if (slice_starts_with(line, SLICE("```")))
            break;
        Fences fences = is_fence(line) ? fences_from(text, at) : (Fences){NONE, NONE};
        if (fences.open != NONE && has_skill_key(slice_range(text, at, fences.close)))
            return fences;
        at = line_end(text, at);
    }
    return (Fences){NONE, NONE};
}

/* `Fixes issue #12` and `Explains the # sign.` go on; `Sorts mail. # reworded` does not. */
static void check_for_cut(Worker *worker, const File *file, const YamlNode *description) {
    if (!description || !description->plain || !description->text.size)
        return;
    Slice rest = line_at(file->text, description->end), comment = slice_trim(rest);
    if (comment.size < 2 || comment.data[0] != '#')
        return;
    bool is_one_word = !ascii_is_space(comment.data[1]);
    bool ends_the_sentence = slice_ends_with(comment, SLICE(".")) &&
                             slice_starts_with(rest, SLICE(" #")) &&
                             !is_one_of(file->text.data[description->end - 1], ".!?");
    if (!is_one_word && !ends_the_sentence)
        return;
    Place place = place_of(file, comment), whole = {file, description->start, place.end};
    Diagnostic *diagnostic =
        report(worker, CODE_DESCRIPTION_CUT_BY_COMMENT, place,
               "YAML takes this for a comment, so the description ends before the '#'");
    add_help(worker, diagnostic, "put the description in quotes");
    if (is_one_word && !is_one_of(file->text.data[whole.start], "&*!"))
        diagnostic->fix = (Fix){FIX_REPLACE, whole, yaml_quote(&worker->arena, place_text(whole))};
}

/* False if the value is absent, or is text. */
static bool note_collection(Worker *worker, Diagnostic *diagnostic, const YamlNode *value) {
    if (!value || value->type == YAML_SCALAR)
        return false;
    add_note(worker, diagnostic, (Place){diagnostic->place.file, value->start, value->end},
             "YAML reads this as a %s, not as text", value->type == YAML_LIST ? "list" : "map");
    return true;
}

static void report_no_name(Worker *worker, const Skill *skill, Place opening) {
    const YamlNode *root = skill->frontmatter, *name = yaml_child(root, "name");
    Diagnostic *diagnostic = report(worker, CODE_MISSING_NAME, opening, "this skill has no name");
    add_help(worker, diagnostic, "%s 'name: %.*s'",
             note_collection(worker, diagnostic, name) ? "write" : "add", SLICE_ARGS(skill->name));
    uint32_t at = skill->frontmatter_text.start;
    if (!name && root && !why_name_is_invalid(skill->expected_name) &&
        opens_with_key(slice_from(opening.file->text, at)))
        diagnostic->fix =
            (Fix){FIX_REPLACE,
                  {opening.file, at, at},
                  slice_of(arena_format(&worker->arena, "name: %.*s\n", SLICE_ARGS(skill->name)))};
}

static void report_no_description(Worker *worker, const YamlNode *description, Place opening) {
    Diagnostic *diagnostic =
        report(worker, CODE_MISSING_DESCRIPTION, opening,
               "this skill has no description, so no agent can know when to use it");
    add_help(worker, diagnostic, "%s",
             note_collection(worker, diagnostic, description)
                 ? "put the description in quotes"
                 : "add 'description:' with text that says what it does and when to use it");
}

/* False unless a key is a slip for the absent one. */
static bool report_misspelt(Worker *worker, const Skill *skill, Code code, const char *absent) {
    const YamlNode *root = skill->frontmatter, *value = root ? root->first : NULL;
    while (value && !slice_is(key_meant(root, value->key->text), absent))
        value = value->next;
    if (!value)
        return false;
    Place place = {skill->frontmatter_text.file, value->key->start, value->key->end};
    Diagnostic *diagnostic =
        report(worker, code, place, "this skill has no %s, since no host reads the key '%.*s'",
               absent, SLICE_ARGS(value->key->text));
    add_help(worker, diagnostic, "did you mean '%s'?", absent);
    if (slice_is_any(value->key->text, absent))
        diagnostic->fix = (Fix){FIX_REPLACE, place, slice_of(absent)};
    return true;
}

static void take_fields(Worker *worker, Skill *skill, const YamlNode *root, Place opening) {
    if (root && root->type != YAML_MAP) {
        Place place = {opening.file, root->start, root->end};
        Diagnostic *diagnostic =
            report(worker, CODE_INVALID_YAML, place, "the frontmatter must be 'key: value' lines");
        add_likely_cause(worker, diagnostic, skill->frontmatter_text);
        add_help(worker, diagnostic, YAML_HELP);
        return;
    }
    skill->frontmatter = root;
    Slice name = slice_trim(yaml_text(yaml_child(root, "name")));
    skill->description = slice_trim(yaml_text(yaml_child(root, "description")));
    if (name.size)
        skill->name = name;
    else if (!report_misspelt(worker, skill, CODE_MISSING_NAME, "name"))
        report_no_name(worker, skill, opening);
    if (!skill->description.size &&
        !report_misspelt(worker, skill, CODE_MISSING_DESCRIPTION, "description"))
        report_no_description(worker, yaml_child(root, "description"), opening);
    check_for_cut(worker, opening.file, yaml_child(root, "description"));
    if (says_manual_only(root))
        skill->flags |= SKILL_MANUAL;
}

static Place line_place(const File *file, uint32_t start) {
    return place_of(file, slice_trim_end(line_at(file->text, start)));
}

static void report_no_frontmatter(Worker *worker, const File *file) {
    Diagnostic *diagnostic = report(worker, CODE_MISSING_FRONTMATTER, line_place(file, 0),
                                    "this skill has no frontmatter");
    Slice text = file->text;
    uint32_t later = find_fences(text, UINT_MAX).open;
    if (slice_starts_with(text, SLICE("```"))) {
        add_help(worker, diagnostic, "remove the code fence around the file's text");
    } else if (slice_starts_with(text, SLICE("---")) &&
               opens_with_key(slice_trim_start(slice_from(text, 3)))) {
        add_help(worker, diagnostic, "break the line after the opening '---'");
        uint32_t key = (uint32_t)(text.size - slice_trim_start(slice_from(text, 3)).size);
        if (fences_from(text, 0).close != NONE)
            diagnostic->fix = (Fix){FIX_REPLACE, {file, 3, key}, SLICE("\n")};
    } else if (later != NONE) {
        diagnostic->message =
            arena_format(&worker->arena, "%s within the limit of %d lines from the top",
                         diagnostic->message, MAX_BANNER_LINES);
        add_note(worker, diagnostic, line_place(file, later), "this stands too far down");
        add_help(worker, diagnostic, "move the frontmatter to the top of the file");
    } else {
        add_help(worker, diagnostic,
                 "begin the file with '---', a name, a description and '---', each on a line");
    }
}

/* Blank lines go, and a comment says the same below the frontmatter. Other text is left alone. */
static void report_banner(Worker *worker, const File *file, Fences fences) {
    Diagnostic *diagnostic = report(worker, CODE_TEXT_BEFORE_FRONTMATTER, line_place(file, 0),
                                    "hosts find frontmatter only at the very start of the file");
    add_help(worker, diagnostic, "move or remove what stands before the opening '---'");
    Slice banner = slice_trim(slice_range(file->text, 0, fences.open));
    Place whole = {file, 0, line_place(file, fences.close).end};
    Slice frontmatter = slice_trim_start(slice_range(file->text, fences.open, whole.end));
    if (!banner.size)
        diagnostic->fix =
            (Fix){FIX_REPLACE, {file, 0, place_of(file, frontmatter).start}, SLICE("")};
    else if (slice_starts_with(banner, SLICE("<!--")) && slice_ends_with(banner, SLICE("-->")))
        diagnostic->fix =
            (Fix){FIX_REPLACE, whole,
                  slice_of(arena_format(&worker->arena, "%.*s\n%.*s", SLICE_ARGS(frontmatter),
                                        SLICE_ARGS(banner)))};
}

static void parse_entry_frontmatter(Worker *worker, File *file, Fences fences) {
    if (fences.open == NONE) {
        report_no_frontmatter(worker, file);
        return;
    }
    Place opening = line_place(file, fences.open);
    if (fences.close == NONE) {
        add_help(worker,
                 report(worker, CODE_UNCLOSED_FRONTMATTER, opening, "this frontmatter never ends"),
                 "add a line '---' after its last key");
        return;
    }
    if (fences.open > 0 || file->text.data[0] != '-')
        report_banner(worker, file, fences);
    Skill *skill = file->skill;
    skill->frontmatter_text = (Place){file, line_end(file->text, fences.open), fences.close};
    bool readable;
    const YamlNode *root = parse_yaml(worker, skill->frontmatter_text, &readable);
    if (readable)
        take_fields(worker, skill, root, opening);
}

void parse_frontmatter(Worker *worker, File *file) {
    Slice text = file->text;
    Fences fences = find_fences(text, file_is_entry(file) ? MAX_BANNER_LINES : 0);
    if (file_is_entry(file))
        parse_entry_frontmatter(worker, file, fences);
    else if (!opens_with_key(slice_range(text, line_end(text, 0), fences.close)))
        return; /* in other files, two rules may just as well enclose prose */
    file->body = fences.close == NONE ? 0 : line_end(text, fences.close);
}
