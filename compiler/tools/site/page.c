#include "compiler/tools/site/page.h"

#include "compiler/support/path.h"
#include "compiler/tools/site/assets.h"
#include "formats/artifact/ids.h"
#include "formats/text/utf8.h"
#include "runtime/host/sha256.h"

/* A second line of defence. Some browsers count no file: URL as 'self'. */
#define CONTENT_POLICY                                                                             \
    "default-src 'none'; style-src 'self' file:; script-src 'self' file:; "                        \
    "img-src 'self' file: data:; base-uri 'none'"

static const char *replacement_for(int32_t code) {
    switch (code) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\t':
    case '\n':
    case '\r': return NULL;
    default: return code < ' ' ? "\xEF\xBF\xBD" : NULL;
    }
}

static void add_escaped(Buffer *out, Slice text) {
    size_t copied = 0;
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        const char *replacement = replacement_for(utf8_next(text, &at));
        if (!replacement)
            continue;
        buffer_add(out, slice_range(text, copied, start));
        buffer_add_string(out, replacement);
        copied = at;
    }
    buffer_add(out, slice_from(text, copied));
}

void put(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (Slice rest = slice_of(format); rest.size;) {
        buffer_add(&page->html, slice_take(&rest, '%'));
        if (slice_starts_with(rest, SLICE(".*s"))) {
            size_t size = (size_t)va_arg(arguments, int);
            add_escaped(&page->html, (Slice){va_arg(arguments, const char *), size});
            rest = slice_from(rest, 2);
        } else if (slice_starts_with(rest, SLICE("s"))) {
            add_escaped(&page->html, slice_of(va_arg(arguments, const char *)));
        } else if (slice_starts_with(rest, SLICE("u"))) {
            buffer_add_number(&page->html, va_arg(arguments, unsigned));
        }
        rest = slice_from(rest, 1);
    }
    va_end(arguments);
}

const char *url_encoded(const Page *page, Slice text) {
    Buffer url = arena_buffer(page->arena);
    for (size_t at = 0; at < text.size; at++)
        if (ascii_is_alnum(text.data[at]) || is_one_of(text.data[at], "-._~/"))
            buffer_add_byte(&url, text.data[at]);
        else
            buffer_format(&url, "%%%02X", (unsigned char)text.data[at]);
    return buffer_string(&url);
}

const char *url_to(const Page *page, const char *path) {
    Slice folder = path_folder(slice_of(page->path));
    return url_encoded(page, slice_of(path_relative(page->arena, folder, slice_of(path))));
}

const char *url_with_fragment(const Page *page, const char *path, Slice fragment) {
    if (!fragment.size)
        return url_to(page, path);
    return arena_format(page->arena, "%s#%s", path == page->path ? "" : url_to(page, path),
                        url_encoded(page, fragment));
}

const char *url_to_folder(const Page *page, Slice folder) {
    return arena_format(page->arena, "%s?in=%s", url_to(page, CATALOG_PAGE),
                        url_encoded(page, folder));
}

const char *grouped(const Page *page, uint64_t number) {
    unsigned last = (unsigned)(number % 1000);
    return number < 1000 ? arena_format(page->arena, "%u", last)
                         : arena_format(page->arena, "%s,%03u", grouped(page, number / 1000), last);
}

const char *counted(const Page *page, uint64_t number, const char *noun) {
    return arena_format(page->arena, "%s %s%s", grouped(page, number), noun,
                        number == 1 ? "" : "s");
}

Slice atom_anchor(const Page *page, uint32_t atom) {
    Buffer anchor = arena_buffer(page->arena);
    Slice id = slice_of(reader_id(page->reader, SKILLRT_ATOM, atom));
    percent_decode(&anchor, id_split(id).fragment);
    return buffer_slice(&anchor);
}

/* The atom that holds a line; they are in order. */
static uint32_t atom_on_line(const Page *page, skillrt_range atoms, uint32_t line) {
    while (atoms.count > 1) {
        uint32_t half = atoms.count / 2;
        bool is_later = reader_atom(page->reader, atoms.first + half).first_line <= line;
        atoms = is_later ? (skillrt_range){atoms.first + half, atoms.count - half}
                         : (skillrt_range){atoms.first, half};
    }
    return atoms.first;
}

const char *url_to_line(const Page *page, uint32_t index, uint32_t line) {
    const SiteFile *file = &page->plan->files[index];
    if (!file->record.atoms.count)
        return url_to(page, file->page);
    return url_with_fragment(page, file->page,
                             atom_anchor(page, atom_on_line(page, file->record.atoms, line)));
}

const char *file_list_anchor(const Page *page, const SiteFile *file) {
    return arena_format(page->arena, "site:file:%s", file->record.path);
}

void put_skill_link(Page *page, uint32_t skill) {
    const SiteSkill *target = &page->plan->skills[skill];
    put(page, "<a href=\"%s\" title=\"%s\">%s</a>", url_to(page, target->page), target->record.id,
        target->record.name);
}

static void put_head(Page *page, const char *title, const char *description) {
    put(page, "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
              "<meta http-equiv=\"Content-Security-Policy\" content=\"" CONTENT_POLICY "\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
              "<meta name=\"referrer\" content=\"no-referrer\">\n"
              "<meta name=\"color-scheme\" content=\"light dark\">\n");
    put(page, "<title>%s%s%s</title>\n", title ? title : "", title ? " · " : "", page->plan->title);
    if (description)
        put(page, "<meta name=\"description\" content=\"%s\">\n", description);
    put(page,
        "<link rel=\"icon\" href=\"%s\">\n<link rel=\"stylesheet\" href=\"%s\">\n"
        "<script defer src=\"%s\"></script>\n</head>\n",
        url_to(page, assets[ASSET_ICON].path), url_to(page, assets[ASSET_STYLE].path),
        url_to(page, assets[ASSET_SCRIPT].path));
}

/* No anchor from a heading has a colon, so none can clash with the frame's. */
void page_begin(Page *page, const char *title, const char *description) {
    put_head(page, title, description);
    const char *catalog = url_to(page, CATALOG_PAGE);
    put(page,
        "<body>\n<a class=\"skip\" href=\"#site:content\">Skip to the content</a>\n"
        "<header class=\"bar\"><div><a class=\"home\" href=\"%s\"><img src=\"%s\" alt=\"\">"
        "<span>%s</span></a><form role=\"search\" action=\"%s\"><input type=\"search\" name=\"q\" "
        "aria-label=\"Search skills\" placeholder=\"Describe your task\" autocomplete=\"off\" "
        "spellcheck=\"false\"><kbd aria-hidden=\"true\">/</kbd></form></div></header>\n"
        "<main id=\"site:content\">\n",
        catalog, url_to(page, assets[ASSET_ICON].path), page->plan->title, catalog);
}

/* Only the catalog names the source, so that an edit to one skill changes few pages. */
void page_end(Page *page) {
    const skillrt_info *info = &page->plan->info;
    put(page, "</main>\n<footer>Made by skillc. Token counts are estimates.");
    if (strcmp(page->path, CATALOG_PAGE) == 0) {
        HexDigest digest = sha256_hex(info->source_digest);
        put(page, " Built from %s <code>%s</code>.", *info->commit ? "commit" : "source digest",
            *info->commit ? info->commit : digest.text);
    }
    put(page, "</footer>\n</body>\n</html>\n");
}
