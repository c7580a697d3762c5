/* Markdown links and images: their files and their anchors. */
#include "compiler/model/keys.h"
#include "compiler/passes/check/missing_paths.h"
#include "compiler/support/path.h"
#include "compiler/syntax/anchors.h"
#include "runtime/host/spelling.h"

#define MAX_SUGGESTION_SLOTS 1024

/* What prose about links writes for a destination. */
#define STAND_INS "url link path href uri here todo tbd image address target file your"

static Place destination_place(const File *file, const Mark *mark) {
    return mark->target_end ? (Place){file, mark->target_start, mark->target_end}
                            : (Place){file, mark->start, mark->end};
}

/* Those of the skill's own files last only while it is checked; see forget_own_anchors. */
static const Map *anchors_of(Inspection *in, const File *file) {
    Map ***known = &in->checker->anchors[in->worker->index];
    if (!*known)
        *known = NEW_ARRAY(&in->worker->analysis, Map *, in->library->files.count);
    Map **anchors = &(*known)[file->index];
    if (!*anchors) {
        Arena *arena = file->skill == in->skill ? in->scratch : &in->worker->analysis;
        *anchors = NEW(arena, Map);
        **anchors = file_anchors(arena, file);
    }
    return *anchors;
}

static void forget_own_anchors(Inspection *in) {
    Map **known = in->checker->anchors[in->worker->index];
    for (uint32_t i = 0; known && i < in->skill->files.count; i++)
        known[in->skill->files.items[i]->index] = NULL;
}

/* Anchors that work without a heading of that name: a browser's, GitHub's and our own. */
static bool is_other_anchor(Inspection *in, const File *file, Slice fragment) {
    if (slice_is_any(fragment, "top readme") ||
        (fragment.size > 1 && fragment.data[0] == 'L' && ascii_is_digit(fragment.data[1])))
        return true;
    for (uint32_t i = 0; i < MIN(file->atoms.count, MAX_SUGGESTION_SLOTS); i++)
        if (slice_equal(file->atoms.items[i].fragment, fragment))
            return true;
    /* Other renderers take `## Title {#id}`. */
    Slice custom = slice_of(arena_format(in->scratch, "{#%.*s}", SLICE_ARGS(fragment)));
    for (uint32_t i = 0; i < MIN(file->markdown.headings.count, MAX_SUGGESTION_SLOTS); i++)
        if (slice_ends_with(file->markdown.headings.items[i].title, custom))
            return true;
    return false;
}

static void suggest_anchor(Inspection *in, Diagnostic *diagnostic, const Map *anchors,
                           Slice fragment) {
    Guess guess = guess_begin(fragment);
    Slice twin = {0}, longer = {0};
    unsigned twins = 0;
    for (uint32_t i = 0; i < MIN(anchors->capacity, MAX_SUGGESTION_SLOTS); i++) {
        Slice anchor = {anchors->slots[i].key, anchors->slots[i].key_size};
        if (!anchor.data)
            continue;
        guess_offer(&guess, anchor);
        longer = slice_ends_with(anchor, fragment) ? anchor : longer;
        if (has_same_letters(anchor, fragment)) {
            twin = anchor;
            twins++;
        }
    }
    Slice best = twins ? twin : longer.size ? longer : guess.best;
    if (best.size)
        add_help(in->worker, diagnostic, "did you mean '#%.*s'?", SLICE_ARGS(best));
    else
        add_help(in->worker, diagnostic, "link to one of its headings, or add this one");
    Slice written = place_text(diagnostic->place);
    if (twins == 1 && anchors->capacity <= MAX_SUGGESTION_SLOTS &&
        slice_starts_with(written, SLICE("#")))
        diagnostic->fix = (Fix){.type = FIX_REPLACE,
                                .place = place_of(diagnostic->place.file, slice_from(written, 1)),
                                .text = slice_of(arena_string(&in->worker->arena, twin))};
}

static void check_anchor(Inspection *in, Place place, const File *target, Slice fragment) {
    if (!target || !file_is_markdown(target) || !target->markdown.blocks.count ||
        path_is_pattern(fragment))
        return;
    if (slice_starts_with(fragment, SLICE("user-content-")))
        fragment = slice_from(fragment, strlen("user-content-"));
    const Map *anchors = anchors_of(in, target);
    if (!fragment.size || map_get(anchors, fragment) != NONE ||
        map_get(anchors, anchor_folded(in->scratch, fragment)) != NONE ||
        is_other_anchor(in, target, fragment))
        return;
    size_t hash = slice_find_byte(place_text(place), '#');
    place.start += hash < place.end - place.start ? (uint32_t)hash : 0;
    Diagnostic *diagnostic =
        report(in->worker, CODE_BROKEN_ANCHOR, place, "%s has no heading or anchor '#%.*s'",
               target == place.file ? "this file" : target->path, SLICE_ARGS(fragment));
    suggest_anchor(in, diagnostic, anchors, fragment);
    diagnostic->cause = (Cause){
        arena_format(&in->worker->arena, "links name headings that %s lacks", target->path),
        .help =
            "link to its headings as they are now; `skillc fix` mends those that are nearly right"};
}

/* A link to another skill is a dependency; any other file is lost when the skill is installed. */
static void check_inside(Inspection *in, Place place, const LinkTarget *target) {
    const Skill *owner = target->entry ? entry_skill(target->entry) : NULL;
    if (target->path && (!in->skill->folder.size || (owner && owner->folder.size) ||
                         path_is_within(slice_of(target->path), slice_of(in->skill->path))))
        return;
    if (owner && target->entry == skill_entry_file(owner)->entry)
        return;
    Diagnostic *diagnostic =
        report(in->worker, CODE_LINK_OUTSIDE_SKILL, place, "'%.*s' lies outside %s",
               SLICE_ARGS(target->written),
               target->path ? "the skill, and is lost when the folder is installed alone"
                            : "the library, so it is neither checked nor stored");
    add_help(in->worker, diagnostic,
             target->path ? "move it into the skill, or link to its URL"
                          : "move it into the skill, or name a wider library with --root");
    diagnostic->cause = (Cause){
        target->path
            ? arena_format(
                  &in->worker->arena,
                  "links lead to %s, which is lost when a skill's folder is installed alone",
                  target->path)
            : "links lead above the library's root, so they are neither checked nor stored",
        .spans_skills = true};
}

/* A line with a blank to fill in belongs to a document that the agent is to write elsewhere. */
static bool is_in_template(const File *file, const Mark *mark) {
    Slice before = line_before(file, mark->start);
    return slice_find_byte(before, '`') == before.size &&
           (slice_contains(before, SLICE("{{")) ||
            (slice_contains(before, SLICE("${")) && !slice_contains(before, SLICE("SKILL_DIR"))));
}

/* `[text](url)` in prose about links, or `handlers[name](event)` outside a code span. */
static bool is_not_meant_as_link(const File *file, const Mark *mark, Slice written) {
    if (path_is_pattern(written) || is_in_template(file, mark))
        return true;
    if (slice_find_byte(written, '/') < written.size || path_extension(written).size)
        return false;
    return has_any_word(written, STAND_INS) || written.size < 3 ||
           (mark->start && ascii_is_alnum(file->text.data[mark->start - 1]));
}

/* A fence that closes early spills a sample's links into the text; the fence has the finding. */
static bool is_in_spilled_sample(MissingPaths *told, const File *file, const Mark *mark,
                                 Slice written) {
    if (!told->fences_end)
        told->fences_end = MAX(sound_fences_end(file), 1);
    return mark->start > told->fences_end &&
           !slice_is_any(slice_take(&written, '/'), CONVENTIONAL_FOLDERS " ..");
}

static void check_link(Inspection *in, MissingPaths *told, const File *file, const Mark *mark) {
    const Tree *tree = &in->library->tree;
    LinkTarget target = resolve_link(tree, in->scratch, file, mark);
    if (!target.is_local)
        return;
    /* The specification has paths begin at the skill's folder, though renderers do not. */
    if (!target.entry && !is_strict(in->config)) {
        const char *path = path_resolve(in->scratch, slice_of(in->skill->path), target.written);
        target.entry = path && path_is_within(slice_of(path), slice_of(in->skill->path))
                           ? tree_find(tree, slice_of(path))
                           : NULL;
        target.path = target.entry ? path : target.path;
    }
    MissingPath missing = {destination_place(file, mark), target, true};
    if (target.entry && target.entry->file && target.entry->file->skill != in->skill)
        note_used(in, target.entry);
    if (target.entry && target.fragment.size)
        check_anchor(in, missing.place, target.entry == file->entry ? file : target.entry->file,
                     target.fragment);
    if (!target.entry && is_not_meant_as_link(file, mark, target.written))
        return;
    if (!target.entry && is_in_spilled_sample(told, file, mark, target.written))
        return;
    if (target.entry || !target.path)
        check_inside(in, missing.place, &target);
    else if (!report_wrong_case(in, &missing))
        report_missing_path(in, told, &missing);
}

static void check_html(Inspection *in, MissingPaths *told, const File *file, Slice html) {
    if (slice_starts_caseless(slice_trim_start(html), SLICE("<pre")))
        return;
    for (Mark link; take_html_link(file, &html, &link);) {
        Slice path = slice_range(link.value, 0, slice_find_byte(link.value, '#')),
              extension = path_extension(path);
        if (!path.size || (extension.size && slice_find_byte(extension, '-') == extension.size))
            check_link(in, told, file, &link); /* else it is a page of some site */
    }
}

/* Links that share a definition have one place, and so one finding. */
static bool is_first_use(Inspection *in, Map *seen, const Mark *mark) {
    return !mark->target_end || mark->target_end == mark->end ||
           set_add(in->scratch, seen, &mark->target_start, sizeof mark->target_start);
}

void check_links(Inspection *in) {
    FOR_EACH (File *, file, in->skill->files) {
        if (!file_is_instructions(*file))
            continue;
        MissingPaths told = {0};
        Map definitions = {0};
        FOR_EACH (const Mark, mark, (*file)->markdown.marks)
            if ((mark->type == MARK_LINK || mark->type == MARK_IMAGE) &&
                is_first_use(in, &definitions, mark))
                check_link(in, &told, *file, mark);
            else if (mark->type == MARK_HTML)
                check_html(in, &told, *file, mark->value);
    }
    forget_own_anchors(in);
}
