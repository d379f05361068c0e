// Every bound on what a model may ask of us. onnxvet(1) lists them for users.
#pragma once

#include <stdint.h>

enum {
    // Protobuf messages within messages; a subgraph takes three. Parsing and saving recurse once a level.
    MAX_MESSAGE_DEPTH = 200,
    // Shape rules keep per-axis tables on the stack. NumPy and PyTorch stop at 64 too.
    MAX_RANK = 64,
    // Opset imports, and attributes of one function or call. Finding one by its name is linear.
    MAX_IMPORTS = 256,
    MAX_FUNCTION_ATTRIBUTES = 1000,
    // Local functions that call local functions. Checking recurses once a call.
    MAX_CALL_DEPTH = 64,
    // Nodes inferred again for another function call or Loop pass. Calls can multiply exponentially.
    MAX_REPEATED_VISITS = 2000000,
    // Further passes of inference that make shapes exact: one to learn lower bounds, one to use them, and one to spare.
    MAX_EXACT_PASSES = 3,
    // Nodes added by inlining or copying functions for their calls, which multiply too. Each takes over a kilobyte.
    MAX_EXPANDED_NODES = 250000,
    // Nodes that are tried for one node of the model, and how deep lowerings and steps may build on one another.
    MAX_LOWERED_NODES = 20000,
    MAX_LOWERING_DEPTH = 40,
    // Elements of a tensor whose contents are carried from node to node. Shapes and paddings are far shorter.
    MAX_CARRIED_ELEMENTS = 256,
    // Elements of a constant that a rule may read, such as indices. Larger ones are weights.
    MAX_READ_ELEMENTS = 65536,
    // Symbols and operations in one dimension. A larger expression helps no reader, and becomes unknown.
    MAX_EXPRESSION_SIZE = 200,
    // Summands of one dimension, and factors of one summand. Multiplying is quadratic in them.
    MAX_EXPRESSION_TERMS = 32,
    MAX_EXPRESSION_DEGREE = 8,
    // Nested min, max and // that one comparison of dimensions looks into. Each can double the work.
    MAX_PROOF_DEPTH = 4,
    // Steps that simplify one comparison. Most remove an operation, so real models need few.
    MAX_SIMPLIFYING_STEPS = 16,
    // Comparisons that one requirement joins with "or". A condition holds them in place, and is copied often.
    MAX_ALTERNATIVES = 4,
    // Symbols of one condition or dimension that are examined one by one. Each costs a substitution and a proof.
    MAX_LISTED_SYMBOLS = 6,
    // Sizes, from 0 up, that are tried in search of a symbol's lower bound. Each costs a proof.
    MAX_TRIED_SIZES = 4,
    // Requirements that are compared in pairs, to drop those that others imply. Real models have a few dozen.
    MAX_COMPARED_REQUIREMENTS = 300,
    // Loops of one node's loop nest. A set of them is a 64-bit mask, of which one bit is a flag.
    MAX_LOOPS = 63,
    // Pairs of buffers that a memory plan fits around each other. The buffers after those get room of their own.
    MAX_COMPARED_LIFETIMES = 2000000,
    // Other opsets at which a model with many errors is checked again, to find the one that it was written for.
    MAX_TRIED_OPSETS = 4,
    // Findings kept for one model, per severity. The rest are counted.
    MAX_FINDINGS = 1000,
    // Findings for one model that search all values or operators for the name that was meant. That is slow.
    MAX_SUGGESTIONS = 50,
    // Bytes of a name that is compared with a misspelling. Comparing two names is quadratic in their length.
    MAX_COMPARED_NAME_BYTES = 128,
    // Nodes that the JSON report locates for each operator that has no PyTorch call. The rest are counted.
    MAX_LISTED_NODES = 1000,
    // Bytes of one message or help. Names come from the model and can be of any length.
    MAX_MESSAGE_BYTES = 2000,
    // Bytes of one PyTorch call. Attributes can make one of any length.
    MAX_CALL_BYTES = 100000,
    // Bytes of the header of a safetensors file that is read to see who wrote it. This is the format's own limit.
    MAX_SAFETENSORS_HEADER_BYTES = 100000000,
    // Bytes of an operator, target or configuration file, and of one formula in it.
    MAX_JSON_BYTES = 4 << 20,
    MAX_FORMULA_BYTES = 200,
    // Inputs, outputs or attributes that a user's operator names. Finding one by its name is linear.
    MAX_USER_FORMALS = 256,
    // Protobuf's own limit on one file, in bytes.
    MAX_PROTOBUF_BYTES = 2147483647,
};

// Bytes of one value in a memory plan, and of all its values. No device has more, and offsets cannot overflow.
#define MAX_PLANNED_VALUE_BYTES ((int64_t)1 << 44)
#define MAX_PLANNED_TOTAL_BYTES ((int64_t)1 << 61)
