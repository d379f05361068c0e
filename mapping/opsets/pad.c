// Padding and cropping between opsets.
#include "mapping/opsets/pad.h"

#include <math.h>

enum { PAD_PADS = 1, PAD_VALUE, PAD_AXES };

static Value *pad_with_pads(Builder *b, Site *s) {
    set_attr(b, INTS_ATTR("pads", attr_ints(s, "paddings")));
    drop_attr(b, "paddings");
    return NULL;
}

static Value *pad_with_value_input(Builder *b, Site *s) {
    drop_attr(b, "value");
    if (has_attr(s, "value") && attr_is(s, "mode", "constant"))
        set_input(b, PAD_VALUE, scalar_like(b, input_value(s, 0), attr_float(s, "value")));
    return NULL;
}

static Value *pad_with_value_attribute(Builder *b, Site *s) {
    double value = 0;
    if (!element_is_float(input_element(s, 0)))
        return refuse(b, "it takes only floats before opset 11");
    if (has_input(s, PAD_VALUE) && attr_is(s, "mode", "constant")) {
        if (!input_real(s, PAD_VALUE, &value) || ((float)value != value && !isnan(value)))
            return refuse(b, "a float attribute cannot stand for %s", input_label(s, PAD_VALUE));
        set_attr(b, FLOAT_ATTR("value", (float)value));
    }
    if (input_count(s) > PAD_VALUE)
        set_input(b, PAD_VALUE, NULL);
    return NULL;
}

static Value *pads_of_all_axes(Builder *b, Site *s) {
    Value *pads = input_value(s, PAD_PADS);
    if (!has_input(s, PAD_AXES))
        return pads;
    int64_t count = index_count(b, input_value(s, PAD_AXES));
    Value *places = places_of_axes(b, index_input(b, PAD_AXES), rank_of(b, input_value(s, 0)));
    Value *before = spread_over_axes(b, slice(b, pads, 0, 0, count), places, 0);
    return concat(b, 0, VALUES(before, spread_over_axes(b, slice(b, pads, 0, count, 2 * count), places, 0)));
}

static Value *pad_without_wrap(Builder *b, Site *s) {
    return attr_is(s, "mode", "wrap") ? refuse(b, "mode=\"wrap\" came with opset 19") : NULL;
}

// PyTorch writes mode="wrap" at opset 18 too.
Value *pad_without_axes(Builder *b, Site *s) {
    pad_without_wrap(b, s);
    if (input_count(s) > PAD_AXES) {
        set_input(b, PAD_PADS, pads_of_all_axes(b, s));
        set_input(b, PAD_AXES, NULL);
    }
    return NULL;
}

// The value to pad with, in the shape of `x` with another size on one axis.
static Value *filler(Builder *b, Site *s, Value *x, int axis, int64_t size) {
    Value *value = has_input(s, PAD_VALUE) ? input_value(s, PAD_VALUE) : scalar_like(b, x, 0);
    Value *sizes[3];
    size_t count = 0;
    if (axis)
        sizes[count++] = sizes_of(b, x, 0, axis);
    sizes[count++] = INTS(b, size);
    if (axis + 1 < input_shape(s, 0).rank)
        sizes[count++] = sizes_of(b, x, axis + 1, INT64_MAX);
    return EMIT(b, "Expand", value, concat(b, 0, (Values){sizes, count}));
}

static Value *pad_by_joining(Builder *b, Site *s, Value *x, int axis, int64_t before, int64_t after) {
    bool wraps = attr_is(s, "mode", "wrap");
    Value *parts[3];
    size_t count = 0;
    if (before)
        parts[count++] = wraps ? slice(b, x, axis, -before, INT64_MAX) : filler(b, s, x, axis, before);
    parts[count++] = x;
    if (after)
        parts[count++] = wraps ? slice(b, x, axis, 0, after) : filler(b, s, x, axis, after);
    return concat(b, axis, (Values){parts, count});
}

// Where each position, inside 0 to size-1 or not, reads from.
static Value *repeated_positions(Builder *b, Site *s, Value *positions, Value *size) {
    if (attr_is(s, "mode", "wrap"))
        return index_mod(b, positions, index_max(b, size, const_int(b, 1)));
    Value *last = index_sub(b, size, const_int(b, 1));
    if (attr_is(s, "mode", "edge"))
        return index_min(b, index_max(b, positions, const_int(b, 0)), last);
    Value *period = index_max(b, index_add(b, last, last), const_int(b, 1)), *phase = index_mod(b, positions, period);
    return index_min(b, phase, index_sub(b, period, phase));
}

static Value *pad_by_gathering(Builder *b, Site *s, Value *x, int axis, Value *before, Value *after) {
    Value *size = size_of(b, x, axis), *zero = const_int(b, 0);
    Value *positions = index_sub(b, count_up_to(b, index_add(b, size, index_add(b, before, after))), before);
    if (attr_is(s, "mode", "constant")) {
        positions = index_pick(b, index_negative(b, positions), size, index_min(b, positions, size));
        return gather_forward(b, pad_by_joining(b, s, x, axis, 0, 1), positions, axis);
    }
    // Negative pads crop first, and only what is left repeats.
    Value *first = index_sub(b, zero, index_min(b, before, zero));
    Value *left = index_add(b, index_sub(b, size, first), index_min(b, after, zero));
    positions = repeated_positions(b, s, index_sub(b, positions, first), left);
    return gather_forward(b, x, index_add(b, positions, first), axis);
}

static bool can_join(Site *s, int axis, int64_t pad) {
    bool fits = pad <= 1 || dim_proves(shape_dim(input_shape(s, 0), axis), AT_LEAST, dim_of(pad));
    return pad >= 0 && (!pad || attr_is(s, "mode", "constant") || (attr_is(s, "mode", "wrap") && fits));
}

static Value *lower_pad(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *pads = pads_of_all_axes(b, s);
    for (int axis = 0, rank = rank_of(b, x); axis < rank && !b->refusal; axis++) {
        Value *before = index_at(b, pads, axis), *after = index_at(b, pads, rank + axis);
        int64_t front, back;
        if (index_known(b, before, &front) && index_known(b, after, &back) && can_join(s, axis, front) &&
            can_join(s, axis, back))
            x = pad_by_joining(b, s, x, axis, front, back);
        else
            x = pad_by_gathering(b, s, x, axis, before, after);
    }
    return x;
}

// Negative pads crop. Div rounds toward 0, which leaves the odd element at the end either way.
static Value *lower_center_crop_pad(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *sizes = EMIT(b, "Shape", x);
    Value *axes = attr_ints(s, "axes").count ? const_ints(b, attr_ints(s, "axes")) : NULL;
    Value *growth = index_sub(b, index_input(b, 1), axes ? EMIT(b, "Gather", sizes, axes) : sizes);
    Value *before = EMIT(b, "Div", growth, const_int(b, 2));
    return EMIT(b, "Pad", x, concat(b, 0, VALUES(before, index_sub(b, growth, before))), NULL, axes);
}

static const OpDef rows[] = {
    {"CenterCropPad", .widening = WIDEN_ALL, .lower = lower_center_crop_pad},
    {"Pad", .widening = WIDEN_ALL},
    {"Pad", .since = 2, .up = pad_with_pads},
    {"Pad", .since = 11, .up = pad_with_value_input, .down = pad_with_value_attribute, .lower = lower_pad},
    {"Pad", .since = 18, .down = pad_without_axes},
    {"Pad", .since = 19, .down = pad_without_wrap},
};

const Family pad_opsets = FAMILY(ONNX_DOMAIN, rows);
