#include "compiler/model/yaml_findings.h"

#include "compiler/model/diagnostic.h"
#include "compiler/model/keys.h"
#include "compiler/syntax/yaml_quoting.h"
#include "formats/text/utf8.h"
#include "compiler/passes/parse/parse.h"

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
static Fences find_fences(Slice text, bool allow_banner) {
    if (is_fence(slice_trim_start(line_at(text, 0))))
        return fences_from(text, 0);
    uint32_t at = 0;
    for (unsigned lines = 0; allow_banner && at < text.size && lines < MAX_BANNER_LINES; lines++) {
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

static void report_no_description(Worker *worker, const YamlNode *description, Place opening) {
    bool is_collection = description && description->type != YAML_SCALAR;
    Diagnostic *diagnostic =
        report(worker, CODE_MISSING_DESCRIPTION, opening,
               "this skill has no description, so no agent can know when to use it");
    if (is_collection)
        add_note(worker, diagnostic, (Place){opening.file, description->start, description->end},
                 "YAML reads this as a %s, not as text",
                 description->type == YAML_LIST ? "list" : "map");
    add_help(worker, diagnostic, "%s",
             is_collection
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
        add_help(worker, report(worker, CODE_MISSING_NAME, opening, "this skill has no name"),
                 "add 'name: %.*s'", SLICE_ARGS(skill->name));
    if (!skill->description.size &&
        !report_misspelt(worker, skill, CODE_MISSING_DESCRIPTION, "description"))
        report_no_description(worker, yaml_child(root, "description"), opening);
    check_for_cut(worker, opening.file, yaml_child(root, "description"));
    if (yaml_is_true(yaml_child(root, "disable-model-invocation")) ||
        yaml_is_true(yaml_descend(root, "metadata.disable-model-invocation")))
        skill->flags |= SKILL_MANUAL;
}

static Place line_place(const File *file, uint32_t start) {
    return place_of(file, slice_trim_end(line_at(file->text, start)));
}

static void parse_entry_frontmatter(Worker *worker, File *file, Fences fences) {
    if (fences.open == NONE) {
        add_help(
            worker,
            report(worker, CODE_MISSING_FRONTMATTER, line_place(file, 0),
                   "this skill has no frontmatter"),
            "%s",
            slice_starts_with(file->text, SLICE("```"))
                ? "remove the code fence around the file's text"
                : "begin the file with '---', a name, a description and '---', each on a line");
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
        add_help(worker,
                 report(worker, CODE_TEXT_BEFORE_FRONTMATTER, line_place(file, 0),
                        "hosts find frontmatter only at the very start of the file"),
                 "move or remove what stands before the opening '---'");
    Skill *skill = file->skill;
    skill->frontmatter_text = (Place){file, line_end(file->text, fences.open), fences.close};
    bool readable;
    const YamlNode *root = parse_yaml(worker, skill->frontmatter_text, &readable);
    if (readable)
        take_fields(worker, skill, root, opening);
}

void parse_frontmatter(Worker *worker, File *file) {
    Slice text = file->text;
    Fences fences = find_fences(text, file_is_entry(file));
    if (file_is_entry(file))
        parse_entry_frontmatter(worker, file, fences);
    else if (!opens_with_key(slice_range(text, line_end(text, 0), fences.close)))
        return; /* in other files, two rules may just as well enclose prose */
    file->body = fences.close == NONE ? 0 : line_end(text, fences.close);
}
