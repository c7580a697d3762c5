#include "compiler/tools/site/discovery.h"

#include "compiler/support/path.h"
#include "compiler/tools/package/zip.h"
#include "formats/text/utf8.h"
#include "runtime/host/json.h"

#define SCHEMA "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
#define MAX_NAME_SIZE 64
#define MAX_DESCRIPTION_LENGTH 1024

static bool is_listable_name(const char *name) {
    size_t size = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
    return size && size <= MAX_NAME_SIZE && !name[size] && name[0] != '-' &&
           name[size - 1] != '-' && !strstr(name, "--");
}

static bool has_better_claim(const skillrt_skill *skill, const skillrt_skill *rival) {
    if (skill->meets_spec != rival->meets_spec)
        return skill->meets_spec;
    return strlen(skill->id) < strlen(rival->id);
}

void choose_listed_skills(Arena *arena, Plan *plan) {
    Map holders = {0};
    for (uint32_t i = 0; i < plan->info.skills; i++) {
        const skillrt_skill *skill = &plan->skills[i].record;
        if (!is_listable_name(skill->name))
            continue;
        uint32_t *holder = map_at(arena, &holders, slice_of(skill->name));
        if (*holder == NONE || has_better_claim(skill, &plan->skills[*holder].record))
            *holder = i;
    }
    for (uint32_t i = 0; i < plan->info.skills; i++)
        plan->skills[i].listed_as = map_get(&holders, slice_of(plan->skills[i].record.name));
}

typedef struct {
    const char *name; /* in the archive */
    uint32_t file;
} Member;

typedef ARRAY(Member) Members;

static void add_members(Arena *arena, const Plan *plan, const skillrt_skill *owner,
                        skillrt_range files, Members *members) {
    for (uint32_t index = files.first; index < files.first + files.count; index++) {
        const SiteFile *file = &plan->files[index];
        if (site_file_is_outside(file))
            continue;
        const char *name = index == owner->files.first
                               ? ARCHIVE_ENTRY_FILE
                               : path_relative(arena, slice_of(owner->id), slice_of(file->path));
        PUSH(arena, *members, (Member){name, index});
    }
}

static Members archive_members(Arena *arena, const Plan *plan, uint32_t index) {
    const skillrt_skill *skill = &plan->skills[index].record;
    bool is_root = strcmp(skill->id, ".") == 0;
    Slice folder = slice_of(is_root ? "" : skill->id);
    Members members = {0};
    /* Skills are sorted by id, so those nested in this one follow closely. */
    for (uint32_t i = is_root ? 0 : index; i < plan->info.skills; i++) {
        Slice id = slice_of(plan->skills[i].record.id);
        if (!slice_starts_with(id, folder))
            break;
        if (path_is_within(id, folder))
            add_members(arena, plan, skill, plan->skills[i].record.files, &members);
    }
    return members;
}

static void report(Reader *reader, const SiteSkill *skill, const char *failure) {
    if (failure)
        reader->status = command_error(reader->arguments, EXIT_BAD_INPUT, "cannot archive %s: %s",
                                       skill->record.id, failure);
}

bool check_archive_names(Arena *arena, Reader *reader, const Plan *plan) {
    for (uint32_t i = 0; i < plan->info.skills; i++) {
        Members members = archive_members(arena, plan, i);
        FOR_EACH (const Member, member, members)
            report(reader, &plan->skills[i], zip_name_fault(arena, member->name));
    }
    return reader_ok(reader);
}

static void add_licences(Arena *arena, const Plan *plan, uint32_t index, ZipEntries *entries) {
    Range covering = covering_licences(&plan->licences, slice_of(plan->skills[index].record.id));
    for (uint32_t i = covering.first; i < covering.first + covering.count; i++) {
        const Licence *licence = &plan->licences.files.items[i];
        Slice name = path_name(slice_of(licence->path));
        bool is_taken = false;
        FOR_EACH (const ZipEntry, entry, *entries) {
            Slice path = slice_of(entry->name);
            is_taken |= slice_equal_caseless(slice_take(&path, '/'), name);
        }
        if (!is_taken)
            PUSH(arena, *entries, (ZipEntry){name.data, licence->bytes, 0644});
    }
}

Slice skill_archive(Arena *arena, Reader *reader, const Plan *plan, uint32_t index) {
    Members members = archive_members(arena, plan, index);
    ZipEntries entries = {0};
    FOR_EACH (const Member, member, members) {
        Slice bytes = reader_text(reader, SKILLRT_FILE, member->file, SKILLRT_FULL);
        bytes.data = arena_string(arena, bytes);
        PUSH(arena, entries,
             (ZipEntry){member->name, bytes, plan->files[member->file].record.mode});
    }
    add_licences(arena, plan, index, &entries);
    Slice zip = {0};
    if (reader_ok(reader))
        report(reader, &plan->skills[index], zip_write(arena, &entries, &zip));
    return zip;
}

/* Clients drop an entry with a longer description, and they count UTF-16 units. */
static Slice fitted_description(Slice text) {
    for (size_t at = 0, length = 0; at < text.size;) {
        size_t start = at;
        length += utf8_next(text, &at) > 0xFFFF ? 2U : 1U;
        if (length > MAX_DESCRIPTION_LENGTH)
            return slice_range(text, 0, start);
    }
    return text;
}

static json_t *index_entry(const SiteSkill *skill, const HexDigest *digest) {
    Slice description = fitted_description(slice_trim(slice_of(skill->record.description)));
    return json_pack("{ss ss so ss ss+}", "name", skill->record.name, "type", "archive",
                     "description", json_from_slice(description), "url",
                     path_name(slice_of(skill->archive)).data, "digest", "sha256:", digest->text);
}

Slice discovery_index(Arena *arena, const Plan *plan, const HexDigest *digests) {
    json_t *skills = json_array();
    for (uint32_t i = 0; i < plan->info.skills; i++)
        if (plan->skills[i].listed_as == i &&
            json_array_append_new(skills, index_entry(&plan->skills[i], &digests[i])) != 0)
            arena_exhausted(arena);
    json_t *index = json_pack("{ss so}", "$schema", SCHEMA, "skills", skills);
    Buffer text = arena_buffer(arena);
    json_add_new(&text, index);
    buffer_add_byte(&text, '\n');
    if (text.failed)
        arena_exhausted(arena);
    return buffer_slice(&text);
}
