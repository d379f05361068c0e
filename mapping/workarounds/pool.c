// Other forms of pools, for targets.
#include "mapping/opsets/pool.h"
#include "mapping/workarounds/window.h"

#include <math.h>

static Value *as_image(Builder *b, Site *s) {
    return over_one_row(b, s, 0);
}

// Indices would count the padding.
static Value *maximum_of_padded_input(Builder *b, Site *s) {
    Window w = read_window(s);
    if (!has_output(s, 1) && element_is_float(input_element(s, 0)))
        pad_input(b, &w, -INFINITY);
    return NULL;
}

// For each window along an axis, its size over the count of its elements from `first` up to `end`. NULL if all are 1.
static Value *corrections(Builder *b, const Window *w, int axis, int64_t first, int64_t end) {
    int64_t windows = w->output.dims[axis].value, size = w->kernel.dims[axis].value;
    double *factors = NEW_ARRAY(b->arena, double, (size_t)windows);
    bool is_needed = false;
    for (int64_t i = 0; i < windows; i++) {
        int64_t count = 0;
        for (int64_t tap = 0; tap < size; tap++) {
            int64_t place = i * w->strides.items[axis] + tap * w->dilations.items[axis];
            count += place >= first && place < end;
        }
        if (!count)
            return refuse(b, "a window holds only padding");
        factors[i] = (double)size / (double)count;
        is_needed |= count != size;
    }
    int64_t dims[MAX_RANK];
    for (int i = 0; i < w->rank + 2; i++)
        dims[i] = i == axis + 2 ? windows : 1;
    return is_needed ? const_reals(b, input_element(b->site, 0), (Ints){dims, (size_t)w->rank + 2}, factors) : NULL;
}

// Zeros in the input count, so the averages are scaled up where the padding should not.
static Value *average_of_padded_input(Builder *b, Site *s) {
    Window w = read_window(s);
    Padding padding;
    if (!w.rank || !read_padding(b, &w, &padding) || !has_any_but(padding.total, 0))
        return NULL;
    pad_input(b, &w, 0);
    drop_attr(b, "count_include_pad");
    Value *y = emit_step(b).items[0];
    bool counts_pads = attr_int(s, "count_include_pad");
    for (int axis = 0; axis < w.rank; axis++) {
        int64_t before = padding.total.items[axis], after = padding.total.items[w.rank + axis];
        if (counts_pads ? counts_overhang(s) || !padding.overhang.items[w.rank + axis] : !before && !after)
            continue;
        Dim size = w.input.dims[axis];
        if (!dim_is_constant(size) || size.value > MAX_READ_ELEMENTS || before + after > MAX_READ_ELEMENTS ||
            w.kernel.dims[axis].value > MAX_LOWERED_KERNEL)
            return refuse(b, "its sizes are not known, or too large");
        int64_t end = before + size.value + (counts_pads ? padding.stated.items[w.rank + axis] : 0);
        Value *factors = corrections(b, &w, axis, counts_pads ? 0 : before, end);
        y = factors ? EMIT(b, "Mul", y, factors) : y;
    }
    return y;
}

static Value *over_spatial_axes(Builder *b, Site *s, const char *op_type) {
    Value *x = input_value(s, 0);
    return reduce(b, op_type, x, axis_range(b, 2, rank_of(b, x)), true);
}

static Value *as_mean(Builder *b, Site *s) {
    return over_spatial_axes(b, s, "ReduceMean");
}

static Value *as_maximum(Builder *b, Site *s) {
    return over_spatial_axes(b, s, "ReduceMax");
}

// Runtimes differ on what the indices count where output_shape is not the shape that the window gives.
static bool has_natural_shape(Site *s) {
    Ints kernel = attr_ints(s, "kernel_shape"), strides = attr_ints(s, "strides"), pads = attr_ints(s, "pads");
    for (size_t i = 0; i < kernel.count; i++) {
        Dim steps = dim_plus(shape_dim(input_shape(s, 0), (int64_t)i + 2), -1);
        Dim size = dim_plus(dim_times(steps, strides.count ? strides.items[i] : 1), kernel.items[i]);
        if (pads.count)
            size = dim_plus(dim_plus(size, -pads.items[i]), -pads.items[kernel.count + i]);
        if (!dim_same(size, shape_dim(output_shape(s, 0), (int64_t)i + 2)))
            return false;
    }
    return true;
}

static Value *as_scatter(Builder *b, Site *s) {
    Shape shape = output_shape(s, 0);
    Dim count = shape_elements(shape);
    if (!dim_is_constant(count) || count.value < 1 || !shape_is_static(shape) || !has_natural_shape(s))
        return NULL;
    int64_t sizes[MAX_RANK];
    Value *x = input_value(s, 0), *zeros = EMIT(b, "Expand", scalar_like(b, x, 0), INTS(b, count.value));
    Value *places = EMIT(b, "Reshape", input_value(s, 1), INTS(b, -1));
    Value *flat = EMIT(b, "ScatterElements", zeros, places, EMIT(b, "Reshape", x, INTS(b, -1)));
    return EMIT(b, "Reshape", flat, const_ints(b, static_dims(shape, sizes)));
}

static const OpDef rows[] = {
    {"AveragePool",
     .workarounds = WORKAROUNDS(with_explicit_pads, without_ceil_mode, average_of_padded_input, as_image)},
    {"GlobalAveragePool", .workarounds = WORKAROUNDS(as_mean)},
    {"GlobalMaxPool", .workarounds = WORKAROUNDS(as_maximum)},
    {"LpPool", .workarounds = WORKAROUNDS(with_explicit_pads, without_ceil_mode)},
    {"MaxPool", .workarounds = WORKAROUNDS(with_explicit_pads, without_ceil_mode, maximum_of_padded_input, as_image),
     .spare_outputs = 1U << 1},
    {"MaxUnpool", .workarounds = WORKAROUNDS(as_scatter)},
};

const Family pool_workarounds = FAMILY(ONNX_DOMAIN, rows);
