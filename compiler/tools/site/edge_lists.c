/* Lists the edges of a skill or an atom, both ways. */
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

/* The atom that holds a line; they are in order. */
static uint32_t atom_on_line(Page *page, skillrt_range atoms, uint32_t line) {
    while (atoms.count > 1) {
        uint32_t half = atoms.count / 2;
        bool is_later = reader_atom(page->reader, atoms.first + half).first_line <= line;
        atoms = is_later ? (skillrt_range){atoms.first + half, atoms.count - half}
                         : (skillrt_range){atoms.first, half};
    }
    return atoms.first;
}

/* The origin leads to the words that the edge was read from. */
static void put_origin(Page *page, const Relation *relation) {
    const char *origin = origin_name(relation->origin);
    if (relation->origin == ORIGIN_INFERRED || relation->file >= page->plan->info.files) {
        put(page, " <small>%s</small>", origin);
        return;
    }
    const SiteFile *file = &page->plan->files[relation->file];
    Slice anchor = atom_anchor(page, atom_on_line(page, file->record.atoms, relation->line));
    put(page, " <small><a href=\"%s\" title=\"%s:%u\">%s</a></small>",
        url_with_fragment(page, file->page, anchor), file->path, relation->line, origin);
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
    put(page, "<ul class=\"ties\">");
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
