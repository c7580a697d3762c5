/*
 * The bytes of an artifact; docs/format.md is the specification.
 *
 * An artifact is an LMDB file and a trailer. Each LMDB key names a section, and each section is a
 * flat little-endian array that the reader uses in place. Records refer to each other by index.
 */
#ifndef FORMATS_ARTIFACT_LAYOUT_H
#define FORMATS_ARTIFACT_LAYOUT_H

#include "formats/artifact/index_layout.h"
#include "formats/base/slice.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "artifacts are read in place, which needs a little-endian machine"
#endif

#define FORMAT_MAGIC "\x89SKB\r\n\x1a\n"
#define FORMAT_MAJOR 2 /* a reader refuses a newer one */
#define FORMAT_MINOR 0 /* grows with each new optional section */

#define MANIFEST_KEY "manifest"
#define TREE_PAGES 3                 /* two meta pages and one leaf: all of LMDB's structure */
#define GUARD_BLOCK_SIZE 2048        /* guarded sections have a hash for each block */
#define MAX_SECTION_SIZE 0x7F000000U /* LMDB writes a value with one system call */
#define MAX_FRAME_SIZE (128U << 10)  /* of the text in one zstd frame */
#define SHA256_SIZE 32

/* The last bytes of the file. Every later version keeps its size and its first three fields. */
typedef struct {
    char magic[8];
    uint16_t major, minor;
    uint32_t page_size;
    uint64_t file_size;
    uint64_t tree_hash;     /* of the first TREE_PAGES pages */
    uint64_t manifest_hash; /* of the manifest's value, padding included */
    uint64_t file_hash;     /* of every byte before this field */
} Trailer;

enum {
    SECTION_REQUIRED = 1, /* a reader that does not know the section must refuse the file */
    SECTION_GUARDED = 2,  /* its blocks are hashed, and checked on first use */
    SECTION_RECORDS = SECTION_REQUIRED | SECTION_GUARDED,
};

/* X(identifier, key, flags), with what each holds. */
#define SECTIONS(X)                                                                                \
    X(BLOCK_HASHES, "block-hashes", SECTION_REQUIRED) /* uint32_t */                               \
    X(STRINGS, "strings", SECTION_RECORDS)            /* NUL-terminated */                         \
    X(SKILLS, "skills", SECTION_RECORDS)              /* SkillRecord, by path */                   \
    X(NAMES, "names", SECTION_RECORDS)                /* uint32_t: skills, by name */              \
    X(METADATA, "metadata", SECTION_RECORDS)          /* MetadataRecord */                         \
    X(FILES, "files", SECTION_RECORDS)                /* FileRecord, by skill */                   \
    X(ATOMS, "atoms", SECTION_RECORDS)                /* AtomRecord, by file; only in format 1 */  \
    X(ATOM_STARTS, "atom-starts", SECTION_RECORDS)    /* uint32_t, by block; one more ends */      \
    X(ATOM_BLOCKS, "atom-blocks", SECTION_REQUIRED)   /* zstd frames; see atom_block.h */          \
    X(EDGES, "edges", SECTION_RECORDS)                /* EdgeRecord, by `from`, then verb */       \
    X(INCOMING, "incoming", SECTION_RECORDS)          /* uint32_t: edges, by `to`, then verb */    \
    X(FRAMES, "frames", SECTION_RECORDS)              /* FrameRecord */                            \
    X(DICTIONARY, "dictionary", SECTION_RECORDS)      /* zstd's; may be empty */                   \
    X(TEXT, "text", SECTION_REQUIRED)                 /* zstd frames, with checksums */            \
    X(LICENCES, "licences", SECTION_GUARDED)          /* LicenceRecord */                          \
    X(SOURCES, "sources", SECTION_GUARDED)            /* SourceRecord, by name */                  \
    X(ORIGINALS, "originals", SECTION_GUARDED)        /* uint32_t, by skill; or empty */           \
    INDEX_SECTIONS(X)                                                                              \
    X(ENCODER, "encoder", 0)   /* formats/text/encoder.h */                                        \
    X(PASSAGES, "passages", 0) /* formats/text/encoder_passages.h */

typedef enum {
#define X(identifier, key, flags) SECTION_##identifier,
    SECTIONS(X)
#undef X
    SECTION_COUNT
} Section;

typedef struct {
    char key[16]; /* NUL-padded */
    uint32_t flags;
    uint32_t first_block; /* in block-hashes, if guarded */
    uint64_t size;        /* without padding */
} SectionRecord;

/* The key and flags of each section that this version knows. */
extern const SectionRecord known_sections[SECTION_COUNT];

typedef uint32_t StringRef; /* an offset into strings; 0 is "" */

typedef struct {
    uint32_t first, count;
} Range;

/* Where the skills under the folder @NAME came from. A string that does not apply is "". */
typedef struct {
    StringRef name, kind; /* git, path or artifact */
    StringRef location, ref, subdir, commit, digest;
    StringRef patches; /* their paths, each followed by a newline */
} SourceRecord;

/* Stored bytes, cut into consecutive frames. Identical blobs share their frames. */
typedef struct {
    Range frames;
    uint32_t size;
} Blob;

/* Followed by a SectionRecord for every other section. */
typedef struct {
    uint32_t section_count;
    uint32_t token_estimate_version;
    uint8_t source_digest[SHA256_SIZE];
    StringRef commit;   /* "" unless built from a revision */
    StringRef compiler; /* its version, and those of the libraries that shape the bytes */
    StringRef options;
    uint32_t token_probe; /* the cost of TOKEN_PROBE */
    Blob frontmatter;     /* of all skills, as one JSON object after another */
    uint32_t atom_count;  /* 0 in format 1 */
} Manifest;

#define TOKEN_PROBE "Rebuild user_index(42) \xE7\xB4\xA2\xE5\xBC\x95 concurrently.\n"

enum {
    SKILL_MEETS_SPEC = 1,
    SKILL_MANUAL = 2,      /* disable-model-invocation */
    SKILL_NAME_SHARED = 4, /* with another skill */
    SKILL_NAME_TAKEN = 8,  /* its name is the path of another skill, which a look-up finds first */
};

typedef struct {
    StringRef path, name, description;
    Range frontmatter; /* bytes of the manifest's blob */
    Range metadata;
    Range files; /* SKILL.md, then the others by path */
    Range atoms, edges, incoming;
    uint32_t successor; /* where the replaced-by chain ends, or NONE */
    uint32_t flags;
} SkillRecord;

/* One scalar under `metadata`. Nested keys are joined by dots, and a list repeats its key. */
typedef struct {
    StringRef key, value;
} MetadataRecord;

/* A licence file or notice that covers a skill. Those of one folder stand together. */
typedef struct {
    StringRef path; /* from the root */
    Range bytes;    /* in strings; they may hold a NUL */
} LicenceRecord;

/* A frame ends where the next begins; one last record marks the end of the text section. */
typedef struct {
    uint32_t offset; /* in the text section */
    uint32_t start;  /* of its first byte in its blob */
} FrameRecord;

enum {
    FILE_EXECUTABLE = 1,
    FILE_MARKDOWN = 2,
    FILE_ADD_BOM = 4,  /* the original is a UTF-8 BOM and then `bytes` */
    FILE_ADD_CRLF = 8, /* the original has CRLF for each LF of `bytes` */
};

typedef struct {
    uint8_t sha256[SHA256_SIZE]; /* of the original */
    StringRef path;              /* from the skill's folder; "../" leads out of it */
    uint32_t skill;
    uint32_t size; /* of the original */
    Blob text;     /* what the atoms tile */
    Blob bytes;    /* what gives the original back; usually the same blob */
    Range atoms;
    uint32_t lines;
    uint32_t flags;
} FileRecord;

enum {
    ATOM_BINDING = 1,       /* a rule that holds whenever its skill is used */
    ATOM_KIND_DECLARED = 2, /* by an annotation */
    ATOM_EXPLICIT_ID = 4,   /* its fragment is the whole fragment, with no ~part */
    ATOM_DIRECTIVES = 8,    /* the body holds comments addressed to the compiler */
    ATOM_CODE = 16,         /* the body holds a code block */
    ATOM_CONTINUES = 32,    /* the body goes on with a list that the atom before began */
    ATOM_LINKED = 64,       /* an edge starts or ends at this atom */
    ATOM_BOILERPLATE = 128, /* many other skills begin an atom with the same words */
};

#define MAX_FILE_ATOMS UINT16_MAX

#define MAX_ATOM_PREFIX ((1U << 20) - 1)
#define MAX_SUMMARY_START ((1U << 12) - 1)
#define MAX_ATOM_TOKENS ((1U << 22) - 1)
#define MAX_CORE_SIZE ((1U << 10) - 1)

/* An atom ends where the next one of its file begins. Bit fields fill a word from its low end. */
typedef struct {
    uint32_t offset;    /* in the file's text */
    uint32_t line;      /* from 1 */
    uint32_t hash;      /* of the body without surrounding space */
    StringRef heading;  /* plain text; read it with atom_heading */
    uint32_t body : 20; /* how many of its first bytes are frontmatter, heading or annotation */
    uint32_t summary_start : 12; /* in the body */
    uint32_t tokens : 22;        /* of the body */
    uint32_t core : 10; /* the size of the body's core prefix; 0 if the core is the whole body */
    uint16_t parent;    /* how many atoms back the enclosing section begins; 0 if none does */
    uint16_t part;      /* from 1, within its section */
    uint8_t summary_size;
    uint8_t level : 3;        /* of the heading; 0 above the first */
    uint8_t has_fragment : 1; /* as the string after the heading; else it is the heading's slug */
    uint8_t is_counterexample : 1; /* it shows a wrong way, and the next section the right one */
    uint8_t kind;
    uint8_t flags;
} AtomRecord;

#define FULL_WEIGHT 1000

typedef struct {
    uint32_t from, to;           /* skills */
    uint32_t from_atom, to_atom; /* NONE where the edge meets the skill as a whole */
    uint32_t file, line;         /* where it was written */
    uint16_t weight;             /* out of FULL_WEIGHT */
    uint8_t verb;
    uint8_t origin;
} EdgeRecord;

_Static_assert(sizeof(Trailer) == 48 && sizeof(SectionRecord) == 32 && sizeof(Manifest) == 72 &&
                   sizeof(SkillRecord) == 68 && sizeof(FileRecord) == 84 &&
                   sizeof(AtomRecord) == 32 && sizeof(EdgeRecord) == 28,
               "records have no padding");

#endif
