#include "runtime/host/spelling.h"

#define MAX_COMPARED 255

static bool same(Slice a, size_t i, Slice b, size_t j) {
    return ascii_lower(a.data[i - 1]) == ascii_lower(b.data[j - 1]);
}

size_t edit_distance(Slice a, Slice b, size_t limit) {
    size_t longer = MAX(a.size, b.size);
    if (longer > MAX_COMPARED || longer - MIN(a.size, b.size) >= limit)
        return limit;
    unsigned rows[3][MAX_COMPARED + 1];
    for (unsigned j = 0; j <= b.size; j++)
        rows[0][j] = j;
    for (unsigned i = 1; i <= a.size; i++) {
        unsigned *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        unsigned least = row[0] = i;
        for (size_t j = 1; j <= b.size; j++) {
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + !same(a, i, b, j));
            if (i > 1 && j > 1 && same(a, i, b, j - 1) && same(a, i - 1, b, j))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
            least = MIN(least, row[j]);
        }
        if (least > limit)
            return limit;
    }
    return MIN(rows[a.size % 3][b.size], limit);
}

Guess guess_begin(Slice written) {
    return (Guess){.written = written, .distance = MIN(written.size / 5 + 1, 3) + 1};
}

void guess_offer(Guess *guess, Slice candidate) {
    size_t distance = edit_distance(guess->written, candidate, guess->distance);
    if (distance < guess->distance) {
        guess->best = candidate;
        guess->distance = distance;
    }
}
