// Other forms of convolutions, for targets.
#include "mapping/workarounds/window.h"

static Value *with_kernel_shape(Builder *b, Site *s) {
    Window w = read_window(s);
    int64_t sizes[MAX_RANK];
    if (!has_attr(s, "kernel_shape") && w.rank && shape_is_static(w.kernel))
        set_attr(b, INTS_ATTR("kernel_shape", static_dims(w.kernel, sizes)));
    return NULL;
}

static const OpDef rows[] = {
    {"Conv", .workarounds = WORKAROUNDS(with_kernel_shape, with_explicit_pads)},
    {"ConvInteger", .workarounds = WORKAROUNDS(with_kernel_shape, with_explicit_pads)},
    {"ConvTranspose", .workarounds = WORKAROUNDS(with_kernel_shape, with_explicit_pads)},
    {"QLinearConv", .workarounds = WORKAROUNDS(with_kernel_shape, with_explicit_pads)},
};

const Family convolution_workarounds = FAMILY(ONNX_DOMAIN, rows);
