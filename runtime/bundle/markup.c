#include "runtime/bundle/markup.h"

#include "formats/artifact/vocabulary.h"
#include "formats/text/utf8.h"
#include "runtime/artifact/lookup.h"
#include "runtime/bundle/folder.h"
#include "runtime/bundle/needs.h"
#include "runtime/bundle/read.h"

#define MAX_HEADING_LEVEL 6U
#define MAX_LINE_SIZE 160 /* of the description of a runner-up or a prerequisite */

static bool is_xml(const Bundler *b) {
    return b->format == SKILLRT_XML;
}

void write_either(Bundler *b, const char *markdown, const char *xml) {
    buffer_add_string(&b->draft.text, is_xml(b) ? xml : markdown);
}

static const char *xml_escape(int32_t code, bool is_inline) {
    switch (code) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return is_inline ? "&quot;" : NULL;
    case '\t':
    case '\n': return NULL;
    default: return code < ' ' || code == 0xFFFE || code == 0xFFFF ? "\xEF\xBF\xBD" : NULL;
    }
}

/* Writes what is in b->plain. */
static void write_plain(Bundler *b, bool is_inline) {
    Buffer *out = &b->draft.text;
    Slice text = buffer_slice(&b->plain);
    size_t copied = 0;
    for (size_t at = 0; is_xml(b) && at < text.size;) {
        size_t start = at;
        const char *escape = xml_escape(utf8_next(text, &at), is_inline);
        if (escape) {
            buffer_add(out, slice_range(text, copied, start));
            buffer_add_string(out, escape);
            copied = at;
        }
    }
    buffer_add(out, slice_from(text, copied));
    out->failed |= b->plain.failed;
}

static void write_inline(Bundler *b, Slice text) {
    add_one_line(buffer_clear(&b->plain), text);
    write_plain(b, true);
}

void write_id(Bundler *b, skillrt_ref ref) {
    ref_add_id(b->cursor, buffer_clear(&b->plain), ref, ID_FOR_AGENT);
    write_plain(b, true);
}

static void write_atom_id(Bundler *b, uint32_t atom) {
    write_id(b, (skillrt_ref){SKILLRT_ATOM, atom});
}

/* A hidden skill's own prerequisites still come, but it is not named as the cause. */
static bool may_name(Bundler *b, uint32_t skill) {
    return skill != NONE && search_visibility(b->searcher, skill) == SKILLRT_SHOWN;
}

bool write_description(Bundler *b, uint32_t skill, size_t size) {
    Slice description = string_at(b->cursor, skill_at(b->cursor, skill)->description);
    Slice shown = utf8_fit_words(description, size);
    write_inline(b, shown);
    buffer_add_string(&b->draft.text, shown.size < description.size ? "…" : "");
    return shown.size == description.size;
}

static void write_copies(Bundler *b, uint32_t skill) {
    const Candidate *candidate = candidate_for(b, skill);
    uint32_t copies = candidate && candidate->hit ? candidate->hit->copies : 0;
    if (!copies)
        return;
    write_either(b, " (and ", "\" copies=\"");
    buffer_add_number(&b->draft.text, copies);
    write_either(b, copies == 1 ? " copy of it)" : " copies of it)", "");
}

/* Writes b->raw, unless it is empty. */
static void write_field(Bundler *b, const char *label, const char *tag) {
    if (b->raw.failed)
        cursor_out_of_memory(b->cursor);
    if (!b->raw.size)
        return;
    buffer_format(&b->draft.text, is_xml(b) ? "<%s>" : "%s", is_xml(b) ? tag : label);
    write_inline(b, buffer_slice(&b->raw));
    buffer_format(&b->draft.text, is_xml(b) ? "</%s>\n" : "%s\n\n", is_xml(b) ? tag : "");
}

void write_skill_opening(Bundler *b, uint32_t skill, uint32_t required_by, bool described) {
    write_either(b, "# ", "<skill name=\"");
    write_id(b, (skillrt_ref){SKILLRT_SKILL, skill});
    if (may_name(b, required_by)) {
        write_either(b, " (required by ", "\" required_by=\"");
        write_id(b, (skillrt_ref){SKILLRT_SKILL, required_by});
        write_either(b, ")", "");
    }
    write_copies(b, skill);
    write_either(b, "\n\n", "\">\n");
    if (!described)
        return;
    write_either(b, "> ", "<description>");
    write_description(b, skill, required_by == NONE ? SIZE_MAX : MAX_LINE_SIZE);
    write_either(b, "\n\n", "</description>\n");
    needs_add(b->cursor, buffer_clear(&b->raw), &b->plain, skill);
    write_field(b, "Needs: ", "needs");
    if (b->folder) {
        folder_add_note(b->cursor, buffer_clear(&b->raw), b->folder, skill);
        write_field(b, "Its files are in ", "files");
    }
}

void write_runner_up(Bundler *b, uint32_t skill) {
    write_either(b, "- ", "<other id=\"");
    write_id(b, (skillrt_ref){SKILLRT_SKILL, skill});
    write_copies(b, skill);
    write_either(b, ": ", "\">");
    write_description(b, skill, MAX_LINE_SIZE);
    write_either(b, "\n", "</other>\n");
}

static void write_heading(Bundler *b, unsigned level, Slice title) {
    buffer_add_repeated(&b->draft.text, '#', MIN(level, MAX_HEADING_LEVEL));
    buffer_add_byte(&b->draft.text, ' ');
    write_inline(b, title);
    buffer_add(&b->draft.text, SLICE("\n\n"));
}

/* In XML, each atom carries its file and trail itself. */
void write_file_heading(Bundler *b, const FileRecord *file) {
    if (!is_xml(b))
        write_heading(b, 2, string_at(b->cursor, file->path));
}

void write_section_heading(Bundler *b, const AtomRecord *atom, bool in_entry_file) {
    if (!is_xml(b))
        write_heading(b, MAX(atom->level, 2U) + !in_entry_file, atom_heading(b->cursor, atom));
}

static void write_trail(Bundler *b, uint32_t atom) {
    Slice headings[MAX_HEADING_LEVEL];
    size_t count = 0;
    for (bool more = true; more && count < COUNT_OF(headings);) {
        const AtomRecord *record = atom_at(b->cursor, atom);
        headings[count++] = atom_heading(b->cursor, record);
        more = record->parent > 0;
        atom -= record->parent;
    }
    while (count-- > 0) {
        write_inline(b, headings[count]);
        buffer_add_string(&b->draft.text, count ? " / " : "");
    }
}

/* A fence or comment that its file leaves open would swallow all that follows it in the brief. */
static void close_what_is_open(Buffer *text) {
    bool in_comment = false;
    char mark = 0;
    size_t open = 0;
    for (Slice rest = buffer_slice(text); rest.size;) {
        Slice whole = slice_take(&rest, '\n'), line = slice_trim(whole);
        size_t run = 0;
        while (run < line.size && line.data[run] == line.data[0] && is_one_of(line.data[0], "`~"))
            run++;
        if (!open && (in_comment || slice_starts_with(line, SLICE("<!--")))) {
            in_comment = !slice_contains(line, SLICE("-->"));
        } else if (open && run >= open && run == line.size && line.data[0] == mark) {
            open = 0;
        } else if (!open && run >= 3 && line.data == whole.data &&
                   !slice_contains(slice_from(line, run), SLICE("`"))) {
            open = run;
            mark = line.data[0];
        }
    }
    buffer_add_repeated(text, '\n', open > 0);
    buffer_add_repeated(text, mark, open);
    buffer_add_string(text, in_comment ? " -->" : "");
}

static void write_body(Bundler *b, const Showing *showing) {
    if (showing->twin != NONE) {
        write_either(b, "(The same as ", "(The same as ");
        write_atom_id(b, showing->twin);
        write_either(b, ".)", ".)");
        return;
    }
    buffer_clear(&b->plain);
    body_add(b->cursor, b->folder ? buffer_clear(&b->raw) : &b->plain, showing->file, showing->atom,
             SKILLRT_FULL);
    if (b->folder)
        folder_fill_in(b->cursor, &b->plain, slice_of(cursor_string(b->cursor, &b->raw)), b->folder,
                       showing->file->skill);
    if (!is_xml(b) && showing->atom + 1 == range_end(showing->file->atoms))
        close_what_is_open(&b->plain);
    write_plain(b, false);
}

static void write_xml_atom(Bundler *b, const Showing *showing) {
    Buffer *out = &b->draft.text;
    buffer_add(out, SLICE("<atom id=\""));
    write_atom_id(b, showing->atom);
    buffer_add(out, SLICE("\" kind=\""));
    buffer_add_string(out, kind_name(atom_at(b->cursor, showing->atom)->kind));
    buffer_add(out, SLICE("\" trail=\""));
    write_trail(b, showing->atom);
    if (showing->contradicts != NONE) {
        buffer_add(out, SLICE("\" contradicts=\""));
        write_atom_id(b, showing->contradicts);
    }
    buffer_add(out, SLICE("\">\n"));
    write_body(b, showing);
    buffer_add(out, SLICE("\n</atom>\n"));
}

void write_atom(Bundler *b, const Showing *showing) {
    if (is_xml(b)) {
        write_xml_atom(b, showing);
        return;
    }
    size_t before = b->draft.text.size;
    write_body(b, showing);
    buffer_add_string(&b->draft.text, b->draft.text.size > before ? "\n\n" : "");
    /* The headings of a wrong way and the right one say so themselves. */
    if (showing->contradicts != NONE && !atom_at(b->cursor, showing->atom)->is_counterexample &&
        !atom_at(b->cursor, showing->contradicts)->is_counterexample) {
        buffer_add(&b->draft.text, SLICE("(This contradicts "));
        write_atom_id(b, showing->contradicts);
        buffer_add(&b->draft.text, SLICE(".)\n\n"));
    }
}

void write_gap(Bundler *b, skillrt_ref ref, uint32_t count) {
    write_either(b, "(Left out: ", "<gap ");
    if (ref.type == SKILLRT_FILE)
        buffer_format(&b->draft.text, is_xml(b) ? "atoms=\"%u\" " : "%u more, in ", count);
    write_either(b, "", "id=\"");
    write_id(b, ref);
    write_either(b, ")\n\n", "\"/>\n");
}

void write_pointer(Bundler *b, skillrt_ref ref) {
    write_either(b, "- ", "<more id=\"");
    write_id(b, ref);
    if (ref.type == SKILLRT_ATOM && atom_at(b->cursor, ref.index)->kind == KIND_TOOL)
        write_either(b, " (script)", "\" kind=\"tool");
    write_either(b, ref.type == SKILLRT_SKILL ? " (all of its SKILL.md)\n" : "\n", "\"/>\n");
}

/* What the view hides is not named, even here. */
void write_absence(Bundler *b, const skillrt_item *item) {
    bool is_hidden = reason_hides(item->reason);
    write_either(b, is_hidden ? "- something that is not available here" : "- ",
                 is_hidden ? "<missing reason=\"unavailable" : "<missing id=\"");
    if (!is_hidden)
        write_id(b, item->ref);
    if (may_name(b, item->required_by)) {
        write_either(b, ", required by ", "\" required_by=\"");
        write_id(b, (skillrt_ref){SKILLRT_SKILL, item->required_by});
    }
    if (item->reason == SKILLRT_CONFLICT)
        write_either(b, "; do not fetch it, as it conflicts with the above",
                     "\" reason=\"conflict");
    write_either(b, "\n", "\"/>\n");
}
