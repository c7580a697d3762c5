/* Turns the command line into queries and budgets. */
#ifndef RUNTIME_SKILLQ_REQUEST_H
#define RUNTIME_SKILLQ_REQUEST_H

#include "runtime/host/json.h"
#include "runtime/host/reader.h"

#define DEFAULT_BUDGET 4000

extern const Option view_options[];   /* which skills may be seen */
extern const Option search_options[]; /* how they are found */
extern const Option budget_options[];

typedef struct {
    skillrt_query query;
    skillrt_budget budget;
    const char **lists; /* the memory behind the lists in both */
    skillrt_seed *seeds;
    char *seed_names;
} Request;

/* Takes whichever of the three groups the command has. Prints the error if it fails. Free the
 * request either way. */
ExitStatus request_parse(Request *request, const Arguments *arguments);
void request_free(Request *request);

bool wants_json(const Arguments *arguments);

/* `id` is the query's in a batch, and NULL outside one. */
typedef void Answer(Reader *reader, const Request *request, json_t *id);

/* Opens the first operand, and answers the second or each line of --batch. */
ExitStatus answer_queries(const Arguments *arguments, Answer *answer);

#endif
