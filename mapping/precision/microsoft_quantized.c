#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"DequantizeLinear", NUMERICS(DEQUANTIZES, FOR_QUANTIZED)},
    {"DynamicQuantizeLSTM", NUMERICS(.keeps = FOR_QUANTIZED)},
    {"DynamicQuantizeMatMul", NUMERICS(.keeps = FOR_QUANTIZED)},
    {"MatMulIntegerToFloat", NUMERICS(.keeps = FOR_QUANTIZED)},
    {"QGemm", NUMERICS(.keeps = FOR_QUANTIZED)},
    {"QuantizeLinear", NUMERICS(.keeps = FOR_QUANTIZED)},
};

const Family microsoft_quantized_precision = FAMILY(MICROSOFT_DOMAIN, rows);
