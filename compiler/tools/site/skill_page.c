/* A skill's page: what it is, what it needs, how to get it, and its SKILL.md. */
#include "compiler/support/path.h"
#include "compiler/tools/site/views.h"
#include "formats/artifact/ids.h"
#include "runtime/host/json.h"

#define MAX_OPEN_FILES 12     /* a longer list starts folded */
#define MAX_PREREQUISITES 200 /* the walk stops there, so that a chain's pages stay small */

typedef struct {
    ARRAY(uint32_t) skills; /* each after those that it requires */
    Map seen;
    bool is_cut;
} Prerequisites;

static void gather_prerequisites(Page *page, uint32_t index, Prerequisites *found) {
    const SiteSkill *skill = &page->plan->skills[index];
    if (map_get(&found->seen, slice_of(skill->record.id)) != NONE)
        return;
    if (found->seen.count > MAX_PREREQUISITES) {
        found->is_cut = true;
        return;
    }
    *map_at(page->arena, &found->seen, slice_of(skill->record.id)) = index;
    FOR_EACH (const Relation, relation, skill->relations[OUTGOING])
        if (relation_obliges(relation))
            gather_prerequisites(page, relation->skill, found);
    PUSH(page->arena, found->skills, index);
}

static void put_reading_order(Page *page, const Prerequisites *found) {
    if (found->skills.count < 2)
        return;
    uint64_t total = 0;
    put(page, "<section><h2>Reading order</h2><ol class=\"costs\">\n");
    FOR_EACH (const uint32_t, skill, found->skills) {
        put(page, "<li>");
        put_skill_link(page, *skill);
        put(page, " <span>%s</span></li>\n", grouped(page, page->plan->skills[*skill].tokens));
        total += page->plan->skills[*skill].tokens;
    }
    put(page, "</ol><p class=\"total\">%s%s</p></section>\n", counted(page, total, "token"),
        found->is_cut ? ", and there are more prerequisites" : " in all");
}

static void put_files(Page *page, const SiteSkill *skill) {
    skillrt_range files = skill->record.files;
    if (files.count < 2)
        return;
    put(page, "<details%s><summary><h2>%s</h2></summary><ul class=\"costs\">\n",
        files.count <= MAX_OPEN_FILES ? " open" : "", counted(page, files.count - 1, "more file"));
    for (uint32_t i = 1; i < files.count; i++) {
        const SiteFile *file = &page->plan->files[files.first + i];
        put(page, "<li><a href=\"%s\">%s</a> <span>%s</span></li>\n", url_to(page, file->page),
            file->record.path, file->tokens ? grouped(page, file->tokens) : "");
    }
    put(page, "</ul></details>\n");
}

static const char *shell_word(Arena *arena, Slice text) {
    Buffer word = arena_buffer(arena);
    bool is_plain = true;
    for (size_t at = 0; at < text.size; at++) {
        is_plain &= ascii_is_alnum(text.data[at]) || is_one_of(text.data[at], "-_./%");
        buffer_add(&word, text.data[at] == '\'' ? SLICE("'\\''") : slice_range(text, at, at + 1));
    }
    return is_plain ? buffer_string(&word) : arena_format(arena, "'%s'", buffer_string(&word));
}

/* Each word is an element, so that lines break between words and not at their dashes. */
static void put_word(Page *page, const char *word) {
    put(page, " <span>%s</span>", word);
}

static void put_unlisted(Page *page, const SiteSkill *skill) {
    put(page, "<p class=\"note\">Clients cannot install %s from this site: ", skill->record.name);
    if (skill->listed_as == NONE) {
        put(page, "the discovery index takes no name of that form.</p>\n");
        return;
    }
    const SiteSkill *holder = &page->plan->skills[skill->listed_as];
    put(page, "in the discovery index, that name means <a href=\"%s\">%s</a>.</p>\n",
        url_to(page, holder->page), holder->record.id);
}

/* The script fills in the site's address. Listed names need no quoting. */
static void put_client_command(Page *page, const Prerequisites *found) {
    FOR_EACH (const uint32_t, skill, found->skills)
        if (page->plan->skills[*skill].listed_as != *skill) {
            put_unlisted(page, &page->plan->skills[*skill]);
            return;
        }
    put(page,
        "<div class=\"code\"><pre><code>npx skills add <span class=\"address\">SITE_URL</span>");
    put_word(page, "--skill");
    FOR_EACH (const uint32_t, skill, found->skills)
        put_word(page, page->plan->skills[*skill].record.name);
    put(page, "</code></pre></div>\n");
}

static void put_install(Page *page, const SiteSkill *skill, const Prerequisites *found) {
    Buffer id = arena_buffer(page->arena);
    id_add_file(&id, slice_of(skill->record.id), SLICE(""));
    put(page, "<section class=\"install\"><h2>Install</h2>\n");
    if (!found->is_cut)
        put_client_command(page, found);
    put(page, "<div class=\"code\"><pre><code>skillc extract");
    put_word(page, shell_word(page->arena, path_name(slice_of(page->reader->path))));
    put_word(page, "DIR");
    put_word(page, "--only");
    put_word(page, shell_word(page->arena, buffer_slice(&id)));
    put(page,
        "</code></pre></div>\n<p><a download href=\"%s\">Download as a zip</a></p></section>\n",
        url_to(page, skill->archive));
}

static void put_field(Page *page, const char *prefix, const char *key, json_t *value) {
    if (json_is_object(value)) {
        const char *name = *prefix ? arena_format(page->arena, "%s.%s", prefix, key) : key;
        const char *inner_key = NULL;
        json_t *inner = NULL;
        json_object_foreach(value, inner_key, inner) put_field(page, name, inner_key, inner);
        return;
    }
    Buffer text = arena_buffer(page->arena);
    if (json_is_string(value))
        buffer_add_string(&text, json_string_value(value));
    else
        json_add(&text, value);
    put(page, "<dt>%s%s%s</dt><dd>%s</dd>\n", prefix, *prefix ? "." : "", key,
        buffer_string(&text));
}

static void put_frontmatter(Page *page, const SiteSkill *skill) {
    json_t *fields = reader_frontmatter(page->reader,
                                        reader_file(page->reader, skill->record.files.first).skill);
    json_object_del(fields, "name");
    json_object_del(fields, "description");
    if (json_object_size(fields)) {
        put(page, "<details><summary><h2>Frontmatter</h2></summary><dl class=\"fields\">\n");
        put_field(page, "", "", fields);
        put(page, "</dl></details>\n");
    }
    json_decref(fields);
}

static void put_heading(Page *page, uint32_t index) {
    const SiteSkill *skill = &page->plan->skills[index];
    const skillrt_skill *record = &skill->record;
    put(page, "<header class=\"title\">");
    put_breadcrumbs(page, index, false);
    put(page,
        "<h1>%s</h1>\n<p class=\"lead\">%s</p>\n<ul class=\"facts\"><li><code>%s</code></li>"
        "<li>%s in SKILL.md</li><li>%s</li><li>%s</li>",
        record->name, record->description, record->id, counted(page, skill->tokens, "token"),
        counted(page, record->atoms.count, "atom"), counted(page, record->files.count, "file"));
    if (record->manual)
        put(page, "<li class=\"flag\">only on request</li>");
    if (!record->meets_spec)
        put(page, "<li class=\"flag\">departs from the specification</li>");
    if (record->successor != NONE) {
        put(page, "<li class=\"flag\">replaced by ");
        put_skill_link(page, record->successor);
        put(page, "</li>");
    }
    put(page, "</ul></header>\n");
}

void put_skill_page(Page *page, uint32_t index) {
    const SiteSkill *skill = &page->plan->skills[index];
    Prerequisites prerequisites = {0};
    gather_prerequisites(page, index, &prerequisites);
    page_begin(page, skill->record.name, skill->record.description);
    put_heading(page, index);
    if (skill->relations[OUTGOING].count || skill->relations[INCOMING].count) {
        put(page, "<section class=\"around\" aria-label=\"Related skills\">\n");
        put_neighbourhood(page, index);
        put_skill_edges(page, index);
        put(page, "</section>\n");
    }
    put(page, "<div class=\"columns\"><article>\n");
    put_document(page, skill->record.files.first);
    put(page, "</article>\n<aside>\n");
    put_reading_order(page, &prerequisites);
    put_install(page, skill, &prerequisites);
    put_kinds(page, skill->record.files.first);
    put_files(page, skill);
    put_frontmatter(page, skill);
    put_outline(page, skill->record.files.first);
    put(page, "</aside></div>\n");
    page_end(page);
}
