/* Reads one skill, file or atom at one level. */
#include "formats/artifact/vocabulary.h"
#include "runtime/artifact/lookup.h"
#include "runtime/bundle/projection.h"

static void add_core(skillrt_context *context, Buffer *out, const FileRecord *file, uint32_t atom) {
    const AtomRecord *record = atom_at(context, atom);
    if (record->level && record->part == 1) {
        buffer_add_repeated(out, '#', record->level);
        buffer_add_byte(out, ' ');
        add_one_line(out, string_at(context, record->heading));
        buffer_add(out, SLICE("\n\n"));
    }
    size_t before = out->size;
    projection_add(context, out, file, atom, SKILLRT_CORE);
    if (record->core) {
        buffer_add(out, SLICE("\n\n(more: "));
        ref_add_id(context, out, (skillrt_ref){SKILLRT_ATOM, atom}, ID_FOR_AGENT);
        buffer_add_byte(out, ')');
    }
    if (out->size > before)
        buffer_add(out, SLICE("\n\n"));
}

static void add_outline(skillrt_context *context, Buffer *out, const FileRecord *file,
                        uint32_t atom) {
    const AtomRecord *record = atom_at(context, atom);
    if (!record->tokens && (file->flags & FILE_MARKDOWN))
        return;
    buffer_add(out, SLICE("- "));
    ref_add_id(context, out, (skillrt_ref){SKILLRT_ATOM, atom}, ID_FOR_AGENT);
    buffer_format(out, " (%s, %u tokens)%s", kind_name(record->kind), record->tokens,
                  record->summary_size ? ": " : "");
    projection_add(context, out, file, atom, SKILLRT_SUMMARY);
    buffer_add_byte(out, '\n');
}

static void add_file(skillrt_context *context, Buffer *out, uint32_t index, skillrt_level level) {
    const FileRecord *file = file_at(context, index);
    if (level == SKILLRT_FULL || (level == SKILLRT_CORE && !(file->flags & FILE_MARKDOWN))) {
        file_add_original(context, out, file);
        return;
    }
    for (uint32_t atom = file->atoms.first; atom < range_end(file->atoms) && context_ok(context);
         atom++)
        (level == SKILLRT_CORE ? add_core : add_outline)(context, out, file, atom);
}

static void add_skill(skillrt_context *context, Buffer *out, uint32_t index, skillrt_level level) {
    const SkillRecord *skill = skill_at(context, index);
    if (level == SKILLRT_FULL) {
        Blob text = file_at(context, skill->files.first)->text;
        blob_add(context, out, text, 0, text.size);
        return;
    }
    add_one_line(out, string_at(context, skill->name));
    buffer_add(out, SLICE(": "));
    add_one_line(out, string_at(context, skill->description));
    buffer_add(out, SLICE("\n\n"));
    uint32_t count = level == SKILLRT_CORE ? 1 : skill->files.count;
    for (uint32_t i = 0; i < count && context_ok(context); i++)
        add_file(context, out, skill->files.first + i, level);
}

static void add_atom(skillrt_context *context, Buffer *out, uint32_t atom, skillrt_level level) {
    uint32_t index = file_of_atom(context, atom);
    const FileRecord *file = file_at(context, index);
    if (!(file->flags & FILE_MARKDOWN)) {
        add_file(context, out, index, level);
    } else if (level == SKILLRT_FULL) {
        blob_add(context, out, file->text, atom_at(context, atom)->offset,
                 atom_end(context, file, atom));
    } else {
        projection_add(context, out, file, atom, level);
        buffer_add_repeated(out, '\n', out->size > 0);
    }
}

static skillrt_status finish(skillrt_context *context, const char **text, size_t *size) {
    context_string(context, &context->read);
    if (!context_ok(context))
        buffer_clear(&context->read);
    *text = buffer_string(&context->read);
    if (size)
        *size = context->read.size;
    return context_finish(context);
}

skillrt_status skillrt_read(skillrt_context *context, skillrt_ref ref, skillrt_level level,
                            const char **text, size_t *size) {
    context_begin(context);
    Buffer *out = buffer_clear(&context->read);
    if ((unsigned)level > SKILLRT_SUMMARY)
        context_fail(context, SKILLRT_INVALID, "unknown level %u", (unsigned)level);
    else if (ref_exists(context, ref) && ref.type == SKILLRT_SKILL)
        add_skill(context, out, ref.index, level);
    else if (context_ok(context))
        (ref.type == SKILLRT_FILE ? add_file : add_atom)(context, out, ref.index, level);
    return finish(context, text, size);
}

skillrt_status skillrt_frontmatter(skillrt_context *context, uint32_t skill, const char **json) {
    context_begin(context);
    buffer_clear(&context->read);
    if (ref_exists(context, (skillrt_ref){SKILLRT_SKILL, skill})) {
        Range bytes = skill_at(context, skill)->frontmatter;
        blob_add(context, &context->read, context->library->manifest->frontmatter, bytes.first,
                 range_end(bytes));
    }
    return finish(context, json, NULL);
}
