// Resize and Upsample.
#include "mapping/ops/resize.h"

#include "mapping/ops/demands.h"
#include "mapping/ops/window.h"

#include <math.h>

// Fractions are tried up to these terms. They match float arithmetic while size * numerator is below 2^23.
enum { MAX_DENOMINATOR = 64, MAX_NUMERATOR = 1024 };

static Dim dim_of_whole(float size) {
    return size >= 0 && size < 0x1p62f ? dim_of((int64_t)size) : UNKNOWN_DIM;
}

// Runtimes multiply in float, then round down.
static Dim scaled_size(Dim size, float scale) {
    if (scale == 1)
        return size;
    if (dim_is_constant(size))
        return dim_of_whole((float)size.value * scale);
    for (int denominator = 1; denominator <= MAX_DENOMINATOR; denominator++) {
        double numerator = round((double)scale * denominator), fraction = numerator / denominator;
        // A scale further below its fraction can leave a product just short of a whole number.
        if (numerator <= MAX_NUMERATOR && (float)fraction == scale && fraction - scale < fraction * 0x1p-25)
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

bool scale_at(Site *s, size_t index, size_t position, double *scale) {
    Reals scales;
    if (input_reals(s, index, &scales) && position < scales.count) {
        *scale = scales.items[position];
        return true;
    }
    const Contents *contents = input_fact(s, index)->contents;
    if (!contents || !contents->dims || position >= contents->count || !dim_is_constant(contents->dims[position]))
        return false;
    *scale = (double)contents->dims[position].value / (double)(contents->denominator > 1 ? contents->denominator : 1);
    return true;
}

static Shape resize_by_scales(Site *s, Shape x, Ints axes, size_t index) {
    for (size_t i = 0; i < axes.count; i++) {
        double scale;
        int axis = (int)axes.items[i];
        x = shape_with(s->arena, x, axis,
                       scale_at(s, index, i, &scale) ? scale_axis(s, x.dims[axis], scale) : UNKNOWN_DIM);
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

static Shape resize_to_sizes(Site *s, Shape x, Ints axes, size_t index) {
    Shape sizes = listed_sizes(s, index, 0);
    bool within = attr_is(s, "keep_aspect_ratio_policy", "not_larger");
    bool keeps_ratio = axes.count > 1 && (within || attr_is(s, "keep_aspect_ratio_policy", "not_smaller"));
    float scale = common_scale(x, axes, sizes, within);
    for (size_t i = 0; i < axes.count; i++) {
        int axis = (int)axes.items[i];
        x = shape_with(s->arena, x, axis,
                       keeps_ratio ? dim_of_whole(roundf(scale * (float)x.dims[axis].value))
                                   : shape_dim(sizes, (int64_t)i));
    }
    return x;
}

Ints resized_axes(Site *s, int rank) {
    if (attr_ints(s, "axes").count)
        return checked_axes(s, attr_ints(s, "axes"), rank);
    int64_t *all = NEW_ARRAY(s->arena, int64_t, (size_t)rank);
    for (int axis = 0; axis < rank; axis++)
        all[axis] = axis;
    return (Ints){all, (size_t)rank};
}

Truth is_given(const Site *s, size_t index) {
    return has_input(s, index) ? dim_compare(shape_elements(input_shape(s, index)), GREATER, dim_of(0)) : NO;
}

static void expect_resize_modes(Site *s) {
    static const char *const transformation = "coordinate_transformation_mode";
    attr_choice(s, "mode", "nearest linear cubic@11");
    attr_choice(s, "nearest_mode", "round_prefer_floor round_prefer_ceil floor ceil");
    attr_choice(s, "keep_aspect_ratio_policy", "stretch not_larger not_smaller");
    if (s->version >= 13 && attr_is(s, transformation, "tf_half_pixel_for_nn"))
        warn(s, RULE_OPERATOR_DEPRECATED, "with nearest_mode=floor, use half_pixel and round_prefer_ceil instead",
             "Resize has no tf_half_pixel_for_nn from opset 13 on, though ONNX Runtime still runs it");
    else
        attr_choice(s, transformation,
                    text(s->arena,
                         "half_pixel pytorch_half_pixel align_corners asymmetric tf_crop_and_resize "
                         "half_pixel_symmetric@19%s",
                         s->version < 13 ? " tf_half_pixel_for_nn" : ""));
}

static void expect_roi(Site *s, size_t axes) {
    if (!attr_is(s, "coordinate_transformation_mode", "tf_crop_and_resize"))
        return;
    if (!has_input(s, 1))
        fail(s, RULE_OPERATOR_INPUTS, "give it 'roi', or choose another coordinate_transformation_mode",
             "Resize has no region to crop with tf_crop_and_resize");
    expect_shape(s, 1, SHAPE(s->arena, dim_of(2 * (int64_t)axes)), "a start and an end for each resized axis");
}

// From opset 13 on, scales beside sizes must be seen to be empty when the model is loaded.
static void expect_scales_left_out(Site *s, size_t scales) {
    const Value *value = value_at(s->node->inputs, scales);
    if (s->version >= 13 && has_input(s, scales) && value->graph == s->node->graph && value->origin == FROM_NODE &&
        !is_literal(s, scales))
        fail_input(s, scales, RULE_OPERATOR_INPUTS, "give the scales an empty name",
                   "Resize has sizes, and also %s, which counts as given unless it is an empty constant",
                   input_label(s, scales));
}

static void infer_resize(Site *s) {
    size_t scales = input_named(s, "scales"), sizes = input_named(s, "sizes");
    Truth has_scales = is_given(s, scales), has_sizes = is_given(s, sizes);
    expect_resize_modes(s);
    if (has_scales == has_sizes && has_scales != MAYBE)
        fail(s, RULE_OPERATOR_INPUTS,
             has_scales || s->version < 11
                 ? "give it one of the two, and leave the other out or empty"
                 : "the inputs are X, roi, scales and sizes; give an empty name to those that you skip",
             "%s has %s", s->node->op_type, has_scales ? "both scales and sizes" : "neither scales nor sizes");
    if (has_sizes == YES)
        expect_scales_left_out(s, scales);
    size_t target = has_sizes == NO || has_scales == YES ? scales : sizes;
    Dim length = input_of_rank(s, target, 1).dims[0];
    Shape x = input_shape(s, 0);
    if (!x.ranked && dim_is_constant(length) && !has_attr(s, "axes"))
        x = shape_of_rank(s->arena, (size_t)length.value);
    if (!x.ranked)
        return;
    Ints axes = resized_axes(s, x.rank);
    expect_roi(s, axes.count);
    if (has_scales != MAYBE || has_sizes != MAYBE)
        expect_dim(s, target, 0, dim_of((int64_t)axes.count), "the count of resized axes");
    set_output_shape(s, 0,
                     target == scales ? resize_by_scales(s, x, axes, scales) : resize_to_sizes(s, x, axes, sizes));
}

static void infer_upsample_of_image(Site *s) {
    attr_choice(s, "mode", "nearest bilinear");
    Shape x = input_of_rank(s, 0, 4);
    set_output_shape(s, 0,
                     SHAPE(s->arena, x.dims[0], x.dims[1],
                           scale_axis(s, x.dims[2], attr_float_or(s, "height_scale", 1)),
                           scale_axis(s, x.dims[3], attr_float_or(s, "width_scale", 1))));
}

static void infer_upsample_by_attribute(Site *s) {
    attr_choice(s, "mode", "nearest linear cubic@11");
    Floats scales = attr_floats(s, "scales");
    Shape x = input_shape(s, 0).ranked ? input_shape(s, 0) : shape_of_rank(s->arena, scales.count);
    if (x.ranked && scales.count != (size_t)x.rank)
        fail(s, RULE_ATTRIBUTE_VALUE, "give one scale for each axis, with 1 for the batch and the channels",
             "Upsample has %s for %s", counted(s->arena, scales.count, "scale"), input_label(s, 0));
    for (int axis = 0; axis < x.rank && !s->failed; axis++)
        x = shape_with(s->arena, x, axis, scale_axis(s, x.dims[axis], scales.items[axis]));
    set_output_shape(s, 0, x);
}

static const OpDef rows[] = {
    {"Resize", PURE, .can = NEED_CONTIGUOUS, .infer = infer_resize, .torch = "torch.nn.functional.interpolate"},
    {"Upsample", PURE, .can = NEED_CONTIGUOUS, .infer = infer_upsample_of_image, .successor = "Resize",
     .torch = "torch.nn.Upsample"},
    {"Upsample", .since = 7, .infer = infer_upsample_by_attribute},
    {"Upsample", .since = 9, .infer = infer_resize},
};

const Family resize_ops = FAMILY(ONNX_DOMAIN, rows);
