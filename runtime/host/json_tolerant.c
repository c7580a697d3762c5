#include "runtime/host/json_tolerant.h"

#include <math.h>

#define ESCAPE_SIZE 6 /* of \uXXXX */

static bool is_surrogate(Slice text, const char *second_digits) {
    return text.size >= ESCAPE_SIZE && slice_starts_caseless(text, SLICE("\\ud")) &&
           is_one_of(ascii_lower(text.data[3]), second_digits);
}

void json_mend_surrogates(char *text, size_t size) {
    for (size_t at = 0; at < size; at++) {
        Slice rest = {text + at, size - at};
        if (text[at] != '\\')
            continue;
        if (is_surrogate(rest, "89ab") && is_surrogate(slice_from(rest, ESCAPE_SIZE), "cdef"))
            at += ESCAPE_SIZE;
        else if (is_surrogate(rest, "89abcdef"))
            memcpy(text + at + 2, (const char[]){'F', 'F', 'F', 'D'}, 4);
        at++;
    }
}

/* Takes over the value, and returns it with integers for its whole real numbers. */
static json_t *with_integers(json_t *value) {
    double real = json_real_value(value);
    if (json_is_real(value) && fabs(real) <= 0x1p53 && floor(real) >= real) {
        json_decref(value);
        return json_integer((json_int_t)real);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        json_array_set_new(value, i, with_integers(json_incref(json_array_get(value, i))));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        json_object_iter_set_new(value, at, with_integers(json_incref(json_object_iter_value(at))));
    return value;
}

json_t *json_load_wide(Slice text, size_t flags, json_error_t *error) {
    json_t *value = json_loadb(text.data, text.size, flags, error);
    if (value || json_error_code(error) != json_error_numeric_overflow)
        return value;
    return with_integers(json_loadb(text.data, text.size, flags | JSON_DECODE_INT_AS_REAL, error));
}
