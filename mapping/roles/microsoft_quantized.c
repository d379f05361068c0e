#include "onnx/weights/roles.h"

// The result's scale and zero point, then each tensor with its own.
static Role concat_role(const Site *s, size_t input) {
    (void)s;
    return !input ? OUTPUT_SCALE : input % 3 == 0 ? INPUT_SCALE : MIXED;
}

static const OpDef rows[] = {
    {"DequantizeLinear", ROLES({ADDED}, SCALES({"x_scale", INPUT_SCALE, "x", "x_zero_point", 1, "axis"}))},
    {"DynamicQuantizeLSTM", ROLES(SCALES({"W_scale", INPUT_SCALE, "W", "W_zero_point", -1},
                                         {"R_scale", INPUT_SCALE, "R", "R_zero_point", -1}))},
    {"DynamicQuantizeMatMul", ROLES(SCALES({"b_scale", INPUT_SCALE, "B", "b_zero_point", -1}))},
    {"MatMulIntegerToFloat",
     ROLES(SCALES({"a_scale", INPUT_SCALE}, {"b_scale", INPUT_SCALE, "B", "b_zero_point", -1}))},
    {"QGemm", ROLES(SCALES({"a_scale", INPUT_SCALE},
                           {"b_scale", INPUT_SCALE, "B", "b_zero_point", -1, .transposed_by = "transB"},
                           {"y_scale", OUTPUT_SCALE}))},
    {"QLinearAdd", ROLES(SCALES({"A_scale", INPUT_SCALE, "A", "A_zero_point", 0},
                                {"B_scale", INPUT_SCALE, "B", "B_zero_point", 0}, {"C_scale", OUTPUT_SCALE}))},
    {"QLinearConcat", ROLES(.decide = concat_role)},
    {"QLinearLeakyRelu", ROLES(SCALES({"X_scale", INPUT_SCALE}, {"Y_scale", OUTPUT_SCALE}))},
    {"QLinearMul", ROLES(SCALES({"A_scale", INPUT_SCALE, "A", "A_zero_point", 0},
                                {"B_scale", INPUT_SCALE, "B", "B_zero_point", 0}, {"C_scale", OUTPUT_SCALE}))},
    {"QLinearReduceMean", ROLES(SCALES({"data_scale", INPUT_SCALE}, {"reduced_scale", OUTPUT_SCALE}))},
    {"QLinearSigmoid", ROLES(SCALES({"X_scale", INPUT_SCALE}, {"Y_scale", OUTPUT_SCALE}))},
    {"QLinearSoftmax", ROLES(SCALES({"X_scale", INPUT_SCALE}, {"y_scale", OUTPUT_SCALE}))},
    {"QLinearWhere", ROLES(SCALES({"x_scale", INPUT_SCALE, "X", "x_zero_point", 0},
                                  {"y_scale", INPUT_SCALE, "Y", "y_zero_point", 0}, {"z_scale", OUTPUT_SCALE}))},
    {"QuantizeLinear", ROLES({SATURATED}, SCALES({"y_scale", OUTPUT_SCALE, "x", .axis = 1, .axis_attribute = "axis"}))},
};

const Family microsoft_quantized_roles = FAMILY(MICROSOFT_DOMAIN, rows);
