// Pools: one value for each window of each channel.
#include "mapping/ops/pool.h"

#include "mapping/ops/window.h"

static void expect_norm_order(Site *s) {
    const Attribute *order = attr(s, "p");
    if (order && order->type == ATTRIBUTE_INT)
        positive_attr(s, "p");
}

void infer_pool(Site *s) {
    attr_in_range(s, "storage_order", 0, 1);
    expect_norm_order(s);
    Window w = read_window(s);
    Shape result = window_result(s, &w, w.channels);
    set_output_shape(s, 0, result);
    set_output_shape(s, 1, result);
}

void infer_global_pool(Site *s) {
    expect_norm_order(s);
    Shape shape = input_of_ranks(s, 0, 3, MAX_RANK);
    int first = attr_int(s, "channels_last") ? 1 : 2;
    for (int axis = 0; axis < shape.rank - 2; axis++)
        shape = shape_with(s->arena, shape, first + axis, dim_of(1));
    set_output_shape(s, 0, shape);
}

static void infer_max_unpool(Site *s) {
    expect_shape(s, 1, input_shape(s, 0), "X");
    infer_pool(s);
}

#define POOL PURE | SAME_RANK, .can = NEED_CONTIGUOUS

static const OpDef rows[] = {
    {"AveragePool", POOL, .infer = infer_pool, .torch = "torch.nn.AvgPool2d"},
    {"GlobalAveragePool", POOL, .infer = infer_global_pool, .torch = "torch.nn.AdaptiveAvgPool2d"},
    {"GlobalLpPool", POOL, .infer = infer_global_pool, .torch = "torch.linalg.vector_norm",
     .call = "torch.linalg.vector_norm(x0, $p, tuple(range(2, x0.dim())), keepdim=True)"},
    {"GlobalMaxPool", POOL, .infer = infer_global_pool, .torch = "torch.nn.AdaptiveMaxPool2d"},
    {"LpPool", POOL, .infer = infer_pool, .torch = "torch.nn.LPPool2d"},
    {"MaxPool", POOL, .infer = infer_pool, .torch = "torch.nn.MaxPool2d"},
    {"MaxUnpool", PURE, .can = NEED_CONTIGUOUS, .infer = infer_max_unpool, .torch = "torch.nn.MaxUnpool2d"},
};

const Family pool_ops = FAMILY(ONNX_DOMAIN, rows);
