// Resize and Upsample.
#include "mapping/ops/demands.h"
#include "mapping/ops/resampling.h"
#include "mapping/ops/window.h"

#include <math.h>

static Dim dim_of_whole(float size) {
    return size >= 0 && size < 0x1p62f ? dim_of((int64_t)size) : UNKNOWN_DIM;
}

// Runtimes multiply in float, then round down.
static Dim scaled_size(Dim size, float scale) {
    if (scale == 1)
        return size;
    if (dim_is_constant(size))
        return dim_of_whole((float)size.value * scale);
    for (int denominator = 1; denominator <= MAX_SCALE_DENOMINATOR; denominator++) {
        double numerator = round((double)scale * denominator), fraction = numerator / denominator;
        // A scale further below its fraction can leave a product just short of a whole number.
        if (numerator <= MAX_SCALE_NUMERATOR && (float)fraction == scale && fraction - scale < fraction * 0x1p-25)
            return dim_div(dim_times(size, (int64_t)numerator), dim_of(denominator));
    }
    return UNKNOWN_DIM;
}

static Dim scale_axis(Site *s, Dim size, double scale) {
    bool only_up = same_text(s->node->op_type, "Upsample");
    if (scale > 0 && scale < 0x1p62 && (scale >= 1 || !only_up))
        return scaled_size(size, (float)scale);
    fail(s, has_input(s, 1) || has_input(s, 2) ? RULE_SHAPE_OPERAND : RULE_ATTRIBUTE_VALUE,
         only_up ? "use scales of 1 or more; Resize can also shrink" : "use finite scales above 0",
         "%s cannot scale by %g", s->node->op_type, scale);
    return UNKNOWN_DIM;
}

static Shape resize_by_scales(Site *s, Shape x, const Resampling *r) {
    for (size_t i = 0; i < r->axes.count; i++) {
        int axis = (int)r->axes.items[i];
        x = shape_with(s->arena, x, axis,
                       r->scales[i].known ? scale_axis(s, x.dims[axis], r->scales[i].value) : UNKNOWN_DIM);
    }
    return x;
}

// The one scale that fits all axes within their sizes, or around them. NaN unless all are known.
static float common_scale(Shape x, Ints axes, Shape sizes, bool within) {
    float common = NAN;
    for (size_t i = 0; i < axes.count; i++) {
        Dim from = x.dims[axes.items[i]], to = shape_dim(sizes, (int64_t)i);
        if (!dim_is_constant(from) || !dim_is_constant(to) || !from.value)
            return NAN;
        float scale = (float)to.value / (float)from.value;
        common = within ? fminf(common, scale) : fmaxf(common, scale);
    }
    return common;
}

static Shape resize_to_sizes(Site *s, Shape x, const Resampling *r) {
    Shape sizes = listed_sizes(s, r->list, 0);
    Ints axes = r->axes;
    bool keeps_ratio = axes.count > 1 && r->fit != STRETCH;
    float scale = common_scale(x, axes, sizes, r->fit == NOT_LARGER);
    for (size_t i = 0; i < axes.count; i++) {
        int axis = (int)axes.items[i];
        x = shape_with(s->arena, x, axis,
                       keeps_ratio ? dim_of_whole(roundf(scale * (float)x.dims[axis].value))
                                   : shape_dim(sizes, (int64_t)i));
    }
    return x;
}

static void expect_roi(Site *s, const Resampling *r) {
    if (r->coordinates != TF_CROP_AND_RESIZE)
        return;
    if (!r->roi)
        fail(s, RULE_OPERATOR_INPUTS, "give it 'roi', or choose another coordinate_transformation_mode",
             "Resize has no region to crop with tf_crop_and_resize");
    expect_shape(s, 1, SHAPE(s->arena, dim_of(2 * (int64_t)r->axes.count)), "a start and an end for each resized axis");
}

// From opset 13 on, a runtime takes scales beside sizes only if it can tell on loading that they are empty.
static void expect_scales_left_out(Site *s) {
    size_t scales = input_named(s, "scales");
    const Value *value = value_at(s->node->inputs, scales);
    if (s->version >= 13 && has_input(s, scales) && value->graph == s->node->graph && value->origin == FROM_NODE &&
        !is_literal(s, scales))
        fail_input(s, scales, RULE_OPERATOR_INPUTS, "give the scales an empty name",
                   "Resize has sizes, and also %s, which counts as given unless it is an empty constant",
                   input_label(s, scales));
}

static void expect_one_list(Site *s, const Resampling *r) {
    if (r->has_scales == r->has_sizes && r->has_scales != MAYBE)
        fail(s, RULE_OPERATOR_INPUTS,
             r->has_scales || s->version < 11
                 ? "give it one of the two, and leave the other out or empty"
                 : "the inputs are X, roi, scales and sizes; give an empty name to those that you skip",
             "%s has %s", s->node->op_type, r->has_scales ? "both scales and sizes" : "neither scales nor sizes");
    if (r->has_sizes == YES)
        expect_scales_left_out(s);
}

static void infer_resize(Site *s) {
    Resampling r = resampling_without_axes(s);
    expect_one_list(s, &r);
    Dim length = input_of_rank(s, r.list, 1).dims[0];
    Shape x = input_shape(s, 0);
    if (!x.ranked && dim_is_constant(length) && !has_attr(s, "axes"))
        x = shape_of_rank(s->arena, (size_t)length.value);
    if (!x.ranked)
        return;
    add_resampled_axes(s, &r, x.rank);
    expect_roi(s, &r);
    if (!either_list_may_be_empty(&r))
        expect_dim(s, r.list, 0, dim_of((int64_t)r.axes.count), "the count of resized axes");
    set_output_shape(s, 0, r.by_sizes ? resize_to_sizes(s, x, &r) : resize_by_scales(s, x, &r));
}

static void infer_upsample_of_image(Site *s) {
    Resampling r = resampling_without_axes(s);
    Shape x = input_of_rank(s, 0, 4);
    add_resampled_axes(s, &r, x.rank);
    set_output_shape(s, 0, resize_by_scales(s, x, &r));
}

static void infer_upsample_by_attribute(Site *s) {
    Resampling r = resampling_without_axes(s);
    size_t count = attr_floats(s, "scales").count;
    Shape x = input_shape(s, 0).ranked ? input_shape(s, 0) : shape_of_rank(s->arena, count);
    if (x.ranked && count != (size_t)x.rank)
        fail(s, RULE_ATTRIBUTE_VALUE, "give one scale for each axis, with 1 for the batch and the channels",
             "Upsample has %s for %s", counted(s->arena, count, "scale"), input_label(s, 0));
    add_resampled_axes(s, &r, x.rank);
    set_output_shape(s, 0, resize_by_scales(s, x, &r));
}

static const OpDef rows[] = {
    {"Resize", PURE, .can = NEED_CONTIGUOUS, .infer = infer_resize, .torch = "torch.nn.functional.interpolate"},
    {"Upsample", PURE, .can = NEED_CONTIGUOUS, .infer = infer_upsample_of_image, .successor = "Resize",
     .torch = "torch.nn.Upsample"},
    {"Upsample", .since = 7, .infer = infer_upsample_by_attribute},
    {"Upsample", .since = 9, .infer = infer_resize},
};

const Family resize_ops = FAMILY(ONNX_DOMAIN, rows);
