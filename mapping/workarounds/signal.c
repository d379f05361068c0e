// Other forms of Fourier transforms, for targets.
#include "mapping/opsets/spatial.h"
#include "mapping/workarounds/forms.h"

#include <math.h>

enum { SIGNAL, STEP, WINDOW, LENGTH };

// [2 * bins, 1, length]: the real and the imaginary wave of each bin.
static Value *waves(Builder *b, Element element, int64_t bins, int64_t length) {
    double *values = NEW_ARRAY(b->arena, double, (size_t)(2 * bins * length)), turn = -2 * acos(-1) / (double)length;
    for (int64_t bin = 0; bin < bins; bin++)
        for (int64_t i = 0; i < length; i++) {
            values[2 * bin * length + i] = cos(turn * (double)(bin * i % length));
            values[(2 * bin + 1) * length + i] = sin(turn * (double)(bin * i % length));
        }
    return const_reals(b, element, INT_LIST(2 * bins, 1, length), values);
}

static Value *as_convolution(Builder *b, Site *s) {
    Shape signal = input_shape(s, SIGNAL);
    Dim length = has_input(s, WINDOW) ? shape_dim(input_shape(s, WINDOW), 0) : input_dim(s, LENGTH);
    // PyTorch leaves out the last axis of a real signal.
    bool is_real = signal.rank == 2 || (signal.rank == 3 && dim_is(signal.dims[2], 1));
    int64_t step;
    if (!is_real || !input_int(s, STEP, &step) || !dim_is_constant(length) || length.value < 1 ||
        length.value > MAX_CONVOLVED_FRAME)
        return NULL;
    int64_t bins = attr_int(s, "onesided") ? length.value / 2 + 1 : length.value;
    Value *x = as_real(b, input_value(s, SIGNAL));
    x = signal.rank == 2 ? unsqueeze(b, x, INT_LIST(1)) : transpose(b, x, INT_LIST(0, 2, 1));
    Value *kernels = waves(b, value_element(b, x), bins, length.value);
    if (has_input(s, WINDOW))
        kernels = stored_if_known(b, EMIT(b, "Mul", kernels, alike(b, input_value(s, WINDOW), x)));
    Value *y = EMIT_WITH(b, "Conv", ATTRS(INTS_ATTR("strides", INT_LIST(step))), x, kernels);
    y = EMIT(b, "Reshape", transpose(b, y, INT_LIST(0, 2, 1)), INTS(b, 0, 0, bins, 2));
    return cast_to(b, y, input_element(s, SIGNAL));
}

static const OpDef rows[] = {
    {"STFT", .workarounds = WORKAROUNDS(as_convolution)},
};

const Family signal_workarounds = FAMILY(ONNX_DOMAIN, rows);
