/* Passages that stand both in SKILL.md and in a reference, however their lines are wrapped. */
#include "compiler/passes/check/checks.h"

#define KEY_SIZE 12
#define MIN_FIRST_BLOCK 48
#define MIN_PASSAGE 200 /* bytes of prose, without spaces */
#define CODE_DISCOUNT 2 /* two examples may well share a few lines of set-up, or their sources */

typedef struct {
    char ends[2 * KEY_SIZE]; /* its first and last bytes other than spaces */
} Key;

/* False for a block that is too short to begin a passage. */
static bool take_key(Slice text, Key *key) {
    if (text.size < MIN_FIRST_BLOCK)
        return false;
    size_t count = 0, front = 0, back = text.size;
    for (; front < back && count < KEY_SIZE; front++) {
        key->ends[count] = text.data[front];
        count += (unsigned char)text.data[front] > ' ';
    }
    for (; front < back && count < sizeof key->ends; back--) {
        key->ends[count] = text.data[back - 1];
        count += (unsigned char)text.data[back - 1] > ' ';
    }
    return count == sizeof key->ends;
}

/* How many bytes they share if they differ only in spaces; else 0. */
static size_t shared_size(Slice a, Slice b) {
    for (size_t i = 0, j = 0, size = 0;; i++, j++, size++) {
        while (i < a.size && ascii_is_space(a.data[i]))
            i++;
        while (j < b.size && ascii_is_space(b.data[j]))
            j++;
        if (i == a.size || j == b.size || a.data[i] != b.data[j])
            return i == a.size && j == b.size ? size : 0;
    }
}

static Map index_blocks(Inspection *in) {
    const Markdown *markdown = &in->entry->markdown;
    Key *keys = NEW_ARRAY(in->scratch, Key, markdown->blocks.count);
    Map blocks = {0};
    for (uint32_t i = markdown->blocks.count; i-- > 0;)
        if (take_key(block_text(in->entry, &markdown->blocks.items[i]), &keys[i]))
            *map_at(in->scratch, &blocks, (Slice){keys[i].ends, sizeof keys[i].ends}) = i;
    return blocks;
}

/* Follows two runs of blocks for as long as they agree. Returns how many do. */
static uint32_t match_run(const File *entry, uint32_t first, const File *file, uint32_t from,
                          size_t *weight) {
    uint32_t count = 0;
    for (;
         first + count < entry->markdown.blocks.count && from + count < file->markdown.blocks.count;
         count++) {
        const Block *block = &entry->markdown.blocks.items[first + count];
        size_t size = shared_size(block_text(entry, block),
                                  block_text(file, &file->markdown.blocks.items[from + count]));
        if (!size)
            break;
        bool is_prose = !block->has_code && !slice_contains(block_text(entry, block), SLICE("://"));
        *weight += is_prose ? size : size / CODE_DISCOUNT;
    }
    return count;
}

static void report_passage(Inspection *in, const Block *first, const Block *last, Place copy) {
    Place place =
        place_of(in->entry, slice_trim_end(slice_range(in->entry->text, first->start, last->end)));
    Diagnostic *diagnostic = report(in->worker, CODE_DUPLICATE_PASSAGE, place,
                                    "this passage, to line %u, also stands in %s",
                                    file_line_at(in->entry, place.end), copy.file->local_path);
    add_note(in->worker, diagnostic, copy, "the other copy");
    diagnostic->cause.message = arena_format(
        &in->worker->arena, "passages of this file also stand in %s", copy.file->local_path);
    add_help(in->worker, diagnostic,
             "keep it in one place, so that it is read once and the two cannot drift apart");
}

static void check_reference(Inspection *in, const Map *index, bool *told, const File *file) {
    const Block *own = in->entry->markdown.blocks.items;
    for (uint32_t i = 0; i < file->markdown.blocks.count; i++) {
        const Block *block = &file->markdown.blocks.items[i];
        Key key;
        uint32_t first = take_key(block_text(file, block), &key)
                             ? map_get(index, (Slice){key.ends, sizeof key.ends})
                             : NONE;
        if (first == NONE || told[first] || block->type == BLOCK_HTML /* a licence, say */)
            continue;
        size_t weight = 0;
        uint32_t count = match_run(in->entry, first, file, i, &weight);
        if (weight < MIN_PASSAGE)
            continue;
        report_passage(in, &own[first], &own[first + count - 1], line_place_at(file, block->start));
        memset(told + first, true, count);
        i += count - 1;
    }
}

void check_passages(Inspection *in) {
    Map index = {0};
    bool *told = NULL;
    FOR_EACH (File *, file, in->skill->files) {
        if (!file_is_under(*file, REFERENCE_FOLDERS) || !file_is_instructions(*file))
            continue;
        if (!told) {
            told = NEW_ARRAY(in->scratch, bool, in->entry->markdown.blocks.count + 1);
            index = index_blocks(in);
        }
        check_reference(in, &index, told, *file);
    }
}
