/* What stands beside and above a document: its outline, its tokens by kind, its breadcrumbs. */
#include "compiler/support/path.h"
#include "compiler/tools/site/views.h"

#define MAX_OUTLINE_SIZE 24 /* beyond it, deeper headings are left out */
#define DEEPEST_HEADING 6
#define BAR_WIDTH 1000

void put_breadcrumbs(Page *page, uint32_t skill, bool with_skill) {
    const char *catalog = url_to(page, CATALOG_PAGE);
    Slice above = path_folder(slice_of(page->plan->skills[skill].record.id));
    put(page, "<nav class=\"crumbs\" aria-label=\"Folders\"><a href=\"%s\">All skills</a>",
        catalog);
    for (Slice rest = above; rest.size;) {
        Slice name = slice_take(&rest, '/');
        Slice folder = slice_range(above, 0, (size_t)(name.data - above.data) + name.size);
        put(page, "<a href=\"%s\">%.*s</a>", url_to_folder(page, folder), SLICE_ARGS(name));
    }
    if (with_skill)
        put_skill_link(page, skill);
    put(page, "</nav>\n");
}

static unsigned opened_level(const skillrt_atom *atom) {
    return atom->part == 1 && *atom->heading ? MIN(atom->level, DEEPEST_HEADING) : 0;
}

void put_outline(Page *page, uint32_t index) {
    skillrt_range atoms = page->plan->files[index].record.atoms;
    uint32_t counts[DEEPEST_HEADING + 2] = {0};
    for (uint32_t i = 0; i < atoms.count; i++) {
        skillrt_atom atom = reader_atom(page->reader, atoms.first + i);
        counts[opened_level(&atom)]++;
    }
    unsigned top = 1; /* a level with a single heading is the title */
    while (top <= DEEPEST_HEADING && counts[top] < 2)
        top++;
    if (top > DEEPEST_HEADING)
        return;
    unsigned bottom = top + (counts[top] + counts[top + 1] <= MAX_OUTLINE_SIZE);
    put(page, "<nav class=\"outline\" aria-label=\"On this page\"><h2>On this page</h2><ul>\n");
    for (uint32_t i = 0; i < atoms.count; i++) {
        skillrt_atom atom = reader_atom(page->reader, atoms.first + i);
        unsigned level = opened_level(&atom);
        if (level >= top && level <= bottom)
            put(page, "<li class=\"depth-%u\"><a href=\"#%s\">%s</a></li>\n", level - top,
                url_encoded(page, atom_anchor(page, atoms.first + i)), atom.heading);
    }
    put(page, "</ul></nav>\n");
}

static void put_kind_bar(Page *page, const uint64_t *tokens, uint64_t total) {
    put(page, "<svg viewBox=\"0 0 %u 10\" preserveAspectRatio=\"none\" aria-hidden=\"true\">",
        (unsigned)BAR_WIDTH);
    uint64_t before = 0;
    for (unsigned kind = 0; kind <= KIND_COUNT; before += tokens[kind++])
        if (tokens[kind])
            put(page, "<rect class=\"kind-%s\" x=\"%u\" width=\"%u\" height=\"10\"/>",
                kind_name(kind), (unsigned)(before * BAR_WIDTH / total),
                (unsigned)(tokens[kind] * BAR_WIDTH / total + 1));
    put(page, "</svg>");
}

void put_kinds(Page *page, uint32_t index) {
    const SiteFile *file = &page->plan->files[index];
    uint64_t tokens[KIND_COUNT + 1] = {0};
    for (uint32_t i = 0; i < file->record.atoms.count; i++) {
        skillrt_atom atom = reader_atom(page->reader, file->record.atoms.first + i);
        tokens[kind_from_name(slice_of(atom.kind))] += atom.tokens;
    }
    if (!file->tokens)
        return;
    put(page, "<section class=\"kinds\"><h2>Tokens by kind</h2>");
    put_kind_bar(page, tokens, file->tokens);
    put(page, "<ul>");
    for (unsigned kind = 0; kind <= KIND_COUNT; kind++)
        if (tokens[kind])
            put(page, "<li class=\"kind-%s\"><b>%s</b> <span>%s</span></li>", kind_name(kind),
                kind_name(kind), grouped(page, tokens[kind]));
    put(page, "</ul></section>\n");
}
