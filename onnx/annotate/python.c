// Python's literals, and a node's operands as Python has them.
#include "onnx/annotate/call.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// A longer list reads better as the input that holds it.
enum { LONGEST_LITERAL = 32 };

const char *no_call(Call *c, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!c->refused)
        c->note = text_from_list(c->arena, format, arguments);
    va_end(arguments);
    c->refused = true;
    return NULL;
}

const char *torch_dtype(Element element) {
    static const char *const names[ELEMENT_COUNT] = {
        [ELEMENT_FLOAT] = "float32",
        [ELEMENT_DOUBLE] = "float64",
        [ELEMENT_FLOAT16] = "float16",
        [ELEMENT_BFLOAT16] = "bfloat16",
        [ELEMENT_INT8] = "int8",
        [ELEMENT_INT16] = "int16",
        [ELEMENT_INT32] = "int32",
        [ELEMENT_INT64] = "int64",
        [ELEMENT_UINT8] = "uint8",
        [ELEMENT_UINT16] = "uint16",
        [ELEMENT_UINT32] = "uint32",
        [ELEMENT_UINT64] = "uint64",
        [ELEMENT_BOOL] = "bool",
        [ELEMENT_COMPLEX64] = "complex64",
        [ELEMENT_COMPLEX128] = "complex128",
        [ELEMENT_FLOAT8E4M3FN] = "float8_e4m3fn",
        [ELEMENT_FLOAT8E5M2] = "float8_e5m2",
        [ELEMENT_FLOAT8E4M3FNUZ] = "float8_e4m3fnuz",
        [ELEMENT_FLOAT8E5M2FNUZ] = "float8_e5m2fnuz",
        [ELEMENT_FLOAT8E8M0] = "float8_e8m0fnu",
    };
    return names[element];
}

const char *py(Call *c, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *result = text_from_list(c->arena, format, arguments);
    va_end(arguments);
    return result;
}

const char *py_int(Call *c, int64_t value) {
    return py(c, "%" PRId64, value);
}

static const char *as_float(Call *c, double value, const char *decimal) {
    if (!isfinite(value))
        return isnan(value) ? "torch.nan" : value > 0 ? "torch.inf" : "-torch.inf";
    return strpbrk(decimal, ".e") ? decimal : py(c, "%s.0", decimal);
}

const char *py_float(Call *c, float value) {
    // The shortest form of the largest float is above it, and PyTorch refuses that as an overflow.
    return fabsf(value) == FLT_MAX ? py_double(c, value) : as_float(c, value, float_text(c->arena, value));
}

const char *py_double(Call *c, double value) {
    const char *decimal = py(c, "%.*g", DBL_DIG, value);
    return as_float(c, value, strtod(decimal, NULL) == value ? decimal : py(c, "%.*g", DBL_DECIMAL_DIG, value));
}

const char *py_bool(bool value) {
    return value ? "True" : "False";
}

const char *py_string(Call *c, Bytes string) {
    Buffer out = {.arena = c->arena};
    append_quoted(&out, string);
    return out.data;
}

const char *py_tuple(Call *c, Ints values) {
    Buffer out = {.arena = c->arena};
    for (size_t i = 0; i < values.count; i++)
        append(&out, "%s%" PRId64, i ? ", " : "", values.items[i]);
    return py(c, "(%s%s)", buffer_text(&out), values.count == 1 ? "," : "");
}

const char *py_repeated(Call *c, Ints values) {
    EACH (value, values)
        if (*value != values.items[0])
            return py_tuple(c, values);
    return values.count ? py_int(c, values.items[0]) : "()";
}

const char *py_dtype(Call *c, Element element) {
    if (!element)
        no_call(c, "The call depends on an element type that is not known here.");
    else if (!torch_dtype(element))
        no_call(c, "PyTorch has no tensors of %s.", element_name(element));
    return c->refused ? "" : py(c, "torch.%s", torch_dtype(element));
}

const char *py_keyword(Call *c, const char *name, const char *value, const char *usual) {
    return !value || (usual && same_text(value, usual)) ? "" : py(c, ", %s=%s", name, value);
}

const char *py_input(Call *c, size_t index) {
    return has_input(c->site, index) ? py(c, "x%zu", index) : "None";
}

const char *py_inputs(Call *c, size_t first) {
    Buffer out = {.arena = c->arena};
    size_t end = input_count(c->site);
    while (end > first && !has_input(c->site, end - 1))
        end--;
    for (size_t i = first; i < end; i++)
        append(&out, "%s%s", i > first ? ", " : "", py_input(c, i));
    return buffer_text(&out);
}

const char *py_scalar(Call *c, size_t index) {
    Element element = input_element(c->site, index);
    int64_t integer;
    double real;
    if (element_is_float(element) && input_real(c->site, index, &real))
        return element == ELEMENT_DOUBLE ? py_double(c, real) : py_float(c, (float)real);
    if (!element_is_float(element) && input_int(c->site, index, &integer))
        return element == ELEMENT_BOOL ? py_bool(integer) : py_int(c, integer);
    return has_input(c->site, index) ? py(c, "x%zu.item()", index) : NULL;
}

const char *py_list(Call *c, size_t index) {
    Shape shape = input_shape(c->site, index);
    Dim count = shape_elements(shape);
    Ints values = {0};
    if (dim_is(count, 0) ||
        (dim_proves(count, AT_MOST, dim_of(LONGEST_LITERAL)) && input_ints(c->site, index, &values)))
        return py_tuple(c, values);
    return has_input(c->site, index) ? py(c, "x%zu%s.tolist()", index, shape.rank == 1 ? "" : ".flatten()") : NULL;
}

const char *py_setting(Call *c, const char *name) {
    Ints values;
    size_t index = input_named(c->site, name);
    return has_input(c->site, index)                       ? py_list(c, index)
           : setting_ints(c->site, name, &values) == KNOWN ? py_tuple(c, values)
                                                           : NULL;
}

const char *py_rank(Call *c, size_t index) {
    Shape shape = input_shape(c->site, index);
    return shape.ranked ? py_int(c, shape.rank) : py(c, "x%zu.dim()", index);
}

const char *py_size(Call *c, size_t index, int64_t axis) {
    Dim size = shape_dim(input_shape(c->site, index), axis);
    return dim_is_constant(size) ? py_int(c, size.value) : py(c, "x%zu.shape[%" PRId64 "]", index, axis);
}

const char *py_outputs(Call *c, const char *const *expressions, size_t count) {
    Names named = {0};
    for (size_t i = 0; i < count; i++)
        if (has_output(c->site, i))
            PUSH(c->arena, named, expressions[i] ? expressions[i] : "None");
    return named.count == 1 ? named.items[0] : py(c, "(%s)", joined(c->arena, named, ", "));
}
