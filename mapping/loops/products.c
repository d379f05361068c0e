// The loop nests of matrix products.
#include "onnx/analyze/loops.h"

static void loops_of_gemm(LoopNest *nest, Site *s) {
    bool turn_a = attr_int(s, "transA"), turn_b = attr_int(s, "transB");
    nest->role = "matmul";
    nest->multiplies = true;
    LoopSet row = add_loop(nest, LOOP_PARALLEL, shape_dim(output_shape(s, 0), 0));
    LoopSet column = add_loop(nest, LOOP_PARALLEL, shape_dim(output_shape(s, 0), 1));
    LoopSet inner = add_loop(nest, LOOP_REDUCTION, shape_dim(input_shape(s, 0), !turn_a));
    access_input(nest, s, 0, (LoopSet[]){turn_a ? inner : row, turn_a ? row : inner}, 2);
    access_input(nest, s, 1, (LoopSet[]){turn_b ? column : inner, turn_b ? inner : column}, 2);
    access_broadcast_input(nest, s, 2, (LoopSet[]){row, column}, 2);
    access_output(nest, s, 0, (LoopSet[]){row, column}, 2);
}

static const OpDef rows[] = {
    {"Gemm", .loops = loops_of_gemm},
};

const Family products_loops = FAMILY(ONNX_DOMAIN, rows);
