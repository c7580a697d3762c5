/* Ranking, as the rest of the runtime sees it. Faults are recorded in the cursor. */
#ifndef RUNTIME_SEARCH_SEARCH_H
#define RUNTIME_SEARCH_SEARCH_H

#include "runtime/artifact/cursor.h"

#define DEFAULT_HIT_LIMIT 10

typedef struct Searcher Searcher;

/* NULL and a fault if memory has run out. */
Searcher *searcher_new(Cursor *cursor);
void searcher_free(Searcher *searcher);

typedef struct {
    const skillrt_hit *hits; /* best first */
    size_t count;
} Ranking;

/* What skillrt_search does. */
Ranking search_run(Searcher *searcher, const skillrt_query *query);

/* Takes up the query's pins, exclusions and filters, as search_run does too. */
bool search_set_view(Searcher *searcher, const skillrt_query *query);

/* Under the view that was last set. */
skillrt_reason search_visibility(Searcher *searcher, uint32_t skill);

/* How well each of these atoms, all of one skill, matches the text of the last search: 0 for not
 * at all, and comparable between skills. Decodes no text. */
void search_score_atoms(Searcher *searcher, Range atoms, float *scores);

/* Lets skillrt_why explain a prerequisite that a bundle adds to the last search's hits. */
void search_note_required(Searcher *searcher, uint32_t skill, uint32_t required_by);

/* What skillrt_why gives; NULL if there has been no search. */
const char *search_why(Searcher *searcher, uint32_t skill);

#endif
