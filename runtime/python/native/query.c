/* Turns Python's arguments into queries and budgets. */
#include "native.h"

/* Takes over the object, which may be NULL after a failure; returns it, borrowed. */
static PyObject *keep(Keeper *keeper, PyObject *object) {
    if (object && !keeper->list)
        keeper->list = PyList_New(0);
    bool is_kept = object && keeper->list && PyList_Append(keeper->list, object) == 0;
    Py_XDECREF(object);
    return is_kept ? object : NULL;
}

static void *keep_memory(Keeper *keeper, Py_ssize_t count, size_t size) {
    PyObject *memory = keep(keeper, PyByteArray_FromStringAndSize(NULL, count * (Py_ssize_t)size));
    return memory ? PyByteArray_AsString(memory) : NULL;
}

/* The string itself must outlive the call: it is an argument, or in a tuple that is kept. */
const char *keep_string(Keeper *keeper, PyObject *string) {
    if (!PyUnicode_Check(string)) {
        PyErr_Format(PyExc_TypeError, "expected str, not %s", Py_TYPE(string)->tp_name);
        return NULL;
    }
    Py_ssize_t size = 0;
    const char *text = PyUnicode_AsUTF8AndSize(string, &size);
    if (!text) { /* as with a file name that is not UTF-8 */
        PyErr_Clear();
        PyObject *bytes =
            keep(keeper, PyUnicode_AsEncodedString(string, "utf-8", "surrogateescape"));
        if (!bytes)
            return NULL;
        text = PyBytes_AS_STRING(bytes);
        size = PyBytes_GET_SIZE(bytes);
    }
    if (strlen(text) == (size_t)size)
        return text;
    PyErr_SetString(PyExc_ValueError, "embedded null character");
    return NULL;
}

static bool is_absent(PyObject *argument) {
    return argument == Py_None || (PyTuple_CheckExact(argument) && !PyTuple_GET_SIZE(argument));
}

/* One string stands for itself, not for its characters. */
bool keep_strings(Keeper *keeper, PyObject *iterable, const char *const **strings) {
    if (is_absent(iterable))
        return true;
    PyObject *items = keep(keeper, PyUnicode_Check(iterable) ? PyTuple_Pack(1, iterable)
                                                             : PySequence_Tuple(iterable));
    Py_ssize_t count = items ? PyTuple_GET_SIZE(items) : 0;
    const char **list = items ? keep_memory(keeper, count + 1, sizeof *list) : NULL;
    if (!list)
        return false;
    for (Py_ssize_t i = 0; i < count; i++) {
        list[i] = keep_string(keeper, PyTuple_GET_ITEM(items, i));
        if (!list[i])
            return false;
    }
    list[count] = NULL;
    *strings = list;
    return true;
}

static bool keep_seeds(Keeper *keeper, PyObject *mapping, skillrt_query *query) {
    if (mapping == Py_None)
        return true;
    PyObject *copy = keep(keeper, PyObject_CallOneArg((PyObject *)&PyDict_Type, mapping));
    skillrt_seed *seeds = copy ? keep_memory(keeper, PyDict_Size(copy) + 1, sizeof *seeds) : NULL;
    query->seeds = seeds;
    PyObject *skill = NULL, *weight = NULL;
    for (Py_ssize_t at = 0; seeds && PyDict_Next(copy, &at, &skill, &weight);) {
        skillrt_seed *seed = &seeds[query->seed_count++];
        seed->skill = keep_string(keeper, skill);
        seed->weight = seed->skill ? PyFloat_AsDouble(weight) : 0;
        if (PyErr_Occurred())
            return false;
    }
    return seeds != NULL;
}

/* None gives 0, which the library takes for its default or for no limit. */
static bool take_count(PyObject *number, const char *name, uint64_t *count) {
    Py_ssize_t value = number == Py_None ? 0 : PyNumber_AsSsize_t(number, NULL);
    if (value < 1 && number != Py_None) {
        if (!PyErr_Occurred())
            PyErr_Format(PyExc_ValueError, "%s must be at least 1", name);
        return false;
    }
    *count = (uint64_t)value;
    return true;
}

static bool take_confidence(PyObject *number, double *least) {
    if (number == Py_None)
        return true;
    double value = PyFloat_AsDouble(number);
    if (!(value >= 0 && value <= 1) && !PyErr_Occurred())
        PyErr_SetString(PyExc_ValueError, "min_confidence must be from 0 to 1");
    *least = value > 0 ? value : SKILLRT_ANY_CONFIDENCE;
    return !PyErr_Occurred();
}

bool keep_query(Keeper *keeper, PyObject *const *arguments, skillrt_query *query) {
    *query = (skillrt_query){.size = sizeof *query, .text = keep_string(keeper, arguments[0])};
    uint64_t limit = 0;
    if (!query->text || !take_count(arguments[1], "limit", &limit))
        return false;
    query->limit = limit < UINT32_MAX ? (uint32_t)limit : UINT32_MAX;
    query->skip_stages = (uint32_t)PyLong_AsUnsignedLongMask(arguments[9]);
    return !PyErr_Occurred() && keep_seeds(keeper, arguments[2], query) &&
           keep_strings(keeper, arguments[3], &query->pin) &&
           keep_strings(keeper, arguments[4], &query->exclude) &&
           keep_strings(keeper, arguments[5], &query->paths) &&
           keep_strings(keeper, arguments[6], &query->metadata) &&
           keep_strings(keeper, arguments[7], &query->earlier) &&
           take_confidence(arguments[8], &query->min_confidence);
}

bool keep_budget(Keeper *keeper, PyObject *const *arguments, skillrt_budget *budget) {
    *budget = (skillrt_budget){.size = sizeof *budget};
    budget->format = (skillrt_format)PyLong_AsLong(arguments[3]);
    return !PyErr_Occurred() && take_count(arguments[0], "budget", &budget->tokens) &&
           take_count(arguments[1], "max_bytes", &budget->bytes) &&
           keep_strings(keeper, arguments[2], &budget->have) &&
           (arguments[4] == Py_None || (budget->delivered = keep_string(keeper, arguments[4])));
}
