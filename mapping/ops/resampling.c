#include "mapping/ops/resampling.h"

// Each list of choices here is in the order of its enum.
#define LASTING_COORDINATES                                                                                            \
    "half_pixel pytorch_half_pixel align_corners asymmetric tf_crop_and_resize half_pixel_symmetric@19"

static Coordinates read_coordinates(Site *s) {
    if (s->version < 11)
        return ASYMMETRIC;
    if (s->version < 13)
        return (Coordinates)attr_choice(s, COORDINATES, LASTING_COORDINATES " tf_half_pixel_for_nn");
    if (!attr_is(s, COORDINATES, "tf_half_pixel_for_nn"))
        return (Coordinates)attr_choice(s, COORDINATES, LASTING_COORDINATES);
    warn(s, RULE_OPERATOR_DEPRECATED, "with nearest_mode=floor, use half_pixel and round_prefer_ceil instead",
         "Resize has no tf_half_pixel_for_nn from opset 13 on, though ONNX Runtime still runs it");
    return TF_HALF_PIXEL_FOR_NN;
}

static void read_modes(Site *s, Resampling *r) {
    r->mode = (ResizeMode)attr_choice(s, "mode", s->version < 7 ? "nearest bilinear" : "nearest linear cubic@11");
    r->rounding = s->version < 11
                      ? ROUND_BY_SCALE
                      : (Rounding)attr_choice(s, "nearest_mode", "round_prefer_floor round_prefer_ceil floor ceil");
    r->fit = (Fit)attr_choice(s, "keep_aspect_ratio_policy", "stretch not_larger not_smaller");
    r->coordinates = read_coordinates(s);
}

static Truth is_given(const Site *s, size_t index) {
    return has_input(s, index) ? dim_compare(shape_elements(input_shape(s, index)), GREATER, dim_of(0)) : NO;
}

Resampling resampling_without_axes(Site *s) {
    size_t scales = input_named(s, "scales"), sizes = input_named(s, "sizes");
    Resampling r = {
        .antialias = attr_int(s, "antialias"),
        .excludes_outside = attr_int(s, "exclude_outside"),
        .cubic_coefficient = attr_float_or(s, "cubic_coeff_a", USUAL_CUBIC_COEFFICIENT),
        .extrapolation = attr_float(s, "extrapolation_value"),
        .has_scales = is_given(s, scales),
        .has_sizes = is_given(s, sizes),
    };
    read_modes(s, &r);
    r.by_sizes = r.has_sizes != NO && r.has_scales != YES;
    r.list = r.by_sizes ? sizes : scales;
    if (!r.by_sizes)
        r.fit = STRETCH;
    if (r.coordinates == TF_CROP_AND_RESIZE)
        r.roi = value_at(s->node->inputs, input_named(s, "roi"));
    return r;
}

// One of the scales may be known though others are not.
static Scale scale_in_input(Site *s, size_t index, size_t position) {
    Reals scales;
    if (input_reals(s, index, &scales) && position < scales.count)
        return (Scale){true, scales.items[position]};
    const Contents *contents = input_fact(s, index)->contents;
    if (!contents || !contents->dims || position >= contents->count || !dim_is_constant(contents->dims[position]))
        return (Scale){0};
    int64_t denominator = contents->denominator > 1 ? contents->denominator : 1;
    return (Scale){true, (double)contents->dims[position].value / (double)denominator};
}

static Scale stated_scale(Site *s, size_t index, size_t position) {
    if (s->version < 7)
        return (Scale){true, position < 2 ? 1 : attr_float_or(s, position == 2 ? "height_scale" : "width_scale", 1)};
    Floats scales = attr_floats(s, "scales");
    return position < scales.count ? (Scale){true, scales.items[position]} : scale_in_input(s, index, position);
}

static Ints listed_axes(Site *s, int rank) {
    if (attr_ints(s, "axes").count)
        return checked_axes(s, attr_ints(s, "axes"), rank);
    int64_t *all = NEW_ARRAY(s->arena, int64_t, (size_t)rank);
    for (int axis = 0; axis < rank; axis++)
        all[axis] = axis;
    return (Ints){all, (size_t)rank};
}

void add_resampled_axes(Site *s, Resampling *r, int rank) {
    r->axes = listed_axes(s, rank);
    Scale *scales = NEW_ARRAY(s->arena, Scale, r->axes.count);
    for (size_t i = 0; i < r->axes.count && !r->by_sizes; i++)
        scales[i] = stated_scale(s, r->list, i);
    r->scales = scales;
}

Resampling read_resampling(const Site *s) {
    Site quiet = *s;
    quiet.checker = NULL;
    Resampling r = resampling_without_axes(&quiet);
    // Outside a check, a mode that is newer than its opset fails the site, and a failed site gives no axes.
    quiet.failed = false;
    if (output_shape(s, 0).ranked)
        add_resampled_axes(&quiet, &r, output_shape(s, 0).rank);
    return r;
}
