#include "runtime/bundle/markup.h"

#include "formats/artifact/vocabulary.h"
#include "formats/text/utf8.h"
#include "runtime/artifact/lookup.h"
#include "runtime/bundle/projection.h"
#include "runtime/search/search.h"

#define MAX_HEADING_LEVEL 6U

static bool is_xml(const Hydrator *h) {
    return h->format == SKILLRT_XML;
}

void write_either(Hydrator *h, const char *markdown, const char *xml) {
    buffer_add_string(&h->draft.text, is_xml(h) ? xml : markdown);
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

/* Writes what is in h->plain. */
static void write_plain(Hydrator *h, bool is_inline) {
    Buffer *out = &h->draft.text;
    Slice text = buffer_slice(&h->plain);
    size_t copied = 0;
    for (size_t at = 0; is_xml(h) && at < text.size;) {
        size_t start = at;
        const char *escape = xml_escape(utf8_next(text, &at), is_inline);
        if (escape) {
            buffer_add(out, slice_range(text, copied, start));
            buffer_add_string(out, escape);
            copied = at;
        }
    }
    buffer_add(out, slice_from(text, copied));
    out->failed |= h->plain.failed;
}

void write_inline(Hydrator *h, Slice text) {
    add_one_line(buffer_clear(&h->plain), text);
    write_plain(h, true);
}

void write_id(Hydrator *h, skillrt_ref ref) {
    ref_add_id(h->context, buffer_clear(&h->plain), ref, ID_FOR_AGENT);
    write_plain(h, true);
}

static void write_atom_id(Hydrator *h, uint32_t atom) {
    write_id(h, (skillrt_ref){SKILLRT_ATOM, atom});
}

/* A hidden skill's own prerequisites still come, but it is not named as the cause. */
static bool may_name(Hydrator *h, uint32_t skill) {
    return skill != NONE && search_visibility(h->context, skill) == SKILLRT_SHOWN;
}

void write_skill_opening(Hydrator *h, uint32_t skill, uint32_t required_by, bool described) {
    write_either(h, "# ", "<skill name=\"");
    write_id(h, (skillrt_ref){SKILLRT_SKILL, skill});
    if (may_name(h, required_by)) {
        write_either(h, " (required by ", "\" required_by=\"");
        write_id(h, (skillrt_ref){SKILLRT_SKILL, required_by});
        write_either(h, ")", "");
    }
    write_either(h, "\n\n", "\">\n");
    if (!described)
        return;
    write_either(h, "> ", "<description>");
    write_inline(h, string_at(h->context, skill_at(h->context, skill)->description));
    write_either(h, "\n\n", "</description>\n");
}

static void write_heading(Hydrator *h, unsigned level, StringRef title) {
    buffer_add_repeated(&h->draft.text, '#', MIN(level, MAX_HEADING_LEVEL));
    buffer_add_byte(&h->draft.text, ' ');
    write_inline(h, string_at(h->context, title));
    buffer_add(&h->draft.text, SLICE("\n\n"));
}

/* In XML, each atom carries its file and trail itself. */
void write_file_heading(Hydrator *h, const FileRecord *file) {
    if (!is_xml(h))
        write_heading(h, 2, file->path);
}

void write_section_heading(Hydrator *h, const AtomRecord *atom, bool in_entry_file) {
    if (!is_xml(h))
        write_heading(h, MAX(atom->level, 2U) + !in_entry_file, atom->heading);
}

static void write_trail(Hydrator *h, uint32_t atom) {
    StringRef headings[MAX_HEADING_LEVEL];
    size_t count = 0;
    for (bool more = true; more && count < COUNT_OF(headings);) {
        const AtomRecord *record = atom_at(h->context, atom);
        headings[count++] = record->heading;
        more = record->parent > 0;
        atom -= record->parent;
    }
    while (count-- > 0) {
        write_inline(h, string_at(h->context, headings[count]));
        buffer_add_string(&h->draft.text, count ? " / " : "");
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

static void write_body(Hydrator *h, const Showing *showing) {
    if (showing->twin != NONE) {
        write_either(h, "(The same as ", "(The same as ");
        write_atom_id(h, showing->twin);
        write_either(h, ".)", ".)");
        return;
    }
    projection_add(h->context, buffer_clear(&h->plain), showing->file, showing->atom,
                   showing->level);
    if (!is_xml(h) && showing->atom + 1 == range_end(showing->file->atoms))
        close_what_is_open(&h->plain);
    write_plain(h, false);
}

static void write_xml_atom(Hydrator *h, const Showing *showing) {
    Buffer *out = &h->draft.text;
    buffer_add(out, SLICE("<atom id=\""));
    write_atom_id(h, showing->atom);
    buffer_add(out, SLICE("\" kind=\""));
    buffer_add_string(out, kind_name(atom_at(h->context, showing->atom)->kind));
    buffer_add(out, SLICE("\" trail=\""));
    write_trail(h, showing->atom);
    if (showing->level == SKILLRT_CORE)
        buffer_add(out, SLICE("\" level=\"core"));
    if (showing->contradicts != NONE) {
        buffer_add(out, SLICE("\" contradicts=\""));
        write_atom_id(h, showing->contradicts);
    }
    buffer_add(out, SLICE("\">\n"));
    write_body(h, showing);
    buffer_add(out, SLICE("\n</atom>\n"));
}

static void write_remark(Hydrator *h, const char *opening, uint32_t atom) {
    buffer_add_string(&h->draft.text, opening);
    write_atom_id(h, atom);
    buffer_add(&h->draft.text, SLICE(".)\n\n"));
}

void write_atom(Hydrator *h, const Showing *showing) {
    if (is_xml(h)) {
        write_xml_atom(h, showing);
        return;
    }
    size_t before = h->draft.text.size;
    write_body(h, showing);
    buffer_add_string(&h->draft.text, h->draft.text.size > before ? "\n\n" : "");
    if (showing->level == SKILLRT_CORE)
        write_remark(h, "(Shortened; the whole is ", showing->atom);
    if (showing->contradicts != NONE)
        write_remark(h, "(This contradicts ", showing->contradicts);
}

void write_pointer(Hydrator *h, skillrt_ref ref) {
    write_either(h, "- ", "<more id=\"");
    write_id(h, ref);
    if (ref.type == SKILLRT_ATOM && atom_at(h->context, ref.index)->kind == KIND_TOOL)
        write_either(h, " (script)", "\" kind=\"tool");
    write_either(h, "\n", "\"/>\n");
}

/* What the view hides is not named, even here. */
void write_absence(Hydrator *h, const skillrt_item *item) {
    bool is_hidden = reason_hides(item->reason);
    write_either(h, is_hidden ? "- something that is not available here" : "- ",
                 is_hidden ? "<missing reason=\"unavailable" : "<missing id=\"");
    if (!is_hidden)
        write_id(h, item->ref);
    if (may_name(h, item->required_by)) {
        write_either(h, ", required by ", "\" required_by=\"");
        write_id(h, (skillrt_ref){SKILLRT_SKILL, item->required_by});
    }
    if (item->reason == SKILLRT_CONFLICT)
        write_either(h, "; do not fetch it, as it conflicts with the above",
                     "\" reason=\"conflict");
    write_either(h, "\n", "\"/>\n");
}
