/* Picks the terms that tell most about each skill, as a sparse matrix and its transpose. */
#include "compiler/passes/index/highest.h"
#include "compiler/passes/index/indexer.h"
#include "compiler/passes/index/weights.h"

#include <math.h>

typedef struct {
    const Indexer *indexer;
    Cell *cells;      /* ROW_TERMS for each skill, by lexeme */
    uint32_t *counts; /* of those that are used */
} Rows;

static const float *weigh_terms(const Indexer *indexer, const Document *document, Arena *arena,
                                uint8_t *keys) {
    uint32_t count = document->ids.count;
    float *weights = arena_allocate_raw(arena, count * sizeof *weights);
    uint32_t top = 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t idf = indexer->lexicon.items[document->ids.items[i]].idf;
        top = MAX(top, document->impacts.items[i] * idf);
        weights[i] = (float)(document->impacts.items[i] * idf);
    }
    float scale = 254 / (float)top;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (uint8_t)(weights[i] * scale + 1);
    return weights;
}

/* A term of one skill alone relates it to no other, but still counts towards the row's length. */
static void pick_row(Worker *worker, void *context, size_t skill) {
    const Rows *rows = context;
    const Document *document = &rows->indexer->documents[skill];
    uint8_t *keys = arena_allocate_raw(&worker->scratch, document->ids.count + SIEVE_WIDTH);
    const float *weights = weigh_terms(rows->indexer, document, &worker->scratch, keys);
    uint32_t places[ROW_TERMS];
    uint32_t count = pick_highest(keys, document->ids.count, ROW_TERMS, places);
    float squares = 0;
    for (uint32_t i = 0; i < count; i++)
        squares += weights[places[i]] * weights[places[i]];
    for (uint32_t i = 0; i < count; i++)
        rows->cells[skill * ROW_TERMS + i] =
            (Cell){document->ids.items[places[i]], weights[places[i]] / sqrtf(squares)};
    rows->counts[skill] = count;
}

/* Gives a column to each term that two rows share, and returns how many there are. */
static uint32_t number_columns(Indexer *indexer, const Rows *rows) {
    uint32_t *uses = NEW_ARRAY(indexer->passing, uint32_t, indexer->lexicon.count);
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
    matrix.starts = NEW_ARRAY(indexer->passing, size_t, matrix.count + 1);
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
    Rows rows = {indexer,
                 NEW_ARRAY(indexer->passing, Cell, (size_t)indexer->skill_count * ROW_TERMS),
                 NEW_ARRAY(indexer->passing, uint32_t, indexer->skill_count)};
    pool_run(indexer->run->pool, indexer->skill_count, pick_row, &rows);
    uint32_t columns = number_columns(indexer, &rows);
    indexer->by_skill = compact_rows(indexer, &rows);
    indexer->by_term = transpose(indexer->passing, &indexer->by_skill, columns);
}
