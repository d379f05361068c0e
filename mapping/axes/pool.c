// Pools that were made for one size.
#include "mapping/axes/apart.h"

// Exporters write an adaptive pool so, and its window would have to grow with the axis.
static Value *refuse_whole_window(Builder *b, Site *s) {
    Ints kernel = attr_ints(s, "kernel_shape");
    for (size_t i = 0; i < kernel.count; i++) {
        Dim size = shape_dim(input_shape(s, 0), (int64_t)i + 2);
        Dim old_result = shape_dim(old_shape(b, s->node->outputs.items[0]), (int64_t)i + 2);
        if (is_followed(b, size) && kernel.items[i] > 1 && dim_is(old_size(b, size), kernel.items[i]) &&
            dim_is(old_result, 1))
            return refuse(b, "it has a window as long as that axis, which may be meant to cover it at any size");
    }
    return NULL;
}

static const OpDef rows[] = {
    {"AveragePool", AXES(.follow = refuse_whole_window)},
    {"LpPool", AXES(.follow = refuse_whole_window)},
    {"MaxPool", AXES(.follow = refuse_whole_window)},
};

const Family pool_axes = FAMILY(ONNX_DOMAIN, rows);
