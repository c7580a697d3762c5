/* Edges between the atoms of one skill, where its prose refers from one to another. */
#include "compiler/passes/resolve/passages.h"
#include "compiler/passes/resolve/references.h"
#include "compiler/passes/resolve/resolve.h"
#include "compiler/passes/resolve/tokens.h"

typedef struct {
    const Grammar *grammar;
    Worker *worker;
    File *file;
    Targets targets;
    Map pairs; /* of atoms, to the last edge between them */
} Reader;

typedef struct {
    Verb verb;
    const char *reason;
} Meaning;

static const char *const mere_mentions[] = {
    [BY_LINK] = "it links there",         [BY_PATH] = "it names the file",
    [BY_COMMAND] = "it names the script", [BY_NUMBER] = "it names the step",
    [BY_TITLE] = "it names the section",  [BY_POSITION] = "it points above or below",
};

/* A step can draw only on an earlier one, and lead only to a later one. */
static Meaning meaning_of_step(Atom *from, const Reference *reference, Reading reading) {
    bool is_earlier = reference->to < from, is_in_step = enclosing_step(from);
    if (is_earlier && reading.sense == SENSE_REQUIRED && !reading.is_conditional)
        return (Meaning){VERB_REQUIRES, "it says that the step must come first"};
    if (is_earlier && is_in_step && reading.sense == SENSE_EARLIER)
        return (Meaning){VERB_REQUIRES, "it builds on what the step gave"};
    if (!is_earlier && is_in_step && reading.sense == SENSE_LATER)
        return (Meaning){VERB_PRECEDES, "it leads on to the step"};
    return (Meaning){VERB_SEE_ALSO, mere_mentions[reference->manner]};
}

/* "Sign it as in signing.md", "always use the template in ...": the text does not say how itself.
 */
static bool leaves_it_to(const File *file, Slice written) {
    uint32_t at = place_of(file, written).start;
    Slice before = slice_range(file->text, 0, at);
    while (before.size && is_one_of(before.data[before.size - 1], " `*["))
        before.size--;
    bool is_left = false;
    for (Slice all = SLICE(
             " as in, using, according to, as described in, following, template in, template from");
         all.size;)
        is_left |= slice_ends_with(before, slice_take(&all, ','));
    return is_left;
}

static Meaning meaning_of(Atom *from, const Reference *reference, Reading reading) {
    const Atom *to = reference->to;
    bool is_told = !reading.is_conditional && (reading.sense == SENSE_INVOKED ||
                                               (!reading.sense && reference->manner == BY_COMMAND));
    if (reference->manner == BY_POSITION && reading.sense != SENSE_RELATED)
        return (Meaning){VERB_REQUIRES, "it leans on the text above or below"};
    if (to->step.size && to->file == from->file)
        return meaning_of_step(from, reference, reading);
    if (from->kind == KIND_INDEX || from->kind == KIND_SOURCE)
        return (Meaning){VERB_SEE_ALSO, mere_mentions[reference->manner]};
    if (reading.sense == SENSE_VALIDATOR)
        return (Meaning){VERB_VALIDATES_WITH, "it says to verify with that"};
    if (reading.sense == SENSE_ALTERNATIVE)
        return (Meaning){VERB_ALTERNATIVE_TO, "it says to use that instead"};
    if (reading.sense == SENSE_REQUIRED && !reading.is_conditional)
        return (Meaning){VERB_REQUIRES, "it says that this must come first"};
    if (is_told && to->kind == KIND_TOOL)
        return (Meaning){VERB_REQUIRES, "it says to run the script"};
    if (!reading.is_conditional && to->file != from->file &&
        leaves_it_to(from->file, reference->written))
        return (Meaning){VERB_REQUIRES, "it leaves the way to do it to that file"};
    if (is_told && enclosing_step(from))
        return (Meaning){VERB_REQUIRES, "the step says to use that"};
    return (Meaning){VERB_SEE_ALSO, mere_mentions[reference->manner]};
}

/* A mere mention adds nothing to an edge between the same two atoms, and gives way to one. */
static void add_edge(Reader *r, AtomEdge edge) {
    const Atom *pair[] = {edge.from, edge.to};
    Arena *scratch = &r->worker->scratch;
    uint32_t *last =
        map_at(scratch, &r->pairs, (Slice){arena_copy(scratch, pair, sizeof pair), sizeof pair});
    AtomEdge *known = *last == NONE ? NULL : &r->file->atom_edges.items[*last];
    if (known && (edge.verb == VERB_SEE_ALSO || edge.verb == known->verb))
        return;
    if (known && known->verb == VERB_SEE_ALSO) {
        *known = edge;
        return;
    }
    *last = r->file->atom_edges.count;
    PUSH(file_arena(r->worker, r->file), r->file->atom_edges, edge);
}

/* A table of contents, or a link back to it, says no more than the outline does. */
static bool is_idle(const Atom *from, const Reference *reference) {
    const Atom *to = reference->to;
    return (reference->manner != BY_POSITION && atom_is_under(from, to)) ||
           (to->file == from->file && reference->manner == BY_LINK &&
            (from->kind == KIND_INDEX || (to->kind == KIND_INDEX && to->blocks.count)));
}

static void read_passage(void *context, const Passage *passage) {
    Reader *r = context;
    Arena *scratch = &r->worker->scratch;
    References references = find_references(&r->targets, passage->text, passage->table_header.size);
    if (!references.count)
        return;
    Mentions mentions = {0};
    FOR_EACH (const Reference, reference, references)
        PUSH(scratch, mentions, (Mention){.written = reference->written});
    Tokens tokens = tokenise(r->grammar, scratch, passage->text, &mentions, r->file->skill);
    for (uint32_t i = 0; i < references.count; i++) {
        const Reference *reference = &references.items[i];
        uint32_t at = place_of(r->file, reference->written).start;
        Atom *from = file_atom_at(r->file, at);
        if (is_idle(from, reference))
            continue;
        Reading reading = read_reference(r->grammar, &tokens, mentions.items[i].token);
        Meaning meaning = meaning_of(from, reference, reading);
        add_edge(r, (AtomEdge){from, reference->to, meaning.verb, at, meaning.reason,
                               .needs_one_page = reference->manner >= BY_TITLE});
    }
}

void resolve_references(const Grammar *grammar, Worker *worker, File *file) {
    if (!file_is_markdown(file) || file_is_outside(file))
        return;
    Reader r = {grammar, worker, file, .targets = {.arena = &worker->scratch, .file = file}};
    uint32_t from_outline = file->atom_edges.count;
    file->atom_edges.count = 0;
    for (uint32_t i = 0; i < from_outline; i++)
        add_edge(&r, file->atom_edges.items[i]);
    for_each_passage(file, read_passage, &r);
}
