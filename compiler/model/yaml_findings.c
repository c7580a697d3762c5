#include "compiler/model/yaml_findings.h"

#include "compiler/syntax/yaml_repair.h"
#include "formats/text/utf8.h"

#define FAR_INTO_VALUE 60 /* bytes; a reader may not spot a fault there */

static void report_requoted(Worker *worker, Place place, Slice key) {
    Slice written = place_text(place);
    bool is_bracketed = written.data[0] == '[' && slice_ends_with(written, SLICE("]"));
    Diagnostic *diagnostic =
        report(worker, CODE_YAML_NEEDS_QUOTING, place,
               "%s%.*s%s is not %s without quotes; it was read as text",
               key.size ? "the value of '" : "this item", SLICE_ARGS(key), key.size ? "'" : "",
               is_bracketed ? "a YAML string" : "valid YAML");
    size_t colon = slice_find(written, SLICE(": "));
    if (colon > FAR_INTO_VALUE && colon < written.size && ascii_is_alnum(written.data[0]))
        add_note(worker, diagnostic, place_of(place.file, slice_range(written, colon, colon + 1)),
                 "YAML takes this colon for the end of a key");
    if (yaml_is_left_open(written)) {
        add_help(worker, diagnostic, "close its opening %c, or put the value in quotes",
                 written.data[0]);
        return;
    }
    add_help(worker, diagnostic, "put the value in quotes");
    if (place.file->skill)
        diagnostic->fix =
            (Fix){FIX_REPLACE, place,
                  yaml_quote(&worker->arena, yaml_meant_text(&worker->arena, written))};
}

/* A merge may leave the same line twice. With lines under it, a key is not the whole entry. */
static void offer_removal(Diagnostic *diagnostic, uint32_t earlier) {
    const File *file = diagnostic->place.file;
    Slice text = file->text;
    Place line = {file, diagnostic->place.start, line_end(text, diagnostic->place.start)};
    uint32_t after_earlier = line_end(text, earlier);
    if (file->skill && line_start(text, line.start) == line.start &&
        slice_equal(place_text(line),
                    slice_range(text, line_start(text, earlier), after_earlier)) &&
        opens_with_key(slice_from(text, after_earlier)) &&
        (opens_with_key(slice_from(text, line.end)) ||
         slice_starts_with(slice_from(text, line.end), SLICE("---"))))
        diagnostic->fix = (Fix){FIX_REPLACE, line, SLICE("")};
}

/* Where other lines are indented with spaces, the width of a tab is a guess. */
static void offer_spaces(Worker *worker, Diagnostic *diagnostic, Place yaml) {
    Buffer out = arena_buffer(&worker->arena);
    for (Slice rest = place_text(yaml); rest.size;) {
        Slice line = slice_take(&rest, '\n');
        for (; slice_starts_with(line, SLICE("\t")); line = slice_from(line, 1))
            buffer_add_string(&out, "  ");
        if (slice_starts_with(line, SLICE(" ")))
            return;
        buffer_format(&out, "%.*s\n", SLICE_ARGS(line));
    }
    if (yaml.file->skill)
        diagnostic->fix = (Fix){FIX_REPLACE, yaml, buffer_slice(&out)};
}

static void report_slip(Worker *worker, Place yaml, const YamlSlip *slip) {
    const File *file = yaml.file;
    Place place = {file, slip->start, slip->end};
    if (slip->type == YAML_REQUOTED) {
        report_requoted(worker, place, slip->key);
    } else if (slip->type == YAML_DUPLICATE_KEY) {
        Diagnostic *diagnostic =
            report(worker, CODE_DUPLICATE_KEY, place, "'%.*s' is given twice; this one counts",
                   SLICE_ARGS(slip->key));
        add_note(worker, diagnostic,
                 (Place){file, slip->earlier, slip->earlier + (slip->end - slip->start)},
                 "first given here");
        add_help(worker, diagnostic, "remove one of them");
        offer_removal(diagnostic, slip->earlier);
    } else if (slip->type == YAML_LOOKALIKE) {
        add_help(
            worker,
            report(worker, CODE_YAML_TAB_INDENT, place,
                   "U+%04X only looks like a space or colon; it was read as one, but YAML does not",
                   (unsigned)utf8_next(place_text(place), &(size_t){0})),
            "type plain spaces and colons here, and on the lines below");
    } else {
        Diagnostic *diagnostic =
            report(worker, CODE_YAML_TAB_INDENT, place,
                   "YAML forbids tabs in indentation; they were read as spaces");
        add_help(worker, diagnostic, "indent with spaces");
        offer_spaces(worker, diagnostic, yaml);
    }
}

File *decoded_copy(Arena *arena, const File *file) {
    File *copy = arena_copy(arena, file, sizeof *file);
    file_decode(arena, copy);
    return copy;
}

bool opens_with_key(Slice yaml) {
    Slice key = slice_take(&yaml, ':');
    for (size_t i = 0; i < key.size; i++)
        if (!ascii_is_alnum(key.data[i]) && !is_one_of(key.data[i], "_-"))
            return false;
    return key.size && yaml.size;
}

/* libyaml notices these only some lines on, and in its own words. */
void add_likely_cause(Worker *worker, Diagnostic *diagnostic, Place yaml) {
    for (Slice rest = place_text(yaml); rest.size;) {
        Slice line = slice_take(&rest, '\n');
        size_t colon = slice_find_byte(line, ':');
        const char *cause = NULL;
        if (slice_starts_with(line, SLICE("<<<<<<<")))
            cause = "this merge conflict is not resolved";
        else if (slice_starts_with(line, SLICE("```")))
            cause = "a code fence is not YAML; remove it";
        else if (opens_with_key(line) && !ascii_is_space(line.data[colon + 1]))
            cause = "this key needs a space after its colon";
        if (cause) {
            add_note(worker, diagnostic, place_of(yaml.file, line), "%s", cause);
            return;
        }
    }
}

const YamlNode *parse_yaml(Worker *worker, Place place, bool *readable) {
    const File *file = place.file;
    Yaml yaml = yaml_read(&worker->arena, &worker->scratch, file->text, place.start, place.end);
    *readable = !yaml.error;
    if (yaml.error) {
        Diagnostic *diagnostic = report(
            worker, yaml.over_limit ? CODE_OVER_LIMIT : CODE_INVALID_YAML,
            (Place){file, yaml.error_at, yaml.error_at}, "cannot read this YAML: %s", yaml.error);
        add_likely_cause(worker, diagnostic, place);
        add_help(worker, diagnostic, "%s",
                 yaml.over_limit ? "move the data to a file of its own" : YAML_HELP);
        return NULL;
    }
    FOR_EACH (const YamlSlip, slip, yaml.slips)
        report_slip(worker, place, slip);
    return yaml.root;
}
