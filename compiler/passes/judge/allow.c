#include "compiler/passes/judge/allow.h"

#include "formats/text/directives.h"

/* Bytes [start, end) of a file, in which a code is allowed. */
typedef struct {
    const File *file;
    Code code;
    uint32_t start, end;
} Allowance;

struct Allowances {
    ARRAY(Allowance) list; /* by file, code and start; none overlaps another */
};

static uint32_t block_at(const File *file, uint32_t offset) {
    uint32_t low = 0, high = file->markdown.blocks.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(file->markdown.blocks.items[middle].start <= offset ? &low : &high) = middle;
    }
    return low;
}

static uint32_t section_end(const File *file, uint32_t heading) {
    const Heading *headings = file->markdown.headings.items;
    for (uint32_t i = heading + 1; i < file->markdown.headings.count; i++)
        if (headings[i].level <= headings[heading].level)
            return headings[i].start;
    return UINT32_MAX;
}

/* Its own block; and, from a block of nothing but HTML, the next block, list or section too. */
static Allowance reach_of(const File *file, uint32_t offset) {
    const Block *block = &file->markdown.blocks.items[block_at(file, offset)];
    const Block *last = &LAST(file->markdown.blocks);
    Allowance reach = {file, .start = block->start, .end = block->end};
    if (block->type != BLOCK_HTML || block == last)
        return reach;
    block++;
    while (block < last && block[1].continues_list)
        block++;
    reach.end = block->type == BLOCK_HEADING ? section_end(file, block->heading) : block->end;
    return reach;
}

static void allow_code(Run *run, Allowances *allowances, Allowance reach, Slice name) {
    Place place = place_of(reach.file, name);
    if (!code_at_place(run->worker, place, name, &reach.code))
        return;
    if (code_is_fatal(reach.code))
        report(run->worker, CODE_UNKNOWN_CODE, place,
               "'%s' cannot be allowed: a skill with that fault cannot be read",
               codes[reach.code].name);
    else
        PUSH(run->arena, allowances->list, reach);
}

/* After the codes, a reason may follow. */
static bool is_code(Slice word) {
    return word.size && !is_one_of(word.data[0], "-(#") && is_ascii(word.data[0]);
}

static void take_directive(Run *run, Allowances *allowances, const File *file,
                           Directive directive) {
    Slice verb = take_listed(&directive.words), name = take_listed(&directive.words);
    Place place = place_of(file, directive.whole);
    if (!slice_is_any(verb, "allow allow-file") || !is_code(name)) {
        add_help(run->worker,
                 report(run->worker, CODE_UNKNOWN_CODE, place, "this comment has no effect"),
                 "write <!-- skillc: allow CODE --> or <!-- skillc: allow-file CODE -->");
        return;
    }
    Allowance reach = slice_is_any(verb, "allow") ? reach_of(file, place.start)
                                                  : (Allowance){file, .end = UINT32_MAX};
    for (; is_code(name); name = take_listed(&directive.words))
        allow_code(run, allowances, reach, name);
}

static void gather_from(Run *run, Allowances *allowances, const File *file) {
    FOR_EACH (const Mark, mark, file->markdown.marks) {
        if (mark->type != MARK_HTML)
            continue;
        Directive directive;
        for (Slice rest = slice_range(file->text, mark->start, mark->end);
             directive_next(&rest, &directive);)
            if (!directive.is_annotation)
                take_directive(run, allowances, file, directive);
    }
}

static int compare_subjects(const Allowance *a, const Allowance *b) {
    int order = ORDER((uintptr_t)a->file, (uintptr_t)b->file);
    return order ? order : ORDER(a->code, b->code);
}

static int compare_starts(const void *left, const void *right) {
    const Allowance *a = left, *b = right;
    int order = compare_subjects(a, b);
    return order ? order : ORDER(a->start, b->start);
}

static void merge_overlapping(Allowances *allowances) {
    Allowance *kept = NULL;
    FOR_EACH (Allowance, each, allowances->list)
        if (kept && compare_subjects(kept, each) == 0 && each->start <= kept->end) {
            kept->end = MAX(kept->end, each->end);
        } else {
            kept = kept ? kept + 1 : allowances->list.items;
            *kept = *each;
        }
    allowances->list.count = kept ? (uint32_t)(kept - allowances->list.items) + 1 : 0;
}

Allowances *gather_allowances(Run *run, const Library *library) {
    Allowances *allowances = NEW(run->arena, Allowances);
    FOR_EACH (File *, file, library->files)
        if ((*file)->markdown.blocks.count)
            gather_from(run, allowances, *file);
    SORT(allowances->list, compare_starts);
    merge_overlapping(allowances);
    return allowances;
}

static bool overlaps_any(const Allowances *allowances, Allowance wanted) {
    for (uint32_t low = 0, high = allowances->list.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const Allowance *each = &allowances->list.items[middle];
        int order = compare_subjects(each, &wanted);
        order = order ? order : (each->start >= wanted.end) - (each->end <= wanted.start);
        if (order == 0)
            return true;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

static bool is_allowed_anywhere(const Allowances *allowances, const File *file, Code code) {
    return overlaps_any(allowances, (Allowance){file, code, 0, UINT32_MAX});
}

static const File *file_at_path(const Skill *skill, const char *path) {
    FOR_EACH (File *const, file, skill->files)
        if (strcmp((*file)->path, path) == 0)
            return *file;
    return NULL;
}

/* These are about a whole file, wherever in it they point. */
static bool is_about_whole_file(Code code) {
    return code == CODE_SKILL_TOO_LONG || code == CODE_ROUTER_TOO_LONG ||
           code == CODE_MISSING_TOC || code == CODE_INVALID_ENCODING;
}

/* Where no comment can stand, any comment in the file counts, or else any in the SKILL.md. */
bool is_allowed(const Allowances *allowances, const Diagnostic *diagnostic) {
    if (!allowances->list.count || !diagnostic->skill)
        return false;
    Code code = diagnostic->code;
    const File *file = diagnostic->place.file;
    if (!file || !file_is_markdown(file))
        return is_allowed_anywhere(allowances, skill_entry_file(diagnostic->skill), code) ||
               is_allowed_anywhere(allowances, file_at_path(diagnostic->skill, diagnostic->path),
                                   code);
    uint32_t start = diagnostic->place.start;
    if (start < file->body || diagnostic->place.end == 0 || is_about_whole_file(code))
        return is_allowed_anywhere(allowances, file, code);
    return overlaps_any(allowances, (Allowance){file, code, start, start + 1});
}
