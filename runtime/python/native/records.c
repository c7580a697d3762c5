/* Makes the dataclasses here, since running their __init__ would cost more than a search does. */
#include "native.h"

/* Takes over the values, any of which may be NULL with an exception set. */
static PyObject *make_record(const Lease *lease, RecordKind kind, PyObject **values, size_t count) {
    const State *state = lease->handle->state;
    PyTypeObject *type = (PyTypeObject *)state->types[kind];
    if (!PyErr_Occurred() && (size_t)PyTuple_GET_SIZE(state->fields[kind]) != count)
        PyErr_Format(PyExc_SystemError, "%s should have %zu fields", type->tp_name, count);
    PyObject *record = PyErr_Occurred() ? NULL : type->tp_alloc(type, 0);
    for (size_t i = 0; i < count; i++) {
        PyObject *field = record ? PyTuple_GET_ITEM(state->fields[kind], i) : NULL;
        if (field && Py_TYPE(field)->tp_descr_set(field, record, values[i]) != 0)
            Py_CLEAR(record);
        Py_XDECREF(values[i]);
    }
    return record;
}

#define MAKE(lease, kind, values) make_record(lease, kind, values, Py_ARRAY_LENGTH(values))

static PyObject *make_text(const char *text, size_t size) {
    return PyErr_Occurred() ? NULL
                            : PyUnicode_DecodeUTF8(text, (Py_ssize_t)size, "surrogateescape");
}

PyObject *make_string(const char *text) {
    return make_text(text, strlen(text));
}

static PyObject *make_optional(const char *text) {
    return text && *text ? make_string(text) : Py_NewRef(Py_None);
}

static PyObject *make_number(uint64_t number) {
    return PyLong_FromUnsignedLongLong(number);
}

static PyObject *make_digest(const uint8_t *digest) {
    char hex[64];
    for (size_t i = 0; i < sizeof hex; i++)
        hex[i] = "0123456789abcdef"[i % 2 ? digest[i / 2] & 15 : digest[i / 2] >> 4];
    return make_text(hex, sizeof hex);
}

static PyObject *make_id(const Lease *lease, skillrt_type type, uint32_t index) {
    if (index == SKILLRT_NONE)
        Py_RETURN_NONE;
    const char *id = NULL;
    if (PyErr_Occurred() ||
        !lease_check(lease, skillrt_id(lease->context, (skillrt_ref){type, index}, &id)))
        return NULL;
    return make_string(id);
}

PyObject *make_info(const Lease *lease) {
    skillrt_info info = {.size = sizeof info};
    if (!lease_check(lease, skillrt_describe(lease->context, &info)))
        return NULL;
    PyObject *values[] = {
        make_number(info.format),        make_number(info.format_minor),
        make_digest(info.source_digest), make_optional(info.commit),
        make_string(info.compiler),      make_number(info.skills),
        make_number(info.files),         make_number(info.atoms),
        make_number(info.edges),         make_number(info.byte_count),
    };
    return MAKE(lease, RECORD_INFO, values);
}

static PyObject *read_skill(const Lease *lease, uint32_t index) {
    skillrt_skill skill = {.size = sizeof skill};
    skillrt_source source = {.size = sizeof source};
    const char *frontmatter = NULL;
    if (!lease_check(lease, skillrt_skill_at(lease->context, index, &skill)) ||
        !lease_check(lease, skillrt_frontmatter(lease->context, index, &frontmatter)) ||
        (skill.source != SKILLRT_NONE &&
         !lease_check(lease, skillrt_source_at(lease->context, skill.source, &source))))
        return NULL;
    PyObject *values[] = {
        make_string(skill.id),
        make_string(skill.name),
        make_string(skill.description),
        make_id(lease, SKILLRT_SKILL, skill.successor),
        PyBool_FromLong(skill.meets_spec),
        PyBool_FromLong(skill.manual),
        make_string(frontmatter),
        make_optional(source.name),
        make_optional(source.commit),
    };
    return MAKE(lease, RECORD_SKILL, values);
}

PyObject *make_skill(const Lease *lease, uint32_t index) {
    PyObject *skills = lease->handle->skills;
    PyObject *skill = PyList_GetItem(skills, index);
    if (skill != Py_None)
        return Py_XNewRef(skill);
    skill = read_skill(lease, index);
    if (skill && PyList_SetItem(skills, index, Py_NewRef(skill)) != 0)
        Py_CLEAR(skill);
    return skill;
}

PyObject *make_file(const Lease *lease, uint32_t index) {
    skillrt_file file = {.size = sizeof file};
    if (!lease_check(lease, skillrt_file_at(lease->context, index, &file)))
        return NULL;
    PyObject *values[] = {
        make_id(lease, SKILLRT_FILE, index),
        make_id(lease, SKILLRT_SKILL, file.skill),
        make_string(file.path),
        make_number(file.byte_count),
        make_number(file.mode),
        make_digest(file.sha256),
    };
    return MAKE(lease, RECORD_FILE, values);
}

PyObject *make_atom(const Lease *lease, uint32_t index) {
    skillrt_atom atom = {.size = sizeof atom};
    if (!lease_check(lease, skillrt_atom_at(lease->context, index, &atom)))
        return NULL;
    PyObject *values[] = {
        make_id(lease, SKILLRT_ATOM, index),
        make_id(lease, SKILLRT_SKILL, atom.skill),
        make_id(lease, SKILLRT_FILE, atom.file),
        make_id(lease, SKILLRT_ATOM, atom.parent),
        make_string(atom.kind),
        make_string(atom.heading),
        make_number(atom.first_line),
        make_number(atom.last_line),
        make_number(atom.tokens),
        PyBool_FromLong(atom.binding),
    };
    return MAKE(lease, RECORD_ATOM, values);
}

typedef skillrt_status EdgeAt(skillrt_context *context, uint32_t index, skillrt_edge *edge);

static PyObject *read_edge(const Lease *lease, EdgeAt *edge_at, uint32_t index) {
    skillrt_edge edge = {.size = sizeof edge};
    if (!lease_check(lease, edge_at(lease->context, index, &edge)))
        return NULL;
    PyObject *values[] = {
        make_id(lease, SKILLRT_SKILL, edge.from),
        make_string(edge.verb),
        make_id(lease, SKILLRT_SKILL, edge.to),
        make_string(edge.origin),
        PyFloat_FromDouble(edge.weight),
        make_id(lease, SKILLRT_ATOM, edge.from_atom),
        make_id(lease, SKILLRT_ATOM, edge.to_atom),
    };
    return MAKE(lease, RECORD_EDGE, values);
}

PyObject *make_edge(const Lease *lease, uint32_t index) {
    return read_edge(lease, skillrt_edge_at, index);
}

PyObject *make_incoming(const Lease *lease, uint32_t index) {
    return read_edge(lease, skillrt_incoming_at, index);
}

static PyObject *make_why(const Lease *lease, uint32_t skill) {
    const char *why = NULL;
    if (PyErr_Occurred() || !lease_check(lease, skillrt_why(lease->context, skill, &why)))
        return NULL;
    return make_string(why);
}

PyObject *make_hit(const Lease *lease, const skillrt_hit *hit, bool with_why) {
    PyObject *skill = make_skill(lease, hit->skill);
    if (!skill)
        return NULL;
    PyObject *values[] = {
        skill,
        PyFloat_FromDouble(hit->score),
        make_id(lease, SKILLRT_SKILL, hit->required_by),
        with_why ? make_why(lease, hit->skill) : Py_NewRef(Py_None),
        PyFloat_FromDouble(hit->confidence),
        make_number(hit->copies),
    };
    return MAKE(lease, RECORD_HIT, values);
}

static const char *level_name(skillrt_level level) {
    return level == SKILLRT_FULL ? "full" : level == SKILLRT_CORE ? "core" : "summary";
}

static PyObject *make_name(const Lease *lease, uint32_t index) {
    skillrt_skill skill = {.size = sizeof skill};
    if (PyErr_Occurred() || !lease_check(lease, skillrt_skill_at(lease->context, index, &skill)))
        return NULL;
    return make_string(skill.name);
}

typedef enum {
    FOUND, /* shown, and chosen by a search */
    SHOWN,
    OMITTED,
    NEXT
} List;

static PyObject *make_item(const Lease *lease, const skillrt_item *item, List list) {
    uint32_t index = item->ref.index;
    PyObject *values[] = {
        make_id(lease, item->ref.type, index),
        make_number(item->tokens),
        PyFloat_FromDouble(item->score),
        list <= SHOWN ? make_string(level_name(item->level)) : Py_NewRef(Py_None),
        list == OMITTED ? make_string(skillrt_reason_name(item->reason)) : Py_NewRef(Py_None),
        make_id(lease, SKILLRT_SKILL, item->required_by),
        make_id(lease, SKILLRT_ATOM, item->contradicts),
        item->ref.type == SKILLRT_SKILL ? make_name(lease, index) : Py_NewRef(Py_None),
        list == FOUND ? make_why(lease, index) : Py_NewRef(Py_None),
        PyFloat_FromDouble(item->confidence),
        make_number(item->copies),
        PyBool_FromLong(item->required),
    };
    return MAKE(lease, RECORD_ITEM, values);
}

static PyObject *make_items(const Lease *lease, const skillrt_item *const *items, size_t count,
                            List list) {
    PyObject *tuple = PyErr_Occurred() ? NULL : PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++) {
        PyObject *item = make_item(lease, items[i], list);
        if (item)
            PyTuple_SET_ITEM(tuple, (Py_ssize_t)i, item);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}

PyObject *make_bundle(const Lease *lease, const skillrt_brief *brief, bool with_why) {
    PyObject *values[] = {
        make_text(brief->text, brief->text_size),
        make_number(brief->tokens),
        PyBool_FromLong(brief->complete),
        make_items(lease, brief->skills, brief->skill_count, with_why ? FOUND : SHOWN),
        make_items(lease, brief->atoms, brief->atom_count, SHOWN),
        make_items(lease, brief->omitted, brief->omitted_count, OMITTED),
        make_items(lease, brief->next, brief->next_count, NEXT),
        PyBool_FromLong(brief->abstained),
        make_string(brief->delivered),
    };
    return MAKE(lease, RECORD_BUNDLE, values);
}
