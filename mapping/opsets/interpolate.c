#include "mapping/opsets/interpolate.h"

#include <math.h>

static double factor_between(Dim from, Dim to) {
    if (dim_is_constant(from) && dim_is_constant(to))
        return from.value ? (float)to.value / (float)from.value : NAN;
    for (int factor = 1; factor <= MAX_WHOLE_SCALE; factor++)
        if (dim_same(dim_times(from, factor), to))
            return factor;
    return NAN;
}

static bool knows_all_scales(const Resampling *r) {
    for (size_t i = 0; i < r->axes.count; i++)
        if (!r->scales[i].known)
            return false;
    return true;
}

double resize_factor(const Site *s, const Resampling *r, size_t listed) {
    if (knows_all_scales(r))
        return r->scales[listed].value;
    int64_t axis = r->axes.items[listed];
    Dim from = shape_dim(input_shape(s, 0), axis), to = shape_dim(output_shape(s, 0), axis);
    // Constant sizes do not tell a scale, as the product is rounded down.
    bool shapes_tell = r->by_sizes ? r->fit == STRETCH : !dim_is_constant(from);
    return shapes_tell ? factor_between(from, to) : NAN;
}

Resampling known_resampling(Builder *b, Site *s) {
    Resampling r = read_resampling(s);
    if (either_list_may_be_empty(&r))
        refuse(b, "it is not known which of %s and %s is empty", input_label(s, input_named(s, "scales")),
               input_label(s, input_named(s, "sizes")));
    return r;
}

bool scales_evenly(Site *s, const Resampling *r) {
    if (r->by_sizes)
        return r->fit == STRETCH;
    for (size_t i = 0; i < r->axes.count; i++) {
        Dim size = shape_dim(input_shape(s, 0), r->axes.items[i]);
        double product = resize_factor(s, r, i) * (dim_is_constant(size) ? (double)size.value : 1);
        if (product != floor(product))
            return false;
    }
    return r->axes.count > 0;
}

// One axis that is resized. The values are float scalars, as runtimes compute them.
typedef struct {
    int axis, rank;
    size_t listed;
    double factor;
    Value *from, *to, *scale;
    Value *count; // `to` as an int64.
} Stretch;

static Value *real_size(Builder *b, Site *s, int64_t axis) {
    return cast_to(b, size_of(b, input_value(s, 0), axis), ELEMENT_FLOAT);
}

static Value *common_scale(Builder *b, Site *s, const Resampling *r) {
    Value *sizes = EMIT(b, "Gather", EMIT(b, "Shape", input_value(s, 0)), const_ints(b, r->axes));
    Value *scales =
        EMIT(b, "Div", cast_to(b, input_value(s, r->list), ELEMENT_FLOAT), cast_to(b, sizes, ELEMENT_FLOAT));
    return reduce(b, r->fit == NOT_LARGER ? "ReduceMin" : "ReduceMax", scales, INT_LIST(0), false);
}

static Stretch stretch_of(Builder *b, Site *s, const Resampling *r, size_t listed) {
    Stretch t = {(int)r->axes.items[listed], output_shape(s, 0).rank, listed, resize_factor(s, r, listed)};
    Value *list = input_value(s, r->list);
    bool keeps_ratio = r->fit != STRETCH;
    t.from = real_size(b, s, t.axis);
    if (r->by_sizes && !keeps_ratio) {
        t.count = item_of(b, list, (int64_t)listed);
        t.to = cast_to(b, t.count, ELEMENT_FLOAT);
        t.scale = EMIT(b, "Div", t.to, t.from);
        return t;
    }
    t.scale = keeps_ratio       ? common_scale(b, s, r)
              : isnan(t.factor) ? item_of(b, list, (int64_t)listed)
                                : const_scalar(b, ELEMENT_FLOAT, t.factor);
    Dim size = shape_dim(output_shape(s, 0), t.axis);
    if (dim_is_constant(size))
        t.count = const_int(b, size.value);
    else if (t.factor == floor(t.factor))
        t.count = times(b, size_of(b, input_value(s, 0), t.axis), t.factor);
    else
        t.count = cast_to(b, plus(b, EMIT(b, "Mul", t.from, t.scale), keeps_ratio ? 0.5 : 0), ELEMENT_INT64);
    t.to = cast_to(b, t.count, ELEMENT_FLOAT);
    return t;
}

// 0 if the output has a single position, else 1.
static Value *has_steps(Builder *b, const Stretch *t) {
    return EMIT(b, "Min", plus(b, t->to, -1), scalar_like(b, t->to, 1));
}

static Value *corner_to_corner(Builder *b, const Stretch *t, Value *x) {
    Value *steps = EMIT(b, "Max", plus(b, t->to, -1), scalar_like(b, x, 1));
    return EMIT(b, "Div", EMIT(b, "Mul", x, plus(b, t->from, -1)), steps);
}

static Value *cropped_positions(Builder *b, const Resampling *r, const Stretch *t, Value *x) {
    Value *roi = cast_to(b, r->roi, ELEMENT_FLOAT), *start = item_of(b, roi, (int64_t)t->listed);
    Value *length = EMIT(b, "Sub", item_of(b, roi, (int64_t)(r->axes.count + t->listed)), start);
    // A single position lies in the middle.
    x = EMIT(b, "Add", x, times(b, plus(b, has_steps(b, t), -1), -0.5));
    return EMIT(b, "Add", EMIT(b, "Mul", start, plus(b, t->from, -1)),
                corner_to_corner(b, t, EMIT(b, "Mul", x, length)));
}

// Where each output position lies in the input.
static Value *source_positions(Builder *b, const Resampling *r, const Stretch *t) {
    Value *x = positions_up_to(b, t->count, ELEMENT_FLOAT);
    if (r->roi)
        return cropped_positions(b, r, t, x);
    if (r->coordinates == ALIGN_CORNERS)
        return corner_to_corner(b, t, x);
    if (r->coordinates == ASYMMETRIC)
        return EMIT(b, "Div", x, t->scale);
    x = EMIT(b, "Div", plus(b, x, 0.5), t->scale);
    if (r->coordinates == HALF_PIXEL_SYMMETRIC) {
        Value *share = EMIT(b, "Div", t->to, EMIT(b, "Mul", t->scale, t->from));
        x = EMIT(b, "Add", x, EMIT(b, "Mul", times(b, t->from, -0.5), plus(b, share, -1)));
    }
    x = plus(b, x, r->coordinates == TF_HALF_PIXEL_FOR_NN ? 0 : -0.5);
    return r->coordinates == PYTORCH_HALF_PIXEL ? EMIT(b, "Mul", x, has_steps(b, t)) : x;
}

static Value *rounded_positions(Builder *b, const Resampling *r, const Stretch *t, Value *x) {
    if (r->rounding == ROUND_BY_SCALE) {
        Value *shrinks = cast_to(b, EMIT(b, "Less", t->scale, scalar_like(b, x, 1)), ELEMENT_FLOAT);
        Value *sign = plus(b, times(b, shrinks, -2), 1);
        return EMIT(b, "Mul", EMIT(b, "Floor", EMIT(b, "Mul", x, sign)), sign);
    }
    if (r->rounding == ROUND_FLOOR || r->rounding == ROUND_PREFER_CEIL)
        return EMIT(b, "Floor", plus(b, x, r->rounding == ROUND_FLOOR ? 0 : 0.5));
    return EMIT(b, "Ceil", plus(b, x, r->rounding == ROUND_CEIL ? 0 : -0.5));
}

static Value *gather_at(Builder *b, const Stretch *t, Value *data, Value *positions) {
    Value *indices = cast_to(b, clamped(b, positions, 0, plus(b, t->from, -1)), ELEMENT_INT64);
    return EMIT_WITH(b, "Gather", ATTRS(INT_ATTR("axis", t->axis)), data, stored_if_known(b, indices));
}

static Value *is_outside(Builder *b, const Stretch *t, Value *x) {
    return EMIT(b, "Or", EMIT(b, "Less", x, scalar_like(b, x, 0)), EMIT(b, "Greater", x, plus(b, t->from, -1)));
}

// 1-reach ... reach: the neighbours that a filter covers, counted from the one at or before its centre.
static Value *neighbour_offsets(Builder *b, const Stretch *t, double radius, Value *narrowing) {
    double known = narrowing ? ceil(radius / t->factor) : radius;
    Value *reach =
        known < MAX_READ_ELEMENTS
            ? const_int(b, (int64_t)fmax(known, radius))
            : cast_to(b, EMIT(b, "Ceil", EMIT(b, "Div", scalar_like(b, t->to, radius), narrowing)), ELEMENT_INT64);
    return cast_to(b, EMIT(b, "Sub", count_up_to(b, times(b, reach, 2)), plus(b, reach, -1)), ELEMENT_FLOAT);
}

static Value *weigh_neighbours(Builder *b, const Resampling *r, const Stretch *t, Value *data, Value *positions) {
    bool cubic = r->mode == RESIZE_CUBIC;
    Value *narrowing = r->antialias ? EMIT(b, "Min", t->scale, scalar_like(b, t->scale, 1)) : NULL;
    Value *centres = unsqueeze(b, positions, INT_LIST(1));
    Value *taps = EMIT(b, "Add", EMIT(b, "Floor", centres), neighbour_offsets(b, t, cubic ? 2 : 1, narrowing));
    Value *distances = EMIT(b, "Abs", EMIT(b, "Sub", taps, centres));
    if (narrowing)
        distances = EMIT(b, "Mul", distances, narrowing);
    Value *weights = cubic ? cubic_weight(b, distances, r->cubic_coefficient)
                           : EMIT(b, "Relu", EMIT(b, "Sub", scalar_like(b, taps, 1), distances));
    if (r->excludes_outside) {
        Value *beyond = EMIT(b, "Abs", EMIT(b, "Sub", taps, clamped(b, taps, 0, plus(b, t->from, -1))));
        weights = EMIT(b, "Mul", weights, EMIT(b, "Relu", EMIT(b, "Sub", scalar_like(b, taps, 1), beyond)));
    }
    if (r->excludes_outside || narrowing)
        weights = EMIT(b, "Div", weights, reduce(b, "ReduceSum", weights, INT_LIST(1), true));
    weights = unsqueeze(b, weights, axis_range(b, 2, t->rank + 1 - t->axis));
    Value *terms = EMIT(b, "Mul", gather_at(b, t, data, taps), stored_if_known(b, alike(b, weights, data)));
    // With an unknown scale this may be the batch axis, where a weight of 0 must not carry a NaN across.
    if (isnan(t->factor) && target_has(b, "Where"))
        terms = EMIT(b, "Where", cast_to(b, weights, ELEMENT_BOOL), terms, scalar_like(b, terms, 0));
    return reduce(b, "ReduceSum", terms, INT_LIST(t->axis + 1), false);
}

Value *interpolate(Builder *b, Site *s, const Resampling *r) {
    bool nearest = r->mode == RESIZE_NEAREST;
    if (!r->axes.count)
        return refuse(b, "the rank of its input is not known");
    if (!nearest && !element_is_float(input_element(s, 0)))
        return refuse(b, "runtimes differ in how they round interpolated integers");
    if ((r->roi || r->coordinates == ALIGN_CORNERS) && !scales_evenly(s, r))
        return refuse(b, "runtimes differ on %s where a scaled size may not be a whole number",
                      attr_string(s, COORDINATES));
    Value *y = nearest ? input_value(s, 0) : as_real(b, input_value(s, 0)), *outside = NULL;
    for (size_t i = 0; i < r->axes.count; i++) {
        if (resize_factor(s, r, i) == 1 && !r->roi)
            continue;
        Stretch t = stretch_of(b, s, r, i);
        Value *positions = source_positions(b, r, &t);
        y = nearest ? gather_at(b, &t, y, rounded_positions(b, r, &t, positions))
                    : weigh_neighbours(b, r, &t, y, positions);
        if (r->roi) {
            Value *beyond = along_axis(b, is_outside(b, &t, positions), t.axis, t.rank);
            outside = outside ? EMIT(b, "Or", outside, beyond) : beyond;
        }
    }
    if (outside)
        y = EMIT(b, "Where", outside, scalar_like(b, y, r->extrapolation), y);
    return cast_to(b, y, input_element(s, 0));
}
