// Sampling at the points of a grid, and making such a grid.
#include "mapping/ops/sample.h"

#include "mapping/ops/window.h"

void infer_grid_sample(Site *s) {
    bool only_images = s->version < 20;
    attr_choice(s, "mode", only_images ? "bilinear nearest bicubic" : "linear nearest cubic");
    attr_choice(s, "padding_mode", "zeros border reflection");
    bool volumes = only_images && input_shape(s, 0).rank == 5 && same_text(s->op->signature->domain, ONNX_DOMAIN);
    if (volumes)
        expect_opset(s, 20, "an input of rank 5");
    Shape x = only_images && !volumes ? input_of_rank(s, 0, 4) : input_of_ranks(s, 0, 3, MAX_RANK);
    Shape grid = x.ranked ? input_of_rank(s, 1, x.rank) : input_of_ranks(s, 1, 3, MAX_RANK);
    if (!grid.ranked)
        return;
    Dim batch = expect_dim(s, 1, 0, shape_dim(x, 0), "the batch of X");
    expect_dim(s, 1, -1, dim_of(grid.rank - 2), "the count of spatial axes");
    set_output_shape(
        s, 0, shape_concat(s->arena, SHAPE(s->arena, batch, shape_dim(x, 1)), shape_slice(grid, 1, grid.rank - 1)));
}

static void infer_affine_grid(Site *s) {
    Shape theta = input_of_rank(s, 0, 3), size = listed_sizes(s, 1, 0);
    if (!size.ranked && (dim_is(theta.dims[1], 2) || dim_is(theta.dims[1], 3)))
        size = shape_of_rank(s->arena, (size_t)theta.dims[1].value + 2);
    if (!size.ranked)
        return;
    if (size.rank != 4 && size.rank != 5) {
        fail_input(s, 1, RULE_SHAPE_OPERAND, "list N, C, H, W, or N, C, D, H, W",
                   "AffineGrid needs 4 or 5 sizes, but has %s", input_label(s, 1));
        return;
    }
    Dim axes = dim_of(size.rank - 2);
    theta = expect_shape(s, 0, SHAPE(s->arena, size.dims[0], axes, dim_plus(axes, 1)), "'size'");
    Shape points = shape_concat(s->arena, shape_slice(theta, 0, 1), shape_slice(size, 2, size.rank));
    set_output_shape(s, 0, shape_concat(s->arena, points, SHAPE(s->arena, axes)));
}

static const OpDef rows[] = {
    {"AffineGrid", PURE, .infer = infer_affine_grid, .torch = "torch.nn.functional.affine_grid"},
    {"GridSample", PURE | SAME_RANK, .can = NEED_CONTIGUOUS, .infer = infer_grid_sample,
     .torch = "torch.nn.functional.grid_sample"},
};

const Family sample_ops = FAMILY(ONNX_DOMAIN, rows);
