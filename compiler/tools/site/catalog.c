/* The front page: every skill, as plain HTML that the script searches and sorts. */
#include "compiler/tools/site/views.h"
#include "runtime/host/sha256.h"

#define DIGEST_DIGITS 12 /* in the URL of the index, so that no cache pairs it with other rows */
#define ROWS_PER_GROUP 8 /* a browser lays out only the groups in view */

static uint32_t count_requirements(const Relations *relations) {
    uint32_t count = 0;
    FOR_EACH (const Relation, relation, *relations)
        count += relation_obliges(relation);
    return count;
}

static void put_row(Page *page, const SiteSkill *skill) {
    const skillrt_skill *record = &skill->record;
    uint32_t prerequisites = count_requirements(&skill->relations[OUTGOING]);
    uint32_t dependents = count_requirements(&skill->relations[INCOMING]);
    put(page,
        "<a class=\"row\" href=\"%s\" data-tokens=\"%u\" data-dependents=\"%u\"><b>%s</b> "
        "<code>%s</code> <p>%s</p> <small>%s",
        url_to(page, skill->page), (unsigned)MIN(skill->tokens, UINT32_MAX), dependents,
        record->name, record->id, record->description, counted(page, skill->tokens, "token"));
    if (skill->licence.size)
        put(page, " · %.*s", SLICE_ARGS(skill->licence));
    if (prerequisites)
        put(page, "<i>requires %s</i>", grouped(page, prerequisites));
    if (dependents)
        put(page, "<i>required by %s</i>", grouped(page, dependents));
    if (record->successor != NONE)
        put(page, "<i>replaced</i>");
    put(page, "</small></a>\n");
}

static void put_controls(Page *page) {
    put(page,
        "<div class=\"controls\" hidden><p role=\"status\"></p>"
        "<select name=\"in\" aria-label=\"Folder\"><option value=\"\">All folders</option></select>"
        "<select name=\"by\" aria-label=\"Order\"><option value=\"\">Best match</option>"
        "<option value=\"name\">By name</option>"
        "<option value=\"dependents\">Most required</option>"
        "<option value=\"tokens\">Most tokens</option></select></div>\n");
}

void put_catalog_page(Page *page) {
    const Plan *plan = page->plan;
    page_begin(page, NULL, NULL);
    put(page,
        "<header class=\"title\"><h1>%s</h1>\n<ul class=\"facts\"><li>%s</li><li>%s</li><li>%s</li>"
        "<li>%s</li><li><a href=\"" DISCOVERY_INDEX "\">discovery index</a></li></ul></header>\n",
        plan->title, counted(page, plan->info.skills, "skill"),
        counted(page, plan->info.files, "file"), counted(page, plan->info.atoms, "atom"),
        counted(page, plan->info.edges, "edge"));
    put_controls(page);
    put(page,
        "<div class=\"catalog\" data-group=\"%u\" data-search=\"" SEARCH_SCRIPT "?%.*s\"><div>\n",
        (unsigned)ROWS_PER_GROUP, DIGEST_DIGITS, sha256_hex(plan->info.source_digest).text);
    for (uint32_t i = 0; i < plan->info.skills; i++) {
        if (i && i % ROWS_PER_GROUP == 0)
            put(page, "</div><div>\n");
        put_row(page, &plan->skills[i]);
    }
    put(page, "</div></div>\n");
    page_end(page);
}
