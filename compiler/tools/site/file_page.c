/* The page of any file but a SKILL.md: a document, a picture, source text, or only its facts. */
#include "compiler/tools/site/hyperlinks.h"
#include "compiler/tools/site/views.h"
#include "formats/text/utf8.h"

#define MAX_SHOWN_SIZE (256U << 10)

static void put_heading(Page *page, const SiteFile *file) {
    const skillrt_file *record = &file->record;
    put(page, "<header class=\"title\">");
    put_breadcrumbs(page, record->skill, true);
    put(page, "<h1>%s</h1>\n<ul class=\"facts\">", record->path);
    if (!record->is_markdown && record->atoms.count)
        put(page, "<li>%s</li>", reader_atom(page->reader, record->atoms.first).kind);
    if (file->tokens)
        put(page, "<li>%s</li>", counted(page, file->tokens, "token"));
    put(page, "<li>%s</li>", counted(page, record->byte_count, "byte"));
    if (record->mode & 0100)
        put(page, "<li>executable</li>");
    if (site_file_is_outside(file))
        put(page, "<li class=\"flag\">outside the skill's folder, so not in its zip</li>");
    put(page, "</ul></header>\n");
}

static void put_source(Page *page, uint32_t index) {
    const SiteFile *file = &page->plan->files[index];
    Slice bytes = reader_text(page->reader, SKILLRT_FILE, index, SKILLRT_FULL);
    Slice shown = utf8_truncate(bytes, MAX_SHOWN_SIZE);
    bool is_text =
        slice_find_byte(shown, '\0') == shown.size && utf8_valid_size(shown) == shown.size;
    if (is_text)
        put(page, "<div class=\"code\"><pre><code>%.*s</code></pre></div>\n", SLICE_ARGS(shown));
    if (is_text && shown.size == bytes.size)
        return;
    put(page, "<p class=\"note\">%s",
        is_text ? "The rest is not shown." : "This file is not UTF-8 text.");
    if (!site_file_is_outside(file))
        put(page, " It is in <a download href=\"%s\">the skill's zip</a>.",
            url_to(page, page->plan->skills[file->record.skill].archive));
    put(page, "</p>\n");
}

static void put_other_file(Page *page, uint32_t index) {
    const SiteFile *file = &page->plan->files[index];
    const char *picture = picture_url(page, index);
    put(page, "<article>");
    if (file->record.atoms.count) {
        Slice anchor = atom_anchor(page, file->record.atoms.first);
        if (anchor.size)
            put(page, "<span id=\"%.*s\"></span>", SLICE_ARGS(anchor));
        put_atom_edges(page, file->record.atoms.first);
    }
    if (picture)
        put(page, "<p><img src=\"%s\" alt=\"%s\"></p>\n", picture, file->record.path);
    if (!file->image)
        put_source(page, index);
    put(page, "</article>\n");
}

void put_file_page(Page *page, uint32_t index) {
    const SiteFile *file = &page->plan->files[index];
    const char *skill = page->plan->skills[file->record.skill].record.name;
    page_begin(page, arena_format(page->arena, "%s · %s", file->record.path, skill), NULL);
    put_heading(page, file);
    if (file->record.is_markdown) {
        put(page, "<div class=\"columns\"><article>\n");
        put_document(page, index);
        put(page, "</article>\n<aside>\n");
        put_kinds(page, index);
        put_outline(page, index);
        put(page, "</aside></div>\n");
    } else {
        put_other_file(page, index);
    }
    page_end(page);
}
