// The axes of ONNX Runtime's quantized operators.
#include "mapping/axes/apart.h"
#include "mapping/axes/recurrent.h"

static const OpDef rows[] = {
    {"DequantizeLinear", AXES(every_axis)},
    {"QuantizeLinear", AXES(every_axis)},
    {"DynamicQuantizeLSTM", AXES(sequences_apart, ANY_LENGTH, follow_recurrent)},
    {"QLinearAdd", AXES(every_axis_of_all)},
    {"QLinearLeakyRelu", AXES(every_axis_of_all)},
    {"QLinearMul", AXES(every_axis_of_all)},
    {"QLinearSigmoid", AXES(every_axis_of_all)},
    {"QLinearWhere", AXES(every_axis_of_all)},
    {"QLinearConcat", AXES(except_axis_of_all, ANY_LENGTH)},
    {"QLinearSoftmax", AXES(before_axis, ANY_LENGTH)},
};

const Family microsoft_quantized_axes = FAMILY(MICROSOFT_DOMAIN, rows);
