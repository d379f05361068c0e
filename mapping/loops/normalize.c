// The loop nest of batch normalization.
#include "onnx/analyze/loops.h"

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
    {"BatchNormalization", .loops = loops_of_batch_normalization},
};

const Family normalize_loops = FAMILY(ONNX_DOMAIN, rows);
