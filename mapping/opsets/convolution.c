// Convolutions and Col2Im between opsets.
#include "mapping/opsets/exact_sums.h"
#include "mapping/opsets/sample.h"

// The texts of opsets 1 and 11 put an odd unit of padding on opposite sides. Runtimes follow 11 in both.
static Value *with_stated_pads(Builder *b, Site *s) {
    Window w = read_window(s);
    Ints pads;
    if ((!has_attr(s, "output_shape") && w.auto_pad <= PAD_VALID) || !constant_pads(b, &w, &pads) ||
        !memcmp(pads.items, pads.items + w.rank, (size_t)w.rank * sizeof *pads.items))
        return NULL;
    drop_attr(b, "auto_pad");
    drop_attr(b, "output_shape");
    set_attr(b, INTS_ATTR("pads", pads));
    return NULL;
}

static Value *lower_causal_conv(Builder *b, Site *s) {
    Dim channels = shape_dim(output_shape(s, 0), 1);
    if (!dim_is_constant(channels))
        return refuse(b, "the count of its channels is not known");
    Value *x = as_real(b, input_value(s, 0)), *weights = alike(b, input_value(s, 1), x);
    Value *kept = plus(b, sizes_of(b, weights, 2, 3), -1);
    Value *whole = has_input(s, 3) ? concat(b, 2, VALUES(alike(b, input_value(s, 3), x), x))
                                   : EMIT(b, "Pad", x, concat(b, 0, VALUES(INTS(b, 0, 0), kept, INTS(b, 0, 0, 0))));
    if (has_output(s, 1)) {
        Dim size = shape_dim(input_shape(s, 1), 2);
        Value *start = dim_is_constant(size) && size.value > 1 ? INTS(b, 1 - size.value) : sizes_of(b, x, 2, 3);
        give(b, 1, cast_to(b, EMIT(b, "Slice", whole, start, INTS(b, INT64_MAX), INTS(b, 2)), input_element(s, 0)));
    }
    Value *y =
        EMIT_WITH(b, "Conv", ATTRS(INT_ATTR("group", channels.value)), whole, weights, alike(b, input_value(s, 2), x));
    if (!attr_is(s, "activation", "none"))
        y = gated_by_sigmoid(b, y, 1);
    return cast_to(b, y, input_element(s, 0));
}

// A scalar, or a list along the first of `rank` axes.
static Value *per_filter(Builder *b, Value *value, int rank) {
    return rank_of(b, value) ? along_axis(b, value, 0, rank) : value;
}

static Value *less_zero_point(Builder *b, Value *x, Value *zero, Element element, int rank) {
    x = cast_to(b, x, element);
    return zero ? EMIT(b, "Sub", x, per_filter(b, cast_to(b, zero, element), rank)) : x;
}

static Value *lower_conv_integer(Builder *b, Site *s) {
    Window w = known_window(b, s);
    if (!w.rank)
        return NULL;
    Dim products = dim_mul(w.filter_depth, shape_elements(w.kernel));
    Element exact = sums_fit_floats(products) ? ELEMENT_FLOAT : ELEMENT_DOUBLE;
    Value *x = less_zero_point(b, input_value(s, 0), input_value(s, 2), exact, 1);
    Value *weights = less_zero_point(b, input_value(s, 1), input_value(s, 3), exact, w.rank + 2);
    if (exact == ELEMENT_FLOAT)
        return exact_sums(b, "Conv", s->attributes, x, weights, products);
    return cast_to(b, EMIT_WITH(b, "Conv", s->attributes, x, weights), ELEMENT_INT32);
}

static Value *lower_qlinear_conv(Builder *b, Site *s) {
    int rank = known_window(b, s).rank + 1;
    Value *sums = EMIT_WITH(b, "ConvInteger", s->attributes, input_value(s, 0), input_value(s, 3), input_value(s, 2),
                            input_value(s, 5));
    if (has_input(s, 8))
        sums = EMIT(b, "Add", sums, along_axis(b, input_value(s, 8), 0, rank));
    Value *scale = EMIT(b, "Div", EMIT(b, "Mul", input_value(s, 1), input_value(s, 4)), input_value(s, 6));
    Value *y = EMIT(b, "Round", EMIT(b, "Mul", cast_to(b, sums, ELEMENT_FLOAT), per_filter(b, scale, rank)));
    y = EMIT(b, "Add", y, cast_to(b, input_value(s, 7), ELEMENT_FLOAT));
    double least = output_element(s, 0) == ELEMENT_INT8 ? INT8_MIN : 0;
    y = EMIT(b, "Clip", y, scalar_like(b, y, least), scalar_like(b, y, least + UINT8_MAX));
    return cast_to(b, y, output_element(s, 0));
}

// [kernel position, output positions...]: where a window that is not deformed reads along one axis.
static Value *regular_positions(Builder *b, Site *s, const Window *w, int axis) {
    Value *weights = input_value(s, 1), *kernel = sizes_of(b, weights, 2, INT64_MAX);
    Value *taps = along_axis(b, count_up_to(b, size_of(b, weights, axis + 2)), axis, w->rank);
    taps = EMIT(b, "Reshape", EMIT(b, "Expand", taps, kernel), INTS(b, -1));
    taps = plus(b, times(b, taps, (double)w->dilations.items[axis]), -(double)w->pads_begin.dims[axis].value);
    Value *starts = times(b, count_up_to(b, size_of(b, input_value(s, 2), axis + 2)), (double)w->strides.items[axis]);
    return EMIT(b, "Add", along_axis(b, taps, 0, w->rank + 1), along_axis(b, starts, axis + 1, w->rank + 1));
}

// Samples each window into channels, for a convolution with a kernel of one element.
static Value *lower_deform_conv(Builder *b, Site *s) {
    Window w = known_window(b, s);
    if (!w.rank || w.rank > MAX_SAMPLED_AXES)
        return refuse(b, "it has more than %d spatial axes", MAX_SAMPLED_AXES);
    Value *x = as_real(b, input_value(s, 0)), *offsets = alike(b, input_value(s, 2), x);
    Value *groups = INTS(b, attr_int(s, "offset_group")), *output = sizes_of(b, offsets, 2, INT64_MAX);
    Value *images = EMIT(b, "Mul", sizes_of(b, x, 0, 1), groups), *positions[MAX_SAMPLED_AXES];
    // No size is left to a -1, which an empty batch would not decide.
    Value *taps = EMIT(b, "Div", sizes_of(b, offsets, 1, 2), times(b, groups, w.rank)),
          *channels = sizes_of(b, x, 1, 2);
    offsets = reshape(b, offsets, VALUES(images, taps, INTS(b, w.rank), output));
    for (int axis = 0; axis < w.rank; axis++)
        positions[axis] =
            EMIT(b, "Add", EMIT_WITH(b, "Gather", ATTRS(INT_ATTR("axis", 2)), offsets, const_int(b, axis)),
                 alike(b, regular_positions(b, s, &w, axis), x));
    Value *grouped = reshape(b, x, VALUES(images, EMIT(b, "Div", channels, groups), sizes_of(b, x, 2, INT64_MAX)));
    Value *samples = sample_at(b, grouped, (Values){positions, (size_t)w.rank}, 2, EDGE_ZEROS);
    samples = move_axis(b, samples, w.rank + 3, w.rank + 2, 1);
    if (has_input(s, 4))
        samples = EMIT(b, "Mul", samples,
                       reshape(b, alike(b, input_value(s, 4), x), VALUES(images, INTS(b, 1), taps, output)));
    Value *columns = reshape(b, samples, VALUES(sizes_of(b, x, 0, 1), EMIT(b, "Mul", channels, taps), output));
    Value *weights = unsqueeze(b, EMIT(b, "Flatten", alike(b, input_value(s, 1), x)), axis_range(b, 2, w.rank + 2));
    Value *y = EMIT_WITH(b, "Conv", ATTRS(INT_ATTR("group", attr_int(s, "group"))), columns, weights,
                         alike(b, input_value(s, 3), x));
    return cast_to(b, y, input_element(s, 0));
}

// For each block that may cover an element of the image, then each element: where the columns hold its share.
typedef struct {
    Value *tap, *block; // Counted over the axes so far.
    Value *covers;      // 1 or 0.
    Value *taps, *blocks;
} Overlap;

static Value *is_below(Builder *b, Value *x, Value *limit) {
    return cast_to(b, EMIT(b, "Less", x, limit), ELEMENT_INT64);
}

static void overlap_along(Builder *b, Site *s, const Window *w, int axis, Overlap *o) {
    Value *stride = const_int(b, w->strides.items[axis]), *dilation = const_int(b, w->dilations.items[axis]);
    Value *size = item_of(b, input_value(s, 1), axis), *taps = item_of(b, input_value(s, 2), axis);
    double before = (double)w->pads_begin.dims[axis].value, after = (double)w->pads_end.dims[axis].value;
    Value *reach = EMIT(b, "Mul", plus(b, taps, -1), dilation);
    Value *blocks = plus(b, EMIT(b, "Div", EMIT(b, "Sub", plus(b, size, before + after - 1), reach), stride), 1);
    Value *back = along_axis(b, count_up_to(b, plus(b, EMIT(b, "Div", reach, stride), 1)), axis, 2 * w->rank);
    Value *place = along_axis(b, plus(b, count_up_to(b, size), before), w->rank + axis, 2 * w->rank);
    Value *block = EMIT(b, "Sub", EMIT(b, "Div", place, stride), back);
    Value *offset = EMIT(b, "Sub", place, EMIT(b, "Mul", block, stride)), *tap = EMIT(b, "Div", offset, dilation);
    Value *in_kernel =
        EMIT(b, "Mul", is_below(b, tap, taps), is_below(b, offset, plus(b, EMIT(b, "Mul", tap, dilation), 1)));
    Value *in_grid = EMIT(b, "Mul", is_below(b, const_int(b, -1), block), is_below(b, block, blocks));
    Value *covers = EMIT(b, "Mul", in_kernel, in_grid);
    if (!axis) {
        *o = (Overlap){tap, block, covers, taps, blocks};
        return;
    }
    o->tap = EMIT(b, "Add", EMIT(b, "Mul", o->tap, taps), tap);
    o->block = EMIT(b, "Add", EMIT(b, "Mul", o->block, blocks), block);
    o->covers = EMIT(b, "Mul", o->covers, covers);
    o->taps = EMIT(b, "Mul", o->taps, taps);
    o->blocks = EMIT(b, "Mul", o->blocks, blocks);
}

static Value *lower_col2im(Builder *b, Site *s) {
    Window w = known_window(b, s);
    Overlap o = {0};
    for (int axis = 0; axis < w.rank; axis++)
        overlap_along(b, s, &w, axis, &o);
    if (b->refusal)
        return NULL;
    Value *length = unsqueeze(b, EMIT(b, "Mul", o.taps, o.blocks), INT_LIST(0));
    Value *columns = input_value(s, 0), *channels = EMIT(b, "Div", sizes_of(b, columns, 1, 2), o.taps);
    // A zero in front stands for the blocks that do not cover an element.
    Value *shares = pad_spatial(b, reshape(b, columns, VALUES(INTS(b, 0), channels, length)), INT_LIST(1, 0), 0);
    Value *index = EMIT(b, "Mul", plus(b, EMIT(b, "Add", EMIT(b, "Mul", o.tap, o.blocks), o.block), 1), o.covers);
    Value *terms = EMIT_WITH(b, "Gather", ATTRS(INT_ATTR("axis", 2)), shares, index);
    return reduce(b, "ReduceSum", terms, axis_range(b, 2, w.rank + 2), false);
}

static const OpDef rows[] = {
    {"CausalConvWithState", .lower = lower_causal_conv},
    {"Col2Im", .lower = lower_col2im},
    {"ConvInteger", .lower = lower_conv_integer},
    {"ConvTranspose", .since = 11, .up = with_stated_pads, .down = with_stated_pads},
    {"DeformConv", .lower = lower_deform_conv},
    {"QLinearConv", .lower = lower_qlinear_conv},
};

const Family convolution_opsets = FAMILY(ONNX_DOMAIN, rows);
