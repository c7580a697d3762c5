/* The extension's parts. All of it runs under the GIL, which only calls into libskillrt give up. */
#ifndef RUNTIME_PYTHON_NATIVE_H
#define RUNTIME_PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "runtime/skillrt.h"

/* ---- The module ---- */

/* The dataclasses of skillrt._records. */
typedef enum {
    RECORD_INFO,
    RECORD_SKILL,
    RECORD_FILE,
    RECORD_ATOM,
    RECORD_EDGE,
    RECORD_HIT,
    RECORD_ITEM,
    RECORD_BUNDLE,
    RECORD_COUNT
} RecordKind;

typedef struct {
    PyObject *types[RECORD_COUNT];
    PyObject *fields[RECORD_COUNT]; /* tuples of slot descriptors, in the order of declaration */
    PyObject *errors;               /* a tuple of exception types, by skillrt_status */
    PyObject *closed_error, *write_error;
} State;

/* Sets the exception for a status, and returns NULL. */
PyObject *raise_status(const State *state, skillrt_status status, const char *message);

/* ---- An open library ---- */

#define MAX_IDLE_CONTEXTS 64

typedef struct {
    PyObject ob_base;
    State *state;
    skillrt_library *library;
    PyObject *skills; /* a list: each Skill once it has been made, None until then */
    skillrt_context *idle[MAX_IDLE_CONTEXTS];
    size_t idle_count;
    size_t leases;  /* calls under way */
    bool is_closed; /* the library goes with the last lease */
} Handle;

PyObject *handle_type_new(PyObject *module);

/* One call's hold on the library, and a context that is its alone. */
typedef struct {
    Handle *handle;
    skillrt_context *context;
} Lease;

bool lease_begin(Lease *lease, PyObject *handle);
PyObject *lease_end(Lease *lease, PyObject *result); /* returns `result` */

/* Takes the status of a call on the context. False with an exception set. */
bool lease_check(const Lease *lease, skillrt_status status);

void handle_close(Handle *handle);

/* ---- From Python to C ---- */

/* Owns the memory behind what is converted, so that no other thread can change it. Zero it. */
typedef struct {
    PyObject *list;
} Keeper;

/* Each fails with an exception set. */
const char *keep_string(Keeper *keeper, PyObject *string);
bool keep_strings(Keeper *keeper, PyObject *iterable, const char *const **strings);

/* The arguments are (text, limit, seeds, pin, exclude, paths, metadata, earlier,
 * min_confidence, stages to skip). */
#define QUERY_ARGUMENTS 10
bool keep_query(Keeper *keeper, PyObject *const *arguments, skillrt_query *query);

/* The arguments are (tokens, bytes, have, format, delivered). */
#define BUDGET_ARGUMENTS 5
bool keep_budget(Keeper *keeper, PyObject *const *arguments, skillrt_budget *budget);

/* ---- From C to Python: each returns a new reference, or NULL with an exception set ---- */

PyObject *make_string(const char *text);
PyObject *make_info(const Lease *lease);
PyObject *make_skill(const Lease *lease, uint32_t index);
PyObject *make_file(const Lease *lease, uint32_t index);
PyObject *make_atom(const Lease *lease, uint32_t index);
PyObject *make_edge(const Lease *lease, uint32_t index);
PyObject *make_incoming(const Lease *lease, uint32_t index);
PyObject *make_hit(const Lease *lease, const skillrt_hit *hit, bool with_why);
PyObject *make_bundle(const Lease *lease, const skillrt_brief *brief, bool with_why);

#endif
