/* skillc dump */
#include "compiler/commands/common.h"
#include "compiler/driver/driver.h"
#include "compiler/report/report.h"
#include "runtime/host/escape.h"

static void add_atom(Buffer *out, const Atom *atom) {
    const File *file = atom->file;
    buffer_add(out, SLICE("  atom "));
    atom_add_id(out, atom);
    buffer_format(out, " %s%s", kind_name(atom->kind),
                  atom->flags & ATOM_BINDING ? " binding" : "");
    if (file_is_markdown(file))
        buffer_format(out, " %u-%u", file_line_at(file, atom->start),
                      file_line_at(file, atom->end ? atom->end - 1 : 0));
    buffer_format(out, " (%s)\n", atom->reason);
}

static void add_end(Buffer *out, const Skill *skill, const Atom *atom) {
    if (atom)
        atom_add_id(out, atom);
    else
        escape_terminal(out, slice_of(skill->path));
}

static void add_edge(Buffer *out, const Edge *edge) {
    buffer_add(out, SLICE("  edge "));
    add_end(out, edge->from, edge->from_atom);
    buffer_format(out, " %s ", verb_name(edge->verb));
    add_end(out, edge->to, edge->to_atom);
    buffer_format(out, " (%s at ", origin_name(edge->origin));
    const File *file = edge->place.file;
    escape_terminal(out, slice_of(file->skill == edge->from ? file->local_path : file->path));
    buffer_format(out, ":%u)\n", file_line_at(file, edge->place.start));
}

static void add_atom_edge(Buffer *out, const File *file, const AtomEdge *edge) {
    buffer_add(out, SLICE("  edge "));
    atom_add_id(out, edge->from);
    buffer_format(out, " %s ", verb_name(edge->verb));
    atom_add_id(out, edge->to);
    buffer_format(out, " (%s at ", origin_name(ORIGIN_STATED));
    escape_terminal(out, slice_of(file->local_path));
    buffer_format(out, ":%u: %s)\n", file_line_at(file, edge->at), edge->reason);
}

static void dump(Compilation *c) {
    Buffer out = arena_buffer(c->arena);
    uint32_t edge = 0;
    FOR_EACH (Skill *, each, c->library->skills) {
        const Skill *skill = *each;
        buffer_add(buffer_clear(&out), SLICE("skill "));
        escape_terminal(&out, slice_of(skill->path));
        buffer_add(&out, SLICE(" named "));
        escape_terminal(&out, skill->name);
        buffer_add_byte(&out, '\n');
        FOR_EACH (File *, file, skill->files)
            FOR_EACH (const Atom, atom, (*file)->atoms)
                add_atom(&out, atom);
        for (; edge < c->library->edges.count && c->library->edges.items[edge].from == skill;
             edge++)
            add_edge(&out, &c->library->edges.items[edge]);
        FOR_EACH (File *, file, skill->files)
            FOR_EACH (const AtomEdge, each, (*file)->atom_edges)
                add_atom_edge(&out, *file, each);
        if (skill->in_scope)
            print_text(buffer_slice(&out));
    }
}

static ExitStatus run(const Arguments *arguments) {
    Options options;
    if (!take_options(arguments, &options))
        return EXIT_USAGE;
    options.cache = ""; /* which keeps no reasons */
    Compilation *c = compilation_new(command_arena(arguments), &options);
    analyse(c);
    print_diagnostics(c);
    if (c->run->status == EXIT_OK)
        dump(c);
    return conclude(arguments, c);
}

const Command dump_command = {
    .name = "dump",
    .operands = "DIR",
    .summary = "print a tree's atoms and edges in a stable text form",
    .details =
        "Each atom comes with its id, kind, lines and the reason for its kind, and each edge "
        "with where it was written. An edge that was guessed between two atoms has its reason too. "
        "Edges that only the index infers are not shown.",
    .min_operands = 1,
    .max_operands = 1,
    .options = {source_options, diagnosis_options},
    .run = run,
};
