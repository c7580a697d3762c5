/* Lays the model out as the flat records of formats/artifact/layout.h. */
#include "compiler/passes/emit/emit.h"
#include "formats/text/tokens.h"

#define MAX_METADATA_KEY_SIZE 1024

typedef struct {
    Run *run;
    const Library *library;
    Artifact *artifact;
    Buffer strings;
    SkillRecord *skills;
    FileRecord *files;
    ARRAY(MetadataRecord) metadata;
} Records;

/* `text` must outlive the pass. */
static StringRef intern(Records *r, Slice text) {
    if (!text.size)
        return 0;
    uint32_t *ref = map_at(r->run->arena, &r->artifact->string_refs, text);
    if (*ref == NONE) {
        *ref = (StringRef)r->strings.size;
        buffer_add(&r->strings, text);
        buffer_add_byte(&r->strings, '\0');
    }
    return *ref;
}

static FileRecord file_record(Records *r, const File *file) {
    FileRecord record = {.path = intern(r, slice_of(file->local_path)),
                         .skill = file->skill->index,
                         .size = (uint32_t)file->bytes.size,
                         .text = r->artifact->texts[file->index],
                         .bytes = r->artifact->originals[file->index],
                         .atoms = {file->first_atom, file->atoms.count},
                         .lines = file_last_line(file),
                         .flags = file->flags};
    memcpy(record.sha256, file->sha256, SHA256_SIZE);
    return record;
}

static void add_metadata(Records *r, Slice key, const YamlNode *node) {
    Arena *arena = r->run->arena;
    if (node->type == YAML_SCALAR && key.size)
        PUSH(arena, r->metadata, (MetadataRecord){intern(r, key), intern(r, node->text)});
    for (const YamlNode *child = node->first; child; child = child->next) {
        Slice name = node->type == YAML_MAP ? child->key->text : key;
        if (key.size + name.size > MAX_METADATA_KEY_SIZE)
            continue;
        if (node->type == YAML_MAP && key.size)
            name = slice_of(arena_format(arena, "%.*s.%.*s", SLICE_ARGS(key), SLICE_ARGS(name)));
        add_metadata(r, name, child);
    }
}

/* What a search or a listing reads of every skill is kept together, on few pages. */
static void name_skill(Records *r, const Skill *skill) {
    const File *first = skill_entry_file(skill), *last = LAST(skill->files);
    SkillRecord *record = &r->skills[skill->index];
    record->path = intern(r, slice_of(skill->path));
    record->name = intern(r, skill->name);
    record->description = intern(r, skill->description);
    record->files = (Range){first->index, skill->files.count};
    record->atoms =
        (Range){first->first_atom, last->first_atom + last->atoms.count - first->first_atom};
    record->successor = skill->successor ? skill->successor->index : NONE;
    record->flags = skill->flags;
}

static void describe_skill(Records *r, const Skill *skill) {
    SkillRecord *record = &r->skills[skill->index];
    record->frontmatter = r->artifact->frontmatters[skill->index];
    record->metadata.first = r->metadata.count;
    const YamlNode *metadata = yaml_child(skill->frontmatter, "metadata");
    if (metadata)
        add_metadata(r, SLICE(""), metadata);
    record->metadata.count = r->metadata.count - record->metadata.first;
    FOR_EACH (File *, file, skill->files) {
        r->files[(*file)->index] = file_record(r, *file);
        FOR_EACH (const Atom, atom, (*file)->atoms)
            if (has_long_heading(atom))
                intern(r, heading_and_fragment(r->run->arena, atom));
    }
}

static int compare_names(const void *left, const void *right) {
    const Skill *a = *(Skill *const *)left, *b = *(Skill *const *)right;
    int order = slice_compare(a->name, b->name);
    return order ? order : ORDER(a->index, b->index);
}

static void emit_names(Records *r) {
    Run *run = r->run;
    const Library *library = r->library;
    Artifact *artifact = r->artifact;
    uint32_t count = library->skills.count, *names = NEW_ARRAY(run->arena, uint32_t, count);
    Skill **sorted = arena_copy(run->arena, library->skills.items, count * sizeof(Skill *));
    array_sort(sorted, count, sizeof(Skill *), compare_names);
    Map paths = map_for(&run->worker->scratch, count);
    for (uint32_t i = 0; i < count; i++)
        *map_at(&run->worker->scratch, &paths, slice_of(sorted[i]->path)) = sorted[i]->index;
    for (uint32_t i = 0; i < count; i++) {
        names[i] = sorted[i]->index;
        uint32_t at_that_path = map_get(&paths, sorted[i]->name);
        if (at_that_path != NONE && at_that_path != names[i])
            r->skills[names[i]].flags |= SKILL_NAME_TAKEN;
        if (i > 0 && slice_equal(sorted[i]->name, sorted[i - 1]->name)) {
            r->skills[names[i]].flags |= SKILL_NAME_SHARED;
            r->skills[names[i - 1]].flags |= SKILL_NAME_SHARED;
        }
    }
    artifact->sections[SECTION_NAMES] = SECTION_OF(names, count);
}

static void emit_sources(Records *r) {
    Arena *arena = r->run->arena;
    ARRAY(SourceRecord) records = {0};
    FOR_EACH (Mount *const, each, r->library->config.mounts) {
        const Mount *mount = *each;
        Buffer patches = arena_buffer(arena);
        FOR_EACH (const char *, patch, mount->patches)
            buffer_format(&patches, "%s\n", *patch);
        SourceRecord record;
        record.name = intern(r, slice_of(mount->name));
        record.kind = intern(r, slice_of(mount_kind_name(mount->kind)));
        record.location = intern(r, slice_of(mount->shown_location));
        record.ref = intern(r, slice_of(mount->ref));
        record.subdir = intern(r, slice_of(mount->subdir));
        record.commit = intern(r, slice_of(mount->pin.commit));
        record.digest = intern(r, slice_of(mount->pin.digest));
        record.patches = intern(r, buffer_slice(&patches));
        PUSH(arena, records, record);
    }
    if (records.count)
        r->artifact->sections[SECTION_SOURCES] = SECTION_OF(records.items, records.count);
}

static void emit_licences(Records *r) {
    const Licences *all = &r->library->tree.licences;
    bool *is_stored = NEW_ARRAY(r->run->arena, bool, all->files.count);
    ARRAY(LicenceRecord) records = {0};
    FOR_EACH (Skill *, skill, r->library->skills) {
        Range range = covering_licences(all, slice_of((*skill)->path));
        for (uint32_t i = range.first; i < range.first + range.count && !is_stored[i]; i++) {
            const Licence *licence = &all->files.items[i];
            LicenceRecord record = {.path = intern(r, slice_of(licence->path))};
            record.bytes = (Range){intern(r, licence->bytes), (uint32_t)licence->bytes.size};
            PUSH(r->run->arena, records, record);
            is_stored[i] = true;
        }
    }
    if (records.count)
        r->artifact->sections[SECTION_LICENCES] = SECTION_OF(records.items, records.count);
}

static void emit_manifest(Records *r) {
    Run *run = r->run;
    const Library *library = r->library;
    Artifact *artifact = r->artifact;
    artifact->manifest.token_estimate_version = TOKEN_ESTIMATE_VERSION;
    artifact->manifest.token_probe = (uint32_t)token_cost(SLICE(TOKEN_PROBE));
    artifact->manifest.commit = intern(r, slice_of(library->tree.commit));
    artifact->manifest.compiler = intern(r, slice_of(describe_compiler(run->arena)));
    artifact->manifest.options = intern(r, slice_of(describe_options(run, library)));
    digest_sources(run, library, artifact->manifest.source_digest);
}

void emit_records(Run *run, const Library *library, Artifact *artifact) {
    Records r = {run,
                 library,
                 artifact,
                 .strings = arena_buffer(run->arena),
                 .skills = NEW_ARRAY(run->arena, SkillRecord, library->skills.count),
                 .files = NEW_ARRAY(run->arena, FileRecord, library->files.count)};
    buffer_add_byte(&r.strings, '\0');
    emit_manifest(&r);
    FOR_EACH (Skill *, skill, library->skills)
        name_skill(&r, *skill);
    FOR_EACH (Skill *, skill, library->skills)
        describe_skill(&r, *skill);
    emit_names(&r);
    emit_licences(&r);
    emit_sources(&r);
    artifact->sections[SECTION_STRINGS] = buffer_slice(&r.strings);
    artifact->sections[SECTION_SKILLS] = SECTION_OF(r.skills, library->skills.count);
    artifact->sections[SECTION_METADATA] = SECTION_OF(r.metadata.items, r.metadata.count);
    artifact->sections[SECTION_FILES] = SECTION_OF(r.files, library->files.count);
}
