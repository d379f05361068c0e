// A convolution that states the size of its result.
#include "mapping/axes/apart.h"

static Value *refuse_stated_output(Builder *b, Site *s) {
    AxisSet spatial = ~(AXIS_BIT(0) | AXIS_BIT(1));
    if (has_attr(s, "output_shape") && followed_axes(b, input_value(s, 0)) & spatial)
        return refuse(b, "its output_shape may have followed from the old size");
    return NULL;
}

static const OpDef rows[] = {
    {"ConvTranspose", AXES(.follow = refuse_stated_output)},
};

const Family convolution_axes = FAMILY(ONNX_DOMAIN, rows);
