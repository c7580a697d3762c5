/* Lists the edges of a skill or an atom, both ways, and the typed atoms that they join. */
#include "compiler/syntax/markdown.h"
#include "compiler/tools/site/views.h"

#define MAX_ATOM_EDGES 6 /* each way; the skill's own list has the rest */

static const char *const phrases[VERB_COUNT + 1][2] = {
    [VERB_REQUIRES] = {"requires", "required by"},
    [VERB_CONFLICTS] = {"conflicts with", "in conflict with"},
    [VERB_CONTRADICTS] = {"contradicts", "contradicted by"},
    [VERB_PRECEDES] = {"precedes", "follows"},
    [VERB_SUPPLIES_TO] = {"supplies to", "supplied by"},
    [VERB_ENHANCES] = {"enhanced by", "enhances"},
    [VERB_VALIDATES_WITH] = {"validates with", "validates"},
    [VERB_SPECIALIZES] = {"specializes", "specialized by"},
    [VERB_ALTERNATIVE_TO] = {"alternative to", "has the alternative"},
    [VERB_SEE_ALSO] = {"see also", "mentioned by"},
    [VERB_SIMILAR_TO] = {"similar to", "resembled by"},
    [VERB_INCLUDES] = {"includes", "included in"},
    [VERB_COUNT] = {"related to", "related from"},
};

static const char *verb_phrase(Verb verb, Direction direction) {
    return phrases[verb][direction];
}

/* The origin leads to the words that the edge was read from. */
static void put_origin(Page *page, const Relation *relation) {
    const char *origin = origin_name(relation->origin);
    if (relation->origin == ORIGIN_INFERRED || relation->file >= page->plan->info.files) {
        put(page, " <small>%s</small>", origin);
        return;
    }
    const SiteFile *file = &page->plan->files[relation->file];
    put(page, " <small><a href=\"%s\" title=\"%s:%u\">%s</a></small>",
        url_to_line(page, relation->file, relation->line), file->path, relation->line, origin);
}

static void put_relations(Page *page, const Relations *relations, Direction direction) {
    put(page, "<div><h3>%s this skill</h3><dl>", direction == OUTGOING ? "From" : "To");
    FOR_EACH (const Relation, relation, *relations) {
        if (relation == relations->items || relation->verb != relation[-1].verb)
            put(page, "<dt>%s</dt>", verb_phrase(relation->verb, direction));
        put(page, "<dd>");
        put_skill_link(page, relation->skill);
        put_origin(page, relation);
        put(page, "</dd>\n");
    }
    put(page, relations->count ? "</dl></div>\n" : "<dt>none</dt></dl></div>\n");
}

void put_skill_edges(Page *page, uint32_t skill) {
    const Relations *relations = page->plan->skills[skill].relations;
    put(page,
        "<details class=\"edges\"><summary>All edges: %s out, %s in</summary>"
        "<div id=\"site:edges\">\n",
        grouped(page, relations[OUTGOING].count), grouped(page, relations[INCOMING].count));
    put_relations(page, &relations[OUTGOING], OUTGOING);
    put_relations(page, &relations[INCOMING], INCOMING);
    put(page, "</div></details>\n");
}

static void put_far_end(Page *page, const Relation *relation) {
    if (relation->atom == NONE) {
        put_skill_link(page, relation->skill);
        return;
    }
    const SiteFile *file = &page->plan->files[reader_atom(page->reader, relation->atom).file];
    const SiteSkill *skill = &page->plan->skills[relation->skill];
    Slice anchor = atom_anchor(page, relation->atom);
    put(page, "<a href=\"%s\">", url_with_fragment(page, file->page, anchor));
    if (file->page == skill->page && file->page != page->path)
        put(page, "%s", skill->record.name);
    else if (file->page != page->path)
        put(page, "%s:%s", skill->record.name, file->record.path);
    put(page, "%s%.*s</a>", anchor.size ? "#" : "", SLICE_ARGS(anchor));
}

void put_atom_edges(Page *page, uint32_t atom) {
    const Relations *both = atom_relations(page->plan, atom);
    if (!both)
        return;
    put(page, "<ul class=\"atom-edges\">");
    for (Direction direction = OUTGOING; direction <= INCOMING; direction++) {
        const Relations *relations = &both[direction];
        for (uint32_t i = 0; i < MIN(relations->count, MAX_ATOM_EDGES); i++) {
            const Relation *relation = &relations->items[i];
            put(page, "<li class=\"verb-%s\" title=\"%s\">%s ", verb_name(relation->verb),
                origin_name(relation->origin), verb_phrase(relation->verb, direction));
            put_far_end(page, relation);
            put(page, "</li>");
        }
        if (relations->count > MAX_ATOM_EDGES)
            put(page, "<li>and %s more</li>", grouped(page, relations->count - MAX_ATOM_EDGES));
    }
    put(page, "</ul>\n");
}

/* ---- The structure of a skill ---- */

static const struct {
    const char *noun, *title, *kinds;
} groups[] = {
    {"step", "Steps", "method"},
    {"rule", "Rules", "rule anti-pattern"},
    {"check", "Checks", "check"},
};

/* A line of Markdown with its code as code, and without its markers and bold. */
static void put_gist(Page *page, Slice gist) {
    gist = markdown_strip_containers(slice_trim(gist));
    for (bool is_code = false; gist.size; is_code = !is_code) {
        Slice part = slice_take(&gist, '`');
        if (is_code)
            put(page, "<code>%.*s</code>", SLICE_ARGS(part));
        for (size_t at; !is_code && part.size; part = slice_from(part, at + 2)) {
            at = slice_find(part, SLICE("**"));
            put(page, "%.*s", SLICE_ARGS(slice_range(part, 0, at)));
        }
    }
}

static void put_structure_item(Page *page, uint32_t index, const skillrt_atom *atom) {
    Slice anchor = atom_anchor(page, index);
    Slice gist = reader_text(page->reader, SKILLRT_ATOM, index, SKILLRT_SUMMARY);
    put(page, "<li class=\"kind-%s\"><a href=\"#%s\">", atom->kind, url_encoded(page, anchor));
    if ((atom->part == 1 && *atom->heading) || !gist.size)
        put(page, "%s", *atom->heading ? atom->heading : atom->kind);
    else
        put_gist(page, gist);
    put(page, atom->binding ? "</a> (binding)" : "</a>");
    if (atom_relations(page->plan, index))
        put(page, " <small>#%.*s</small>", SLICE_ARGS(anchor));
    put_atom_edges(page, index);
    put(page, "</li>\n");
}

void put_structure(Page *page, uint32_t skill) {
    const Plan *plan = page->plan;
    skillrt_range atoms = plan->files[plan->skills[skill].record.files.first].record.atoms;
    Page lists = *page;
    lists.html = arena_buffer(page->arena);
    Buffer summary = arena_buffer(page->arena);
    uint32_t total = 0;
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        uint32_t count = 0;
        for (uint32_t i = atoms.first; i < atoms.first + atoms.count; i++) {
            skillrt_atom atom = reader_atom(page->reader, i);
            if (!atom.tokens || !slice_is_any(slice_of(atom.kind), groups[group].kinds))
                continue;
            if (count++ == 0)
                put(&lists, "<div><h3>%s</h3><ul>\n", groups[group].title);
            put_structure_item(&lists, i, &atom);
        }
        if (!count)
            continue;
        put(&lists, "</ul></div>");
        buffer_format(&summary, "%s%s", total ? ", " : "",
                      counted(page, count, groups[group].noun));
        total += count;
    }
    if (!total)
        return;
    put(page, "<details class=\"structure\"><summary>Inside: %s</summary><div>",
        buffer_string(&summary));
    buffer_add(&page->html, buffer_slice(&lists.html));
    put(page, "</div></details>\n");
}
