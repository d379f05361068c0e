// Other forms of convolutions, for targets.
#include "mapping/workarounds/forms.h"
#include "mapping/workarounds/window.h"

static Value *with_kernel_shape(Builder *b, Site *s) {
    Window w = read_window(s);
    int64_t sizes[MAX_RANK];
    if (!has_attr(s, "kernel_shape") && w.rank && shape_is_static(w.kernel))
        set_attr(b, INTS_ATTR("kernel_shape", static_dims(w.kernel, sizes)));
    return NULL;
}

static Value *as_image(Builder *b, Site *s) {
    return over_one_row(b, s, 1);
}

static Value *of_padded_input(Builder *b, Site *s) {
    Window w = read_window(s);
    pad_input(b, &w, 0);
    return NULL;
}

static Value *plus_bias(Builder *b, Site *s, Value *y) {
    if (!has_input(s, 2))
        return y;
    return EMIT(b, "Add", y, stored_if_known(b, along_axis(b, input_value(s, 2), 1, rank_of(b, y))));
}

static Value *with_bias_apart(Builder *b, Site *s) {
    if (!has_input(s, 2))
        return NULL;
    set_input(b, 2, NULL);
    return plus_bias(b, s, emit_step(b).items[0]);
}

// A ConvTranspose's pads cut its result, and its output_padding gives some of that back.
static Value *with_result_cropped(Builder *b, Site *s) {
    Window w = read_window(s);
    int64_t growth[2 * MAX_RANK] = {0}, cuts[2 * MAX_RANK];
    bool crops = false, grows = false;
    for (int axis = 0; axis < w.rank; axis++) {
        Dim begin = w.pads_begin.dims[axis], end = dim_plus(w.pads_end.dims[axis], -w.output_padding.items[axis]);
        if (!dim_is_constant(begin) || !dim_is_constant(end) || begin.value < 0)
            return NULL;
        cuts[axis] = begin.value;
        cuts[w.rank + axis] = end.value > 0 ? end.value : 0;
        growth[w.rank + axis] = end.value < 0 ? -end.value : 0;
        crops |= begin.value || end.value > 0;
        grows |= end.value < 0;
    }
    if (!crops && !grows)
        return NULL;
    drop_padding(b);
    if (grows && has_input(s, 2))
        set_input(b, 2, NULL);
    Value *y = pad_spatial(b, emit_step(b).items[0], (Ints){growth, 2 * (size_t)w.rank}, 0);
    for (int axis = 0; axis < w.rank; axis++)
        if (cuts[axis] || cuts[w.rank + axis])
            y = slice(b, y, axis + 2, cuts[axis], cuts[w.rank + axis] ? -cuts[w.rank + axis] : INT64_MAX);
    return grows ? plus_bias(b, s, y) : y;
}

// From [channels, filters of a group, kernel...] to [filters, channels of a group, kernel...], mirrored.
static Value *mirrored_weights(Builder *b, Site *s) {
    int64_t sizes[MAX_RANK], groups = attr_int(s, "group");
    Ints dims = static_dims(input_shape(s, 1), sizes);
    int64_t taps = shape_elements(shape_slice(input_shape(s, 1), 2, (int)dims.count)).value;
    int64_t depth = sizes[0] / groups, filters = sizes[1];
    Value *weights = EMIT(b, "Reshape", input_value(s, 1), INTS(b, groups, depth, filters, taps));
    weights = stored_if_known(b, transpose(b, stored_if_known(b, weights), INT_LIST(0, 2, 1, 3)));
    Value *backward = EMIT(b, "Range", const_int(b, taps - 1), const_int(b, -1), const_int(b, -1));
    weights = stored_if_known(b, EMIT_WITH(b, "Gather", ATTRS(INT_ATTR("axis", 3)), weights, backward));
    sizes[0] = groups * filters;
    sizes[1] = depth;
    return stored_if_known(b, EMIT(b, "Reshape", weights, const_ints(b, dims)));
}

// Puts stride-1 zeros between the elements along a spatial axis.
static Value *spread_out(Builder *b, const Window *w, Value *x, int axis) {
    int64_t stride = w->strides.items[axis], pads[2 * MAX_RANK] = {0};
    Dim size = w->input.dims[axis], length = dim_plus(dim_times(dim_plus(size, -1), stride), 1);
    if (stride == 1)
        return x;
    if (!dim_is_constant(length) || length.value < 1 || length.value > MAX_READ_ELEMENTS)
        return refuse(b, "its sizes are not known");
    int64_t *places = NEW_ARRAY(b->arena, int64_t, (size_t)length.value);
    for (int64_t i = 0; i < length.value; i++)
        places[i] = i % stride ? size.value : i / stride;
    pads[w->rank + axis] = 1;
    return EMIT_WITH(b, "Gather", ATTRS(INT_ATTR("axis", axis + 2)),
                     pad_spatial(b, x, (Ints){pads, 2 * (size_t)w->rank}, 0),
                     const_ints(b, (Ints){places, (size_t)length.value}));
}

static Value *as_plain_convolution(Builder *b, Site *s) {
    Window w = read_window(s);
    Dim weights = shape_elements(input_shape(s, 1));
    if (!w.rank || !dim_is_constant(weights) || weights.value < 1)
        return NULL;
    int64_t pads[2 * MAX_RANK];
    Value *x = input_value(s, 0);
    for (int axis = 0; axis < w.rank; axis++) {
        Dim reach = dim_plus(window_span(&w, axis), -1), begin = dim_sub(reach, w.pads_begin.dims[axis]);
        Dim end = dim_plus(dim_sub(reach, w.pads_end.dims[axis]), w.output_padding.items[axis]);
        if (!dim_is_constant(begin) || !dim_is_constant(end) || begin.value < 0 || end.value < 0)
            return NULL;
        pads[axis] = begin.value;
        pads[w.rank + axis] = end.value;
        x = spread_out(b, &w, x, axis);
    }
    Attributes attributes = ATTRS(INTS_ATTR("dilations", w.dilations), INT_ATTR("group", attr_int(s, "group")),
                                  INTS_ATTR("pads", ((Ints){pads, 2 * (size_t)w.rank})));
    return EMIT_WITH(b, "Conv", attributes, x, mirrored_weights(b, s), input_value(s, 2));
}

static const OpDef rows[] = {
    {"Conv",
     .workarounds = WORKAROUNDS(with_kernel_shape, with_explicit_pads, of_padded_input, as_image, with_bias_apart)},
    {"ConvInteger", .workarounds = WORKAROUNDS(with_kernel_shape, with_explicit_pads)},
    {"ConvTranspose", .workarounds = WORKAROUNDS(with_kernel_shape, with_explicit_pads, as_image, with_result_cropped,
                                                 as_plain_convolution)},
    {"QLinearConv", .workarounds = WORKAROUNDS(with_kernel_shape, with_explicit_pads)},
};

const Family convolution_workarounds = FAMILY(ONNX_DOMAIN, rows);
