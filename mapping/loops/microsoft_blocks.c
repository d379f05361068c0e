// The loop nest of ONNX Runtime's products with weights packed in blocks.
#include "mapping/loops/counts.h"
#include "mapping/loops/linear.h"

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

static const OpDef rows[] = {
    {"MatMulBnb4", .loops = loops_of_packed_product},
    {"MatMulFpQ4", .macs = uncounted},
    {"MatMulNBits", .loops = loops_of_packed_product},
};

const Family microsoft_blocks_loops = FAMILY(MICROSOFT_DOMAIN, rows);
