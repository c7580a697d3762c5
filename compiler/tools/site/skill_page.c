/* A skill's page: what it is, what it needs, how to get it, and its SKILL.md. */
#include "compiler/tools/inventory/inventory.h"
#include "compiler/tools/site/views.h"
#include "runtime/host/extract.h"
#include "runtime/host/json.h"

#define MAX_OPEN_FILES 12 /* a longer list starts folded */
#define MAX_OPEN_CAPABILITIES 40
#define MAX_PREREQUISITES 200 /* the walk stops there, so that a chain's pages stay small */

static void gather_closure(Page *page, uint32_t index, Map *seen, Closure *found) {
    const SiteSkill *skill = &page->plan->skills[index];
    if (map_get(seen, slice_of(skill->record.id)) != NONE)
        return;
    if (seen->count > MAX_PREREQUISITES) {
        found->is_cut = true;
        return;
    }
    *map_at(page->arena, seen, slice_of(skill->record.id)) = index;
    FOR_EACH (const Relation, relation, skill->relations[OUTGOING])
        if (relation_obliges(relation))
            gather_closure(page, relation->skill, seen, found);
    PUSH(page->arena, found->skills, index);
}

static void put_reading_order(Page *page, const Closure *found) {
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
        put(page, "<li id=\"%s\"><a href=\"%s\">%s</a> <span>%s</span></li>\n",
            file_list_anchor(page, file), url_to(page, file->page), file->record.path,
            file->tokens ? grouped(page, file->tokens) : "");
    }
    put(page, "</ul></details>\n");
}

static void put_fact(Page *page, const char *name, const char *value) {
    if (*value)
        put(page, "<dt>%s</dt><dd>%s</dd>\n", name, value);
}

static void put_other_source(Page *page, uint32_t index) {
    skillrt_source source = {.size = sizeof source};
    if (!reader_check(page->reader, skillrt_source_at(page->reader->context, index, &source)))
        return;
    const char *folder = arena_format(page->arena, "@%s", source.name);
    put(page, "<dt>source</dt><dd><a href=\"%s\">%s</a></dd>\n",
        url_to_folder(page, slice_of(folder)), folder);
    if (slice_starts_with(slice_of(source.location), SLICE("https://")))
        put(page, "<dt>%s</dt><dd><a rel=\"nofollow noopener\" href=\"%s\">%s</a></dd>\n",
            source.kind, source.location, source.location);
    else
        put_fact(page, source.kind, source.location);
    put_fact(page, "folder", source.subdir);
    put_fact(page, "ref", source.ref);
    put_fact(page, "commit", source.commit);
    put_fact(page, "patches", source.patches);
}

static void put_source(Page *page, const SiteSkill *skill) {
    put(page, "<section class=\"source\"><h2>Source and licence</h2><dl class=\"fields\">\n");
    if (skill->record.source == NONE)
        put_fact(page, "source", "this library");
    else
        put_other_source(page, skill->record.source);
    put(page, "<dt>licence</dt><dd>%.*s</dd></dl></section>\n",
        SLICE_ARGS(skill->licence.size ? skill->licence : SLICE("none is stated")));
}

static void put_capability(Page *page, const SiteSkill *skill, const Capability *capability) {
    Buffer path = arena_buffer(page->arena);
    file_add_root_path(&path, skill->record.id, capability->file);
    uint32_t file = map_get(&page->plan->files_by_path, buffer_slice(&path));
    put(page, "<a href=\"%s\" title=\"%s:%u\">%.*s</a> ",
        url_to_line(page, file == NONE ? skill->record.files.first : file, capability->line),
        capability->file, capability->line, SLICE_ARGS(capability->name));
}

static void put_inventory(Page *page, uint32_t index) {
    Inventory inventory = take_inventory(page->arena, page->reader, index);
    uint32_t total = 0;
    for (CapabilityKind kind = 0; kind < CAPABILITY_COUNT; kind++)
        total += inventory.of[kind].count;
    put(page, "<details class=\"inventory\"%s><summary><h2>Runs and reaches</h2></summary><dl>\n",
        total <= MAX_OPEN_CAPABILITIES ? " open" : "");
    for (CapabilityKind kind = 0; kind < CAPABILITY_COUNT; kind++) {
        if (!inventory.of[kind].count)
            continue;
        put(page, "<dt>%s</dt><dd>", capability_names[kind].key);
        FOR_EACH (const Capability, capability, inventory.of[kind])
            put_capability(page, &page->plan->skills[index], capability);
        put(page, "</dd>\n");
    }
    put(page, "</dl><p class=\"note\">%s This is no security scan.</p></details>\n",
        total ? "Only what is plainly written." : "Nothing is plainly written.");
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
    Closure closure = {0};
    gather_closure(page, index, &(Map){0}, &closure);
    page_begin(page, skill->record.name, skill->record.description);
    put_heading(page, index);
    put_install(page, &closure);
    if (skill->relations[OUTGOING].count || skill->relations[INCOMING].count) {
        put(page, "<section class=\"around\" aria-label=\"Related skills\">\n");
        put_neighbourhood(page, index);
        put_skill_edges(page, index);
        put(page, "</section>\n");
    }
    put_structure(page, index);
    put(page, "<div class=\"columns\"><article>\n");
    put_document(page, skill->record.files.first);
    put(page, "</article>\n<aside>\n");
    put_reading_order(page, &closure);
    put_source(page, skill);
    put_inventory(page, index);
    put_kinds(page, skill->record.files.first);
    put_files(page, skill);
    put_frontmatter(page, skill);
    put_outline(page, skill->record.files.first);
    put(page, "</aside></div>\n");
    page_end(page);
}
