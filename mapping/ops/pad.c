// Padding tensors, and cropping them about their centre.
#include "mapping/ops/movement.h"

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

// The data's elements, then the value to pad with.
static bool data_and_filler(Site *s, Contents *source) {
    if (has_input(s, 2))
        return carried_inputs(s, (const size_t[]){0, 2}, 2, source);
    if (!carried_input(s, 0, source))
        return false;
    size_t count = source->count++;
    float value = attr_float(s, "value");
    if (source->dims) {
        Dim *dims = memcpy(NEW_ARRAY(s->arena, Dim, count + 1), source->dims, count * sizeof *dims);
        dims[count] = value == 0 ? dim_of(0) : UNKNOWN_DIM;
        source->dims = dims;
    } else {
        double *reals = memcpy(NEW_ARRAY(s->arena, double, count + 1), source->reals, count * sizeof *reals);
        reals[count] = value;
        source->reals = reals;
    }
    return true;
}

static void fold_pad(Site *s) {
    Shape x = input_shape(s, 0), result = output_shape(s, 0);
    Dim before[MAX_RANK], after[MAX_RANK];
    Contents source;
    if (!attr_is(s, "mode", "constant") || !carried_count(x) || !data_and_filler(s, &source) ||
        !read_pads(s, x.rank, before, after))
        return;
    int64_t positions[MAX_CARRIED_ELEMENTS] = {0}, filler = (int64_t)carried_count(x);
    for (size_t i = 0, count = carried_count(result); i < count; i++)
        for (int axis = 0; axis < x.rank && positions[i] != filler; axis++) {
            Dim at = dim_sub(dim_of(coordinate_of(result, i, axis)), before[axis]);
            if (!dim_is_constant(at))
                return;
            bool inside = at.value >= 0 && at.value < x.dims[axis].value;
            positions[i] = inside ? positions[i] + at.value * stride_of(x, axis) : filler;
        }
    carry_picked(s, 0, source, positions);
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
