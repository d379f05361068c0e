// Fourier transforms, windows and mel filters between opsets. Their older forms compute in double.
#include "mapping/opsets/emit.h"

#define PI 3.14159265358979323846

enum { DFT_LENGTH = 1, DFT_AXIS };

// `imaginary` is NULL for real numbers.
typedef struct {
    Value *real, *imaginary;
} Complex;

static Value *number(Builder *b, double value) {
    return const_scalar(b, ELEMENT_DOUBLE, value);
}

static Value *as_double(Builder *b, Value *x) {
    return cast_to(b, x, ELEMENT_DOUBLE);
}

static Value *scalar_input(Builder *b, Site *s, size_t index, Element element) {
    return as_scalar(b, cast_to(b, input_value(s, index), element));
}

// 0, 1, ... count-1 as doubles.
static Value *positions(Builder *b, Value *count) {
    return as_double(b, count_up_to(b, count));
}

// Runtimes have Sin for doubles more often than Cos.
static Value *cosine(Builder *b, Value *angles) {
    return EMIT(b, "Sin", EMIT(b, "Add", angles, number(b, PI / 2)));
}

static Value *one_side_of(Builder *b, Value *length) {
    return EMIT(b, "Add", EMIT(b, "Div", length, const_int(b, 2)), const_int(b, 1));
}

static Complex split_parts(Builder *b, Value *x) {
    Dim parts = shape_dim(value_shape(b, x), -1);
    if (!dim_is_constant(parts))
        refuse(b, "it is not known whether its signal is real or complex");
    Attributes last = ATTRS(INT_ATTR("axis", rank_of(b, x) - 1));
    Value *real = EMIT_WITH(b, "Gather", last, x, const_int(b, 0));
    return (Complex){real, dim_is(parts, 2) ? EMIT_WITH(b, "Gather", last, x, const_int(b, 1)) : NULL};
}

// Transforms the last axis but one into `bins` complex numbers, or their real parts. Missing samples count as 0.
static Value *transform(Builder *b, Value *x, Value *length, Value *bins, bool inverse, bool only_real) {
    int last = rank_of(b, x) - 1;
    Complex parts = split_parts(b, x);
    Value *turn = EMIT(b, "Div", number(b, inverse ? 2 * PI : -2 * PI), as_double(b, length));
    Value *samples = unsqueeze(b, positions(b, size_of(b, x, last - 1)), INT_LIST(1));
    Value *angles = EMIT(b, "Mul", samples, EMIT(b, "Mul", positions(b, bins), turn));
    Value *cosines = cosine(b, angles), *sines = EMIT(b, "Sin", angles);
    Value *real = EMIT(b, "MatMul", parts.real, cosines);
    if (parts.imaginary)
        real = EMIT(b, "Sub", real, EMIT(b, "MatMul", parts.imaginary, sines));
    real = unsqueeze(b, real, INT_LIST(last));
    if (only_real)
        return real;
    Value *imaginary = EMIT(b, "MatMul", parts.real, sines);
    if (parts.imaginary)
        imaginary = EMIT(b, "Add", imaginary, EMIT(b, "MatMul", parts.imaginary, cosines));
    return concat(b, last, VALUES(real, unsqueeze(b, imaginary, INT_LIST(last))));
}

// In half a spectrum, each bin stands for its mirror image too, but for the first and one in the very middle.
static Value *with_mirror_images(Builder *b, Value *x, int64_t length) {
    double *weights = NEW_ARRAY(b->arena, double, (size_t)(length / 2 + 1));
    for (int64_t bin = 0; bin <= length / 2; bin++)
        weights[bin] = bin && 2 * bin < length ? 2 : 1;
    Value *all = const_reals(b, ELEMENT_DOUBLE, INT_LIST(length / 2 + 1, 1), weights);
    return EMIT(b, "Mul", x, EMIT(b, "Slice", all, INTS(b, 0), sizes_of(b, x, -2, -1), INTS(b, 0)));
}

static Value *dft_by_matrix(Builder *b, Site *s, int64_t axis) {
    int rank = rank_of(b, input_value(s, 0));
    bool inverse = attr_int(s, "inverse"), onesided = attr_int(s, "onesided"), gives_real = inverse && onesided;
    Dim length = shape_dim(input_shape(s, 0), axis);
    length = has_input(s, DFT_LENGTH) ? input_dim(s, DFT_LENGTH)
             : gives_real             ? dim_times(dim_plus(length, -1), 2)
                                      : length;
    if (!dim_is_constant(length) || length.value < 1 || length.value > MAX_TRANSFORM_LENGTH)
        return refuse(b, "before opset 17 it is a product with a matrix, which needs a known length of 1 to %d",
                      MAX_TRANSFORM_LENGTH);
    if (axis < 0 || axis > rank - 2)
        return refuse(b, "its axis is not one of the signal's");
    int64_t swap[MAX_RANK], half = length.value / 2 + 1;
    for (int i = 0; i < rank; i++)
        swap[i] = i == axis ? rank - 2 : i == rank - 2 ? axis : i;
    Value *x = transpose(b, as_double(b, input_value(s, 0)), (Ints){swap, (size_t)rank});
    if (has_input(s, DFT_LENGTH))
        x = slice(b, x, rank - 2, 0, gives_real ? half : length.value);
    if (gives_real)
        x = with_mirror_images(b, x, length.value);
    Value *bins = const_int(b, onesided && !inverse ? half : length.value);
    Value *y = transform(b, x, const_int(b, length.value), bins, inverse, gives_real);
    y = inverse ? EMIT(b, "Div", y, number(b, (double)length.value)) : y;
    return cast_to(b, transpose(b, y, (Ints){swap, (size_t)rank}), input_element(s, 0));
}

static Graph *dft_branch(Builder *b, Site *s, int axis, bool or_later);

// An If that picks among the transforms along the axes from `first` on.
static Value *dft_by_cases(Builder *b, Site *s, int first) {
    Value *stated = scalar_input(b, s, DFT_AXIS, ELEMENT_INT64);
    Value *from_start = EMIT(b, "Equal", stated, const_int(b, first));
    Value *chosen = EMIT(b, "Or", from_start, EMIT(b, "Equal", stated, const_int(b, first - input_shape(s, 0).rank)));
    Graph *here = dft_branch(b, s, first, false), *later = dft_branch(b, s, first + 1, true);
    return EMIT_WITH(b, "If", ATTRS(GRAPH_ATTR("then_branch", here), GRAPH_ATTR("else_branch", later)), chosen);
}

static Value *dft_along(Builder *b, Site *s, int axis) {
    return EMIT_WITH(b, "DFT", s->attributes, input_value(s, 0), input_value(s, DFT_LENGTH), const_int(b, axis));
}

static Graph *dft_branch(Builder *b, Site *s, int axis, bool or_later) {
    open_region(b, NULL, 0);
    Value *y = or_later && axis < input_shape(s, 0).rank - 2 ? dft_by_cases(b, s, axis) : dft_along(b, s, axis);
    return close_region(b, VALUES(y));
}

static Value *lower_dft(Builder *b, Site *s) {
    int64_t axis = attr_int_or(s, "axis", -2);
    if (has_input(s, DFT_AXIS) && !input_int(s, DFT_AXIS, &axis))
        return rank_of(b, input_value(s, 0)) > 2 ? dft_by_cases(b, s, 0) : dft_along(b, s, 0);
    return dft_by_matrix(b, s, positive_axis(b, axis, input_shape(s, 0)));
}

// The default axis was 1, and is now -2.
static Value *dft_up_to_20(Builder *b, Site *s) {
    drop_attr(b, "axis");
    set_input(b, DFT_AXIS, const_int(b, attr_int(s, "axis")));
    return NULL;
}

static Value *dft_down_from_20(Builder *b, Site *s) {
    if (!has_input(s, DFT_AXIS))
        set_attr(b, INT_ATTR("axis", input_shape(s, 0).ranked ? input_shape(s, 0).rank - 2 : -2));
    return NULL;
}

static Value *lower_stft(Builder *b, Site *s) {
    enum { SIGNAL, STEP, WINDOW, FRAME_LENGTH };
    Value *signal = as_double(b, input_value(s, SIGNAL)), *step = scalar_input(b, s, STEP, ELEMENT_INT64);
    signal = rank_of(b, signal) == 2 ? unsqueeze(b, signal, INT_LIST(2)) : signal;
    Value *samples = size_of(b, signal, 1);
    Value *length = has_input(s, WINDOW)         ? size_of(b, input_value(s, WINDOW), 0)
                    : has_input(s, FRAME_LENGTH) ? scalar_input(b, s, FRAME_LENGTH, ELEMENT_INT64)
                                                 : samples;
    Value *count = EMIT(b, "Add", EMIT(b, "Div", EMIT(b, "Sub", samples, length), step), const_int(b, 1));
    Value *starts = unsqueeze(b, EMIT(b, "Mul", count_up_to(b, count), step), INT_LIST(1));
    Value *frames =
        EMIT_WITH(b, "Gather", ATTRS(INT_ATTR("axis", 1)), signal, EMIT(b, "Add", starts, count_up_to(b, length)));
    if (dim_proves(shape_dim(value_shape(b, frames), 2), GREATER, dim_of(MAX_TRANSFORM_LENGTH)))
        return refuse(b, "before opset 17 it is a product with a matrix, which needs frames of at most %d samples",
                      MAX_TRANSFORM_LENGTH);
    if (has_input(s, WINDOW))
        frames = EMIT(b, "Mul", frames, unsqueeze(b, as_double(b, input_value(s, WINDOW)), INT_LIST(1)));
    Value *bins = attr_int(s, "onesided") ? one_side_of(b, length) : length;
    return cast_to(b, transform(b, frames, length, bins, false, false), input_element(s, SIGNAL));
}

// level - first * cos(angle) + second * cos(2 * angle), over one turn.
static Value *cosine_window(Builder *b, Site *s, double level, double first, double second) {
    Value *size = scalar_input(b, s, 0, ELEMENT_INT64);
    Value *period = attr_int(s, "periodic") ? size : EMIT(b, "Sub", size, const_int(b, 1));
    Value *angles = EMIT(b, "Mul", positions(b, size), EMIT(b, "Div", number(b, 2 * PI), as_double(b, period)));
    Value *y = EMIT(b, "Sub", number(b, level), EMIT(b, "Mul", cosine(b, angles), number(b, first)));
    if (second != 0)
        y = EMIT(b, "Add", y, EMIT(b, "Mul", cosine(b, EMIT(b, "Add", angles, angles)), number(b, second)));
    return cast_to(b, y, output_element(s, 0));
}

static Value *lower_blackman_window(Builder *b, Site *s) {
    return cosine_window(b, s, 0.42, 0.5, 0.08);
}

static Value *lower_hamming_window(Builder *b, Site *s) {
    return cosine_window(b, s, 25.0 / 46, 21.0 / 46, 0);
}

static Value *lower_hann_window(Builder *b, Site *s) {
    return cosine_window(b, s, 0.5, 0.5, 0);
}

enum { MEL_BINS, MEL_DFT_LENGTH, SAMPLE_RATE, LOWER_EDGE, UPPER_EDGE };
#define MEL_BREAK_HERTZ 700

// Mels but for a constant factor, which cancels.
static Value *pitch_of(Builder *b, Site *s, size_t index) {
    Value *ratio = EMIT(b, "Div", scalar_input(b, s, index, ELEMENT_DOUBLE), number(b, MEL_BREAK_HERTZ));
    return EMIT(b, "Log", EMIT(b, "Add", ratio, number(b, 1)));
}

// The bins of the spectrum at which the triangles start, peak and end: two more than there are triangles.
static Value *mel_corners(Builder *b, Site *s) {
    Value *count = EMIT(b, "Add", scalar_input(b, s, MEL_BINS, ELEMENT_INT64), const_int(b, 2));
    Value *low = pitch_of(b, s, LOWER_EDGE);
    Value *step = EMIT(b, "Div", EMIT(b, "Sub", pitch_of(b, s, UPPER_EDGE), low), as_double(b, count));
    Value *ratios = EMIT(b, "Exp", EMIT(b, "Add", EMIT(b, "Mul", positions(b, count), step), low));
    Value *hertz = EMIT(b, "Mul", EMIT(b, "Sub", ratios, number(b, 1)), number(b, MEL_BREAK_HERTZ));
    Value *bins =
        EMIT(b, "Mul", hertz, EMIT(b, "Add", scalar_input(b, s, MEL_DFT_LENGTH, ELEMENT_DOUBLE), number(b, 1)));
    return cast_to(b, EMIT(b, "Div", bins, scalar_input(b, s, SAMPLE_RATE, ELEMENT_DOUBLE)), ELEMENT_INT64);
}

// How far a triangle has fallen at each distance from its peak. A side of no width falls within one bin.
static Value *mel_fall(Builder *b, Value *distances, Value *widths) {
    return EMIT(b, "Div", distances, EMIT(b, "Max", widths, scalar_like(b, widths, 1)));
}

static Value *lower_mel_weight_matrix(Builder *b, Site *s) {
    Element element = output_element(s, 0) == ELEMENT_DOUBLE ? ELEMENT_DOUBLE : ELEMENT_FLOAT;
    Value *corners = cast_to(b, mel_corners(b, s), element), *peaks = slice(b, corners, 0, 1, -1);
    Value *bins = count_up_to(b, one_side_of(b, scalar_input(b, s, MEL_DFT_LENGTH, ELEMENT_INT64)));
    Value *distances = EMIT(b, "Sub", unsqueeze(b, cast_to(b, bins, element), INT_LIST(1)), peaks);
    Value *after = mel_fall(b, distances, EMIT(b, "Sub", slice(b, corners, 0, 2, INT64_MAX), peaks));
    Value *widths = EMIT(b, "Sub", peaks, slice(b, corners, 0, 0, -2));
    Value *fall = EMIT(b, "Max", mel_fall(b, EMIT(b, "Neg", distances), widths), after);
    return cast_to(b, EMIT(b, "Relu", EMIT(b, "Sub", scalar_like(b, fall, 1), fall)), output_element(s, 0));
}

static const OpDef rows[] = {
    {"BlackmanWindow", .lower = lower_blackman_window},
    {"DFT", .lower = lower_dft},
    {"DFT", .since = 20, .up = dft_up_to_20, .down = dft_down_from_20},
    {"HammingWindow", .lower = lower_hamming_window},
    {"HannWindow", .lower = lower_hann_window},
    {"MelWeightMatrix", .lower = lower_mel_weight_matrix},
    {"STFT", .lower = lower_stft},
};

const Family signal_opsets = FAMILY(ONNX_DOMAIN, rows);
