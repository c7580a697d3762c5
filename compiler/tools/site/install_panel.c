/*
 * The commands and downloads that bring a skill and its prerequisites.
 *
 * A command needs the site's address. Without --base-url only a browser knows that, so each command
 * is written hidden, and the script completes and shows those that suit the page's protocol.
 */
#include "compiler/support/path.h"
#include "compiler/tools/site/views.h"
#include "formats/artifact/ids.h"

#define SKILLS_FOLDER ".agents/skills"

static const char *shell_word(Arena *arena, Slice text) {
    Buffer word = arena_buffer(arena);
    bool is_plain = true;
    for (size_t at = 0; at < text.size; at++) {
        is_plain &= ascii_is_alnum(text.data[at]) || is_one_of(text.data[at], "-_./%:@");
        buffer_add(&word, text.data[at] == '\'' ? SLICE("'\\''") : slice_range(text, at, at + 1));
    }
    return is_plain ? buffer_string(&word) : arena_format(arena, "'%s'", buffer_string(&word));
}

/* Each word is an element, so that lines break between words and not at their dashes. */
static void put_word(Page *page, const char *word) {
    put(page, " <span>%s</span>", word);
}

static void put_unlisted(Page *page, const SiteSkill *skill) {
    put(page, "<p class=\"note\"><code>npx skills</code> cannot install %s from this site: ",
        skill->record.name);
    if (skill->listed_as == NONE) {
        put(page, "the discovery index takes no name of that form.</p>\n");
        return;
    }
    const SiteSkill *holder = &page->plan->skills[skill->listed_as];
    put(page, "in the discovery index, that name means <a href=\"%s\">%s</a>.</p>\n",
        url_to(page, holder->page), holder->record.id);
}

static void open_command(Page *page, const char *protocol, const char *start) {
    put(page, "<div class=\"code\" data-protocol=\"%s\"%s><pre><code>%s", protocol,
        page->plan->base_url ? "" : " hidden", start);
}

static void close_command(Page *page) {
    put(page, "</code></pre></div>\n");
}

static void put_address(Page *page, const char *path) {
    const char *base = page->plan->base_url;
    if (base)
        put_word(page,
                 shell_word(page->arena, slice_of(arena_format(page->arena, "%s%s", base, path))));
    else
        put(page, " <span class=\"address\">%s</span>", path);
}

/* Clients follow no edges, so it names every skill. Listed names need no quoting. */
static void put_client_command(Page *page, const Closure *closure) {
    FOR_EACH (const uint32_t, skill, closure->skills)
        if (page->plan->skills[*skill].listed_as != *skill) {
            put_unlisted(page, &page->plan->skills[*skill]);
            return;
        }
    open_command(page, "http", "npx skills add");
    put_address(page, "");
    put_word(page, "--skill");
    FOR_EACH (const uint32_t, skill, closure->skills)
        put_word(page, page->plan->skills[*skill].record.name);
    close_command(page);
}

static void put_skillc_options(Page *page, const SiteSkill *skill) {
    Buffer id = arena_buffer(page->arena);
    id_add_file(&id, slice_of(skill->record.id), SLICE(""));
    put_word(page, SKILLS_FOLDER);
    put_word(page, "--only");
    put_word(page, shell_word(page->arena, buffer_slice(&id)));
    /* With a record of its own, it leaves alone what other such commands have installed. */
    Slice zip = path_name(slice_of(skill->archive));
    put_word(page, "--record");
    put_word(page, shell_word(page->arena, slice_range(zip, 0, zip.size - strlen(".zip"))));
    close_command(page);
}

static void put_skillc_commands(Page *page, const SiteSkill *skill) {
    open_command(page, "http", "curl -fsSLO");
    put_address(page, "/" ARTIFACT_COPY);
    put_word(page, "&& skillc install");
    put_word(page, ARTIFACT_COPY);
    put_skillc_options(page, skill);
    if (page->plan->base_url)
        return;
    open_command(page, "file", "skillc install");
    put_address(page, "/" ARTIFACT_COPY);
    put_skillc_options(page, skill);
}

static void put_zip(Page *page, uint32_t index) {
    const SiteSkill *skill = &page->plan->skills[index];
    put(page, "<a download href=\"%s\">%s</a>", url_to(page, skill->archive),
        path_name(slice_of(skill->archive)).data);
}

static void put_downloads(Page *page, const Closure *closure) {
    uint32_t prerequisites = closure->skills.count - 1;
    put(page, "<p>Download ");
    put_zip(page, LAST(closure->skills));
    for (uint32_t i = 0; i < prerequisites; i++) {
        if (i == 0)
            put(page, " and its %s, which that zip lacks",
                counted(page, prerequisites, "prerequisite"));
        put(page, i ? ", " : ": ");
        put_zip(page, closure->skills.items[i]);
    }
    put(page, closure->is_cut ? ". There are more, and only skillc brings them all.</p>" : ".</p>");
}

void put_install(Page *page, const Closure *closure) {
    put(page, "<section class=\"install\"><h2>Install</h2><div>\n");
    if (!closure->is_cut)
        put_client_command(page, closure);
    put_skillc_commands(page, &page->plan->skills[LAST(closure->skills)]);
    put_downloads(page, closure);
    put(page, "</div></section>\n");
}
