/* What the steps of a split share. Every block of the source has exactly one page as its home. */
#ifndef COMPILER_TOOLS_SPLIT_SPLITTER_H
#define COMPILER_TOOLS_SPLIT_SPLITTER_H

#include "compiler/tools/split/split.h"

#define REFERENCES "references"
#define HUB_NAME "overview"
#define TABLE_HEADING "Where to look"

/* Blocks [first, end) of the source: a heading with all under it, or text with no heading. */
typedef struct Topic {
    uint32_t first, end;
    const Heading *heading; /* or NULL */
    ARRAY(struct Topic *) children;
} Topic;

typedef struct Page Page;
typedef ARRAY(Topic *) Topics;
typedef ARRAY(Page *) Pages;

/* A Markdown file that the split writes. */
struct Page {
    const char *path; /* from the skill's folder */
    Slice title;      /* plain text */
    Slice purpose;    /* likewise; what a table says of it */
    Topics sections;  /* a hub has only the text that its section opens with */
    Pages children;   /* of a folder's hub */
    bool holds_rules; /* that always bind, but had no room in the index */

    Slice text;       /* once rendered */
    Markdown outline; /* just its headings */
    Slice *anchors;   /* of those */
    enum {
        CONTENTS_NONE,
        CONTENTS_OF_HEADINGS,
        CONTENTS_OF_PARTS
    } contents;
};

/* Where one of the source's headings ends up. */
typedef struct {
    const Page *page; /* NULL until it is rendered */
    uint32_t heading; /* in that page's outline */
} Landing;

/* Something written in a Markdown file that names a file or an anchor. */
typedef struct {
    enum {
        POINTER_LINK,
        POINTER_CODE_SPAN,
        POINTER_ANNOTATION
    } type;
    uint32_t start, end;
    const Atom *atom; /* that an annotation names */
} Pointer;

/* `[label]: destination`, which each page that uses the label needs. */
typedef struct {
    uint32_t start, end;
} Definition;

typedef struct {
    const File *file;
    ARRAY(Pointer) pointers; /* by start */
    ARRAY(Definition) definitions;
    Map by_label; /* from label_key to the first of those, which is the one that counts */
} Links;

/* A row of a table, for a file that the skill had already. */
typedef struct {
    const char *path;
    Slice title, purpose;
} Listed;

typedef struct {
    Compilation *c;
    Arena *arena;
    Skill *skill;
    const File *source; /* its SKILL.md */
    const Block *blocks;
    uint32_t block_count;
    Links links;
    Map anchors; /* of the source, to offsets */
    SplitResult *result;

    Slice frontmatter;    /* all that the index has before its body */
    Buffer moved_keys;    /* a list, for the record */
    Topic *opening;       /* the title and its own text */
    Topics topics;        /* all the rest */
    Page index, overview; /* the second lists every file */
    Pages rows;           /* the pages that the index lists */
    Pages pages;          /* all that hold some of the source, less the index */
    ARRAY(Listed) listed;
    uint32_t listed_in_index; /* how many of those, from the first */
    Page **homes;             /* by block */
    bool *binds;              /* by block: it should be read whenever the skill is */
    bool *is_enclosed; /* by block: an earlier one opens an HTML element that is still open */
    Landing *landings; /* by heading */
    Map taken;         /* paths, in lower case */
} Splitter;

/* ---- The steps, in order ---- */

void rewrite_frontmatter(Splitter *s);
void outline_source(Splitter *s);
void list_existing_files(Splitter *s);
void choose_index_text(Splitter *s);
void plan_pages(Splitter *s);
void warn_of_parted_rules(Splitter *s);
void name_pages(Splitter *s);
void render_pages(Splitter *s);
void relink_existing_files(Splitter *s);
void add_missing_hubs(Splitter *s);
void warn_of_crossing_links(Splitter *s, const char *destination);
void record_origin(Splitter *s, bool is_copy);

/* ---- Their helpers ---- */

void split_warn(Splitter *s, const char *format, ...) PRINTF_LIKE(2, 3);
uint32_t count_lines(Slice text);

/* Of blocks [first, end). */
Slice blocks_text(const Splitter *s, uint32_t first, uint32_t end);

/* The block that holds an offset; the first, for an offset before it. */
uint32_t block_at(const Splitter *s, uint32_t offset);

/* In an array that is sorted by `start`: the index of the first item at or after an offset. */
#define FIRST_FROM(array, Type, offset)                                                            \
    first_from((array).items, (array).count, sizeof(Type), offsetof(Type, start), offset)
uint32_t first_from(const void *items, uint32_t count, size_t size, size_t field, uint32_t offset);

/* NULL if the block is not a heading. The second also takes an annotation or a lone opening tag for
 * the heading that it stands right above; but not an annotation that is right under another. */
const Heading *heading_of(const Splitter *s, uint32_t block);
const Heading *heading_opened_at(const Splitter *s, uint32_t block);

/* Where the text under a section's heading ends and its first subsection begins. */
static inline uint32_t topic_own_end(const Topic *section) {
    return section->children.count ? section->children.items[0]->first : section->end;
}

/* Whether an edge is another skill's annotation that names an atom of the source. */
static inline bool is_named_from_outside(const Splitter *s, const Edge *edge) {
    return edge->origin == ORIGIN_DECLARED && edge->from != s->skill && edge->to_atom &&
           edge->to_atom->file == s->source;
}

/* A heading without its emoji, numbering and final colon. */
Slice bare_title(Slice heading);

/* What some blocks of a file hold, in a few words of plain text; may be empty. */
Slice describe_blocks(Arena *arena, const File *file, const Block *blocks, uint32_t count);

/* For blocks with no headings: a list of their labels and definitions, if they have two. */
void add_list_of_parts(Arena *arena, Buffer *out, const File *file, const Block *blocks,
                       uint32_t count);

/* As many of the names as make a short phrase. */
Slice describe_names(Arena *arena, const Slice *names, size_t count);

/* In lower case, with each run of spaces as one: for comparing labels, anchors and paths. */
Slice label_key(Arena *arena, Slice label);

Links find_links(const Splitter *s, const File *file);

/* Adds bytes [start, end) of a file, with its pointers made right for the file at `path`. */
void add_relinked(const Splitter *s, Buffer *out, const Links *links, Range bytes,
                  const char *path);

/* Adds plain text so that Markdown shows it as it is, in a table too. */
void add_literal(Buffer *out, Slice text);

/* Adds a link from the file at `from`; both paths start at the skill's folder. */
void add_link(Arena *arena, Buffer *out, Slice title, const char *from, const char *to);

void add_table_head(Buffer *out, const char *first_column);
void add_row(Arena *arena, Buffer *out, const char *from, const Listed *row);

/* The tables of the index, of the overview, and of a folder's hub. */
void add_index_table(const Splitter *s, Buffer *out);
void add_overview_tables(const Splitter *s, Buffer *out);
void add_hub_table(const Splitter *s, Buffer *out, const Page *hub);

#endif
