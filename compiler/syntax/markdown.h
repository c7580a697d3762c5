/* The structure of a Markdown text, as byte offsets into it. */
#ifndef COMPILER_SYNTAX_MARKDOWN_H
#define COMPILER_SYNTAX_MARKDOWN_H

#include "compiler/support/arena.h"

typedef enum {
    BLOCK_PARAGRAPH,
    BLOCK_HEADING,
    BLOCK_BULLET, /* one item of a top-level list, with all that is nested in it */
    BLOCK_STEP,   /* the same, numbered */
    BLOCK_CODE,
    BLOCK_QUOTE,
    BLOCK_TABLE,
    BLOCK_HTML,
    BLOCK_BREAK,
} BlockType;

/* A top-level block. It begins at the start of a line and ends where the next one begins. */
typedef struct {
    uint32_t start, end;
    BlockType type : 4;
    bool continues_list : 1; /* an item other than its list's first */
    bool has_code : 1;       /* is or holds a code block */
    uint32_t heading : 26;   /* of a BLOCK_HEADING: its index in `headings` */
} Block;

#define MAX_HEADING_INDEX ((1U << 26) - 1)

static inline bool block_is_item(const Block *block) {
    return block->type == BLOCK_BULLET || block->type == BLOCK_STEP;
}

/* A heading at any depth, also inside a list or quote. */
typedef struct {
    uint32_t start, end; /* whole lines */
    unsigned level;
    Slice title; /* plain text; a part of the source where it stands there as it is */
} Heading;

typedef enum {
    MARK_LINK,
    MARK_IMAGE,
    MARK_CODE_SPAN,
    MARK_CODE_BLOCK,
    MARK_HTML, /* a tag, a comment or a whole HTML block */
} MarkType;

/* Something that is not plain prose, at any depth. */
typedef struct {
    MarkType type;
    /* A link from its `[` to its last `]` or `)`; a code span without backticks;
     * a code block's whole lines, fences included. */
    uint32_t start, end;
    /* A link's destination, with escapes and entities but not %XX decoded; a code block's language;
     * otherwise the text from start to end. */
    Slice value;
    /* Where a link's destination is written, without <>: in its definition, for a reference link.
     * Both are 0 where that is not known. */
    uint32_t target_start, target_end;
} Mark;

typedef struct {
    ARRAY(Block) blocks;
    ARRAY(Heading) headings;
    ARRAY(Mark) marks; /* by start */
} Markdown;

/* Set when a text is refused: md4c takes quadratic time on some shapes. */
typedef struct {
    const char *message;
    uint32_t at;
} MarkdownRefusal;

/* Parses normalised text from `start`, the start of a line, to its end. */
bool markdown_parse(Arena *arena, Arena *scratch, Slice text, uint32_t start, Markdown *markdown,
                    MarkdownRefusal *refusal);

/* The same by md4c alone, which is slower. */
bool markdown_parse_whole(Arena *arena, Arena *scratch, Slice text, uint32_t start,
                          Markdown *markdown, MarkdownRefusal *refusal);

/* The index of the first mark that starts at or after `offset`. */
uint32_t markdown_first_mark(const Markdown *markdown, uint32_t offset);

/* A line without the indentation, `>` and list markers that open it. */
Slice markdown_strip_containers(Slice line);

/* The offset of the first byte of the line that holds `offset`. */
static inline uint32_t line_start(Slice text, size_t offset) {
    while (offset > 0 && text.data[offset - 1] != '\n')
        offset--;
    return (uint32_t)offset;
}

/* The offset just past that line's newline, or text.size. */
static inline uint32_t line_end(Slice text, size_t offset) {
    if (offset < text.size && text.data[offset] == '\n')
        return (uint32_t)offset + 1;
    size_t newline = offset + slice_find_byte(slice_from(text, offset), '\n');
    return (uint32_t)MIN(newline + 1, text.size);
}

#endif
