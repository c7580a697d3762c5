/* What editors, installers and merges do to frontmatter that skillc can still read. */
#include "compiler/model/keys.h"
#include "compiler/model/yaml_findings.h"
#include "compiler/passes/check/checks.h"
#include "formats/text/utf8.h"

static void check_fence(Inspection *in, uint32_t offset) {
    Place line = line_place_at(in->entry, offset);
    Slice text = slice_trim_start(place_text(line)); /* an indent is text before the frontmatter */
    if (slice_is(text, "---"))
        return;
    Diagnostic *diagnostic =
        report(in->worker, CODE_DAMAGED_FRONTMATTER, place_of(in->entry, text),
               "%s, so `npx skills` and other strict readers find no frontmatter",
               slice_is(slice_trim(text), "---") ? "there is white space after this '---'"
                                                 : "this line is not exactly '---'");
    add_help(in->worker, diagnostic, "write '---' and nothing else");
    diagnostic->fix = (Fix){FIX_REPLACE, diagnostic->place, SLICE("---")};
}

/* No repair: the editor that needs the mark may misread the file without it. */
static void check_byte_order_mark(Inspection *in) {
    const File *file = in->entry;
    if (file->encoding != ENCODING_UTF8 || !slice_starts_with(file->bytes, SLICE(UTF8_BOM)))
        return;
    add_help(in->worker,
             report(in->worker, CODE_DAMAGED_FRONTMATTER, line_place_at(file, 0),
                    "a byte order mark stands before this '---', so Codex finds no frontmatter"),
             "have your editor save the file as UTF-8 without a BOM");
}

static bool opens_with_known_key(Slice line) {
    Slice key = slice_range(line, 0, slice_find_byte(line, ':'));
    return opens_with_key(line) && (key_is_specified(key) || key_is_for_hosts(key));
}

/* A second block, or the rest of the first, which a stray `---` has cut off. */
static void check_stranded_keys(Inspection *in) {
    const File *file = in->entry;
    Slice body = slice_trim_start(slice_from(file->text, file->body)), rest = body, key = {0};
    if (slice_starts_with(rest, SLICE(UTF8_BOM "---")) || slice_starts_with(rest, SLICE("---")))
        slice_take(&rest, '\n');
    for (rest = slice_trim_start(rest);
         rest.size && opens_with_key(rest) | (rest.data[0] == ' ');) {
        Slice line = slice_take(&rest, '\n');
        key = !key.size && opens_with_known_key(line) ? line : key;
    }
    if (!key.size)
        return;
    Diagnostic *diagnostic = report(in->worker, CODE_DAMAGED_FRONTMATTER, place_of(file, key),
                                    "this stands below the frontmatter, so hosts take it for text");
    if (body.data != key.data)
        add_note(in->worker, diagnostic, line_place_at(file, place_of(file, body).start),
                 "a second frontmatter, or the rest of the first, begins here");
    add_help(in->worker, diagnostic,
             "move the keys that you want into the first block, and delete the rest");
    Slice first = slice_trim(slice_range(file->text, 0, file->body));
    if (slice_starts_with(body, first))
        diagnostic->fix = (Fix){
            FIX_REPLACE,
            {file, place_of(file, first).end, place_of(file, body).start + (uint32_t)first.size},
            SLICE("")};
}

/* A tool that takes the first line of a file for its description. */
static void check_swallowed_key(Inspection *in) {
    Slice text = in->skill->description;
    if (slice_starts_with(text, SLICE("name: ")) ||
        slice_starts_with(text, SLICE("description: ")) || slice_starts_with(text, SLICE("--- ")))
        add_help(in->worker,
                 report(in->worker, CODE_DAMAGED_FRONTMATTER, field_place(in->skill, "description"),
                        "this description is a piece of other frontmatter"),
                 "write the description itself here");
}

/* A key that was indented by mistake is read as more words of the value above it. */
static void check_indented_keys(Inspection *in) {
    const YamlNode *node = yaml_child(in->skill->frontmatter, "description");
    Slice lines = node ? slice_range(in->entry->text, node->start, node->end) : SLICE("");
    for (slice_take(&lines, '\n'); lines.size;) {
        Slice line = slice_trim(slice_take(&lines, '\n'));
        Slice key = slice_range(line, 0, slice_find_byte(line, ':'));
        if (opens_with_known_key(line) && slice_find_byte(key, '-') < key.size)
            add_help(in->worker,
                     report(in->worker, CODE_DAMAGED_FRONTMATTER, place_of(in->entry, key),
                            "'%.*s' is indented, so it is read as a part of the description",
                            SLICE_ARGS(key)),
                     "move it to the start of its line");
    }
}

void check_frontmatter_damage(Inspection *in) {
    Place yaml = in->skill->frontmatter_text;
    check_byte_order_mark(in);
    check_fence(in, yaml.start - 1);
    check_fence(in, yaml.end);
    check_swallowed_key(in);
    check_indented_keys(in);
    check_stranded_keys(in);
}
