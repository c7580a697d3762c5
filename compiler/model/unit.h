/* What can be known from one skill alone: the files that it owns, and the atoms that tile them. */
#ifndef COMPILER_MODEL_UNIT_H
#define COMPILER_MODEL_UNIT_H

#include "compiler/support/cache.h"
#include "compiler/support/pool.h"
#include "compiler/syntax/anchors.h"
#include "compiler/syntax/encoding.h"
#include "compiler/syntax/markdown.h"
#include "compiler/syntax/yaml.h"
#include "formats/artifact/layout.h"
#include "formats/artifact/vocabulary.h"

#define ENTRY_FILE_NAME "SKILL.md"

typedef struct Skill Skill;
typedef struct File File;

/* Bytes [start, end) of a file's text. */
typedef struct {
    const File *file;
    uint32_t start, end;
} Place;

/* The smallest piece that makes sense alone. */
typedef struct {
    File *file;
    Slice heading;       /* of its section */
    Slice fragment;      /* as in its id, without ~part; empty when it is the heading's slug */
    const char *reason;  /* for the kind */
    uint32_t start, end; /* in the file's text */
    uint32_t body;       /* where it goes on after frontmatter, heading and annotation */
    Range blocks;        /* those of the body */
    uint32_t parent;     /* in its file: the atom that opens the enclosing section, or NONE */
    struct {
        uint16_t start, size; /* in the heading; see atom_step */
    } step;
    uint16_t part; /* from 1, within its section */
    Kind kind : 8;
    uint8_t level; /* of the heading; 0 above the first */
    uint8_t flags; /* ATOM_* */

    /* As in AtomRecord. */
    bool is_counterexample;
    uint16_t summary_start, summary_size, core_size;
    uint32_t tokens, hash;
} Atom;

/* An edge that an annotation asks for, not yet resolved. */
typedef struct {
    uint32_t atom; /* in its file */
    Verb verb;
    Place target;
} Declaration;

/* A guess, from the outline or the prose, at how two atoms of one skill relate. These are kept
 * apart from the library's edges until the artifact is written, so that no check mistakes one for a
 * claim. */
typedef struct {
    Atom *from, *to;
    Verb verb;
    uint32_t at; /* where it was written, in the file that lists it */
    const char *reason;
    bool
        needs_one_page; /* by words such as "below", which a reader cannot follow to another file */
} AtomEdge;

struct File {
    Skill *skill;
    const char *path;       /* from the root */
    const char *local_path; /* from the skill's folder; begins with ../ if linked from outside */
    struct Entry *entry;    /* in the source tree */
    unsigned flags;         /* FILE_* */
    bool is_readable;       /* else it is empty here, and a diagnostic says why */
    Slice bytes;            /* as saved */
    uint8_t sha256[SHA256_SIZE];

    Slice text; /* of Markdown: UTF-8 with LF and no BOM. Of anything else: the same as `bytes` */
    Encoding encoding;
    bool text_gives_bytes;  /* with FILE_ADD_BOM and FILE_ADD_CRLF */
    uint32_t *lines_before; /* of Markdown: what file_count_lines leaves for file_line_at */
    uint32_t body;          /* where the text goes on after any frontmatter */
    Markdown markdown;
    ARRAY(Atom) atoms; /* one, for a file that is not Markdown */
    ARRAY(Declaration) declarations;
    ARRAY(AtomEdge) atom_edges; /* that its text gives */

    uint32_t index, first_atom; /* in the library; set by library_number */
};

struct Skill {
    const char *path;    /* its id: the folder from the root, or "." */
    Slice folder;        /* that folder's own name; "" for the root */
    Slice expected_name; /* by hosts; empty at a repository's top, which is cloned under any */
    const struct Mount *mount; /* NULL for one of the library's own */
    Skill *outer;              /* the skill whose folder holds this one, or NULL */
    ARRAY(File *) files;       /* SKILL.md, then the others by local path */

    Place frontmatter_text;      /* between the fences */
    const YamlNode *frontmatter; /* a map, or NULL if it cannot be read */
    Slice name;                  /* the folder's, if it gives none */
    Slice description;
    bool description_is_unwritten; /* a template's words, or none but the name */
    Skill *successor; /* by metadata.replaced-by; select_skills follows it to the end */
    unsigned flags;   /* SKILL_* */

    Arena *memory; /* holds its files' bytes, text and atoms; or NULL, if a worker does */
    CacheKey key;  /* if there is a cache: of its name and files, and not of where it lies */

    bool in_scope;  /* under the folder that the command was given */
    bool is_faulty; /* has an error; set by settle_diagnostics */
    uint32_t index; /* in Library.skills */
};

/* For the one thread that works on the skill: where what is read from its files is kept. */
static inline Arena *file_arena(Worker *worker, const File *file) {
    if (!file->skill || !file->skill->memory)
        return &worker->arena;
    file->skill->memory->escape = worker->arena.escape;
    return file->skill->memory;
}

/* Frees that memory. The files keep their paths, flags and the count of their atoms. */
void skill_release(Skill *skill);

static inline File *skill_entry_file(const Skill *skill) {
    return skill->files.items[0];
}

static inline bool file_is_entry(const File *file) {
    return file == skill_entry_file(file->skill);
}

static inline bool file_is_markdown(const File *file) {
    return file->flags & FILE_MARKDOWN;
}

static inline bool file_is_outside(const File *file) {
    return strncmp(file->local_path, "../", 3) == 0;
}

static inline Slice place_text(Place place) {
    return slice_range(place.file->text, place.start, place.end);
}

/* `part` lies inside the file's text. */
static inline Place place_of(const File *file, Slice part) {
    uint32_t start = (uint32_t)(part.data - file->text.data);
    return (Place){file, start, start + (uint32_t)part.size};
}

static inline Slice block_text(const File *file, const Block *block) {
    return slice_range(file->text, block->start, block->end);
}

static inline Slice atom_body(const Atom *atom) {
    return slice_range(atom->file->text, atom->body, atom->end);
}

/* "Step 2a", or just "2", if the atom opens a step of a procedure; else empty. */
static inline Slice atom_step(const Atom *atom) {
    return slice_range(atom->heading, atom->step.start, (size_t)atom->step.start + atom->step.size);
}

/* Among all the atoms of the library. */
static inline uint32_t atom_index(const Atom *atom) {
    return atom->file->first_atom + (uint32_t)(atom - atom->file->atoms.items);
}

/* Sets the file's text and encoding from its bytes, and counts its lines. */
void file_decode(Arena *arena, File *file);
void file_count_lines(Arena *arena, File *file);

/* The bytes of a decoded file as UTF-8, with its own line endings. */
static inline Slice file_as_utf8(Arena *arena, const File *file) {
    return to_utf8(arena, file->bytes, file->encoding);
}

/* The anchors that a link into the file may name, each mapped to its offset. */
static inline Map file_anchors(Arena *arena, const File *file) {
    return markdown_anchors(arena, &file->markdown);
}

/* The line, from 1, that holds an offset; always 1 in a file whose lines are not counted. */
uint32_t file_line_at(const File *file, uint32_t offset);

static inline uint32_t file_last_line(const File *file) {
    return file_line_at(file, UINT32_MAX);
}

/* Gives each atom its tokens and hash. */
void file_measure_atoms(File *file);

/* The atom that holds an offset; the file has at least one. */
Atom *file_atom_at(const File *file, uint32_t offset);

/* NULL if the skill has no such file. */
File *skill_find_file(const Skill *skill, Slice local_path);

/* Appends a file that is not read yet. `path` is where the skill sees it, from the root. */
File *skill_add_file(Arena *arena, Skill *skill, struct Entry *entry, const char *path);

/* Restores the order of `files` after some were added. */
void skill_sort_files(Skill *skill);

void atom_add_fragment(Buffer *out, const Atom *atom);
void atom_add_id(Buffer *out, const Atom *atom);

#endif
