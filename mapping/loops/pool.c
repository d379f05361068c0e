// The loop nests of pools.
#include "mapping/loops/pool.h"

#include "mapping/loops/reduce.h"
#include "mapping/loops/window.h"

void loops_of_pool(LoopNest *nest, Site *s) {
    nest->role = "pool";
    Sliding loops;
    if (!slide_window(nest, s, &loops))
        return;
    LoopSet channel = add_loop(nest, LOOP_PARALLEL, loops.window.channels);
    read_laid_out(nest, s, 0, image_layout(&loops, channel, loops.reached));
    for (size_t i = 0; i < output_count(s); i++)
        write_laid_out(nest, s, i, image_layout(&loops, channel, loops.places));
}

void loops_of_global_pool(LoopNest *nest, Site *s) {
    nest->role = "pool";
    uint64_t channels = axis_bit(nest, s, attr_int(s, "channels_last") ? -1 : 1);
    reduce_over(nest, s, ~(channels | 1));
}

static const OpDef rows[] = {
    {"AveragePool", .loops = loops_of_pool},
    {"GlobalAveragePool", .loops = loops_of_global_pool},
    {"GlobalLpPool", .loops = loops_of_global_pool},
    {"GlobalMaxPool", .loops = loops_of_global_pool},
    {"LpPool", .loops = loops_of_pool},
    {"MaxPool", .loops = loops_of_pool},
};

const Family pool_loops = FAMILY(ONNX_DOMAIN, rows);
