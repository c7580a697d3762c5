/* Picks the terms that tell most about each skill, as a sparse matrix and its transpose. */
#include "compiler/passes/index/indexer.h"
#include "compiler/passes/index/weights.h"

#include <math.h>

typedef struct {
    const Indexer *indexer;
    Cell *cells;      /* ROW_TERMS for each skill, by lexeme */
    uint32_t *counts; /* of those that are used */
} Rows;

static float usage_weight(const Indexer *indexer, const Usage *usage) {
    return (float)usage->impact * (float)indexer->lexicon.items[usage->id].idf;
}

static const uint8_t *rank_usages(const Indexer *indexer, const Document *document, Arena *arena) {
    float top = 1;
    FOR_EACH (Usage, usage, document->usages)
        top = MAX(top, usage_weight(indexer, usage));
    uint8_t *keys = arena_allocate_raw(arena, document->usages.count);
    for (uint32_t i = 0; i < document->usages.count; i++)
        keys[i] = (uint8_t)(usage_weight(indexer, &document->usages.items[i]) * (254 / top) + 1);
    return keys;
}

/* A term of one skill alone relates it to no other, but still counts towards the row's length. */
static void pick_row(Worker *worker, void *context, size_t skill) {
    const Rows *rows = context;
    const Indexer *indexer = rows->indexer;
    const Document *document = &indexer->documents[skill];
    const uint8_t *keys = rank_usages(indexer, document, &worker->scratch);
    Cutoff cutoff = cutoff_find(keys, document->usages.count, ROW_TERMS);
    Cell *row = rows->cells + skill * ROW_TERMS;
    uint32_t count = 0;
    float squares = 0;
    for (uint32_t i = 0; i < document->usages.count; i++) {
        const Usage *usage = &document->usages.items[i];
        if (!cutoff_admits(&cutoff, keys[i]))
            continue;
        float weight = usage_weight(indexer, usage);
        squares += weight * weight;
        if (indexer->lexicon.items[usage->id].skills > 1)
            row[count++] = (Cell){usage->id, weight};
    }
    for (uint32_t i = 0; i < count; i++)
        row[i].weight /= sqrtf(squares);
    rows->counts[skill] = count;
}

/* Gives a column to each term that two rows share, and returns how many there are. */
static uint32_t number_columns(Indexer *indexer, const Rows *rows) {
    uint32_t *uses = NEW_ARRAY(indexer->arena, uint32_t, indexer->lexicon.count);
    for (size_t skill = 0; skill < indexer->skill_count; skill++)
        for (uint32_t i = 0; i < rows->counts[skill]; i++)
            uses[rows->cells[skill * ROW_TERMS + i].index]++;
    uint32_t columns = 0;
    for (uint32_t id = 0; id < indexer->lexicon.count; id++)
        if (uses[id] > 1)
            indexer->lexicon.items[id].column = columns++;
    return columns;
}

/* In place. */
static Sparse compact_rows(Indexer *indexer, const Rows *rows) {
    Sparse matrix = {indexer->skill_count, NULL, rows->cells};
    matrix.starts = NEW_ARRAY(indexer->arena, size_t, matrix.count + 1);
    size_t used = 0;
    for (size_t skill = 0; skill < matrix.count; skill++) {
        for (uint32_t i = 0; i < rows->counts[skill]; i++) {
            Cell cell = rows->cells[skill * ROW_TERMS + i];
            cell.index = indexer->lexicon.items[cell.index].column;
            if (cell.index != NONE)
                matrix.cells[used++] = cell;
        }
        matrix.starts[skill + 1] = used;
    }
    return matrix;
}

static Sparse transpose(Arena *arena, const Sparse *matrix, uint32_t columns) {
    size_t total = matrix->starts[matrix->count];
    Sparse result = {columns, NEW_ARRAY(arena, size_t, columns + 1), NEW_ARRAY(arena, Cell, total)};
    for (size_t i = 0; i < total; i++)
        result.starts[matrix->cells[i].index]++;
    for (uint32_t i = 1; i <= columns; i++)
        result.starts[i] += result.starts[i - 1];
    for (uint32_t row = matrix->count; row-- > 0;)
        for (size_t i = matrix->starts[row]; i < matrix->starts[row + 1]; i++)
            result.cells[--result.starts[matrix->cells[i].index]] =
                (Cell){row, matrix->cells[i].weight};
    return result;
}

void build_matrix(Indexer *indexer) {
    Rows rows = {indexer, NEW_ARRAY(indexer->arena, Cell, (size_t)indexer->skill_count * ROW_TERMS),
                 NEW_ARRAY(indexer->arena, uint32_t, indexer->skill_count)};
    pool_run(indexer->run->pool, indexer->skill_count, pick_row, &rows);
    uint32_t columns = number_columns(indexer, &rows);
    indexer->by_skill = compact_rows(indexer, &rows);
    indexer->by_term = transpose(indexer->arena, &indexer->by_skill, columns);
}
