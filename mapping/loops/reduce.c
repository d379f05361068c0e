// The loop nests of reductions: one loop for each axis of the data.
#include "mapping/loops/reduce.h"

void reduce_over(LoopNest *nest, Site *s, uint64_t reduced) {
    Shape data = input_shape(s, 0);
    LoopSet loops[MAX_RANK], result[MAX_RANK];
    int rank = 0;
    nest->incomplete |= !data.ranked;
    for (int axis = 0; axis < data.rank; axis++) {
        bool stays = !(reduced >> axis & 1);
        loops[axis] = add_loop(nest, stays ? LOOP_PARALLEL : LOOP_REDUCTION, data.dims[axis]);
        if (stays || attr_int_or(s, "keepdims", 1))
            result[rank++] = stays ? loops[axis] : 0;
    }
    access_input(nest, s, 0, loops, data.rank);
    access_output(nest, s, 0, result, rank);
}

uint64_t axis_bit(LoopNest *nest, Site *s, int64_t axis) {
    int rank = input_shape(s, 0).rank;
    nest->incomplete |= axis < -rank || axis >= rank;
    return nest->incomplete ? 0 : (uint64_t)1 << (axis < 0 ? axis + rank : axis);
}

void loops_of_reduce(LoopNest *nest, Site *s) {
    nest->role = "reduce";
    Ints axes = {0};
    if (setting_ints(s, "axes", &axes) == DYNAMIC && !dim_is(shape_elements(input_shape(s, 1)), 0))
        return;
    uint64_t reduced = axes.count || attr_int(s, "noop_with_empty_axes") ? 0 : UINT64_MAX;
    EACH (axis, axes)
        reduced |= axis_bit(nest, s, *axis);
    reduce_over(nest, s, reduced);
}

static void loops_of_arg_extreme(LoopNest *nest, Site *s) {
    nest->role = "reduce";
    reduce_over(nest, s, axis_bit(nest, s, attr_int(s, "axis")));
}

static const OpDef rows[] = {
    {"ArgMax", .loops = loops_of_arg_extreme},  {"ArgMin", .loops = loops_of_arg_extreme},
    {"ReduceL1", .loops = loops_of_reduce},     {"ReduceL2", .loops = loops_of_reduce},
    {"ReduceLogSum", .loops = loops_of_reduce}, {"ReduceLogSumExp", .loops = loops_of_reduce},
    {"ReduceMax", .loops = loops_of_reduce},    {"ReduceMean", .loops = loops_of_reduce},
    {"ReduceMin", .loops = loops_of_reduce},    {"ReduceProd", .loops = loops_of_reduce},
    {"ReduceSum", .loops = loops_of_reduce},    {"ReduceSumSquare", .loops = loops_of_reduce},
};

const Family reduce_loops = FAMILY(ONNX_DOMAIN, rows);
