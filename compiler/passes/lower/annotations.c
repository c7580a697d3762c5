/* Reads <!-- atom: KIND id=ID VERB=TARGET,TARGET --> comments. */

#include "compiler/passes/lower/lower.h"
#include "formats/text/directives.h"
#include "runtime/host/spelling.h"

typedef struct {
    Worker *worker;
    File *file;
    Atom *atom;
} Annotation;

bool block_is_annotation(const File *file, const Block *block) {
    if (block->type != BLOCK_HTML)
        return false;
    bool has_annotation = false;
    Slice rest = slice_trim(block_text(file, block));
    for (Directive directive; rest.size; rest = slice_trim_start(rest)) {
        const char *start = rest.data;
        if (!directive_next(&rest, &directive) || directive.whole.data != start)
            return false;
        has_annotation |= directive.is_annotation;
    }
    return has_annotation;
}

static void report_unknown(const Annotation *a, Code code, Slice word) {
    bool is_kind = code == CODE_UNKNOWN_KIND;
    Guess guess = guess_begin(word);
    Buffer all = arena_buffer(&a->worker->scratch);
    for (unsigned i = 0; i < (is_kind ? (unsigned)KIND_TOOL : (unsigned)VERB_COUNT); i++) {
        const char *name = is_kind ? kind_name(i) : verb_name(i);
        guess_offer(&guess, slice_of(name));
        buffer_format(&all, "%s%s", i ? ", " : "", name);
    }
    Diagnostic *diagnostic = report(a->worker, code, place_of(a->file, word), "unknown %s '%.*s'",
                                    is_kind ? "kind" : "verb", SLICE_ARGS(word));
    if (guess.best.size)
        add_help(a->worker, diagnostic, "did you mean '%.*s'?", SLICE_ARGS(guess.best));
    else
        add_help(a->worker, diagnostic, "use one of %s", buffer_string(&all));
}

static void reject(const Annotation *a, Slice word, const char *message) {
    add_help(a->worker,
             report(a->worker, CODE_INVALID_ANNOTATION, place_of(a->file, word), "%s", message),
             "the form is <!-- atom: KIND id=ID VERB=TARGET,TARGET -->, and each part is optional");
}

static void take_kind(const Annotation *a, Slice word) {
    Kind kind = kind_from_name(word);
    if (verb_from_name(word) != VERB_COUNT) {
        reject(a, word, "a verb takes its target after '=', with no space between");
    } else if (kind == KIND_COUNT) {
        report_unknown(a, CODE_UNKNOWN_KIND, word);
    } else if (kind >= KIND_TOOL) {
        reject(a, word, "only a file that is not Markdown is a tool or an asset");
    } else if ((a->atom->flags & ATOM_KIND_DECLARED) && a->atom->kind != kind) {
        reject(a, word, "this atom has a kind already");
    } else {
        a->atom->kind = kind;
        a->atom->reason = "declared";
        a->atom->flags |= ATOM_KIND_DECLARED;
    }
}

static void take_id(const Annotation *a, Slice id) {
    bool is_valid = id.data[0] != '_';
    for (size_t i = 0; i < id.size; i++)
        is_valid &=
            ascii_is_alnum(id.data[i]) || !is_ascii(id.data[i]) || is_one_of(id.data[i], "-_.");
    if (!is_valid) {
        reject(a, id, "an id is made of letters, digits, '-', '.' and, after its start, '_'");
    } else if (a->atom->flags & ATOM_EXPLICIT_ID) {
        reject(a, id, "this atom has an id already");
    } else {
        a->atom->fragment = id;
        a->atom->flags |= ATOM_EXPLICIT_ID;
    }
}

static void take_targets(const Annotation *a, Verb verb, Slice targets) {
    uint32_t atom = (uint32_t)(a->atom - a->file->atoms.items);
    for (Slice target; (target = take_listed(&targets)).size;)
        PUSH(file_arena(a->worker, a->file), a->file->declarations,
             (Declaration){atom, verb, place_of(a->file, target)});
}

static Slice unquoted(Slice value) {
    bool is_quoted = value.size >= 2 && is_one_of(value.data[0], "\"'") &&
                     value.data[value.size - 1] == value.data[0];
    return is_quoted ? slice_trim(slice_range(value, 1, value.size - 1)) : value;
}

static void take_word(const Annotation *a, Slice word) {
    Slice value = word, key = slice_take(&value, '=');
    Verb verb = verb_from_name(key);
    value = unquoted(value);
    if (key.size == word.size)
        take_kind(a, word);
    else if (!value.size || !key.size)
        reject(a, word, "write this as key=value, with no space around the '='");
    else if (slice_is(key, "id"))
        take_id(a, value);
    else if (slice_is(key, "kind"))
        take_kind(a, value);
    else if (verb == VERB_COUNT)
        report_unknown(a, CODE_UNKNOWN_VERB, key);
    else
        take_targets(a, verb, value);
}

/* Spaces inside quotes, or after a comma, do not end a word. */
static Slice next_word(Slice *rest) {
    *rest = slice_trim_start(*rest);
    size_t size = 0;
    for (char quote = 0, last = 0; size < rest->size; size++) {
        char c = rest->data[size];
        if (ascii_is_space(c) && !quote && last != ',')
            break;
        if (c == quote || (!quote && last == '=' && is_one_of(c, "\"'")))
            quote = (char)(quote ? 0 : c);
        if (!ascii_is_space(c))
            last = c;
    }
    Slice word = slice_range(*rest, 0, size);
    *rest = slice_from(*rest, size);
    return word;
}

static void take_directive(Worker *worker, File *file, const Directive *directive) {
    uint32_t start = place_of(file, directive->whole).start;
    Annotation a = {worker, file, file_atom_at(file, start)};
    if (start >= a.atom->body)
        a.atom->flags |= ATOM_DIRECTIVES;
    if (!directive->is_annotation)
        return;
    if (!slice_ends_with(directive->whole, SLICE("-->"))) {
        reject(&a, slice_range(directive->whole, 0, 4), "this annotation has no closing '-->'");
        return;
    }
    Slice rest = directive->words;
    const Diagnostic *before = worker->diagnostics;
    /* What follows a misplaced space is no fault of its own. */
    for (Slice word; (word = next_word(&rest)).size;) {
        take_word(&a, word);
        if (worker->diagnostics != before && worker->diagnostics->code == CODE_INVALID_ANNOTATION)
            break;
    }
}

/* The runtime removes directives without parsing. If one is only shown, inside code, it would take
 * that too; so such an atom stays as it is written. */
static bool shows_a_directive(const File *file, const Atom *atom) {
    Slice rest = atom_body(atom);
    for (Directive directive; directive_next(&rest, &directive);) {
        Place place = place_of(file, directive.whole);
        uint32_t after = markdown_first_mark(&file->markdown, place.start + 1);
        const Mark *mark = after ? &file->markdown.marks.items[after - 1] : NULL;
        if (!mark || mark->type != MARK_HTML || mark->end < place.end)
            return true;
    }
    return false;
}

void apply_annotations(Worker *worker, File *file) {
    FOR_EACH (const Mark, mark, file->markdown.marks) {
        Slice rest = mark->value;
        for (Directive directive; mark->type == MARK_HTML && directive_next(&rest, &directive);)
            take_directive(worker, file, &directive);
    }
    FOR_EACH (Atom, atom, file->atoms)
        if ((atom->flags & ATOM_DIRECTIVES) && shows_a_directive(file, atom))
            atom->flags &= (uint8_t)~ATOM_DIRECTIVES;
}
