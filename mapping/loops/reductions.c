// The loop nests of reductions, global pools and batch normalization: one loop for each axis of the data.
#include "onnx/analyze/loops.h"

// `reduced` has a bit for each axis.
static void reduce(LoopNest *nest, Site *s, uint64_t reduced) {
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

static uint64_t axis_bit(LoopNest *nest, Site *s, int64_t axis) {
    int rank = input_shape(s, 0).rank;
    nest->incomplete |= axis < -rank || axis >= rank;
    return nest->incomplete ? 0 : (uint64_t)1 << (axis < 0 ? axis + rank : axis);
}

static void loops_of_reduce(LoopNest *nest, Site *s) {
    nest->role = "reduce";
    Ints axes = {0};
    if (setting_ints(s, "axes", &axes) == DYNAMIC && !dim_is(shape_elements(input_shape(s, 1)), 0))
        return;
    uint64_t reduced = axes.count || attr_int(s, "noop_with_empty_axes") ? 0 : UINT64_MAX;
    EACH (axis, axes)
        reduced |= axis_bit(nest, s, *axis);
    reduce(nest, s, reduced);
}

static void loops_of_arg_extreme(LoopNest *nest, Site *s) {
    nest->role = "reduce";
    reduce(nest, s, axis_bit(nest, s, attr_int(s, "axis")));
}

static void loops_of_global_pool(LoopNest *nest, Site *s) {
    nest->role = "pool";
    uint64_t channels = axis_bit(nest, s, attr_int(s, "channels_last") ? -1 : 1);
    reduce(nest, s, ~(channels | 1));
}

static bool is_training(const Site *s) {
    for (size_t i = 1; i < output_count(s); i++)
        if (has_output(s, i))
            return true;
    return attr_int(s, "training_mode") || !attr_int_or(s, "is_test", 1);
}

static void loops_of_batch_normalization(LoopNest *nest, Site *s) {
    nest->role = "batchnorm";
    if (is_training(s))
        return;
    Shape x = input_shape(s, 0);
    LoopSet loops[MAX_RANK] = {0};
    add_parallel_loops(nest, x, loops);
    access_input(nest, s, 0, loops, x.rank);
    // The statistics are a list over the channels, or with spatial=0 may have all the axes of a sample.
    for (size_t i = 1; i < input_count(s); i++)
        if (input_shape(s, i).rank > 1)
            access_broadcast_input(nest, s, i, loops, x.rank);
        else
            access_input(nest, s, i, &loops[1], 1);
    access_output(nest, s, 0, loops, x.rank);
}

static const OpDef rows[] = {
    {"ArgMax", .loops = loops_of_arg_extreme},
    {"ArgMin", .loops = loops_of_arg_extreme},
    {"BatchNormalization", .loops = loops_of_batch_normalization},
    {"GlobalAveragePool", .loops = loops_of_global_pool},
    {"GlobalLpPool", .loops = loops_of_global_pool},
    {"GlobalMaxPool", .loops = loops_of_global_pool},
    {"ReduceL1", .loops = loops_of_reduce},
    {"ReduceL2", .loops = loops_of_reduce},
    {"ReduceLogSum", .loops = loops_of_reduce},
    {"ReduceLogSumExp", .loops = loops_of_reduce},
    {"ReduceMax", .loops = loops_of_reduce},
    {"ReduceMean", .loops = loops_of_reduce},
    {"ReduceMin", .loops = loops_of_reduce},
    {"ReduceProd", .loops = loops_of_reduce},
    {"ReduceSum", .loops = loops_of_reduce},
    {"ReduceSumSquare", .loops = loops_of_reduce},

    {"QLinearGlobalAveragePool", .domain = MICROSOFT_DOMAIN, .loops = loops_of_global_pool},
    {"QLinearReduceMean", .domain = MICROSOFT_DOMAIN, .loops = loops_of_reduce},
    {"ReduceSumInteger", .domain = MICROSOFT_DOMAIN, .loops = loops_of_reduce},
};

const Family reductions_loops = FAMILY(ONNX_DOMAIN, rows);
