#include "compiler/passes/resolve/mentions.h"

#include "compiler/model/links.h"
#include "compiler/model/names.h"
#include "compiler/support/path.h"
#include "formats/base/sieve.h"

#define MAX_WORD_SIZE 256
#define CHINESE_SKILL "技能"

typedef struct {
    const Library *library;
    Arena *arena;
    const File *file;
    Slice text;
    bool is_announced;     /* by a label above the text */
    bool speaks_of_skills; /* so any word may be a name */
    bool reads_html;       /* as its later passages are read, which begin inside it */
    size_t list_start;     /* just past a colon that announces skills, or the text's size */
    Mentions found;
} Finder;

static inline Matches skill_words_at(const char *text) {
    return spells_at(text, "ski") | ((bytes_at(text) == (uint8_t)CHINESE_SKILL[0]) &
                                     (bytes_at(text + 1) == (uint8_t)CHINESE_SKILL[1]));
}

/* The offset of the next word for "skill" in either language, or text.size. */
static size_t find_skill_word(Slice text, size_t at) {
    for (; (at = sift(text, at, skill_words_at)) < text.size; at++)
        if (slice_starts_caseless(slice_from(text, at), SLICE("skill")) ||
            slice_starts_with(slice_from(text, at), SLICE(CHINESE_SKILL)))
            break;
    return at;
}

bool announces_skills(Slice label) {
    Slice rest = slice_from(label, find_skill_word(label, 0));
    return slice_starts_caseless(rest, SLICE("skills")) ||
           slice_starts_with(rest, SLICE(CHINESE_SKILL));
}

static inline bool is_word_byte(char c) {
    return (int)ascii_is_alnum(c) | (int)is_one_of(c, "-_/:$.@");
}

static bool has_sigil(Slice word) {
    return word.size && (word.data[0] == '$' || word.data[0] == '/' || word.data[0] == '@');
}

static bool has_byte(Slice text, char byte) {
    return slice_find_byte(text, byte) < text.size;
}

static Slice text_before(const Finder *f, Slice part) {
    Slice before = {f->text.data, (size_t)(part.data - f->text.data)};
    while (before.size && is_one_of(before.data[before.size - 1], " \n*`\"'"))
        before.size--;
    return before;
}

static Slice text_after(const Finder *f, Slice part) {
    Slice after = slice_from(f->text, (size_t)(part.data - f->text.data) + part.size);
    while (after.size && is_one_of(after.data[0], " \n*`\"'"))
        after = slice_from(after, 1);
    return after;
}

static bool is_followed_by_skill(const Finder *f, Slice word) {
    Slice after = text_after(f, word);
    size_t size = 0;
    while (size < MIN(after.size, 16) &&
           (ascii_is_alnum(after.data[size]) || after.data[size] == '-'))
        size++;
    return slice_starts_with(after, SLICE(CHINESE_SKILL)) ||
           slice_is_any(slice_range(after, 0, size), "skill sub-skill");
}

static bool is_preceded_by_skill(const Finder *f, Slice word) {
    Slice before = text_before(f, word);
    before.size -= slice_ends_with(before, SLICE(":")) || slice_ends_with(before, SLICE("("));
    return !slice_ends_caseless(before, SLICE("this skill")) &&
           (slice_ends_caseless(before, SLICE("skill")) ||
            slice_ends_with(before, SLICE(CHINESE_SKILL)));
}

static bool ends_with_any(Slice text, const char *endings) {
    for (Slice rest = slice_of(endings); rest.size;)
        if (slice_ends_with(text, slice_take(&rest, ' ')))
            return true;
    return false;
}

/* Whether the word is all that an item of a list says before its gloss. */
static bool stands_alone(const Finder *f, Slice word) {
    Slice after = text_after(f, word);
    return !after.size || !ascii_is_alnum(after.data[0]) ||
           slice_starts_with(after, SLICE("and ")) || slice_starts_with(after, SLICE("or "));
}

static bool heads_item(const Finder *f, Slice word) {
    Slice before = text_before(f, word);
    return (!before.size || slice_is(before, "|")) && stands_alone(f, word);
}

static bool is_listed_as_skill(const Finder *f, Slice word) {
    if (f->is_announced && heads_item(f, word))
        return true;
    size_t at = (size_t)(word.data - f->text.data);
    if (at < f->list_start || !stands_alone(f, word))
        return false;
    Slice before = text_before(f, word);
    const Slice *last = f->found.count ? &LAST(f->found).written : NULL;
    return before.size <= f->list_start || (last && word.data - (last->data + last->size) < 12 &&
                                            ends_with_any(before, ", and 、 和"));
}

static size_t find_list_start(Slice text, size_t skill_word) {
    Slice rest = slice_range(text, skill_word, skill_word + 48);
    size_t colon = MIN(slice_find_byte(rest, ':'), slice_find(rest, SLICE("：")));
    if (colon == rest.size || !announces_skills(rest) || has_byte(slice_range(rest, 0, colon), '.'))
        return text.size;
    return skill_word + colon + (rest.data[colon] == ':' ? 1 : sizeof "：" - 1);
}

static Skill *named(const Finder *f, Slice name) {
    Resolution found = resolve_name(f->library, f->file->skill, name);
    return found.rival ? NULL : found.skill;
}

/* The folder in `…/folder/SKILL.md` or `…/skills/folder/…`, wherever the library was installed. */
static Slice folder_in_path(Slice path) {
    if (slice_equal_caseless(path_name(path), SLICE("SKILL.md")))
        return path_name(path_folder(path));
    while (path.size)
        if (slice_is(slice_take(&path, '/'), "skills"))
            return slice_take(&path, '/');
    return path;
}

static Skill *skill_at_path(const Finder *f, LinkTarget target) {
    if (target.entry)
        return entry_skill(entry_followed(target.entry) ? entry_followed(target.entry)
                                                        : target.entry);
    Slice folder = folder_in_path(target.written);
    return folder.size ? named(f, folder) : NULL;
}

static bool may_lead_to_skill(Slice path) {
    return slice_starts_with(path, SLICE("../")) || folder_in_path(path).size;
}

/* As the specification has names: lower-case letters and digits, joined by hyphens. */
static bool is_shaped_as_name(Slice name) {
    for (size_t i = 0; i < name.size; i++)
        if (ascii_is_upper(name.data[i]) ||
            !(ascii_is_alnum(name.data[i]) || is_one_of(name.data[i], "-:")))
            return false;
    return name.size > 1 && ascii_is_alnum(name.data[0]);
}

/* As in "a read-only skill", where "the read-only skill" would be a name. */
static bool is_adjective(const Finder *f, const Mention *m) {
    Slice before = text_before(f, m->written);
    return is_followed_by_skill(f, m->written) && !slice_ends_caseless(before, SLICE("the"));
}

static Form form_in_place(const Finder *f, const Mention *m) {
    if (f->speaks_of_skills &&
        (is_followed_by_skill(f, m->written) || is_listed_as_skill(f, m->written) ||
         ((m->is_set_off || !m->is_one_word) && is_preceded_by_skill(f, m->written))))
        return FORM_CERTAIN;
    if (m->form == FORM_BARE && !m->is_one_word && (m->is_set_off || heads_item(f, m->written)))
        return FORM_STRESSED;
    return m->form;
}

/* `filename:pdf` is hardly the skill `pdf`, unless that is in a plugin called so, or the words
 * around it speak of a skill nearby. */
static bool is_other_plugins(const Finder *f, const Mention *m) {
    Slice rest = m->name, plugin = slice_take(&rest, ':');
    return rest.size && plugin.size && m->is_one_word &&
           !(f->speaks_of_skills && are_neighbours(f->file->skill, m->skill)) &&
           !slice_contains(slice_of(m->skill->path), plugin);
}

static bool settle_known(const Finder *f, Mention *m) {
    bool is_exact = m->form == FORM_CODE && slice_equal(m->name, m->skill->name);
    m->form = form_in_place(f, m);
    if ((m->form != FORM_CERTAIN && has_capital(m->name) && !is_exact) || is_other_plugins(f, m))
        return false;
    if (m->name.data > m->written.data || has_byte(m->name, ':') || has_byte(m->name, '/'))
        m->form = m->is_one_word ? MAX(m->form, FORM_CODE) : FORM_CERTAIN;
    return !m->is_one_word || m->form >= FORM_CODE;
}

/* "A high-level skill" names none: a name that is no skill's must be set off, or have a plugin. */
static bool settle_unknown(const Finder *f, Mention *m) {
    bool is_part_of_another = slice_ends_with(text_before(f, m->written), SLICE("'s"));
    if (is_part_of_another || !is_shaped_as_name(m->name))
        return false;
    bool is_code = m->form == FORM_CODE;
    bool has_plugin = !m->is_one_word && has_byte(m->name, ':');
    m->is_set_off |= has_plugin;
    bool is_name = m->is_set_off || (!m->is_one_word && !is_adjective(f, m));
    m->form = has_plugin ? FORM_CERTAIN : form_in_place(f, m);
    return is_name && m->form == FORM_CERTAIN && (!m->is_one_word || is_code);
}

static void add_name(Finder *f, Slice word, Form form) {
    Mention m = {word, slice_from(word, has_sigil(word)), .form = form};
    m.name.size -= slice_ends_with(m.name, SLICE("/"));
    Resolution found = resolve_name(f->library, f->file->skill, m.name);
    if (found.rival || (!found.skill && !f->speaks_of_skills))
        return;
    m.skill = found.skill;
    m.is_set_off = form == FORM_CODE || (word.data > f->text.data && word.data[-1] == '*');
    m.is_one_word = !has_byte(m.name, '-') && !has_byte(m.name, '_') && !has_byte(m.name, '/');
    if (m.skill ? settle_known(f, &m) : settle_unknown(f, &m))
        PUSH(f->arena, f->found, m);
}

static void add_path(Finder *f, Slice written, LinkTarget target) {
    Skill *skill = skill_at_path(f, target);
    if (skill)
        PUSH(f->arena, f->found, (Mention){written, skill->name, skill, .form = FORM_CERTAIN});
}

/* `../name/SKILL.md` plainly names a skill. As a link it would be reported as broken instead. */
static void add_absent_sibling(Finder *f, Slice path, Form form) {
    Slice name = folder_in_path(path);
    if (slice_starts_with(path, SLICE("../")) && slice_ends_with(path, SLICE("/SKILL.md")) &&
        is_shaped_as_name(name) && !resolve_name(f->library, f->file->skill, name).skill)
        PUSH(f->arena, f->found,
             (Mention){path, name, .form = FORM_CERTAIN, .is_set_off = form == FORM_CODE});
}

static void add_word(Finder *f, Slice word, Form form) {
    if (!word.size || word.size > MAX_WORD_SIZE)
        return;
    bool is_path = has_byte(word, '/');
    bool may_be_unknown = f->speaks_of_skills && (form != FORM_BARE || has_byte(word, '-'));
    if (!is_path && !may_be_unknown && !could_be_name(f->library, word))
        return;
    if (is_path && slice_contains(word, SLICE("://")))
        return;
    if (is_path && may_lead_to_skill(word)) {
        LinkTarget target = resolve_path(&f->library->tree, f->arena, f->file, word);
        target.written = word;
        add_path(f, word, target);
        if (!target.entry)
            add_absent_sibling(f, word, form);
    } else {
        add_name(f, word, form);
    }
}

/* What joins the parts of a name or path, or opens one as in $name. */
static inline Matches joints_at(const char *text) {
    Bytes bytes = bytes_at(text);
    return ((bytes == '-') | (bytes == '_') | (bytes == '/') | (bytes == ':') | (bytes == '$')) &
           alnums_at(text + 1);
}

/* The first byte from `at` that makes its word worth looking up. */
static size_t next_candidate(const Finder *f, size_t at, size_t last) {
    Slice text = f->file->text;
    if (!f->speaks_of_skills) {
        at = sift_to(text, at, last, joints_at);
        return at + 1 < last ? at : last;
    }
    while (at < last && !ascii_is_alnum(text.data[at]))
        at++;
    return at;
}

static void scan_prose(Finder *f, size_t first, size_t last) {
    Slice text = f->file->text;
    for (size_t end = first; (end = next_candidate(f, end, last)) < last;) {
        size_t start = end;
        while (start > first && is_word_byte(text.data[start - 1]))
            start--;
        while (end < last && is_word_byte(text.data[end]))
            end++;
        Slice word = slice_range(text, start, end);
        while (word.size && !ascii_is_alnum(word.data[word.size - 1]))
            word.size--;
        while (word.size && word.data[0] == '_')
            word = slice_from(word, 1);
        add_word(f, word, FORM_BARE);
    }
}

/* A command's arguments are no part of its name, nor of the sentence. */
static void scan_code(Finder *f, Slice code) {
    Slice rest = code;
    uint32_t count = f->found.count;
    if (slice_starts_with(code, SLICE("Skill("))) { /* a call of the host's tool */
        rest = slice_from(code, strlen("Skill("));
        rest = slice_from(rest, rest.size && is_one_of(rest.data[0], "\"'"));
        size_t size = 0;
        while (size < rest.size && is_word_byte(rest.data[size]))
            size++;
        add_word(f, slice_range(rest, 0, size), FORM_CODE);
    } else {
        add_word(f, has_sigil(code) ? slice_take(&rest, ' ') : code, FORM_CODE);
    }
    if (f->found.count > count)
        LAST(f->found).written = code;
}

static void scan_mark(Finder *f, const Mark *mark) {
    Slice written = slice_range(f->file->text, mark->start, mark->end);
    if (mark->type == MARK_CODE_SPAN) {
        scan_code(f, slice_trim(written));
    } else if (mark->type == MARK_LINK && may_lead_to_skill(mark->value)) {
        add_path(f, written, resolve_link(&f->library->tree, f->arena, f->file, mark));
    }
}

static void scan_text(Finder *f) {
    const Markdown *markdown = &f->file->markdown;
    Place rest = place_of(f->file, f->text);
    for (uint32_t i = markdown_first_mark(markdown, rest.start);
         i < markdown->marks.count && markdown->marks.items[i].start < rest.end; i++) {
        const Mark *mark = &markdown->marks.items[i];
        if (mark->start < rest.start /* inside a link */ ||
            (f->reads_html && mark->type == MARK_HTML))
            continue;
        scan_prose(f, rest.start, mark->start);
        if (mark->end <= rest.end)
            scan_mark(f, mark);
        rest.start = mark->end;
    }
    scan_prose(f, rest.start, rest.end);
}

Mentions find_mentions(const Library *library, Arena *arena, const File *file, Slice text,
                       bool is_announced) {
    size_t skill_word = find_skill_word(text, 0);
    Finder f = {library,
                arena,
                file,
                text,
                is_announced,
                is_announced || skill_word < text.size,
                .list_start =
                    skill_word < text.size ? find_list_start(text, skill_word) : text.size};
    scan_text(&f);
    return f.found;
}

bool names_another(const Mentions *mentions, const Skill *speaker) {
    FOR_EACH (const Mention, mention, *mentions)
        if (mention->skill != speaker)
            return true;
    return false;
}

static int compare_offsets(const void *a, const void *b) {
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

Leads find_leads(const Library *library, Arena *arena, const File *file) {
    Leads leads = {0};
    for (size_t at = file->body; (at = find_skill_word(file->text, at)) < file->text.size; at++)
        PUSH(arena, leads, (uint32_t)at);
    Slice body = slice_from(file->text, file->body);
    Finder f = {library, arena, file, body, .reads_html = true, .list_start = body.size};
    scan_text(&f);
    FOR_EACH (const Mention, mention, f.found)
        if (mention->skill != file->skill)
            PUSH(arena, leads, place_of(file, mention->written).start);
    SORT(leads, compare_offsets);
    return leads;
}

float mention_certainty(const Mention *mention, const Skill *from) {
    static const float by_form[][2] = {
        /* far, near */
        [FORM_BARE] = {0.15F, 0.6F},
        [FORM_STRESSED] = {0.3F, 0.8F},
        [FORM_CODE] = {0.5F, 0.9F},
    };
    if (mention->form == FORM_CERTAIN)
        return 1;
    float certainty = by_form[mention->form][are_neighbours(from, mention->skill)];
    return mention->is_one_word ? certainty / 2 : certainty;
}
