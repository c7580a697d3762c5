/* The type Handle: an open library, with the calls that skillrt.Library is made of. */
#include "native.h"

#include "runtime/host/materialize.h"

/* Runs a statement that touches no Python object. */
#define WITHOUT_GIL(statement)                                                                     \
    do {                                                                                           \
        PyThreadState *thread = PyEval_SaveThread();                                               \
        statement;                                                                                 \
        PyEval_RestoreThread(thread);                                                              \
    } while (0)

static bool open_library(Handle *self, const Py_buffer *source, bool is_path, unsigned flags) {
    skillrt_error error;
    skillrt_status status = SKILLRT_OK;
    WITHOUT_GIL(status = is_path ? skillrt_open(source->buf, flags, &self->library, &error)
                                 : skillrt_open_memory(source->buf, (size_t)source->len,
                                                       flags | SKILLRT_OPEN_COPY, &self->library,
                                                       &error));
    if (status != SKILLRT_OK)
        raise_status(self->state, status, error.message);
    return status == SKILLRT_OK;
}

static bool make_room_for_skills(Handle *self) {
    Lease lease;
    skillrt_info info = {.size = sizeof info};
    if (!lease_begin(&lease, &self->ob_base))
        return false;
    if (lease_check(&lease, skillrt_describe(lease.context, &info)))
        self->skills = PyList_New(info.skills);
    for (uint32_t i = 0; self->skills && i < info.skills; i++)
        PyList_SET_ITEM(self->skills, i, Py_NewRef(Py_None));
    return lease_end(&lease, self->skills) != NULL;
}

/* Handle(source, is_path, verify, copy). A path is a bytes object, so it ends with a NUL. */
static PyObject *handle_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    Py_buffer source;
    int is_path = 0, verify = 0, copy = 0;
    if (!PyArg_ParseTuple(arguments, "y*ppp", &source, &is_path, &verify, &copy))
        return NULL;
    Handle *self = NULL;
    if (is_path && (!PyBytes_Check(source.obj) || strlen(source.buf) != (size_t)source.len))
        PyErr_SetString(PyExc_ValueError, "embedded null byte");
    else
        self = (Handle *)type->tp_alloc(type, 0);
    if (self) {
        self->state = PyType_GetModuleState(type);
        unsigned flags = (verify ? SKILLRT_OPEN_VERIFY : 0U) | (copy ? SKILLRT_OPEN_COPY : 0U);
        if (!open_library(self, &source, is_path, flags) || !make_room_for_skills(self))
            Py_CLEAR(self);
    }
    PyBuffer_Release(&source);
    return (PyObject *)self;
}

static void handle_free(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    handle_close((Handle *)self);
    type->tp_free(self);
    Py_DECREF(type);
}

static PyObject *method_close(PyObject *self, PyObject *unused) {
    (void)unused;
    handle_close((Handle *)self);
    Py_RETURN_NONE;
}

static PyObject *method_is_closed(PyObject *self, PyObject *unused) {
    (void)unused;
    return PyBool_FromLong(((Handle *)self)->is_closed);
}

/* A method's work, given a lease and the right number of arguments. */
typedef PyObject *Work(const Lease *lease, Keeper *keeper, PyObject *const *arguments);

static PyObject *run(Work *work, PyObject *self, PyObject *const *arguments, bool has_right_count) {
    Lease lease;
    if (!has_right_count)
        return PyErr_Format(PyExc_TypeError, "wrong number of arguments");
    if (!lease_begin(&lease, self))
        return NULL;
    Keeper keeper = {0};
    PyObject *result = work(&lease, &keeper, arguments);
    Py_XDECREF(keeper.list);
    return lease_end(&lease, result);
}

/* Takes over the item. If that is NULL, the list becomes so too. */
static void set_item(PyObject **list, size_t index, PyObject *item) {
    if (item)
        PyList_SET_ITEM(*list, (Py_ssize_t)index, item);
    else
        Py_CLEAR(*list);
}

static PyObject *search(const Lease *lease, Keeper *keeper, PyObject *const *arguments) {
    skillrt_query query;
    int with_why = PyObject_IsTrue(arguments[QUERY_ARGUMENTS]);
    if (with_why < 0 || !keep_query(keeper, arguments, &query))
        return NULL;
    const skillrt_hit *const *hits = NULL;
    size_t count = 0;
    skillrt_status status = SKILLRT_OK;
    WITHOUT_GIL(status = skillrt_search(lease->context, &query, &hits, &count));
    PyObject *list = lease_check(lease, status) ? PyList_New((Py_ssize_t)count) : NULL;
    for (size_t i = 0; list && i < count; i++)
        set_item(&list, i, make_hit(lease, hits[i], with_why));
    return list;
}

/* As lease_check, for a call that wrote skills' files. Its notes become a warning, and are freed.
 */
static bool check_written(const Lease *lease, skillrt_status status, Buffer *notes) {
    Slice text = slice_trim(buffer_slice(notes));
    if (status == SKILLRT_IO || text.size) {
        PyObject *message = PyUnicode_DecodeUTF8(text.data, (Py_ssize_t)text.size, "replace");
        if (message && status == SKILLRT_IO)
            PyErr_SetObject(lease->handle->state->write_error, message);
        else if (message)
            PyErr_WarnFormat(PyExc_UserWarning, 2, "%U", message);
        Py_XDECREF(message);
    }
    buffer_free(notes);
    return !PyErr_Occurred() && lease_check(lease, status);
}

static bool keep_folder(Keeper *keeper, PyObject *path, const char **folder) {
    return path == Py_None || (*folder = keep_string(keeper, path));
}

/* (query..., budget..., folder) */
static PyObject *bundle(const Lease *lease, Keeper *keeper, PyObject *const *arguments) {
    skillrt_query query;
    skillrt_budget budget;
    const char *folder = NULL;
    if (!keep_query(keeper, arguments, &query) ||
        !keep_budget(keeper, arguments + QUERY_ARGUMENTS, &budget) ||
        !keep_folder(keeper, arguments[QUERY_ARGUMENTS + BUDGET_ARGUMENTS], &folder))
        return NULL;
    const skillrt_brief *brief = NULL;
    skillrt_status status = SKILLRT_OK;
    Buffer notes = {0};
    WITHOUT_GIL(status =
                    materialize_bundle(lease->context, &query, budget, folder, &brief, &notes));
    return check_written(lease, status, &notes) ? make_bundle(lease, brief, true) : NULL;
}

static PyObject *catalog(const Lease *lease, Keeper *keeper, PyObject *const *arguments) {
    skillrt_query query;
    skillrt_budget budget;
    if (!keep_query(keeper, arguments, &query) ||
        !keep_budget(keeper, arguments + QUERY_ARGUMENTS, &budget))
        return NULL;
    const skillrt_brief *brief = NULL;
    skillrt_status status = SKILLRT_OK;
    WITHOUT_GIL(status = skillrt_catalog(lease->context, &query, &budget, &brief));
    return lease_check(lease, status) ? make_bundle(lease, brief, false) : NULL;
}

static bool find(const Lease *lease, Keeper *keeper, PyObject *id, skillrt_ref *ref) {
    const char *text = keep_string(keeper, id);
    return text && lease_check(lease, skillrt_find(lease->context, text, ref));
}

/* (id, level, folder) */
static PyObject *read_text(const Lease *lease, Keeper *keeper, PyObject *const *arguments) {
    skillrt_ref ref;
    const char *folder = NULL;
    skillrt_level level = (skillrt_level)PyLong_AsLong(arguments[1]);
    if (PyErr_Occurred() || !keep_folder(keeper, arguments[2], &folder) ||
        !find(lease, keeper, arguments[0], &ref))
        return NULL;
    Slice text = {0};
    Buffer root = {0}, notes = {0};
    skillrt_status status = SKILLRT_OK;
    WITHOUT_GIL(
        status = materialize_read(lease->context, NULL, ref, level, folder, &text, &root, &notes));
    buffer_free(&root);
    return check_written(lease, status, &notes)
               ? PyBytes_FromStringAndSize(text.data, (Py_ssize_t)text.size)
               : NULL;
}

typedef PyObject *Make(const Lease *lease, uint32_t index);

static PyObject *look_up(const Lease *lease, Keeper *keeper, PyObject *const *arguments) {
    static Make *const makers[] = {make_skill, make_file, make_atom};
    skillrt_ref ref;
    return find(lease, keeper, arguments[0], &ref) ? makers[ref.type](lease, ref.index) : NULL;
}

static PyObject *make_range(const Lease *lease, Make *make, skillrt_range range) {
    PyObject *list = PyList_New(range.count);
    for (uint32_t i = 0; list && i < range.count; i++)
        set_item(&list, i, make(lease, range.first + i));
    return list;
}

/* (skill id, part): its files, atoms, edges or incoming edges, in that order. */
static PyObject *parts(const Lease *lease, Keeper *keeper, PyObject *const *arguments) {
    static Make *const makers[] = {make_file, make_atom, make_edge, make_incoming};
    size_t part = PyLong_AsSize_t(arguments[1]);
    skillrt_ref ref;
    if (PyErr_Occurred() || !find(lease, keeper, arguments[0], &ref))
        return NULL;
    if (ref.type != SKILLRT_SKILL || part >= Py_ARRAY_LENGTH(makers))
        return PyErr_Format(PyExc_ValueError, "%R is not the id of a skill", arguments[0]);
    skillrt_skill skill = {.size = sizeof skill};
    if (!lease_check(lease, skillrt_skill_at(lease->context, ref.index, &skill)))
        return NULL;
    const skillrt_range ranges[] = {skill.files, skill.atoms, skill.edges, skill.incoming};
    return make_range(lease, makers[part], ranges[part]);
}

static PyObject *skills(const Lease *lease, Keeper *keeper, PyObject *const *arguments) {
    (void)keeper, (void)arguments;
    uint32_t count = (uint32_t)PyList_GET_SIZE(lease->handle->skills);
    return make_range(lease, make_skill, (skillrt_range){0, count});
}

static PyObject *info(const Lease *lease, Keeper *keeper, PyObject *const *arguments) {
    (void)keeper, (void)arguments;
    return make_info(lease);
}

#define LEASED_METHODS(X)                                                                          \
    X(search, QUERY_ARGUMENTS + 1)                                                                 \
    X(bundle, QUERY_ARGUMENTS + BUDGET_ARGUMENTS + 1)                                              \
    X(catalog, QUERY_ARGUMENTS + BUDGET_ARGUMENTS)                                                 \
    X(read_text, 3)                                                                                \
    X(look_up, 1)                                                                                  \
    X(parts, 2)                                                                                    \
    X(skills, 0)                                                                                   \
    X(info, 0)

#define DEFINE_METHOD(work, wanted)                                                                \
    static PyObject *method_##work(PyObject *self, PyObject *const *arguments, Py_ssize_t count) { \
        return run(work, self, arguments, count == (wanted));                                      \
    }
LEASED_METHODS(DEFINE_METHOD)

#define LIST_METHOD(work, wanted)                                                                  \
    {#work, (PyCFunction)(void (*)(void))method_##work, METH_FASTCALL, NULL},

static const PyMethodDef methods[] = {
    {"close", method_close, METH_NOARGS, NULL},
    {"is_closed", method_is_closed, METH_NOARGS, NULL},
    LEASED_METHODS(LIST_METHOD){0},
};

PyObject *handle_type_new(PyObject *module) {
    PyType_Slot slots[] = {
        {Py_tp_new, (void *)handle_new},
        {Py_tp_dealloc, (void *)handle_free},
        {Py_tp_methods, (void *)methods},
        {0},
    };
    PyType_Spec spec = {"skillrt._native.Handle", sizeof(Handle), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE, slots};
    return PyType_FromModuleAndSpec(module, &spec, NULL);
}
