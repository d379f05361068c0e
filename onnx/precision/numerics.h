// What an operator does to the magnitudes of floats. mapping/precision states it where the traits do not tell.
#pragma once

#include "onnx/check/site.h"

typedef enum {
    NO_REASON,
#define REASON(id, ...) FOR_##id,
#include "onnx/precision/reasons.def"
#undef REASON
    REASON_COUNT
} Reason;

// In lower case, with hyphens.
const char *reason_name(Reason reason);
const char *reason_words(Reason reason);

typedef enum {
    // A product if it counts multiply-adds, a move if it is a view or can be widened freely; else it passes.
    DERIVED_EFFECT,
    PASSES,      // Its results are about as large as its operands.
    MOVES,       // It only moves or picks elements. Its results have its operands' type, whatever the signature says.
    PRODUCT,     // It sums products, as a convolution does. These are what float16 is wanted for.
    BOUNDS,      // Its first result is moderate, whatever the operands.
    CLAMPS,      // Its result lies between its second and third operands.
    GROWS,       // Moderate operands can give a result that float16 cannot hold.
    ROOT,        // It halves the exponent.
    LOGARITHM,   // Its result is moderate, but its operand may be of any magnitude.
    MULTIPLIES,  // Element by element.
    DIVIDES,     // The first operand by the second.
    INVERTS,     // It negates the exponent.
    COUNTS,      // It gives positions.
    DEQUANTIZES, // Runtimes fuse it with its readers.
    CONVERTS,    // It takes its first operand in any type.
    CONTROLS,    // It passes its last inputs to its subgraphs, and gives their last outputs.
} Effect;

// The values that a subgraph hands to its next iteration: `count` of its inputs, and as many of its outputs.
typedef struct {
    size_t first_input, first_output, count;
} Carried;

struct Numerics {
    Effect effect;
    Reason keeps;     // Why it never goes to float16. With FOR_BITS, it goes to no other type at all.
    unsigned exact;   // A bit for each input that must not be rounded.
    const char *mask; // The input that is added to scores before a softmax.
    // The attribute that gives the first output's type, by its code or as a tensor. The default is `element_from`.
    const char *typed_by;
    bool has_operand_attributes; // Its float attributes stand for operands.
    bool sums_few;               // A product so short that its stored factor is a formula's, and no layer's weight.
    unsigned divisor;            // An input after the first that it divides by, besides what its effect says.
    Carried carried;
    // For a product of positions. Accelerators round a product's factors to about float16's digits, even in float.
    const Pattern *exact_form;
    // Gives all of the above, where that depends on the node.
    Numerics (*decide)(const Site *);
};

// For a row.
#define NUMERICS(...) .numerics = (&(const Numerics){__VA_ARGS__})
#define INPUT_BIT(index) (1U << (index))

// With all that is derived. The node must have an operator.
Numerics numerics_of(const Site *s);
