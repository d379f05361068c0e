// The element types of tensors, numbered as in ONNX.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    ELEMENT_UNKNOWN,
    ELEMENT_FLOAT,
    ELEMENT_UINT8,
    ELEMENT_INT8,
    ELEMENT_UINT16,
    ELEMENT_INT16,
    ELEMENT_INT32,
    ELEMENT_INT64,
    ELEMENT_STRING,
    ELEMENT_BOOL,
    ELEMENT_FLOAT16,
    ELEMENT_DOUBLE,
    ELEMENT_UINT32,
    ELEMENT_UINT64,
    ELEMENT_COMPLEX64,
    ELEMENT_COMPLEX128,
    ELEMENT_BFLOAT16,
    ELEMENT_FLOAT8E4M3FN,
    ELEMENT_FLOAT8E4M3FNUZ,
    ELEMENT_FLOAT8E5M2,
    ELEMENT_FLOAT8E5M2FNUZ,
    ELEMENT_UINT4,
    ELEMENT_INT4,
    ELEMENT_FLOAT4E2M1,
    ELEMENT_FLOAT8E8M0,
    ELEMENT_UINT2,
    ELEMENT_INT2,
    ELEMENT_COUNT
} Element;

typedef enum {
    CLASS_NONE,
    CLASS_FLOAT,
    CLASS_SIGNED,
    CLASS_UNSIGNED,
    CLASS_BOOL,
    CLASS_STRING,
    CLASS_COMPLEX,
} ElementClass;

// The list in which a TensorProto holds elements that are not raw bytes.
typedef enum { FIELD_FLOAT, FIELD_INT32, FIELD_STRING, FIELD_INT64, FIELD_DOUBLE, FIELD_UINT64, FIELD_COUNT } DataField;

typedef struct {
    const char *name;
    int bits;
    ElementClass class;
    DataField field;
    int ir_version; // The first that has it.
} ElementInfo;

// One bit for each Element.
typedef uint32_t ElementSet;
#define ELEMENT_BIT(element) ((ElementSet)1 << (element))

const ElementInfo *element_info(Element element);
const char *element_name(Element element);
// ELEMENT_UNKNOWN if the number or name is not one of ONNX's.
Element element_of_code(int64_t code);
Element element_named(const char *name);
bool element_is_float(Element element);
// Of more than 8 bits.
bool element_is_wide_float(Element element);
bool element_is_integer(Element element);
// The numbers in one element: two if it is complex.
unsigned element_parts(Element element);
ElementSet elements_of_class(ElementClass class);
// The value that the bits of a floating-point element stand for.
double decode_float(Element element, uint64_t bits);
// The bits of the nearest float16, bfloat16, float or double.
uint64_t encode_float(Element element, double value);
// The bits of the bool or integer that is nearest to a number, within the type's range.
uint64_t nearest_integer_bits(Element element, double value);
