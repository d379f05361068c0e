// What an operator does with a NaN, an infinity or a zero in each of its operands. mapping/roles states it where
// neither the traits nor the numerics tell.
#pragma once

#include "onnx/check/site.h"

typedef enum {
    DERIVED_ROLE,
    OPAQUE,   // Nothing is known of the operator.
    MIXED,    // It goes into a formula that makes no sense of an infinity.
    WEIGHTED, // The same in a sum of products, where not even a mask has a place.
    IGNORED,  // Its elements are not read, or any number is legal.
    HANDED,   // To a subgraph or a function.

    KEPT,     // The result has all of its elements.
    JOINED,   // The same, among others.
    PICKED,   // The result has some of its elements.
    FILLS,    // It stands in the places that nothing else takes.
    SELECTED, // It stands where the first operand, a condition, says.
    CAST,

    ADDED,
    SUBTRACTED,
    FACTOR, // Element by element, with the other of two operands.
    DIVISOR,
    MODULUS,
    INVERTED,
    VARIANCE,
    OUTPUT_SCALE, // Quantizing divides by it.
    INPUT_SCALE,  // Dequantizing multiplies by it.

    COMPARED,
    GREATEST, // Minus infinity loses.
    LEAST,    // Plus infinity loses.
    MAGNITUDE,
    ROOTED,
    RECTIFIED, // Minus infinity gives a finite result.
    SATURATED, // Both infinities do.
    SOFTMAXED,
    LOG_SOFTMAXED,
    ROLE_COUNT
} Role;

// An input that is the scale of a quantized tensor. Inputs go by their names in the signature.
typedef struct {
    const char *name;
    Role role;
    // The tensor that it scales and its zero point, if there may be a scale for each of its channels or blocks.
    const char *data, *zero_point;
    int axis;                   // That of the channels, unless an attribute gives it.
    const char *axis_attribute; // If it is set, "block_size" is read too.
    const char *transposed_by;  // The attribute that makes it the first axis.
    bool is_packed;             // The data is bytes of narrower codes, and its blocks follow one another.
    const char *row_length;     // The attribute that counts a packed row's codes, which are padded to whole blocks.
} Scale;

enum { LISTED_ROLES = 3 };

struct Roles {
    Role inputs[LISTED_ROLES];
    Role others; // Of each input that has none above.
    const Scale *scales;
    const char *score;   // An input that joins the scores of a softmax, besides the mask of its numerics.
    const char *epsilon; // The attribute that is added to a variance.
    // These list attributes, with spaces between them.
    const char *holds;   // One of them has the result's elements. A node with none gives zeros.
    const char *weights; // They are weights, as inputs are for other operators.
    // Gives an input's role, where that depends on the node.
    Role (*decide)(const Site *, size_t input);
};

// For a row.
#define ROLES(...) .roles = (&(const Roles){__VA_ARGS__})
#define SCALES(...) .scales = ((const Scale[]){__VA_ARGS__, {0}})

// NULL unless the node has an operator that may be applied to it, and that has a row.
const Roles *roles_of(const Site *s);
Role role_of(const Site *s, size_t input);
// NULL if the row does not list the input as a scale.
const Scale *scale_at(const Site *s, size_t input);
