/* Turns the command line into queries and budgets. */
#ifndef RUNTIME_SKILLQ_REQUEST_H
#define RUNTIME_SKILLQ_REQUEST_H

#include "runtime/host/reader.h"

#define DEFAULT_BUDGET 4000

extern const Option view_options[];    /* which skills may be seen */
extern const Option ranking_options[]; /* how they are judged */
extern const Option search_options[];  /* what is asked */
extern const Option budget_options[];
extern const Option materialize_option[];

typedef struct {
    skillrt_query query;
    skillrt_budget budget;
    const char *folder; /* where skills' files are written, or NULL */
    const char **lists; /* the memory behind the lists above */
    skillrt_seed *seeds;
    char *seed_names;
} Request;

/* Takes whichever of those groups the command has. Prints the error if it fails. Free the request
 * either way. */
ExitStatus request_parse(Request *request, const Arguments *arguments);
void request_free(Request *request);

bool wants_json(const Arguments *arguments);

#endif
