/* The few structures of an LMDB 0.9 file, as a 64-bit machine writes it, that an artifact uses. */
#ifndef FORMATS_ARTIFACT_LMDB_LAYOUT_H
#define FORMATS_ARTIFACT_LMDB_LAYOUT_H

#include <stdint.h>

#define LMDB_MAGIC "\xDE\xC0\xEF\xBE"
#define LMDB_DATA_VERSION 1
#define LMDB_OVERFLOW_NODE 1
#define LMDB_INTEGER_KEYS 8
#define LEAF_PAGE 2

enum {
    LMDB_LEAF = 2,
    LMDB_OVERFLOW = 4,
    LMDB_META = 8,
};

typedef struct {
    uint64_t number;
    uint16_t unused, flags;
    union {
        struct {
            uint16_t lower,
                upper; /* of a leaf: node offsets end at one, nodes begin at the other */
        };
        uint32_t page_count; /* of a value */
    };
} PageHeader;

/* Followed by the key, and then the number of the value's first page. */
typedef struct {
    uint32_t value_size;
    uint16_t flags, key_size;
} NodeHeader;

typedef struct {
    uint32_t page_size; /* only in the tree of free pages */
    uint16_t flags, depth;
    uint64_t branch_pages, leaf_pages, overflow_pages, entries, root;
} LmdbTree;

typedef struct {
    PageHeader header;
    char magic[4];
    uint32_t version;
    uint64_t address, map_size;
    LmdbTree free, main;
    uint64_t last_page, transaction;
} MetaPage;

#endif
