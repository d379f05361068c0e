#include "onnx/ir/element.h"

#include "onnx/base/text.h"

#include <math.h>

static const ElementInfo elements[ELEMENT_COUNT] = {
    [ELEMENT_UNKNOWN] = {"?", 0, CLASS_NONE, FIELD_COUNT, 3},
    [ELEMENT_FLOAT] = {"float", 32, CLASS_FLOAT, FIELD_FLOAT, 3},
    [ELEMENT_UINT8] = {"uint8", 8, CLASS_UNSIGNED, FIELD_INT32, 3},
    [ELEMENT_INT8] = {"int8", 8, CLASS_SIGNED, FIELD_INT32, 3},
    [ELEMENT_UINT16] = {"uint16", 16, CLASS_UNSIGNED, FIELD_INT32, 3},
    [ELEMENT_INT16] = {"int16", 16, CLASS_SIGNED, FIELD_INT32, 3},
    [ELEMENT_INT32] = {"int32", 32, CLASS_SIGNED, FIELD_INT32, 3},
    [ELEMENT_INT64] = {"int64", 64, CLASS_SIGNED, FIELD_INT64, 3},
    [ELEMENT_STRING] = {"string", 0, CLASS_STRING, FIELD_STRING, 3},
    [ELEMENT_BOOL] = {"bool", 8, CLASS_BOOL, FIELD_INT32, 3},
    [ELEMENT_FLOAT16] = {"float16", 16, CLASS_FLOAT, FIELD_INT32, 3},
    [ELEMENT_DOUBLE] = {"double", 64, CLASS_FLOAT, FIELD_DOUBLE, 3},
    [ELEMENT_UINT32] = {"uint32", 32, CLASS_UNSIGNED, FIELD_UINT64, 3},
    [ELEMENT_UINT64] = {"uint64", 64, CLASS_UNSIGNED, FIELD_UINT64, 3},
    [ELEMENT_COMPLEX64] = {"complex64", 64, CLASS_COMPLEX, FIELD_FLOAT, 3},
    [ELEMENT_COMPLEX128] = {"complex128", 128, CLASS_COMPLEX, FIELD_DOUBLE, 3},
    [ELEMENT_BFLOAT16] = {"bfloat16", 16, CLASS_FLOAT, FIELD_INT32, 4},
    [ELEMENT_FLOAT8E4M3FN] = {"float8e4m3fn", 8, CLASS_FLOAT, FIELD_INT32, 9},
    [ELEMENT_FLOAT8E4M3FNUZ] = {"float8e4m3fnuz", 8, CLASS_FLOAT, FIELD_INT32, 9},
    [ELEMENT_FLOAT8E5M2] = {"float8e5m2", 8, CLASS_FLOAT, FIELD_INT32, 9},
    [ELEMENT_FLOAT8E5M2FNUZ] = {"float8e5m2fnuz", 8, CLASS_FLOAT, FIELD_INT32, 9},
    [ELEMENT_UINT4] = {"uint4", 4, CLASS_UNSIGNED, FIELD_INT32, 10},
    [ELEMENT_INT4] = {"int4", 4, CLASS_SIGNED, FIELD_INT32, 10},
    [ELEMENT_FLOAT4E2M1] = {"float4e2m1", 4, CLASS_FLOAT, FIELD_INT32, 11},
    [ELEMENT_FLOAT8E8M0] = {"float8e8m0", 8, CLASS_FLOAT, FIELD_INT32, 12},
    [ELEMENT_UINT2] = {"uint2", 2, CLASS_UNSIGNED, FIELD_INT32, 13},
    [ELEMENT_INT2] = {"int2", 2, CLASS_SIGNED, FIELD_INT32, 13},
};

// How a narrow format spends its highest exponent and its negative zero.
typedef enum { SPECIALS_IEEE, SPECIALS_ALL_ONES_NAN, SPECIALS_NEGATIVE_ZERO_NAN, SPECIALS_NONE } Specials;

static const struct {
    int mantissa_bits, bias;
    Specials specials;
} formats[ELEMENT_COUNT] = {
    [ELEMENT_FLOAT16] = {10, 15, SPECIALS_IEEE},
    [ELEMENT_BFLOAT16] = {7, 127, SPECIALS_IEEE},
    [ELEMENT_FLOAT8E4M3FN] = {3, 7, SPECIALS_ALL_ONES_NAN},
    [ELEMENT_FLOAT8E4M3FNUZ] = {3, 8, SPECIALS_NEGATIVE_ZERO_NAN},
    [ELEMENT_FLOAT8E5M2] = {2, 15, SPECIALS_IEEE},
    [ELEMENT_FLOAT8E5M2FNUZ] = {2, 16, SPECIALS_NEGATIVE_ZERO_NAN},
    [ELEMENT_FLOAT4E2M1] = {1, 1, SPECIALS_NONE},
};

const ElementInfo *element_info(Element element) {
    return &elements[element];
}

const char *element_name(Element element) {
    return elements[element].name;
}

Element element_of_code(int64_t code) {
    return code > 0 && code < ELEMENT_COUNT ? (Element)code : ELEMENT_UNKNOWN;
}

Element element_named(const char *name) {
    for (Element element = ELEMENT_FLOAT; element < ELEMENT_COUNT; element++)
        if (same_text(elements[element].name, name))
            return element;
    return ELEMENT_UNKNOWN;
}

bool element_is_float(Element element) {
    return elements[element].class == CLASS_FLOAT;
}

bool element_is_wide_float(Element element) {
    return element_is_float(element) && elements[element].bits > 8;
}

bool element_is_integer(Element element) {
    return elements[element].class == CLASS_SIGNED || elements[element].class == CLASS_UNSIGNED;
}

unsigned element_parts(Element element) {
    return element_info(element)->class == CLASS_COMPLEX ? 2 : 1;
}

ElementSet elements_of_class(ElementClass class) {
    ElementSet set = 0;
    for (Element element = ELEMENT_FLOAT; element < ELEMENT_COUNT; element++)
        if (elements[element].class == class)
            set |= ELEMENT_BIT(element);
    return set;
}

double decode_float(Element element, uint64_t bits) {
    if (element == ELEMENT_DOUBLE) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (element == ELEMENT_FLOAT) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (element == ELEMENT_FLOAT8E8M0)
        return (bits & 0xFF) == 0xFF ? NAN : ldexp(1, (int)(bits & 0xFF) - 127);
    int width = formats[element].mantissa_bits;
    Specials specials = formats[element].specials;
    uint64_t sign = UINT64_C(1) << (elements[element].bits - 1), magnitude = bits & (sign - 1);
    uint64_t exponent = magnitude >> width, hidden = UINT64_C(1) << width, mantissa = magnitude & (hidden - 1);
    if ((specials == SPECIALS_ALL_ONES_NAN && magnitude == sign - 1) ||
        (specials == SPECIALS_NEGATIVE_ZERO_NAN && !magnitude && (bits & sign)))
        return NAN;
    double value = ldexp((double)(exponent ? hidden + mantissa : mantissa),
                         (int)(exponent ? exponent : 1) - formats[element].bias - width);
    if (specials == SPECIALS_IEEE && exponent == (sign - 1) >> width)
        value = mantissa ? NAN : INFINITY;
    return bits & sign ? -value : value;
}

uint64_t encode_float(Element element, double value) {
    if (element == ELEMENT_DOUBLE) {
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        return bits;
    }
    if (element == ELEMENT_FLOAT) {
        uint32_t bits;
        memcpy(&bits, &(float){(float)value}, sizeof bits);
        return bits;
    }
    int width = formats[element].mantissa_bits, bias = formats[element].bias;
    uint64_t sign = UINT64_C(1) << (elements[element].bits - 1), infinity = (sign - 1) >> width << width;
    if (isnan(value))
        return infinity | UINT64_C(1) << (width - 1);
    uint64_t magnitude = infinity;
    if (isfinite(value)) {
        int exponent = value == 0 || ilogb(value) < 1 - bias ? 1 - bias : ilogb(value);
        // The hidden bit adds one to the exponent field, and a mantissa that rounds up carries into it.
        magnitude = ((uint64_t)(exponent + bias - 1) << width) + (uint64_t)rint(ldexp(fabs(value), width - exponent));
    }
    return (signbit(value) ? sign : 0) | (magnitude < infinity ? magnitude : infinity);
}

uint64_t nearest_integer_bits(Element element, double value) {
    if (element == ELEMENT_BOOL || isnan(value))
        return element == ELEMENT_BOOL && value != 0;
    bool is_signed = elements[element].class == CLASS_SIGNED;
    uint64_t highest = UINT64_MAX >> (64 - elements[element].bits + is_signed);
    if (value >= (double)highest)
        return highest;
    if (value <= (is_signed ? -(double)highest - 1 : 0))
        return is_signed ? ~highest : 0;
    return value < 0 ? (uint64_t)(int64_t)rint(value) : (uint64_t)rint(value);
}
