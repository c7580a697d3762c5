/* skillrt._native: finds the package's dataclasses and exceptions, and offers Handle. */
#include "native.h"

static const char *const record_names[RECORD_COUNT] = {"Info", "Skill", "File", "Atom",
                                                       "Edge", "Hit",   "Item", "Bundle"};

PyObject *raise_status(const State *state, skillrt_status status, const char *message) {
    bool is_known = (Py_ssize_t)status < PyTuple_GET_SIZE(state->errors);
    PyObject *text = PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "replace");
    if (text)
        PyErr_SetObject(PyTuple_GET_ITEM(state->errors, is_known ? status : 0), text);
    Py_XDECREF(text);
    return NULL;
}

static PyObject *import_name(const char *module_name, const char *name) {
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *value = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return value;
}

static bool load_records(State *state) {
    PyObject *slots_of = import_name("skillrt._records", "slots_of");
    for (int kind = 0; !PyErr_Occurred() && kind < RECORD_COUNT; kind++) {
        state->types[kind] = import_name("skillrt._records", record_names[kind]);
        if (state->types[kind])
            state->fields[kind] = PyObject_CallOneArg(slots_of, state->types[kind]);
    }
    Py_XDECREF(slots_of);
    return !PyErr_Occurred();
}

static int module_exec(PyObject *module) {
    State *state = PyModule_GetState(module);
    state->errors = import_name("skillrt._errors", "BY_STATUS");
    state->closed_error = state->errors ? import_name("skillrt._errors", "ClosedError") : NULL;
    state->write_error = state->closed_error ? import_name("skillrt._errors", "WriteError") : NULL;
    PyObject *type = state->write_error && load_records(state) ? handle_type_new(module) : NULL;
    int status = PyModule_AddObjectRef(module, "Handle", type);
    Py_XDECREF(type);
    return status ? status : PyModule_AddStringConstant(module, "VERSION", skillrt_version());
}

/* The types held here never lead back to this module, so there is no cycle to traverse. */
static void module_free(void *module) {
    State *state = PyModule_GetState(module);
    for (int kind = 0; kind < RECORD_COUNT; kind++) {
        Py_CLEAR(state->types[kind]);
        Py_CLEAR(state->fields[kind]);
    }
    Py_CLEAR(state->errors);
    Py_CLEAR(state->closed_error);
    Py_CLEAR(state->write_error);
}

static PyObject *tokens(PyObject *module, PyObject *string) {
    (void)module;
    const char *text = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_Parse(string, "s#", &text, &size))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    uint64_t count = skillrt_tokens(text, (size_t)size);
    PyEval_RestoreThread(thread);
    return PyLong_FromUnsignedLongLong(count);
}

static const PyMethodDef functions[] = {{"tokens", tokens, METH_O, NULL}, {0}};
static const PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)module_exec}, {0}};

PyMODINIT_FUNC PyInit__native(void) { /* NOLINT(readability-identifier-naming) */
    static PyModuleDef definition = {
        PyModuleDef_HEAD_INIT,
        .m_name = "skillrt._native",
        .m_size = sizeof(State),
        .m_methods = (PyMethodDef *)functions,
        .m_slots = (PyModuleDef_Slot *)slots,
        .m_free = module_free,
    };
    return PyModuleDef_Init(&definition);
}
