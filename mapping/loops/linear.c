// The loop nests of matrix products.
#include "mapping/loops/linear.h"

#include "onnx/check/infer.h"

// One factor of a product. `stored` maps each axis, after any transposing, to the input's own.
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

void access_bias(LoopNest *nest, Site *s, const LoopSet *result, int rank) {
    size_t bias = input_named(s, has_input(s, input_named(s, "C")) ? "C" : "bias");
    if (input_shape(s, bias).ranked)
        access_broadcast_input(nest, s, bias, result, rank);
}

static void multiply(LoopNest *nest, Site *s, size_t right) {
    nest->role = "matmul";
    nest->multiplies = true;
    Side a = side_of(s, 0, "transBatchA", "transA"), b = side_of(s, right, "transBatchB", "transB");
    Shape y = output_shape(s, 0);
    // A 1-D factor has no rows if it is on the left, and no columns if it is on the right.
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

void loops_of_product(LoopNest *nest, Site *s) {
    multiply(nest, s, 1);
}

void loops_of_quantized_product(LoopNest *nest, Site *s) {
    multiply(nest, s, 3);
}

static const OpDef rows[] = {
    {"Gemm", .loops = loops_of_product},
    {"MatMul", .loops = loops_of_product},
    {"MatMulInteger", .loops = loops_of_product},
    {"QLinearMatMul", .loops = loops_of_quantized_product},
};

const Family linear_loops = FAMILY(ONNX_DOMAIN, rows);
