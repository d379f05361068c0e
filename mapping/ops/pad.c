// Padding tensors, and cropping them about their centre.
#include "mapping/ops/movement.h"
#include "onnx/evaluate/fold.h"

// What goes before and after each axis. False if the axes are not known, or after a fault.
static bool read_pads(Site *s, int rank, Dim *before, Dim *after) {
    Ints axes;
    if (!chosen_axes(s, rank, (size_t)rank, &axes))
        return false;
    const Dim *pads =
        list_for_each(s, s->version < 2 ? "paddings" : "pads", 2 * axes.count, "end of a padded axis", UNKNOWN_DIM);
    for (int axis = 0; axis < rank; axis++)
        before[axis] = after[axis] = dim_of(0);
    for (size_t i = 0; i < axes.count; i++) {
        before[axes.items[i]] = pads[i];
        after[axes.items[i]] = pads[axes.count + i];
    }
    return !s->failed;
}

static Dim padded_size(Site *s, int axis, Dim size, Dim before, Dim after) {
    Dim padded = dim_add(size, dim_add(before, after));
    if (!demand(s, padded, AT_LEAST, dim_of(0)))
        fail(s, RULE_SHAPE_OPERAND, "negative pads remove elements; remove no more than the axis has",
             "Pad cannot pad axis %d of %s by %s and %s", axis, input_label(s, 0), dim_text(s->arena, before),
             dim_text(s->arena, after));
    if (!attr_is(s, "mode", "constant") && dim_proves(padded, GREATER, size) && !demand(s, size, AT_LEAST, dim_of(1)))
        fail(s, RULE_SHAPE_OPERAND, "use mode=\"constant\"", "Pad has no element to repeat on axis %d of %s", axis,
             input_label(s, 0));
    // The specification lets a reflection run past the far end, so that is no fault; but runtimes refuse it.
    if (attr_is(s, "mode", "reflect") && dim_proves(dim_max(before, after), GREATER, dim_of(0)) &&
        !demand(s, size, GREATER, dim_max(before, after)))
        warn(s, RULE_SHAPE_UNPORTABLE, "pad by less than the axis has, or in several steps",
             "Pad reflects %s elements on axis %d of %s, which has too few", dim_text(s->arena, dim_max(before, after)),
             axis, input_label(s, 0));
    return padded;
}

static void infer_pad(Site *s) {
    Shape x = input_shape(s, 0);
    attr_choice(s, "mode", "constant reflect edge wrap@19");
    expect_scalar(s, 2);
    Dim before[MAX_RANK], after[MAX_RANK], dims[MAX_RANK];
    if (!x.ranked || !read_pads(s, x.rank, before, after)) {
        keep_rank_only(s);
        return;
    }
    for (int axis = 0; axis < x.rank; axis++)
        dims[axis] = padded_size(s, axis, x.dims[axis], before[axis], after[axis]);
    set_output_shape(s, 0, shape_of(s->arena, dims, (size_t)x.rank));
}

// Negative for a place in the padding.
static int64_t unpadded_position(Shape x, Shape result, const Dim *before, size_t padded) {
    int64_t position = 0;
    for (int axis = 0; axis < x.rank; axis++) {
        int64_t at = coordinate_of(result, padded, axis) - before[axis].value;
        if (at < 0 || at >= x.dims[axis].value)
            return -1;
        position += at * stride_of(x, axis);
    }
    return position;
}

static bool fold_pad(Fold *f, Site *s) {
    Shape x = input_shape(s, 0);
    Dim before[MAX_RANK], after[MAX_RANK];
    if (!attr_is(s, "mode", "constant") || !knows(f, 0) || !read_pads(s, x.rank, before, after))
        return false;
    for (int axis = 0; axis < x.rank; axis++)
        if (!dim_is_constant(before[axis]) || before[axis].value < -x.dims[axis].value)
            return false;
    for (size_t i = 0; i < f->count; i++) {
        int64_t position = unpadded_position(x, f->shape, before, i);
        if (position >= 0)
            pick(f, i, 0, position);
        else if (has_input(s, 2))
            pick(f, i, 2, 0);
        else
            put(f, i, real_number(attr_float(s, "value")));
    }
    return true;
}

static void infer_center_crop_pad(Site *s) {
    Shape x = input_shape(s, 0);
    Ints axes;
    if (!x.ranked || !chosen_axes(s, x.rank, (size_t)x.rank, &axes))
        return;
    const Dim *sizes = list_for_each(s, "shape", axes.count, "axis that it crops or pads", UNKNOWN_DIM);
    expect_no_negative(s, "shape", (Dims){sizes, axes.count});
    for (size_t i = 0; i < axes.count; i++)
        x = shape_with(s->arena, x, (int)axes.items[i], sizes[i]);
    set_output_shape(s, 0, x);
}

static const OpDef rows[] = {
    {"CenterCropPad", PURE, .infer = infer_center_crop_pad, .torch = "torchvision.transforms.CenterCrop"},
    {"Pad", PURE, .infer = infer_pad, .fold = fold_pad, .torch = "torch.nn.functional.pad"},
};

const Family pad_ops = FAMILY(ONNX_DOMAIN, rows);
