#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"DequantizeLinear", NUMERICS(DEQUANTIZES, FOR_QUANTIZED, .typed_by = "output_dtype")},
    {"DynamicQuantizeLinear", NUMERICS(DEQUANTIZES, FOR_QUANTIZED)},
    {"QuantizeLinear", NUMERICS(.keeps = FOR_QUANTIZED)},
};

const Family quantize_precision = FAMILY(ONNX_DOMAIN, rows);
