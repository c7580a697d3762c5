#include "tests/support/invariants.h"

#include "compiler/passes/lower/lower.h"
#include "compiler/passes/parse/parse.h"
#include "formats/text/utf8.h"

File *lower_text(Worker *worker, Slice bytes) {
    Skill *skill = NEW(&worker->arena, Skill);
    File *file = NEW(&worker->arena, File);
    *skill = (Skill){.path = "sample", .folder = SLICE("sample"), .name = SLICE("sample")};
    *file =
        (File){skill, "sample/SKILL.md", "SKILL.md", .flags = FILE_MARKDOWN, .is_readable = true};
    file->bytes = (Slice){arena_string(&worker->arena, bytes), bytes.size};
    PUSH(&worker->arena, skill->files, file);
    parse_head(worker, file);
    parse_body(worker, file);
    lower_file(worker, file);
    mark_counterexamples(file);
    project_atoms(file);
    return file;
}

void worker_free(Worker *worker) {
    arena_free(&worker->arena);
    arena_free(&worker->scratch);
    arena_free(&worker->analysis);
}

static bool is_line_start(const File *file, uint32_t offset) {
    return offset == 0 || offset == file->text.size || file->text.data[offset - 1] == '\n';
}

static bool is_boundary(const File *file, uint32_t offset) {
    return offset == file->text.size ||
           (offset < file->text.size && !utf8_is_continuation(file->text.data[offset]));
}

static const char *find_structure_fault(const File *file) {
    uint32_t at = file->markdown.blocks.count ? file->markdown.blocks.items[0].start : 0;
    FOR_EACH (const Block, block, file->markdown.blocks) {
        if (block->start != at || block->end <= at || at < file->body || !is_line_start(file, at))
            return "the blocks do not tile the text by lines";
        at = block->end;
    }
    at = 0;
    FOR_EACH (const Mark, mark, file->markdown.marks) {
        if (mark->start < at || mark->end < mark->start || mark->end > file->text.size ||
            mark->target_end < mark->target_start || mark->target_end > file->text.size)
            return "a mark is out of order or out of range";
        if (mark->type == MARK_CODE_BLOCK && mark->end > mark->start &&
            file_atom_at(file, mark->start) != file_atom_at(file, mark->end - 1))
            return "a code block is split";
        at = mark->start;
    }
    return NULL;
}

static const char *find_atom_fault(const File *file, const Atom *atom) {
    uint32_t summary = atom->body + atom->summary_start, core_end = atom->body + atom->core_size;
    if (atom->body < atom->start || atom->body > atom->end)
        return "a body lies outside its atom";
    if (summary + atom->summary_size > atom->end || core_end > atom->end ||
        atom->summary_size > UINT8_MAX || atom->core_size > MAX_CORE_SIZE)
        return "a projection lies outside its atom";
    if (!is_boundary(file, summary) || !is_boundary(file, summary + atom->summary_size) ||
        !is_boundary(file, core_end))
        return "a projection cuts a character";
    if (atom->core_size && atom->kind == KIND_RULE)
        return "a rule is shortened";
    for (uint32_t i = markdown_first_mark(&file->markdown, atom->body);
         i < markdown_first_mark(&file->markdown, core_end); i++)
        if (file->markdown.marks.items[i].type == MARK_CODE_BLOCK &&
            file->markdown.marks.items[i].end > core_end)
            return "a core cuts a code block";
    if (atom->parent != NONE && (&file->atoms.items[atom->parent] >= atom ||
                                 file->atoms.items[atom->parent].level >= atom->level))
        return "a parent is no earlier, outer section";
    return atom->reason ? NULL : "a kind has no reason";
}

const char *find_lowering_fault(Worker *worker, const File *file) {
    if (utf8_valid_size(file->text) < file->text.size || slice_contains(file->text, SLICE("\r")))
        return "the text is not normalised";
    Map ids = {0};
    uint32_t at = 0;
    FOR_EACH (const Atom, atom, file->atoms) {
        if (atom->start != at || (atom->end <= at && file->text.size) || !is_line_start(file, at))
            return "the atoms do not tile the text by lines";
        at = atom->end;
        Buffer id = arena_buffer(&worker->scratch);
        atom_add_id(&id, atom);
        if (++*map_at(&worker->scratch, &ids, buffer_slice(&id)) != 0)
            return "two atoms have one id";
        const char *fault = find_atom_fault(file, atom);
        if (fault)
            return fault;
    }
    if (!file->atoms.count || at != file->text.size)
        return "the atoms do not reach the end of the text";
    return find_structure_fault(file);
}
