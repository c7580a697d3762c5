/* The calls that name and read one thing. */
#include "runtime/bundle/read.h"
#include "runtime/api/context.h"
#include "runtime/artifact/lookup.h"
#include "runtime/bundle/folder.h"

skillrt_status skillrt_find(skillrt_context *context, const char *id, skillrt_ref *ref) {
    Cursor *cursor = call_begin(context);
    lookup_ref(cursor, slice_of(id), ref);
    return call_finish(cursor);
}

static skillrt_status give_text(Cursor *cursor, Buffer *buffer, const char **text, size_t *size) {
    cursor_string(cursor, buffer);
    if (!cursor_ok(cursor))
        buffer_clear(buffer);
    *text = buffer_string(buffer);
    if (size)
        *size = buffer->size;
    return call_finish(cursor);
}

skillrt_status skillrt_id(skillrt_context *context, skillrt_ref ref, const char **id) {
    Cursor *cursor = call_begin(context);
    Buffer *out = buffer_clear(&context->id);
    if (ref_exists(cursor, ref))
        ref_add_id(cursor, out, ref, ID_CANONICAL);
    return give_text(cursor, out, id, NULL);
}

skillrt_status skillrt_read(skillrt_context *context, skillrt_ref ref, skillrt_level level,
                            const char **text, size_t *size) {
    Cursor *cursor = call_begin(context);
    Buffer *out = buffer_clear(&context->read);
    if ((unsigned)level > SKILLRT_SUMMARY)
        cursor_fail(cursor, SKILLRT_INVALID, "unknown level %u", (unsigned)level);
    else if (ref_exists(cursor, ref))
        ref_add_text(cursor, out, ref, level);
    return give_text(cursor, out, text, size);
}

skillrt_status skillrt_expand(skillrt_context *context, uint32_t skill, const char *folder,
                              const char *text, size_t size, const char **out, size_t *out_size) {
    Cursor *cursor = call_begin(context);
    Buffer filled = {0}; /* apart, since `text` may be the last result */
    if (!folder || !*folder || (!text && size))
        cursor_fail(cursor, SKILLRT_INVALID, "there is no folder, or no text");
    else if (ref_exists(cursor, (skillrt_ref){SKILLRT_SKILL, skill}))
        folder_fill_in(cursor, &filled, (Slice){text, size}, folder, skill);
    buffer_free(&context->expanded);
    context->expanded = filled;
    return give_text(cursor, &context->expanded, out, out_size);
}

skillrt_status skillrt_frontmatter(skillrt_context *context, uint32_t skill, const char **json) {
    Cursor *cursor = call_begin(context);
    Buffer *out = buffer_clear(&context->read);
    if (ref_exists(cursor, (skillrt_ref){SKILLRT_SKILL, skill}))
        frontmatter_add(cursor, out, skill_at(cursor, skill));
    return give_text(cursor, out, json, NULL);
}
