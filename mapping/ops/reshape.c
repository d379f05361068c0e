// Reading a shape, and laying the same elements out in another.
#include "mapping/ops/extremes.h"
#include "mapping/ops/movement.h"
#include "mapping/ops/target_shape.h"
#include "onnx/evaluate/fold.h"

#include <inttypes.h>

static int clamped_axis(int64_t axis, int rank) {
    axis += axis < 0 ? rank : 0;
    return axis < 0 ? 0 : axis > rank ? rank : (int)axis;
}

static Shape sizes_asked_for(const Site *s) {
    Shape x = input_shape(s, 0);
    return shape_slice(x, clamped_axis(attr_int(s, "start"), x.rank),
                       clamped_axis(attr_int_or(s, "end", x.rank), x.rank));
}

static void infer_shape(Site *s) {
    Shape sizes = sizes_asked_for(s);
    set_output_shape(s, 0, SHAPE(s->arena, sizes.ranked ? dim_of(sizes.rank) : UNKNOWN_DIM));
}

static bool fold_shape(Fold *f, Site *s) {
    Shape sizes = sizes_asked_for(s);
    for (size_t i = 0; i < f->count; i++)
        put(f, i, whole_number(shape_dim(sizes, (int64_t)i)));
    return true;
}

static void infer_size(Site *s) {
    set_output_shape(s, 0, SCALAR_SHAPE);
}

static bool fold_size(Fold *f, Site *s) {
    put(f, 0, whole_number(shape_elements(input_shape(s, 0))));
    return true;
}

static void infer_flatten(Site *s) {
    Shape x = input_shape(s, 0);
    int64_t axis = attr_int(s, "axis"), lowest = s->version < 11 ? 0 : -x.rank;
    if (x.ranked && (axis < lowest || axis > x.rank))
        fail(s, RULE_SHAPE_AXIS, text(s->arena, "use an axis from %" PRId64 " to %d", lowest, x.rank),
             "Flatten has the axis %" PRId64 ", which is out of range for %s", axis, input_label(s, 0));
    int cut = clamped_axis(axis, x.rank);
    set_output_shape(s, 0,
                     SHAPE(s->arena, axis ? shape_elements(shape_slice(x, 0, cut)) : dim_of(1),
                           shape_elements(shape_slice(x, cut, x.rank))));
}

static Shape without_ones(Site *s, Shape x) {
    Dim kept[MAX_RANK];
    size_t rank = 0;
    for (int axis = 0; axis < x.rank; axis++) {
        Truth is_one = dim_compare(x.dims[axis], EQUAL, dim_of(1));
        if (is_one == MAYBE)
            return UNKNOWN_SHAPE;
        if (is_one == NO)
            kept[rank++] = x.dims[axis];
    }
    return shape_of(s->arena, kept, rank);
}

static Shape without_axes(Site *s, Shape x, Ints axes) {
    bool removed[MAX_RANK] = {0};
    EACH (axis, axes)
        removed[checked_axis(s, *axis, x.rank)] = true;
    Dim kept[MAX_RANK];
    size_t rank = 0;
    for (int axis = 0; axis < x.rank; axis++)
        if (!removed[axis])
            kept[rank++] = x.dims[axis];
        else if (!demand(s, x.dims[axis], EQUAL, dim_of(1)))
            fail_input(s, 0, RULE_SHAPE_MISMATCH, "name only axes of size 1, or Gather one element of that axis",
                       "Squeeze cannot remove axis %d of %s, whose size is %s", axis, input_label(s, 0),
                       dim_text(s->arena, x.dims[axis]));
    return shape_of(s->arena, kept, rank);
}

static void infer_squeeze(Site *s) {
    Shape x = input_shape(s, 0);
    Ints axes;
    Dims open;
    Presence presence = setting_ints(s, "axes", &axes);
    expect_list(s, 1);
    if (!x.ranked)
        return;
    if (presence == DYNAMIC) {
        if (input_dims(s, 1, &open) && open.count <= (size_t)x.rank)
            set_output_shape(s, 0, shape_of_rank(s->arena, (size_t)x.rank - open.count));
    } else if (axes.count) {
        set_output_shape(s, 0, without_axes(s, x, axes));
    } else {
        // Runtimes differ on whether an empty list removes every 1 or none.
        Shape squeezed = without_ones(s, x);
        set_output_shape(s, 0, presence == ABSENT || squeezed.rank == x.rank ? squeezed : UNKNOWN_SHAPE);
    }
}

static void infer_unsqueeze(Site *s) {
    Shape x = input_shape(s, 0);
    Dims added;
    Ints axes;
    expect_list(s, 1);
    if (!x.ranked || setting_dims(s, "axes", &added) != KNOWN || added.count > (size_t)(MAX_RANK - x.rank))
        return;
    int rank = x.rank + (int)added.count;
    set_output_shape(s, 0, shape_of_rank(s->arena, (size_t)rank));
    if (setting_ints(s, "axes", &axes) != KNOWN)
        return;
    bool is_new[MAX_RANK] = {0};
    axes = checked_axes(s, axes, rank);
    EACH (axis, axes)
        is_new[*axis] = true;
    Dim dims[MAX_RANK];
    for (int axis = 0, next = 0; axis < rank; axis++)
        dims[axis] = is_new[axis] ? dim_of(1) : shape_dim(x, next++);
    set_output_shape(s, 0, shape_of(s->arena, dims, (size_t)rank));
}

static bool is_permutation(Ints perm, int rank) {
    bool seen[MAX_RANK] = {0};
    EACH (axis, perm) {
        if (*axis < 0 || *axis >= rank || seen[*axis])
            return false;
        seen[*axis] = true;
    }
    return perm.count == (size_t)rank;
}

static void infer_transpose(Site *s) {
    Ints perm = attr_ints(s, "perm");
    Shape x = input_shape(s, 0);
    if (!x.ranked && perm.count)
        x = shape_of_rank(s->arena, perm.count);
    if (!x.ranked)
        return;
    if (perm.count && !is_permutation(perm, x.rank)) {
        fail(s, RULE_SHAPE_AXIS,
             x.rank ? text(s->arena, "list each axis from 0 to %d once", x.rank - 1) : "remove 'perm' for a scalar",
             "Transpose has perm=%s, which is no order of the axes of %s", ints_text(s->arena, perm),
             input_label(s, 0));
        return;
    }
    Dim dims[MAX_RANK];
    for (int axis = 0; axis < x.rank; axis++)
        dims[axis] = x.dims[transposed_axis(perm, axis, x.rank)];
    set_output_shape(s, 0, shape_of(s->arena, dims, (size_t)x.rank));
    keep_extremes(s);
}

static bool fold_transpose(Fold *f, Site *s) {
    Walk walks[MAX_RANK];
    for (int axis = 0; axis < f->shape.rank; axis++)
        walks[axis] = (Walk){transposed_axis(attr_ints(s, "perm"), axis, f->shape.rank), 0, 1};
    return knows(f, 0) && walk(f, walks);
}

static void infer_expand(Site *s) {
    Dims sizes;
    expect_list(s, 1);
    if (!input_dims(s, 1, &sizes))
        return;
    expect_no_negative(s, "shape", sizes);
    set_output_shape(s, 0, broadcast_shapes(s, input_shape(s, 0), shape_of(s->arena, sizes.items, sizes.count), 1));
    keep_extremes(s);
}

static bool fold_repeats(Fold *f, Site *s) {
    (void)s;
    Walk walks[MAX_RANK];
    return knows(f, 0) && walk(f, straight_walks(f, walks));
}

// At opset 1 the count and the axis are tensors of the data's own type.
static void infer_tile_of_one_axis(Site *s) {
    Shape x = input_shape(s, 0);
    double tiles, axis;
    expect_scalar(s, 1);
    expect_scalar(s, 2);
    if (!x.ranked)
        return;
    set_output_shape(s, 0, shape_of_rank(s->arena, (size_t)x.rank));
    if (!input_real(s, 2, &axis) || !(axis > INT32_MIN && axis < INT32_MAX))
        return;
    int tiled = checked_axis(s, (int64_t)axis, x.rank);
    bool known = input_real(s, 1, &tiles) && tiles > INT32_MIN && tiles < INT32_MAX;
    Dim size = known ? dim_times(shape_dim(x, tiled), (int64_t)tiles) : UNKNOWN_DIM;
    set_output_shape(s, 0, shape_with(s->arena, x, tiled, size));
}

static void infer_tile(Site *s) {
    Shape x = input_shape(s, 0);
    Dims listed;
    if (!x.ranked && input_dims(s, 1, &listed))
        x = shape_of_rank(s->arena, listed.count);
    if (!x.ranked)
        return;
    const Dim *repeats = list_for_each(s, "repeats", (size_t)x.rank, "axis of its input", UNKNOWN_DIM);
    expect_no_negative(s, "repeats", (Dims){repeats, (size_t)x.rank});
    Dim dims[MAX_RANK];
    for (int axis = 0; axis < x.rank; axis++)
        dims[axis] = dim_mul(x.dims[axis], repeats[axis]);
    set_output_shape(s, 0, shape_of(s->arena, dims, (size_t)x.rank));
    keep_extremes(s);
}

static Dim block_size(Site *s) {
    return dim_of(attr_in_range(s, "blocksize", 1, INT32_MAX));
}

static void infer_depth_to_space(Site *s) {
    Shape x = input_of_rank(s, 0, 4);
    Dim block = block_size(s);
    attr_choice(s, "mode", "DCR CRD");
    Dim depth = divide_exactly(s, "the channel count", x.dims[1], dim_mul(block, block));
    set_output_shape(s, 0, SHAPE(s->arena, x.dims[0], depth, dim_mul(x.dims[2], block), dim_mul(x.dims[3], block)));
}

static void infer_space_to_depth(Site *s) {
    Shape x = input_of_rank(s, 0, 4);
    Dim block = block_size(s);
    Dim height = divide_exactly(s, "the height", x.dims[2], block);
    Dim width = divide_exactly(s, "the width", x.dims[3], block);
    set_output_shape(s, 0, SHAPE(s->arena, x.dims[0], dim_mul(x.dims[1], dim_mul(block, block)), height, width));
}

static const OpDef rows[] = {
    {"DepthToSpace", PURE | SAME_RANK, .can = NEED_CONTIGUOUS, .infer = infer_depth_to_space,
     .torch = "torch.nn.PixelShuffle", .note = "PixelShuffle orders the channels as mode CRD does."},
    {"Expand", PURE | STRIDED_VIEW, .can = BROADCAST_INSIDE, .infer = infer_expand, .fold = fold_repeats,
     .torch = "torch.Tensor.expand"},
    {"Flatten", PURE | VIEW, .can = RUN_IN_PLACE | NEED_CONTIGUOUS, .infer = infer_flatten, .torch = "torch.flatten"},
    {"Reshape", PURE | VIEW, .can = RUN_IN_PLACE | NEED_CONTIGUOUS, .infer = infer_reshape, .torch = "torch.reshape"},
    {"Shape", PURE | READS_ONLY_SHAPE, .infer = infer_shape, .fold = fold_shape, .torch = "torch.Tensor.size"},
    {"Size", PURE | READS_ONLY_SHAPE, .infer = infer_size, .fold = fold_size, .torch = "torch.numel",
     .call = "torch.tensor(x0.numel(), device=x0.device)"},
    {"SpaceToDepth", PURE | SAME_RANK, .can = NEED_CONTIGUOUS, .infer = infer_space_to_depth,
     .torch = "torch.nn.PixelUnshuffle", .note = "PixelUnshuffle gives the channels in another order.",
     .call =
         "x0.unflatten(3, (-1, $blocksize)).unflatten(2, (-1, $blocksize)).permute(0, 3, 5, 1, 2, 4).flatten(1, 3)"},
    {"Squeeze", PURE | VIEW, .can = RUN_IN_PLACE, .infer = infer_squeeze, .torch = "torch.squeeze"},
    {"Tile", PURE, .infer = infer_tile_of_one_axis, .fold = fold_repeats, .torch = "torch.tile"},
    {"Tile", .since = 6, .infer = infer_tile},
    {"Transpose", PURE | SAME_RANK | STRIDED_VIEW, .infer = infer_transpose, .fold = fold_transpose,
     .torch = "torch.permute"},
    {"Unsqueeze", PURE | VIEW, .can = RUN_IN_PLACE, .infer = infer_unsqueeze, .torch = "torch.unsqueeze"},
};

const Family reshape_ops = FAMILY(ONNX_DOMAIN, rows);
