#include "runtime/artifact/text.h"

#include "formats/text/utf8.h"

#include <stdlib.h>

#define ZSTD_STATIC_LINKING_ONLY /* for a dictionary that is not copied */
#include <zstd.h>

/* Neighbouring atoms share a frame, and are often read close together in time. */
#define CACHED_FRAMES 16
#define MAX_PREFETCHED 8192
#define CACHE_LINE_SIZE 64

typedef struct {
    uint32_t frame;
    Buffer text; /* empty when nothing is cached */
} CachedFrame;

struct Decoder {
    ZSTD_DCtx *zstd;
    ZSTD_DDict *dictionary;
    CachedFrame cache[CACHED_FRAMES];
    Buffer uncached;
};

void decoder_free(Decoder *decoder) {
    if (!decoder)
        return;
    ZSTD_freeDCtx(decoder->zstd);
    ZSTD_freeDDict(decoder->dictionary);
    for (size_t i = 0; i < CACHED_FRAMES; i++)
        buffer_free(&decoder->cache[i].text);
    buffer_free(&decoder->uncached);
    free(decoder);
}

static bool make_decoder(Cursor *cursor) {
    size_t size = cursor->library->sections[SECTION_DICTIONARY].size;
    const void *dictionary = guarded_bytes(cursor, SECTION_DICTIONARY, 0, size);
    Decoder *decoder = dictionary ? cursor_allocate(cursor, 1, sizeof *decoder) : NULL;
    if (!decoder)
        return false;
    decoder->zstd = ZSTD_createDCtx();
    decoder->dictionary = ZSTD_createDDict_byReference(dictionary, size);
    if (!decoder->zstd || !decoder->dictionary) {
        decoder_free(decoder);
        return cursor_out_of_memory(cursor);
    }
    cursor->decoder = decoder;
    return true;
}

/* Leaves `out` empty on a fault. */
static Slice decode_into(Cursor *cursor, Buffer *out, Section section, uint32_t start,
                         uint32_t end) {
    const SectionView *view = &cursor->library->sections[section];
    buffer_clear(out);
    unsigned long long size = start < end && end <= view->size
                                  ? ZSTD_getFrameContentSize(view->data + start, end - start)
                                  : 0;
    if (size == 0 || size > MAX_FRAME_SIZE) {
        cursor_damaged(cursor, section);
        return (Slice){0};
    }
    /* zstd reads from several places at once, and backwards, which no processor foresees. */
    for (uint32_t at = start; at < MIN(end, start + MAX_PREFETCHED); at += CACHE_LINE_SIZE)
        __builtin_prefetch(view->data + at);
    void *room = buffer_extend(out, size);
    if (!room) {
        cursor_out_of_memory(cursor);
    } else if (ZSTD_decompress_usingDDict(cursor->decoder->zstd, room, size, view->data + start,
                                          end - start, cursor->decoder->dictionary) != size) {
        cursor_damaged(cursor, section);
        buffer_clear(out);
    }
    return buffer_slice(out);
}

Slice decode_frame_between(Cursor *cursor, Section section, uint32_t start, uint32_t end) {
    if (!cursor->decoder && !make_decoder(cursor))
        return (Slice){0};
    return decode_into(cursor, &cursor->decoder->uncached, section, start, end);
}

/* Empty on a fault. */
static Slice decode_frame(Cursor *cursor, uint32_t frame, uint32_t size) {
    CachedFrame *cached = &cursor->decoder->cache[frame % CACHED_FRAMES];
    if (cached->frame != frame || !cached->text.size)
        decode_into(cursor, &cached->text, SECTION_TEXT, frame_at(cursor, frame)->offset,
                    frame_at(cursor, frame + 1)->offset);
    cached->frame = frame;
    return cached->text.size == size || cursor_damaged(cursor, SECTION_FRAMES)
               ? buffer_slice(&cached->text)
               : (Slice){0};
}

static uint32_t frame_holding(Cursor *cursor, Range frames, uint32_t offset) {
    uint32_t low = frames.first, high = range_end(frames);
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(frame_at(cursor, middle)->start <= offset ? &low : &high) = middle;
    }
    return low;
}

void blob_add(Cursor *cursor, Buffer *out, Blob blob, uint32_t start, uint32_t end) {
    if (start > end || end > blob.size)
        cursor_damaged(cursor, SECTION_ATOMS);
    if (start == end || !cursor_ok(cursor) || (!cursor->decoder && !make_decoder(cursor)))
        return;
    uint32_t last = range_end(blob.frames) - 1;
    for (uint32_t frame = frame_holding(cursor, blob.frames, start);
         start < end && cursor_ok(cursor); frame++) {
        uint32_t from = frame_at(cursor, frame)->start;
        uint32_t to = frame < last ? frame_at(cursor, frame + 1)->start : blob.size;
        if (!range_holds(blob.frames, frame) || from > start || to <= start) {
            cursor_damaged(cursor, SECTION_FRAMES);
            return;
        }
        Slice text = decode_frame(cursor, frame, to - from);
        buffer_add(out, slice_range(text, start - from, end - from));
        start = to;
    }
}

static void restore_crlf(Buffer *out, size_t start) {
    size_t from = out->size, newlines = 0;
    for (size_t at = start; at < from; at++)
        newlines += out->data[at] == '\n';
    if (!buffer_extend(out, newlines))
        return;
    for (size_t to = out->size; to > from;)
        if ((out->data[--to] = out->data[--from]) == '\n')
            out->data[--to] = '\r';
}

void file_add_original(Cursor *cursor, Buffer *out, const FileRecord *file) {
    size_t start = out->size;
    if (file->flags & FILE_ADD_BOM)
        buffer_add(out, SLICE(UTF8_BOM));
    blob_add(cursor, out, file->bytes, 0, file->bytes.size);
    if (file->flags & FILE_ADD_CRLF)
        restore_crlf(out, start);
    if (!out->failed && out->size - start != file->size)
        cursor_damaged(cursor, SECTION_FILES);
}

void frontmatter_add(Cursor *cursor, Buffer *out, const SkillRecord *skill) {
    blob_add(cursor, out, cursor->library->manifest->frontmatter, skill->frontmatter.first,
             range_end(skill->frontmatter));
}

uint32_t atom_end(Cursor *cursor, const FileRecord *file, uint32_t atom) {
    return atom + 1 < range_end(file->atoms) ? atom_at(cursor, atom + 1)->offset : file->text.size;
}
