/* Answers the one query on the command line, or each query of a batch. */
#ifndef RUNTIME_SKILLQ_BATCH_H
#define RUNTIME_SKILLQ_BATCH_H

#include "runtime/skillq/request.h"

/* `id` is the query's in a batch, and NULL outside one. */
typedef void Answer(Reader *reader, const Request *request, json_t *id);

/* Opens the first operand, and answers the second or each line of --batch. */
ExitStatus answer_queries(const Arguments *arguments, Answer *answer);

#endif
