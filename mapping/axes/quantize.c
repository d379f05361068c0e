// The axes of quantization.
#include "mapping/axes/apart.h"

static const OpDef rows[] = {
    {"DequantizeLinear", AXES(every_axis)},
    // Its rows share one scale, which changes only how they are rounded.
    {"DynamicQuantizeLinear", AXES(every_axis)},
    {"QuantizeLinear", AXES(every_axis)},
};

const Family quantize_axes = FAMILY(ONNX_DOMAIN, rows);
