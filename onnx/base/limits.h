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
    // Rewrites by patterns, for each node of the model. Two patterns that undo each other would never end.
    MAX_REWRITES_PER_NODE = 20,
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
    // Other opsets at which a model with errors is checked again, to find the one that it was written for.
    MAX_TRIED_OPSETS = 4,
    // Rounds of --fix. One repair can bring another to light, and each round may check the model several times.
    MAX_REPAIR_ROUNDS = 4,
    // Findings kept for one model, per severity. The rest are counted.
    MAX_FINDINGS = 1000,
    // Findings for one model that search all values or operators for the name that was meant. That is slow.
    MAX_SUGGESTIONS = 50,
    // Bytes of a name that is compared with a misspelling. Comparing two names is quadratic in their length.
    MAX_COMPARED_NAME_BYTES = 128,
    // Nodes that the JSON report locates for each operator that has no PyTorch call, and for each reason to keep a
    // precision. The rest are counted.
    MAX_LISTED_NODES = 1000,
    // Bytes of one message or help. Names come from the model and can be of any length.
    MAX_MESSAGE_BYTES = 2000,
    // Blocks within blocks in a PyTorch module. Python compiles no more.
    MAX_PYTHON_BLOCKS = 20,
    // Bytes of one PyTorch call. Attributes can make one of any length.
    MAX_CALL_BYTES = 100000,
    // Bytes of the header of a safetensors file that is read to see who wrote it. This is the format's own limit.
    MAX_SAFETENSORS_HEADER_BYTES = 100000000,
    // Bytes of an operator, target or configuration file, and of one formula in it.
    MAX_JSON_BYTES = 4 << 20,
    MAX_FORMULA_BYTES = 200,
    // Bytes of one condition of a target. Parsing and evaluating recurse once for each level of it.
    MAX_CONDITION_BYTES = 1000,
    // Elements of a list or tensor that a condition reads. A longer one is not judged.
    MAX_TESTED_ELEMENTS = 4096,
    // Requirements that one condition gives for one node, and nodes that are followed to tell that a value is known.
    MAX_CLAIM_NEEDS = 16,
    MAX_CONSTANT_STEPS = 64,
    // Nodes after a value among which a condition seeks its readers, so that no model makes the search quadratic.
    MAX_READER_DISTANCE = 256,
    // Inputs, outputs or attributes that a user's operator names. Finding one by its name is linear.
    MAX_USER_FORMALS = 256,
    // Protobuf's own limit on one file, in bytes.
    MAX_PROTOBUF_BYTES = 2147483647,
};

// Bytes of one value in a memory plan, and of all its values. No device has more, and offsets cannot overflow.
#define MAX_PLANNED_VALUE_BYTES ((int64_t)1 << 44)
#define MAX_PLANNED_TOTAL_BYTES ((int64_t)1 << 61)

// Bounds in shape rules. Past them, a size or a value is unknown.
enum {
    // Passes over a Loop's body to find the shapes that it carries, and loops within loops that get them. Each pass
    // runs every inner loop, so the cost is the passes to the power of the depth.
    MAX_REHEARSALS = 4,
    MAX_REHEARSED_DEPTH = 4,
    // Inputs of an elementwise node whose contents are computed. Each is read for every element of the result.
    MAX_FOLDED_INPUTS = 16,
    // Each step of a power is one multiplication, and any base above 1 has overflowed by then.
    MAX_FOLDED_EXPONENT = 64,
    // A symbolic size that is held as a float: a symbol's factor, the denominator, and the constant part. A float has
    // 24 bits, and these leave most of them to the symbols. The last also bounds both parts of one held as an int32.
    MAX_FLOAT_FACTOR = 1 << 10,
    MAX_FLOAT_DENOMINATOR = 1 << 16,
    MAX_FLOAT_OFFSET = 1 << 23,
    // The fraction that is sought for a Resize's scale of a symbolic size. It matches the runtime's float arithmetic
    // only while size * numerator is below 2^23.
    MAX_SCALE_NUMERATOR = 1024,
    MAX_SCALE_DENOMINATOR = 64,
};

// Bounds in adapters and lowerings. Past them, a node is refused.
enum {
    // Positions along one axis of a pool's kernel. Each takes a node.
    MAX_LOWERED_KERNEL = 256,
    // Steps of a recurrent layer, a Loop or a Scan that is written out. One of a layer takes up to 60 nodes.
    MAX_UNROLLED_STEPS = 256,
    // The frame length of an STFT that becomes a convolution. Its weights grow as the square.
    MAX_CONVOLVED_FRAME = 2048,
    // Copies along one axis of a Tile that becomes a Concat. Each is an input.
    MAX_CONCATENATED_COPIES = 64,
    // Levels of a tree that is walked by standard operators. Each takes some ten nodes.
    MAX_WALKED_DEPTH = 256,
    // Spatial axes of a GridSample or DeformConv. The nodes multiply by up to 4 with each axis.
    MAX_SAMPLED_AXES = 3,
    // Points that a RoiAlign samples in one region. Each is stored, and becomes a region of its own.
    MAX_ROI_POINTS = 16384,
    // The side of Det's matrices. The count of products grows as its factorial.
    MAX_DET_SIDE = 4,
    // The length of a DFT, or of a frame of an STFT. Its matrix holds the square of that.
    MAX_TRANSFORM_LENGTH = 4096,
    // Tensors that one node puts in a sequence, and the nodes in a row that build one. Every reader lists them anew.
    MAX_SEQUENCE_ITEMS = 1024,
    MAX_SEQUENCE_STEPS = 256,
    // How many times its size a tree ensemble may grow to. Trees are copied for each vote, and for each shared branch.
    MAX_TREE_GROWTH = 256,
    // Bytes of a sparse constant that is made dense. A few stored elements can stand for a tensor of any size.
    MAX_DENSE_BYTES = 1 << 24,
};

// Bounds in simplifying. Past them, the model is left as it is by then.
enum {
    // Rounds over the whole model, each of which infers it anew.
    MAX_SIMPLIFYING_ROUNDS = 24,
    // Changes of one weight that are applied as it is written. Reading it recurses once for each.
    MAX_RECIPE_DEPTH = 8,
};

// Bounds on the constants that one pass computes, to simplify or for a target. Past them, a node is not folded.
enum {
    // Steps: elements and multiply-adds. Each takes up to some 100 ns; one of many axes or operands counts as several.
    MAX_FOLDED_ELEMENTS = 1 << 25,
    // Bytes of the results that stay in memory until the model is written.
    MAX_FOLDED_BYTES = 1 << 27,
    // A few bytes can ask for a constant of any size. So any model gets these steps, and these bytes of results in
    // memory or not, and for each byte of its files so many more of both.
    MAX_GRANTED_STEPS = 1 << 21,
    MAX_GRANTED_BYTES = 1 << 24,
    MAX_FOLDING_PER_BYTE = 64,
};

// Bounds in freeing an axis with --shape. Past them, it is refused.
enum {
    // Symbolic sizes whose values are remembered, to compute new shapes from. Each rebuilt node searches them.
    MAX_SIZE_SOURCES = 64,
    // Other sizes that are held against the model's requirements, until two fit.
    MAX_SAMPLED_SIZES = 260,
    // Nodes that are looked through to prove that a value is the same all along an axis.
    MAX_UNIFORM_NODES = 32,
    // The old size, so that its multiples cannot overflow.
    MAX_FREED_SIZE = 1000000000,
};

// Bounds in comparing two models.
enum {
    // Searches for a size that shows a change of inputs, of outputs or of requirements, and the conditions that one
    // evaluates. That keeps a hopeless one to milliseconds.
    MAX_SIZE_SEARCHES = 64,
    MAX_SEARCH_EVALUATIONS = 40000,
    // Sizes so found at which both models are checked again.
    MAX_SIZE_TRIALS = 8,
    // Nodes of a model that is held to every target. Doing so for both takes about 30 microseconds a node.
    MAX_JUDGED_NODES = 5000,
    // Bytes of the inputs that are made for one run. A tiny file can declare an input of any size.
    MAX_MADE_INPUT_BYTES = 1 << 30,
};

// Bounds in reading the weights.
enum {
    // Visits of values, after which the calls of a function are no longer told apart.
    MAX_VISITS_WITH_CALLS = 200000,
    // Calls that are searched for the numbers of a function's parameter. Constants times calls could be billions.
    MAX_PARAMETER_SEARCHES = 200000,
};

// Bounds on a baseline.
enum {
    // Its bytes. That is room for about 100,000 findings, and the parser needs ten times as much memory.
    MAX_BASELINE_BYTES = 64 << 20,
    // Findings kept for one model, per severity, when it has a baseline: the known ones must not crowd out the new.
    MAX_BASELINE_FINDINGS = 100000,
    // Its findings at one place that a reworded finding is held against. Without this, matching is quadratic.
    MAX_MATCH_CANDIDATES = 64,
};

// Past these, a converted node takes another form.
enum {
    // Elements of a range, and of a quantizer's block numbers or zero points, that are stored in the model. Longer ones
    // are computed as it runs, to keep the file small.
    MAX_STORED_RANGE = 4096,
    MAX_STORED_QUANTIZER_LIST = 1 << 16,
    // The whole scale that is sought, by trying each, between two symbolic sizes of a Resize.
    MAX_WHOLE_SCALE = 32,
};

// Bounds in PyTorch calls.
enum {
    // Elements of a Constant that its call writes out. A larger one belongs in a buffer.
    MAX_WRITTEN_ELEMENTS = 64,
    // Keys of a LabelEncoder with a call. They are compared with each other, and each element with every key.
    MAX_WRITTEN_KEYS = 1024,
    // Operands of a Sum that are joined by +, as Python's compiler recurses along the chain. More go to sum().
    MAX_CHAINED_OPERANDS = 16,
    // Levels of modules within a PyTorch module, and bytes of the name of one. A longer path or name is not used.
    MAX_MODULE_DEPTH = 32,
    MAX_ATTRIBUTE_BYTES = 100,
};
