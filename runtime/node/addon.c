/*
 * libskillrt through Node-API. Only index.cjs calls it, with values that it has checked, and none
 * of a user's code runs during a call. So a library cannot be closed in the middle of one.
 *
 * Once an exception is pending, Node-API's functions fail harmlessly, so few results are checked.
 */
#include "runtime/host/materialize.h"

#include <stdlib.h>

#define NAPI_VERSION 8
#include <node_api.h>

#define MAX_ARGUMENTS 20
#define MAX_BLOCKS (2 * MAX_ARGUMENTS)
#define NUMBERS_OF_A_HIT 5

typedef struct {
    skillrt_library *library;
    skillrt_context *context; /* NULL once it is closed */
} Handle;

typedef struct {
    napi_env env;
    napi_value arguments[MAX_ARGUMENTS];
    size_t taken;
    skillrt_context *context;
    void *blocks[MAX_BLOCKS]; /* the memory behind what was taken */
    size_t block_count;
    bool failed; /* an exception is pending */
} Call;

static napi_value fail(Call *call, const char *code, const char *message) {
    if (!call->failed)
        napi_throw_error(call->env, code, message);
    call->failed = true;
    return NULL;
}

static const char *code_of(skillrt_status status) {
    static const char *const codes[] = {
        "SKILLRT_ERROR",   "SKILLRT_INVALID",      "SKILLRT_NO_MEMORY",
        "SKILLRT_IO",      "SKILLRT_NOT_ARTIFACT", "SKILLRT_UNSUPPORTED",
        "SKILLRT_DAMAGED", "SKILLRT_NOT_FOUND",    "SKILLRT_AMBIGUOUS"};
    return codes[status < COUNT_OF(codes) ? status : 0];
}

static bool check(Call *call, skillrt_status status) {
    if (status != SKILLRT_OK)
        fail(call, code_of(status),
             status == SKILLRT_NO_MEMORY ? skillrt_strerror(status)
                                         : skillrt_message(call->context));
    return !call->failed;
}

/* ---- From JavaScript: each takes the next argument, and gives 0 or NULL for undefined ---- */

static void *allocate(Call *call, size_t size) {
    void *block = call->blocks[call->block_count++] = malloc(size);
    check(call, block ? SKILLRT_OK : SKILLRT_NO_MEMORY);
    return block;
}

static double take_number(Call *call) {
    double number = 0;
    napi_get_value_double(call->env, call->arguments[call->taken++], &number);
    return number;
}

static Slice take_string(Call *call) {
    napi_value value = call->arguments[call->taken++];
    size_t size = 0;
    if (napi_get_value_string_utf8(call->env, value, NULL, 0, &size) != napi_ok)
        return (Slice){0};
    char *text = allocate(call, size + 1);
    if (text)
        napi_get_value_string_utf8(call->env, value, text, size + 1, &size);
    return (Slice){text, text ? size : 0};
}

/* A list comes as one string, with a NUL after each member. */
static const char *const *take_list(Call *call) {
    Slice rest = take_string(call);
    size_t count = 0;
    for (size_t i = 0; i < rest.size; i++)
        count += !rest.data[i];
    const char **list = count ? allocate(call, (count + 1) * sizeof *list) : NULL;
    for (size_t i = 0; list && i <= count; i++)
        list[i] = i < count ? slice_take(&rest, '\0').data : NULL;
    return list;
}

static void *take_array(Call *call, size_t *length) {
    void *data = NULL;
    *length = 0;
    napi_get_typedarray_info(call->env, call->arguments[call->taken++], NULL, length, &data, NULL,
                             NULL);
    return data;
}

static void take_seeds(Call *call, skillrt_query *query) {
    size_t count = 0;
    const char *const *skills = take_list(call);
    const double *weights = take_array(call, &count);
    skillrt_seed *seeds = skills ? allocate(call, count * sizeof *seeds) : NULL;
    for (size_t i = 0; seeds && i < count; i++)
        seeds[query->seed_count++] = (skillrt_seed){skills[i], weights[i]};
    query->seeds = seeds;
}

static skillrt_query take_query(Call *call) {
    skillrt_query query = {.size = sizeof query, .text = take_string(call).data};
    query.limit = (uint32_t)take_number(call);
    query.min_confidence = take_number(call);
    query.skip_stages = (uint32_t)take_number(call);
    query.earlier = take_list(call);
    query.pin = take_list(call);
    query.exclude = take_list(call);
    query.paths = take_list(call);
    query.metadata = take_list(call);
    take_seeds(call, &query);
    return query;
}

static skillrt_budget take_budget(Call *call) {
    skillrt_budget budget = {.size = sizeof budget, .tokens = (uint64_t)take_number(call)};
    budget.bytes = (uint64_t)take_number(call);
    budget.format = (skillrt_format)take_number(call);
    budget.have = take_list(call);
    budget.delivered = take_string(call).data;
    return budget;
}

static bool take_id(Call *call, skillrt_ref *ref) {
    const char *id = take_string(call).data;
    return check(call, skillrt_find(call->context, id, ref));
}

/* ---- To JavaScript: a struct becomes an object by a table of its fields ---- */

typedef enum {
    SKILL_ID = SKILLRT_SKILL, /* an index, given as its id; null for SKILLRT_NONE */
    FILE_ID = SKILLRT_FILE,
    ATOM_ID = SKILLRT_ATOM,
    REF_ID,
    TEXT,
    DIGEST,
    REASON,
    UINT32,
    UINT64,
    REAL,
    FLAG,
    RANGE
} FieldType;

typedef struct {
    const char *name;
    FieldType type;
    size_t offset;
} Field;

static const Field info_fields[] = {
    {"format", UINT32, offsetof(skillrt_info, format)},
    {"formatMinor", UINT32, offsetof(skillrt_info, format_minor)},
    {"sourceDigest", DIGEST, offsetof(skillrt_info, source_digest)},
    {"commit", TEXT, offsetof(skillrt_info, commit)},
    {"compiler", TEXT, offsetof(skillrt_info, compiler)},
    {"skills", UINT32, offsetof(skillrt_info, skills)},
    {"files", UINT32, offsetof(skillrt_info, files)},
    {"atoms", UINT32, offsetof(skillrt_info, atoms)},
    {"edges", UINT32, offsetof(skillrt_info, edges)},
    {"size", UINT64, offsetof(skillrt_info, byte_count)},
    {0},
};

static const Field skill_fields[] = {
    {"id", TEXT, offsetof(skillrt_skill, id)},
    {"name", TEXT, offsetof(skillrt_skill, name)},
    {"description", TEXT, offsetof(skillrt_skill, description)},
    {"replacedBy", SKILL_ID, offsetof(skillrt_skill, successor)},
    {"meetsSpec", FLAG, offsetof(skillrt_skill, meets_spec)},
    {"manual", FLAG, offsetof(skillrt_skill, manual)},
    {"files", RANGE, offsetof(skillrt_skill, files)},
    {"atoms", RANGE, offsetof(skillrt_skill, atoms)},
    {"edges", RANGE, offsetof(skillrt_skill, edges)},
    {"incoming", RANGE, offsetof(skillrt_skill, incoming)},
    {0},
};

static const Field file_fields[] = {
    {"skill", SKILL_ID, offsetof(skillrt_file, skill)},
    {"path", TEXT, offsetof(skillrt_file, path)},
    {"size", UINT64, offsetof(skillrt_file, byte_count)},
    {"mode", UINT32, offsetof(skillrt_file, mode)},
    {"sha256", DIGEST, offsetof(skillrt_file, sha256)},
    {0},
};

static const Field atom_fields[] = {
    {"skill", SKILL_ID, offsetof(skillrt_atom, skill)},
    {"file", FILE_ID, offsetof(skillrt_atom, file)},
    {"parent", ATOM_ID, offsetof(skillrt_atom, parent)},
    {"kind", TEXT, offsetof(skillrt_atom, kind)},
    {"heading", TEXT, offsetof(skillrt_atom, heading)},
    {"firstLine", UINT32, offsetof(skillrt_atom, first_line)},
    {"lastLine", UINT32, offsetof(skillrt_atom, last_line)},
    {"tokens", UINT32, offsetof(skillrt_atom, tokens)},
    {"binding", FLAG, offsetof(skillrt_atom, binding)},
    {0},
};

static const Field edge_fields[] = {
    {"source", SKILL_ID, offsetof(skillrt_edge, from)},
    {"verb", TEXT, offsetof(skillrt_edge, verb)},
    {"target", SKILL_ID, offsetof(skillrt_edge, to)},
    {"origin", TEXT, offsetof(skillrt_edge, origin)},
    {"weight", REAL, offsetof(skillrt_edge, weight)},
    {"sourceAtom", ATOM_ID, offsetof(skillrt_edge, from_atom)},
    {"targetAtom", ATOM_ID, offsetof(skillrt_edge, to_atom)},
    {0},
};

static const Field ref_fields[] = {
    {"type", UINT32, offsetof(skillrt_ref, type)},
    {"index", UINT32, offsetof(skillrt_ref, index)},
    {0},
};

static const Field item_fields[] = {
    {"id", REF_ID, offsetof(skillrt_item, ref)},
    {"type", UINT32, offsetof(skillrt_item, ref.type)},
    {"index", UINT32, offsetof(skillrt_item, ref.index)},
    {"tokens", UINT32, offsetof(skillrt_item, tokens)},
    {"score", REAL, offsetof(skillrt_item, score)},
    {"confidence", REAL, offsetof(skillrt_item, confidence)},
    {"copies", UINT32, offsetof(skillrt_item, copies)},
    {"level", UINT32, offsetof(skillrt_item, level)},
    {"reason", REASON, offsetof(skillrt_item, reason)},
    {"required", FLAG, offsetof(skillrt_item, required)},
    {"requiredBy", SKILL_ID, offsetof(skillrt_item, required_by)},
    {"contradicts", ATOM_ID, offsetof(skillrt_item, contradicts)},
    {0},
};

static const Field brief_fields[] = {
    {"tokens", UINT64, offsetof(skillrt_brief, tokens)},
    {"complete", FLAG, offsetof(skillrt_brief, complete)},
    {"abstained", FLAG, offsetof(skillrt_brief, abstained)},
    {"delivered", TEXT, offsetof(skillrt_brief, delivered)},
    {0},
};

static napi_value make_text(Call *call, Slice text) {
    napi_value value = NULL;
    napi_create_string_utf8(call->env, text.size ? text.data : "", text.size, &value);
    return value;
}

static napi_value make_number(Call *call, double number) {
    napi_value value = NULL;
    napi_create_double(call->env, number, &value);
    return value;
}

static napi_value make_id(Call *call, skillrt_ref ref) {
    napi_value null = NULL;
    const char *id = NULL;
    if (ref.index != SKILLRT_NONE && check(call, skillrt_id(call->context, ref, &id)))
        return make_text(call, slice_of(id));
    napi_get_null(call->env, &null);
    return null;
}

static napi_value make_digest(Call *call, const uint8_t *digest) {
    char hex[64];
    for (size_t i = 0; i < sizeof hex; i++)
        hex[i] = "0123456789abcdef"[digest[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return make_text(call, (Slice){hex, sizeof hex});
}

static napi_value put(Call *call, napi_value object, const char *name, napi_value value) {
    napi_set_named_property(call->env, object, name, value);
    return object;
}

static napi_value make_value(Call *call, FieldType type, const void *at) {
    napi_value value = NULL;
    switch (type) {
    case REF_ID: return make_id(call, *(const skillrt_ref *)at);
    case TEXT: return make_text(call, slice_of(*(const char *const *)at));
    case DIGEST: return make_digest(call, *(const uint8_t *const *)at);
    case REASON: return make_text(call, slice_of(skillrt_reason_name(*(const skillrt_reason *)at)));
    case UINT32: return make_number(call, *(const uint32_t *)at);
    case UINT64: return make_number(call, (double)*(const uint64_t *)at);
    case REAL: return make_number(call, *(const double *)at);
    case FLAG: napi_get_boolean(call->env, *(const bool *)at, &value); return value;
    case RANGE:
        napi_create_object(call->env, &value);
        put(call, value, "first", make_number(call, ((const skillrt_range *)at)->first));
        return put(call, value, "count", make_number(call, ((const skillrt_range *)at)->count));
    default: return make_id(call, (skillrt_ref){(skillrt_type)type, *(const uint32_t *)at});
    }
}

/* NULL unless `status`, of the call that filled the struct, is good. */
static napi_value make_object(Call *call, skillrt_status status, const Field *fields,
                              const void *record) {
    napi_value object = NULL;
    if (check(call, status))
        napi_create_object(call->env, &object);
    for (const Field *field = fields; object && field->name; field++)
        put(call, object, field->name,
            make_value(call, field->type, (const char *)record + field->offset));
    return object;
}

static napi_value make_items(Call *call, const skillrt_item *const *items, size_t count) {
    napi_value array = NULL;
    napi_create_array_with_length(call->env, count, &array);
    for (uint32_t i = 0; i < count; i++)
        napi_set_element(call->env, array, i, make_object(call, SKILLRT_OK, item_fields, items[i]));
    return array;
}

static napi_value make_bundle(Call *call, skillrt_status status, const skillrt_brief *brief) {
    napi_value bundle = make_object(call, status, brief_fields, brief);
    if (!bundle)
        return NULL;
    put(call, bundle, "text", make_text(call, (Slice){brief->text, brief->text_size}));
    put(call, bundle, "skills", make_items(call, brief->skills, brief->skill_count));
    put(call, bundle, "atoms", make_items(call, brief->atoms, brief->atom_count));
    put(call, bundle, "omitted", make_items(call, brief->omitted, brief->omitted_count));
    return put(call, bundle, "next", make_items(call, brief->next, brief->next_count));
}

/* For a call that wrote skills' files: throws if it could not. Frees the notes. */
static napi_value make_notes(Call *call, skillrt_status status, Buffer *notes) {
    notes->size = slice_trim_end(buffer_slice(notes)).size;
    napi_value text = status == SKILLRT_IO ? fail(call, "SKILLRT_WRITE", buffer_string(notes))
                                           : make_text(call, buffer_slice(notes));
    buffer_free(notes);
    return text;
}

/* ---- The functions. Those that need an open library have had its handle taken. ---- */

static void close_handle(Handle *handle) {
    skillrt_context_free(handle->context);
    skillrt_close(handle->library);
    *handle = (Handle){0};
}

static void free_handle(napi_env env, void *handle, void *hint) {
    (void)env, (void)hint;
    close_handle(handle);
    free(handle);
}

/* (path, bytes, flags) */
static napi_value open_library(Call *call) {
    size_t size = 0;
    const char *path = take_string(call).data;
    const void *bytes = take_array(call, &size);
    unsigned flags = (unsigned)take_number(call);
    Handle *handle = calloc(1, sizeof *handle);
    if (!check(call, handle ? SKILLRT_OK : SKILLRT_NO_MEMORY) || !handle) {
        free(handle);
        return NULL;
    }
    skillrt_error error;
    skillrt_status status =
        path ? skillrt_open(path, flags, &handle->library, &error)
             : skillrt_open_memory(size ? bytes : "", size, flags, &handle->library, &error);
    napi_value external = NULL;
    if (status != SKILLRT_OK)
        fail(call, code_of(status), error.message);
    else if (check(call, skillrt_context_new(handle->library, &handle->context)))
        napi_create_external(call->env, handle, free_handle, NULL, &external);
    if (!external)
        free_handle(call->env, handle, NULL);
    return external;
}

static Handle *take_handle(Call *call) {
    void *handle = NULL;
    napi_get_value_external(call->env, call->arguments[call->taken++], &handle);
    return handle;
}

static napi_value close_library(Call *call) {
    close_handle(take_handle(call));
    return NULL;
}

static napi_value tokens(Call *call) {
    size_t size = 0;
    const char *text = take_array(call, &size);
    return make_number(call, (double)skillrt_tokens(size ? text : "", size));
}

static napi_value version(Call *call) {
    return make_text(call, slice_of(skillrt_version()));
}

/* (numbers, query...): the count of hits. They go into a Float64Array, as far as it has room: to
 * make an object through Node-API takes as long as a search does. */
static napi_value search(Call *call) {
    size_t room = 0, count = 0;
    double *numbers = take_array(call, &room);
    skillrt_query query = take_query(call);
    const skillrt_hit *const *hits = NULL;
    if (!check(call, skillrt_search(call->context, &query, &hits, &count)))
        return NULL;
    for (size_t i = 0; i < MIN(count, room / NUMBERS_OF_A_HIT); i++) {
        const skillrt_hit *hit = hits[i];
        const double values[NUMBERS_OF_A_HIT] = {hit->skill, hit->score, hit->confidence,
                                                 hit->copies, hit->required_by};
        memcpy(numbers + i * NUMBERS_OF_A_HIT, values, sizeof values);
    }
    return make_number(call, (double)count);
}

static napi_value why(Call *call) {
    const char *text = NULL;
    check(call, skillrt_why(call->context, (uint32_t)take_number(call), &text));
    return make_text(call, slice_of(text));
}

/* (folder, query..., budget...) */
static napi_value bundle(Call *call) {
    const char *folder = take_string(call).data;
    skillrt_query query = take_query(call);
    skillrt_budget budget = take_budget(call);
    const skillrt_brief *brief = NULL;
    Buffer notes = {0};
    skillrt_status status =
        materialize_bundle(call->context, &query, budget, folder, &brief, &notes);
    napi_value text = make_notes(call, status, &notes);
    return put(call, make_bundle(call, status, brief), "notes", text);
}

static napi_value catalog(Call *call) {
    skillrt_query query = take_query(call);
    skillrt_budget budget = take_budget(call);
    const skillrt_brief *brief = NULL;
    skillrt_status status = skillrt_catalog(call->context, &query, &budget, &brief);
    return make_bundle(call, status, brief);
}

static napi_value find(Call *call) {
    skillrt_ref ref;
    return take_id(call, &ref) ? make_object(call, SKILLRT_OK, ref_fields, &ref) : NULL;
}

/* (id, level, folder): {bytes, notes} */
static napi_value read_bytes(Call *call) {
    skillrt_ref ref;
    if (!take_id(call, &ref))
        return NULL;
    skillrt_level level = (skillrt_level)take_number(call);
    Slice text = {0};
    Buffer root = {0}, notes = {0};
    skillrt_status status = materialize_read(call->context, NULL, ref, level,
                                             take_string(call).data, &text, &root, &notes);
    buffer_free(&root);
    napi_value result = NULL, bytes = NULL, remarks = make_notes(call, status, &notes);
    if (check(call, status))
        napi_create_buffer_copy(call->env, text.size, text.size ? text.data : "", NULL, &bytes);
    napi_create_object(call->env, &result);
    return put(call, put(call, result, "bytes", bytes), "notes", remarks);
}

static napi_value info(Call *call) {
    skillrt_info record = {.size = sizeof record};
    return make_object(call, skillrt_describe(call->context, &record), info_fields, &record);
}

static napi_value skill_at(Call *call) {
    uint32_t index = (uint32_t)take_number(call);
    skillrt_skill record = {.size = sizeof record};
    napi_value skill =
        make_object(call, skillrt_skill_at(call->context, index, &record), skill_fields, &record);
    const char *json = NULL;
    check(call, skillrt_frontmatter(call->context, index, &json));
    skillrt_source source = {.size = sizeof source};
    if (skill && record.source != SKILLRT_NONE)
        check(call, skillrt_source_at(call->context, record.source, &source));
    put(call, skill, "source", make_text(call, slice_of(source.name)));
    put(call, skill, "commit", make_text(call, slice_of(source.commit)));
    return put(call, skill, "frontmatter", make_text(call, slice_of(json)));
}

static napi_value file_at(Call *call) {
    skillrt_ref ref = {SKILLRT_FILE, (uint32_t)take_number(call)};
    skillrt_file record = {.size = sizeof record};
    napi_value file =
        make_object(call, skillrt_file_at(call->context, ref.index, &record), file_fields, &record);
    return put(call, file, "id", make_id(call, ref));
}

static napi_value atom_at(Call *call) {
    skillrt_ref ref = {SKILLRT_ATOM, (uint32_t)take_number(call)};
    skillrt_atom record = {.size = sizeof record};
    napi_value atom =
        make_object(call, skillrt_atom_at(call->context, ref.index, &record), atom_fields, &record);
    return put(call, atom, "id", make_id(call, ref));
}

/* (index, is_incoming) */
static napi_value edge_at(Call *call) {
    uint32_t index = (uint32_t)take_number(call);
    skillrt_edge record = {.size = sizeof record};
    skillrt_status status = (take_number(call) > 0 ? skillrt_incoming_at : skillrt_edge_at)(
        call->context, index, &record);
    return make_object(call, status, edge_fields, &record);
}

typedef struct {
    const char *name;
    napi_value (*run)(Call *call);
    bool needs_library;
} Function;

static const Function functions[] = {
    {"open", open_library, false}, {"close", close_library, false},
    {"tokens", tokens, false},     {"version", version, false},
    {"search", search, true},      {"why", why, true},
    {"bundle", bundle, true},      {"catalog", catalog, true},
    {"find", find, true},          {"read", read_bytes, true},
    {"info", info, true},          {"skillAt", skill_at, true},
    {"fileAt", file_at, true},     {"atomAt", atom_at, true},
    {"edgeAt", edge_at, true},
};

static napi_value dispatch(napi_env env, napi_callback_info given) {
    Call call = {.env = env};
    size_t count = MAX_ARGUMENTS;
    void *data = NULL;
    napi_get_cb_info(env, given, &count, call.arguments, NULL, &data);
    const Function *function = data;
    if (function->needs_library && !(call.context = take_handle(&call)->context))
        return fail(&call, "SKILLRT_CLOSED", "the library is closed");
    napi_value result = function->run(&call);
    while (call.block_count)
        free(call.blocks[--call.block_count]);
    return call.failed ? NULL : result;
}

NAPI_MODULE_INIT() {
    for (const Function *function = functions; function < functions + COUNT_OF(functions);
         function++) {
        napi_value value = NULL;
        napi_create_function(env, function->name, NAPI_AUTO_LENGTH, dispatch, (void *)function,
                             &value);
        napi_set_named_property(env, exports, function->name, value);
    }
    return exports;
}
