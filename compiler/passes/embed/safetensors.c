/* A safetensors file is the size of a JSON header, the header, and little-endian arrays. */
#include "compiler/passes/embed/safetensors.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#define MAX_TENSORS_SIZE (2U << 30)

typedef struct ElementType {
    const char *name;
    size_t size;
    double (*read)(const char *bytes);
} ElementType;

#define DEFINE_READER(name, Type)                                                                  \
    static double name(const char *bytes) {                                                        \
        Type value;                                                                                \
        memcpy(&value, bytes, sizeof value);                                                       \
        return (double)value;                                                                      \
    }

DEFINE_READER(read_f64, double)
DEFINE_READER(read_f32, float)
DEFINE_READER(read_i64, int64_t)
DEFINE_READER(read_i32, int32_t)
DEFINE_READER(read_i8, int8_t)

static double read_f16(const char *bytes) {
    uint16_t bits;
    memcpy(&bits, bytes, sizeof bits);
    unsigned exponent = bits >> 10 & 0x1FU;
    uint64_t fraction = bits & 0x3FFU;
    if (exponent == 0x1F)
        return NAN;
    double magnitude =
        (double)(exponent ? (0x400 | fraction) << (exponent - 1) : fraction) * 0x1p-24;
    return bits >> 15 ? -magnitude : magnitude;
}

static double read_bf16(const char *bytes) {
    return read_f32((char[]){0, 0, bytes[0], bytes[1]});
}

static const ElementType ELEMENT_TYPES[] = {
    {"F64", 8, read_f64}, {"F32", 4, read_f32}, {"F16", 2, read_f16}, {"BF16", 2, read_bf16},
    {"I64", 8, read_i64}, {"I32", 4, read_i32}, {"I8", 1, read_i8},
};

static const ElementType *element_type_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(ELEMENT_TYPES); i++)
        if (slice_is(slice_of(name), ELEMENT_TYPES[i].name))
            return &ELEMENT_TYPES[i];
    return NULL;
}

bool safetensors_open(Loader *loader, const char *name, Safetensors *file) {
    Slice bytes = {0};
    if (!loader_read(loader, name, MAX_TENSORS_SIZE, &bytes))
        return false;
    file->path = loader->path;
    uint64_t header_size = UINT64_MAX;
    if (bytes.size >= sizeof header_size)
        memcpy(&header_size, bytes.data, sizeof header_size);
    Slice rest = slice_from(bytes, sizeof header_size);
    if (header_size > rest.size)
        return loader_refuse(loader, "not a safetensors file, or cut short inside its header");
    file->header = loader_parse_object(loader, slice_range(rest, 0, (size_t)header_size));
    file->data = slice_from(rest, (size_t)header_size);
    return file->header != NULL;
}

bool safetensors_has(const Safetensors *file, const char *name) {
    return json_object_get(file->header, name) != NULL;
}

/* 0 if it is not a size. */
static uint32_t axis_size(const json_t *shape, size_t axis) {
    const json_t *size = json_array_get(shape, axis);
    return is_count(size, INT32_MAX) ? (uint32_t)json_integer_value(size) : 0;
}

static bool locate_data(Loader *loader, const Safetensors *file, const json_t *offsets,
                        Tensor *tensor) {
    const json_t *first = json_array_get(offsets, 0), *second = json_array_get(offsets, 1);
    uint64_t start = (uint64_t)json_integer_value(first),
             end = (uint64_t)json_integer_value(second);
    if (!is_count(second, INT64_MAX) || !is_count(first, end) ||
        (end - start) % tensor->type->size ||
        (end - start) / tensor->type->size != (uint64_t)tensor->rows * tensor->columns)
        return loader_refuse(loader, "the data_offsets of tensor \"%s\" do not match its shape",
                             tensor->name);
    if (end > file->data.size)
        return loader_refuse(loader, "cut short: tensor \"%s\" lacks %" PRIu64 " bytes",
                             tensor->name, end - file->data.size);
    tensor->data = file->data.data + start;
    return true;
}

bool safetensors_get(Loader *loader, const Safetensors *file, const char *name, size_t rank,
                     Tensor *tensor) {
    const json_t *entry = json_object_get(file->header, name);
    const json_t *shape = json_object_get(entry, "shape");
    const char *dtype = json_string_value(json_object_get(entry, "dtype"));
    *tensor = (Tensor){name, element_type_named(dtype), axis_size(shape, 0),
                       rank == 2 ? axis_size(shape, 1) : 1, NULL};
    if (!tensor->type)
        return loader_refuse(loader, "tensor \"%s\" has the unsupported dtype %s", name,
                             loader_quote(loader, dtype));
    if (json_array_size(shape) != rank || !tensor->rows || !tensor->columns)
        return loader_refuse(loader, "the shape of tensor \"%s\" is not %s", name,
                             rank == 2 ? "two positive sizes" : "one positive size");
    return locate_data(loader, file, json_object_get(entry, "data_offsets"), tensor);
}

bool tensor_read_row(Loader *loader, const Tensor *tensor, uint32_t row, double *values) {
    const char *bytes = tensor->data + (size_t)row * tensor->columns * tensor->type->size;
    bool is_f32 = tensor->type->read == read_f32;
    for (size_t i = 0; i < tensor->columns; i++) {
        values[i] = is_f32 ? read_f32(bytes + i * sizeof(float)) /* the usual type, inlined */
                           : tensor->type->read(bytes + i * tensor->type->size);
        if (!(fabs(values[i]) <= FLT_MAX))
            return loader_refuse(loader,
                                 "row %u of tensor \"%s\" holds a value that is not a finite float",
                                 row, tensor->name);
    }
    return true;
}
