// Resize and Upsample between opsets.
#include "mapping/opsets/resize.h"

#include <math.h>

static bool all_within(Site *s, const Resampling *r, double least, double most) {
    for (size_t i = 0; i < r->axes.count; i++) {
        double factor = resize_factor(s, r, i);
        if (!(factor >= least && factor <= most))
            return false;
    }
    return r->axes.count > 0;
}

static bool all_whole(Site *s, const Resampling *r) {
    for (size_t i = 0; i < r->axes.count; i++) {
        double factor = resize_factor(s, r, i);
        if (factor != floor(factor))
            return false;
    }
    return r->axes.count > 0;
}

static Value *with_scale_for_each_axis(Builder *b, Site *s) {
    const float scales[] = {1, 1, attr_float(s, "height_scale"), attr_float(s, "width_scale")};
    drop_attr(b, "height_scale");
    drop_attr(b, "width_scale");
    set_attr(b, FLOATS_ATTR("scales", ((Floats){scales, COUNT(scales)})));
    if (read_resampling(s).mode == RESIZE_LINEAR)
        set_attr(b, STRING_ATTR("mode", "linear"));
    return NULL;
}

static Value *resize_from_corner(Builder *b, Site *s, Value *x, Value *scales, const char *rounding) {
    return EMIT_WITH(b, "Resize",
                     ATTRS(STRING_ATTR("mode", attr_string(s, "mode")), STRING_ATTR(COORDINATES, "asymmetric"),
                           STRING_ATTR("nearest_mode", rounding)),
                     x, NULL, scales);
}

static Value *upsample_as_resize(Builder *b, Site *s) {
    return resize_from_corner(b, s, input_value(s, 0), input_value(s, 1), "floor");
}

static Value *with_stated_coordinates(Builder *b, Site *s) {
    Resampling r = known_resampling(b, s);
    Value *x = input_value(s, 0), *scales = input_value(s, r.list);
    if (r.mode != RESIZE_NEAREST || all_within(s, &r, 1, INFINITY))
        return resize_from_corner(b, s, x, scales, "floor");
    if (all_within(s, &r, 0, 1))
        return resize_from_corner(b, s, x, scales, "ceil");
    Value *one = const_scalar(b, ELEMENT_FLOAT, 1);
    Value *shrunk = resize_from_corner(b, s, x, EMIT(b, "Min", scales, one), "ceil");
    return resize_from_corner(b, s, shrunk, EMIT(b, "Max", scales, one), "floor");
}

// Whether it reads the elements that opset 10 would.
static bool samples_from_corner(Site *s, const Resampling *r) {
    if (r->mode != RESIZE_NEAREST || r->rounding == ROUND_BY_SCALE)
        return r->coordinates == ASYMMETRIC && r->mode != RESIZE_CUBIC && !r->antialias;
    if (r->coordinates == ASYMMETRIC)
        return r->rounding == ROUND_FLOOR ? all_within(s, r, 1, INFINITY)
                                          : r->rounding == ROUND_CEIL && all_within(s, r, 0, 1);
    if (r->roi || r->coordinates == ALIGN_CORNERS || !all_whole(s, r))
        return false;
    return r->coordinates == TF_HALF_PIXEL_FOR_NN ? r->rounding == ROUND_FLOOR : rounds_to_nearer(r);
}

// The scales with which opset 10 gives the same result, or NULL.
static Value *scales_from_corner(Builder *b, Site *s, const Resampling *r) {
    if (!samples_from_corner(s, r) || has_attr(s, "axes"))
        return NULL;
    if (!r->by_sizes)
        return input_value(s, r->list);
    double *factors = NEW_ARRAY(b->arena, double, r->axes.count);
    for (size_t i = 0; i < r->axes.count; i++) {
        factors[i] = resize_factor(s, r, i);
        Dim from = shape_dim(input_shape(s, 0), (int64_t)i), to = shape_dim(output_shape(s, 0), (int64_t)i);
        double product = (double)from.value * factors[i];
        if (isnan(product) || (dim_is_constant(from) && (product != (double)to.value || !to.value)))
            return NULL;
    }
    return r->axes.count ? const_reals(b, ELEMENT_FLOAT, INT_LIST((int64_t)r->axes.count), factors) : NULL;
}

static Value *with_scales_alone(Builder *b, Site *s) {
    Resampling r = known_resampling(b, s);
    Value *scales = scales_from_corner(b, s, &r);
    if (!scales)
        return refuse(b, "its way of sampling came with opset 11");
    EACH (attribute, s->attributes)
        if (!same_text(attribute->name, "mode"))
            drop_attr(b, attribute->name);
    set_input(b, 1, scales);
    b->inputs.count = 2;
    b->edited = true;
    return NULL;
}

static Value *without_empty_inputs(Builder *b, Site *s) {
    for (size_t i = 1; i < input_count(s); i++)
        if (dim_is(shape_elements(input_shape(s, i)), 0))
            set_input(b, i, NULL);
    Resampling r = read_resampling(s);
    if (r.coordinates != TF_HALF_PIXEL_FOR_NN)
        return NULL;
    if (r.mode != RESIZE_NEAREST || r.rounding != ROUND_FLOOR)
        return refuse(b, "tf_half_pixel_for_nn is gone in opset 13");
    set_attr(b, STRING_ATTR(COORDINATES, "half_pixel"));
    set_attr(b, STRING_ATTR("nearest_mode", "round_prefer_ceil"));
    return NULL;
}

static Value *with_empty_inputs(Builder *b, Site *s) {
    for (size_t i = 1; i <= 2; i++)
        if (!has_input(s, i))
            set_input(b, i, const_reals(b, ELEMENT_FLOAT, INT_LIST(0), (const double[]){0}));
    return NULL;
}

// Gather indices that widen a list over `axes` to one over all axes. They index that list followed by a full list of
// defaults. Both hold `runs` runs over their axes: roi has the starts, then the ends.
static Ints places_of_axes(Builder *b, Ints axes, size_t rank, size_t runs) {
    int64_t *places = NEW_ARRAY(b->arena, int64_t, runs * rank);
    for (size_t i = 0; i < runs * rank; i++)
        places[i] = (int64_t)(runs * axes.count + i);
    for (size_t run = 0; run < runs; run++)
        for (size_t i = 0; i < axes.count; i++)
            places[run * rank + (size_t)axes.items[i]] = (int64_t)(run * axes.count + i);
    return (Ints){places, runs * rank};
}

static Value *spread_list(Builder *b, Value *listed, Value *others, Ints places) {
    return EMIT(b, "Gather", concat(b, 0, VALUES(listed, others)), const_ints(b, places));
}

// Widens scales (one run) or roi (two) to all axes. An added axis gets the scale 1, or the region from 0 to 1.
static void spread_reals(Builder *b, Site *s, size_t index, Ints axes, size_t runs) {
    size_t rank = (size_t)output_shape(s, 0).rank;
    Ints places = places_of_axes(b, axes, rank, runs);
    Reals listed;
    bool known = input_reals(s, index, &listed) && listed.count == runs * axes.count;
    double *values = NEW_ARRAY(b->arena, double, places.count);
    for (size_t i = 0; i < places.count; i++)
        values[i] =
            known && (size_t)places.items[i] < listed.count ? listed.items[places.items[i]] : i + rank >= places.count;
    Value *all = const_reals(b, input_element(s, index), INT_LIST((int64_t)places.count), values);
    set_input(b, index, known ? all : spread_list(b, input_value(s, index), all, places));
}

Value *over_all_axes(Builder *b, Site *s) {
    Resampling r = known_resampling(b, s);
    if (r.fit != STRETCH)
        return refuse(b, "keep_aspect_ratio_policy came with opset 18");
    drop_attr(b, "keep_aspect_ratio_policy");
    if (r.mode == RESIZE_NEAREST || (all_within(s, &r, 1, INFINITY) && !r.roi))
        drop_attr(b, "antialias");
    drop_attr(b, "axes");
    if (!attr_ints(s, "axes").count)
        return NULL;
    if (!r.axes.count)
        return refuse(b, "the rank of its input is not known");
    if (r.roi)
        spread_reals(b, s, 1, r.axes, 2);
    else
        set_input(b, 1, NULL);
    if (!r.by_sizes)
        spread_reals(b, s, r.list, r.axes, 1);
    else
        set_input(b, r.list,
                  spread_list(b, input_value(s, r.list), EMIT(b, "Shape", input_value(s, 0)),
                              places_of_axes(b, r.axes, (size_t)output_shape(s, 0).rank, 1)));
    return NULL;
}

Value *without_symmetric_pixels(Builder *b, Site *s) {
    if (read_resampling(s).coordinates != HALF_PIXEL_SYMMETRIC)
        return NULL;
    Resampling r = known_resampling(b, s);
    if (!scales_evenly(s, &r))
        return refuse(b, "half_pixel_symmetric came with opset 19");
    set_attr(b, STRING_ATTR(COORDINATES, "half_pixel"));
    return NULL;
}

static Value *lower_resize(Builder *b, Site *s) {
    Resampling r = known_resampling(b, s);
    Value *scales = !target_has(b, "Resize") && all_within(s, &r, 1, INFINITY) ? scales_from_corner(b, s, &r) : NULL;
    if (!scales)
        return interpolate(b, s, &r);
    return EMIT_WITH(b, "Upsample", ATTRS(STRING_ATTR("mode", attr_string(s, "mode"))), input_value(s, 0), scales);
}

static const OpDef rows[] = {
    {"Resize", .lower = lower_resize},
    {"Resize", .since = 11, .up = with_stated_coordinates, .down = with_scales_alone},
    {"Resize", .since = 13, .up = without_empty_inputs, .down = with_empty_inputs},
    {"Resize", .since = 18, .down = over_all_axes},
    {"Resize", .since = 19, .down = without_symmetric_pixels},
    {"Upsample", .since = 7, .up = with_scale_for_each_axis},
    {"Upsample", .since = 10, .up = upsample_as_resize},
};

const Family resize_opsets = FAMILY(ONNX_DOMAIN, rows);
