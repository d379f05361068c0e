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

const char *py_defined(Call *c, const Definition *definition) {
    if (definition->needs)
        py_defined(c, definition->needs);
    PUSH(c->arena, c->definitions, definition);
    return definition->name;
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

// Python reads a double first, and for a few floats rounding twice misses.
const char *py_real(Call *c, Element element, double value) {
    if (element == ELEMENT_DOUBLE)
        return py_double(c, value);
    const char *brief = py_float(c, (float)value);
    return (float)strtod(brief, NULL) == (float)value ? brief : py_double(c, value);
}

static uint64_t little_endian(const char *bytes) {
    uint64_t value = 0;
    for (size_t i = sizeof value; i--;)
        value = value << 8 | (uint8_t)bytes[i];
    return value;
}

Names py_elements(Call *c, Document *document, const Tensor *tensor) {
    Element element = tensor->element;
    Names literals = {0};
    Ints ints;
    Reals reals;
    Bytes raw;
    if (element == ELEMENT_UINT64 && tensor_raw(c->arena, document, tensor, &raw)) {
        for (size_t at = 0; at + sizeof(uint64_t) <= raw.length; at += sizeof(uint64_t))
            PUSH(c->arena, literals, py(c, "%" PRIu64, little_endian(raw.data + at)));
    } else if (element_is_float(element) && tensor_reals(c->arena, document, tensor, MAX_WRITTEN_ELEMENTS, &reals)) {
        EACH (real, reals)
            PUSH(c->arena, literals, py_real(c, element, *real));
    } else if (tensor_ints(c->arena, document, tensor, MAX_WRITTEN_ELEMENTS, &ints)) {
        EACH (integer, ints)
            PUSH(c->arena, literals, element == ELEMENT_BOOL ? py_bool(*integer) : py_int(c, *integer));
    }
    if ((int64_t)literals.count != tensor_count(tensor))
        no_call(c, "Its value is not written out; PyTorch code holds it as a buffer.");
    return literals;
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

const char *py_tuple_of(Call *c, Names items) {
    return py(c, "(%s%s)", joined(c->arena, items, ", "), items.count == 1 ? "," : "");
}

static bool comes_before(const Value *value, const Node *node) {
    while (node && node->graph->owner)
        node = node->graph->owner;
    return value && (!value->producer || (node && value->producer->index < node->index));
}

bool is_computable_size(const ModuleContext *module, Dim size, const Node *node) {
    Symbols symbols = {0};
    if (!dim_is_known(size))
        return false;
    list_symbols(&symbols, size);
    for (size_t i = 0; i < symbols.count; i++)
        if (!module || !comes_before(table_get(&module->symbols, dim_symbol_name(symbols.items[i])), node))
            return false;
    return symbols.count < MAX_LISTED_SYMBOLS;
}

const char *py_dim(Call *c, Dim size) {
    if (dim_is_constant(size))
        return py_int(c, size.value);
    if (!is_computable_size(c->module, size, c->site->node))
        return NULL;
    size_t index = 0;
    while (index < c->sizes.count && !dim_same(c->sizes.items[index], size))
        index++;
    if (index == c->sizes.count)
        PUSH(c->arena, c->sizes, size);
    return py(c, SIZE_PREFIX "%zu", index);
}

Names py_dims(Call *c, Dims sizes) {
    Names items = {0};
    EACH (size, sizes) {
        const char *item = sizes.count <= LONGEST_LITERAL ? py_dim(c, *size) : NULL;
        if (!item)
            return (Names){0};
        PUSH(c->arena, items, item);
    }
    return items;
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
    if (c->refused)
        return "";
    return c->module && element == c->module->float_type ? MODULE_DTYPE : py(c, "torch.%s", torch_dtype(element));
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
    const char *size = element_is_integer(element) ? py_dim(c, input_dim(c->site, index)) : NULL;
    return size ? size : has_input(c->site, index) ? py(c, "x%zu.item()", index) : NULL;
}

const char *py_extreme_or(Call *c, Element element, double value, const char *literal) {
    if (!c->module || element != ELEMENT_FLOAT || fabs(value) != FLT_MAX)
        return literal;
    return py(c, "torch.finfo(%s).%s", py_dtype(c, element), value < 0 ? "min" : "max");
}

// One element whose axes add none to the result, as a larger operand has as many.
static bool is_broadcast_scalar(const Site *s, Shape shape) {
    bool is_covered = false;
    for (size_t i = 0; i < input_count(s); i++)
        is_covered |= input_shape(s, i).rank >= shape.rank && !dim_is(shape_elements(input_shape(s, i)), 1);
    return is_covered && dim_is(shape_elements(shape), 1);
}

const char *py_number(Call *c, size_t index) {
    Shape shape = input_shape(c->site, index);
    Element element = input_element(c->site, index);
    bool is_plain = element_is_wide_float(element) || element_info(element)->class == CLASS_SIGNED;
    if (!c->module || !is_plain || !shape.ranked || (shape.rank && !is_broadcast_scalar(c->site, shape)))
        return NULL;
    const char *number = py_scalar(c, index);
    double real;
    if (*number == 'x')
        return NULL;
    // A mask's lowest float would overflow a narrower type.
    return input_real(c->site, index, &real) ? py_extreme_or(c, element, real, number) : number;
}

const char *py_list(Call *c, size_t index) {
    Shape shape = input_shape(c->site, index);
    Dim count = shape_elements(shape);
    Ints values = {0};
    if (dim_is(count, 0) ||
        (dim_proves(count, AT_MOST, dim_of(LONGEST_LITERAL)) && input_ints(c->site, index, &values)))
        return py_tuple(c, values);
    Dims sizes;
    Names items = c->module && input_dims(c->site, index, &sizes) ? py_dims(c, sizes) : (Names){0};
    if (items.count)
        return py_tuple_of(c, items);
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
    return dim_is_constant(size) || (dim_symbol_name(size) && is_computable_size(c->module, size, c->site->node))
               ? py_dim(c, size)
               : py(c, "x%zu.shape[%" PRId64 "]", index, axis);
}

const char *py_outputs(Call *c, const char *const *expressions, size_t count) {
    Names named = {0};
    for (size_t i = 0; i < count; i++)
        if (has_output(c->site, i))
            PUSH(c->arena, named, expressions[i] ? expressions[i] : "None");
    return named.count == 1 ? named.items[0] : py(c, "(%s)", joined(c->arena, named, ", "));
}
