#include "compiler/tools/site/plan.h"

#include "compiler/support/path.h"
#include "compiler/tools/install/stored_library.h"
#include "compiler/tools/inventory/inventory.h"
#include "compiler/tools/site/assets.h"
#include "compiler/tools/site/discovery.h"
#include "formats/text/utf8.h"
#include "runtime/host/extract.h"

#include <utf8proc.h>

#define MAX_COMPONENT_SIZE 100
#define PICTURE_EXTENSIONS "png jpg jpeg gif webp avif"

typedef struct {
    Arena *arena;
    Reader *reader;
    Plan *plan;
    Map taken; /* paths in the site, to the last number tried after each */
} Planner;

/* ---- Where each page lies ---- */

/* Lower-case letters, digits and dashes: no host hides such a name, runs it or folds it. */
static void add_component(Buffer *out, Slice name) {
    size_t start = out->size;
    name = utf8_truncate(name, MAX_COMPONENT_SIZE);
    for (size_t at = 0; at < name.size;) {
        int32_t code = utf8_next(name, &at);
        utf8proc_category_t category = utf8proc_category(code);
        if ((category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
            category == UTF8PROC_CATEGORY_ND)
            utf8_add(out, utf8proc_tolower(code));
        else if (out->size > start)
            buffer_add_byte(out, '-');
    }
    buffer_add_repeated(out, 'x', out->size == start);
}

static Slice safe_path(Arena *arena, Slice folder, Slice path) {
    Buffer safe = arena_buffer(arena);
    buffer_add(&safe, folder);
    while (path.size) {
        buffer_add_byte(&safe, '/');
        add_component(&safe, slice_take(&path, '/'));
    }
    return buffer_slice(&safe);
}

/* Numbers the stem if it is taken. Only files have a dot, so none can clash with a folder. */
static const char *claim(Planner *p, Slice stem, const char *ending) {
    Slice wanted = slice_of(arena_format(p->arena, "%.*s%s", SLICE_ARGS(stem), ending));
    Slice path = wanted;
    while (map_get(&p->taken, path) != NONE)
        path = slice_of(arena_format(p->arena, "%.*s-%u%s", SLICE_ARGS(stem),
                                     ++*map_at(p->arena, &p->taken, wanted), ending));
    *map_at(p->arena, &p->taken, path) = 1;
    PUSH(p->arena, p->plan->outputs, path.data);
    return path.data;
}

static void plan_skill(Planner *p, uint32_t index) {
    SiteSkill *skill = &p->plan->skills[index];
    skill->record = reader_skill(p->reader, index);
    Slice id = slice_of(skill->record.id);
    Slice folder = safe_path(p->arena, SLICE("skills"), slice_is(id, ".") ? SLICE("") : id);
    skill->page = claim(p, folder, "/index.html");
    skill->licence = licence_name(p->arena, p->reader, &p->plan->licences, index);
}

static void plan_archive(Planner *p, uint32_t index) {
    SiteSkill *skill = &p->plan->skills[index];
    Slice name = slice_of(skill->record.name);
    if (skill->listed_as == index)
        skill->archive =
            claim(p, slice_of(path_join(p->arena, SLICE(DISCOVERY_FOLDER), name)), ".zip");
    else
        skill->archive =
            claim(p, safe_path(p->arena, path_folder(slice_of(skill->page)), name), ".zip");
}

static void place_file(Planner *p, SiteFile *file, const SiteSkill *skill) {
    Slice local = slice_of(file->record.path), extension = path_extension(local);
    if (site_file_is_outside(file))
        local = slice_of(path_join(p->arena, SLICE("linked"), slice_of(file->path)));
    Slice stem = safe_path(p->arena, path_folder(slice_of(skill->page)), local);
    file->page = claim(p, stem, ".html");
    if (extension.size && slice_is_any(extension, PICTURE_EXTENSIONS)) {
        Buffer ending = arena_buffer(p->arena);
        buffer_add_byte(&ending, '.');
        add_component(&ending, extension);
        file->image = claim(p, stem, buffer_string(&ending));
    }
}

/* A skill's own file stands for a path before one that another skill only links to. */
static void note_path(Planner *p, Map *paths, Slice path, uint32_t index) {
    uint32_t *known = map_at(p->arena, paths, path);
    if (*known == NONE || (site_file_is_outside(&p->plan->files[*known]) &&
                           !site_file_is_outside(&p->plan->files[index])))
        *known = index;
}

static void plan_file(Planner *p, uint32_t index) {
    Plan *plan = p->plan;
    SiteFile *file = &plan->files[index];
    file->record = reader_file(p->reader, index);
    SiteSkill *skill = &plan->skills[file->record.skill];
    Buffer path = arena_buffer(p->arena);
    file_add_root_path(&path, skill->record.id, file->record.path);
    file->path = buffer_string(&path);
    for (uint32_t i = 0; i < file->record.atoms.count && reader_ok(p->reader); i++)
        file->tokens += reader_atom(p->reader, file->record.atoms.first + i).tokens;

    note_path(p, &plan->files_by_path, slice_of(file->path), index);
    for (Slice folder = slice_of(file->path); folder.size;)
        note_path(p, &plan->folders, folder = path_folder(folder), index);
    if (index != skill->record.files.first) {
        place_file(p, file, skill);
        return;
    }
    file->page = skill->page;
    skill->tokens = file->tokens;
    *map_at(p->arena, &plan->files_by_path, path_folder(slice_of(file->path))) = index;
}

/* ---- Edges, by the skills and atoms at their ends ---- */

static Origin origin_from_name(const char *name) {
    Origin origin = ORIGIN_DECLARED;
    while (origin < ORIGIN_INFERRED && strcmp(origin_name(origin), name) != 0)
        origin++;
    return origin;
}

static Slice atom_key(const uint32_t *atom) {
    return (Slice){(const char *)atom, sizeof *atom};
}

const Relations *atom_relations(const Plan *plan, uint32_t atom) {
    uint32_t place = map_get(&plan->atoms_with_edges, atom_key(&atom));
    return place == NONE ? NULL : &plan->atom_relations.items[place];
}

static void relate_atom(Arena *arena, Plan *plan, uint32_t atom, Direction direction,
                        Relation relation) {
    if (atom == NONE)
        return;
    uint32_t *place =
        map_at(arena, &plan->atoms_with_edges, atom_key(arena_copy(arena, &atom, sizeof atom)));
    if (*place == NONE) {
        *place = plan->atom_relations.count;
        PUSH(arena, plan->atom_relations, (Relations){0});
        PUSH(arena, plan->atom_relations, (Relations){0});
    }
    PUSH(arena, plan->atom_relations.items[*place + direction], relation);
}

static void relate(Arena *arena, Plan *plan, const skillrt_edge *edge) {
    Relation out = {edge->to,
                    edge->to_atom,
                    verb_from_name(slice_of(edge->verb)),
                    origin_from_name(edge->origin),
                    edge->file,
                    edge->line,
                    edge->weight};
    Relation in = out;
    in.skill = edge->from;
    in.atom = edge->from_atom;
    relate_atom(arena, plan, edge->from_atom, OUTGOING, out);
    relate_atom(arena, plan, edge->to_atom, INCOMING, in);
    if (edge->from != edge->to) {
        PUSH(arena, plan->skills[edge->from].relations[OUTGOING], out);
        PUSH(arena, plan->skills[edge->to].relations[INCOMING], in);
    }
}

static int compare_strength(const void *left, const void *right) {
    const Relation *a = left, *b = right;
    int order = ORDER(a->verb, b->verb);
    order = order ? order : ORDER(a->origin, b->origin);
    order = order ? order : ORDER(b->weight, a->weight);
    order = order ? order : ORDER(a->skill, b->skill);
    order = order ? order : ORDER(a->file, b->file);
    order = order ? order : ORDER(a->line, b->line);
    return order ? order : ORDER(a->atom, b->atom);
}

static int compare_ends(const void *left, const void *right) {
    int order = ORDER(((const Relation *)left)->skill, ((const Relation *)right)->skill);
    return order ? order : compare_strength(left, right);
}

static void keep_strongest(Relations *relations) {
    SORT(*relations, compare_ends);
    uint32_t kept = 0;
    FOR_EACH (const Relation, relation, *relations)
        if (!kept || relation->skill != relations->items[kept - 1].skill ||
            relation->verb != relations->items[kept - 1].verb)
            relations->items[kept++] = *relation;
    relations->count = kept;
    SORT(*relations, compare_strength);
}

static void gather_relations(Arena *arena, Reader *reader, Plan *plan) {
    for (uint32_t i = 0; i < plan->info.edges && reader_ok(reader); i++) {
        skillrt_edge edge = reader_edge(reader, i);
        if (reader_ok(reader))
            relate(arena, plan, &edge);
    }
    for (uint32_t i = 0; i < plan->info.skills; i++) {
        keep_strongest(&plan->skills[i].relations[OUTGOING]);
        keep_strongest(&plan->skills[i].relations[INCOMING]);
    }
    FOR_EACH (Relations, relations, plan->atom_relations)
        SORT(*relations, compare_strength);
}

Plan *plan_site(Arena *arena, Reader *reader, const SiteOptions *options) {
    Plan *plan = NEW(arena, Plan);
    *plan = (Plan){options->title, options->base_url, reader->info,
                   .skills = NEW_ARRAY(arena, SiteSkill, reader->info.skills),
                   .files = NEW_ARRAY(arena, SiteFile, reader->info.files)};
    plan->licences = stored_licences(arena, reader);
    Planner p = {arena, reader, .plan = plan};
    PUSH(arena, plan->outputs, CATALOG_PAGE);
    PUSH(arena, plan->outputs, SEARCH_SCRIPT);
    PUSH(arena, plan->outputs, ARTIFACT_COPY);
    PUSH(arena, plan->outputs, DISCOVERY_INDEX);
    for (size_t i = 0; i < ASSET_COUNT; i++)
        PUSH(arena, plan->outputs, assets[i].path);
    for (uint32_t i = 0; i < plan->info.skills && reader_ok(reader); i++)
        plan_skill(&p, i);
    if (reader_ok(reader))
        choose_listed_skills(arena, plan);
    for (uint32_t i = 0; i < plan->info.skills && reader_ok(reader); i++)
        plan_archive(&p, i);
    for (uint32_t i = 0; i < plan->info.files && reader_ok(reader); i++)
        plan_file(&p, i);
    gather_relations(arena, reader, plan);
    return plan;
}
