// The loop nests of matrix products and of Einsum.
#include "mapping/ops/einsum.h"
#include "onnx/analyze/loops.h"
#include "onnx/check/infer.h"

// One side of a product. `stored` gives the input's axis for each axis that the product sees.
typedef struct {
    size_t index;
    Shape shape;
    int stored[MAX_RANK];
} Side;

static Side side_of(Site *s, size_t index, const char *turn_batch, const char *turn) {
    Side side = {index, input_shape(s, index)};
    int last = side.shape.rank - 1;
    bool rotates = last > 1 && attr_int(s, turn_batch);
    for (int axis = 0; axis <= last; axis++)
        side.stored[axis] = rotates && axis < last ? (axis + 1) % last : axis;
    if (last > 0 && attr_int(s, turn)) {
        side.stored[last] = side.stored[last - 1];
        side.stored[last - 1] = last;
    }
    return side;
}

// Lines a side up with the last of these loops.
static void access_side(LoopNest *nest, Site *s, const Side *side, const LoopSet *loops, int count) {
    LoopSet axes[MAX_RANK];
    int rank = side->shape.rank;
    for (int axis = 0; axis < rank; axis++) {
        int stored = side->stored[axis];
        LoopSet loop = loops[axis + count - rank];
        axes[stored] = axis < rank - 2 ? unless_broadcast(nest, loop, side->shape.dims[stored]) : loop;
    }
    access_input(nest, s, side->index, axes, rank);
}

static void access_bias(LoopNest *nest, Site *s, const LoopSet *result, int rank) {
    size_t bias = input_named(s, has_input(s, input_named(s, "C")) ? "C" : "bias");
    if (input_shape(s, bias).ranked)
        access_broadcast_input(nest, s, bias, result, rank);
}

static void multiply(LoopNest *nest, Site *s, size_t right) {
    nest->role = "matmul";
    nest->multiplies = true;
    Side a = side_of(s, 0, "transBatchA", "transA"), b = side_of(s, right, "transBatchB", "transB");
    Shape y = output_shape(s, 0);
    // A list has no rows on the left, and no columns on the right.
    int rows = a.shape.rank > 1, columns = b.shape.rank > 1, batch = y.rank - rows - columns;
    if (!a.shape.rank || !b.shape.rank || batch < 0 || batch + 2 < a.shape.rank || batch + 2 < b.shape.rank)
        return;
    LoopSet result[MAX_RANK] = {0}, loops[MAX_RANK + 2] = {0};
    add_parallel_loops(nest, y, result);
    Dim size = better_dim(a.shape.dims[a.stored[a.shape.rank - 1]], b.shape.dims[b.stored[b.shape.rank - 1 - columns]]);
    LoopSet inner = add_loop(nest, LOOP_REDUCTION, size);
    memcpy(loops, result, sizeof result);
    loops[batch + rows] = inner;
    access_side(nest, s, &a, loops, batch + rows + 1);
    loops[batch] = inner;
    loops[batch + 1] = columns ? result[batch + rows] : 0;
    access_side(nest, s, &b, loops, batch + 1 + columns);
    access_bias(nest, s, result, y.rank);
    access_output(nest, s, 0, result, y.rank);
}

static void loops_of_product(LoopNest *nest, Site *s) {
    multiply(nest, s, 1);
}

// The first factor's scale and zero point stand between the two.
static void loops_of_quantized_product(LoopNest *nest, Site *s) {
    multiply(nest, s, 3);
}

// The weights are packed in blocks, so each of their indices is computed.
static void loops_of_packed_product(LoopNest *nest, Site *s) {
    nest->role = "matmul";
    nest->multiplies = true;
    Shape y = output_shape(s, 0), weights = input_shape(s, 1);
    if (!y.rank)
        return;
    LoopSet loops[MAX_RANK], packed[MAX_RANK];
    add_parallel_loops(nest, y, loops);
    access_output(nest, s, 0, loops, y.rank);
    access_bias(nest, s, loops, y.rank);
    LoopSet inner = add_loop(nest, LOOP_REDUCTION, dim_of(attr_int(s, attr_int_or(s, "transB", 1) ? "K" : "N")));
    for (int axis = 0; axis < weights.rank; axis++)
        packed[axis] = COMPUTED | loops[y.rank - 1] | inner;
    access_input(nest, s, 1, packed, weights.rank);
    loops[y.rank - 1] = inner;
    access_input(nest, s, 0, loops, y.rank);
}

typedef struct {
    EinsumSizes sizes;
    LoopSet letters[LETTER_CODES], ellipsis[MAX_RANK];
} EinsumLoops;

static void add_letters(LoopNest *nest, EinsumLoops *loops, const char *term, LoopKind kind) {
    for (; *term; term++) {
        unsigned char code = (unsigned char)*term;
        if (code != ELLIPSIS && !loops->letters[code])
            loops->letters[code] = add_loop(nest, kind, loops->sizes.letters[code]);
    }
}

// The loop for each axis of an operand that fits its term. `axes` has room for MAX_RANK.
static void term_axes(LoopNest *nest, const EinsumLoops *loops, const char *term, Shape shape, LoopSet *axes) {
    int spanned = shape.rank + 1 - (int)strlen(term), axis = 0, most = loops->sizes.ellipsis.rank;
    nest->incomplete |= !shape.ranked || (strchr(term, ELLIPSIS) ? spanned < 0 || spanned > most : spanned != 1);
    for (; *term && !nest->incomplete; term++)
        if (*term == ELLIPSIS)
            for (int i = most - spanned; i < most; i++)
                axes[axis++] = loops->ellipsis[i];
        else
            axes[axis++] = loops->letters[(unsigned char)*term];
    for (int i = 0; i < axis; i++)
        axes[i] = unless_broadcast(nest, axes[i], shape.dims[i]);
}

static void loops_of_einsum(LoopNest *nest, Site *s) {
    nest->multiplies = input_count(s) > 1;
    nest->role = nest->multiplies ? "matmul" : "reduce";
    Equation equation;
    EinsumLoops loops = {0};
    if (!read_equation(s, &equation) || !bind_equation(s, &equation, &loops.sizes))
        return;
    add_parallel_loops(nest, loops.sizes.ellipsis, loops.ellipsis);
    add_letters(nest, &loops, equation.output, LOOP_PARALLEL);
    LoopSet axes[MAX_RANK] = {0};
    for (size_t i = 0; i < equation.inputs.count; i++) {
        add_letters(nest, &loops, equation.inputs.items[i], LOOP_REDUCTION);
        term_axes(nest, &loops, equation.inputs.items[i], input_shape(s, i), axes);
        access_input(nest, s, i, axes, input_shape(s, i).rank);
    }
    term_axes(nest, &loops, equation.output, output_shape(s, 0), axes);
    access_output(nest, s, 0, axes, output_shape(s, 0).rank);
}

static const OpDef rows[] = {
    {"Einsum", .loops = loops_of_einsum},
    {"Gemm", .loops = loops_of_product},
    {"MatMul", .loops = loops_of_product},
    {"MatMulInteger", .loops = loops_of_product},
    {"QLinearMatMul", .loops = loops_of_quantized_product},

    {"DynamicQuantizeMatMul", .domain = MICROSOFT_DOMAIN, .loops = loops_of_product},
    {"FusedGemm", .domain = MICROSOFT_DOMAIN, .loops = loops_of_product},
    {"FusedMatMul", .domain = MICROSOFT_DOMAIN, .loops = loops_of_product},
    {"FusedMatMulActivation", .domain = MICROSOFT_DOMAIN, .loops = loops_of_product},
    {"GemmFastGelu", .domain = MICROSOFT_DOMAIN, .loops = loops_of_product},
    {"MatMulBnb4", .domain = MICROSOFT_DOMAIN, .loops = loops_of_packed_product},
    {"MatMulInteger16", .domain = MICROSOFT_DOMAIN, .loops = loops_of_product},
    {"MatMulIntegerToFloat", .domain = MICROSOFT_DOMAIN, .loops = loops_of_product},
    {"MatMulNBits", .domain = MICROSOFT_DOMAIN, .loops = loops_of_packed_product},
    {"QGemm", .domain = MICROSOFT_DOMAIN, .loops = loops_of_quantized_product},
    {"TransposeMatMul", .domain = MICROSOFT_DOMAIN, .loops = loops_of_product},
};

const Family products_loops = FAMILY(ONNX_DOMAIN, rows);
