#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"DequantizeWithOrder", ROLES(SCALES({"scale_input", INPUT_SCALE}))},
    {"QOrderedAttention",
     ROLES(.score = "attention_bias",
           SCALES({"scale_input", INPUT_SCALE}, {"scale_Q_gemm", OUTPUT_SCALE}, {"scale_K_gemm", OUTPUT_SCALE},
                  {"scale_V_gemm", OUTPUT_SCALE}, {"scale_QKT_gemm", OUTPUT_SCALE}, {"scale_QKT_softmax", OUTPUT_SCALE},
                  {"scale_values_gemm", OUTPUT_SCALE}))},
    {"QOrderedGelu", ROLES(SCALES({"scale_X", INPUT_SCALE}, {"scale_Y", OUTPUT_SCALE}))},
    {"QOrderedLayerNormalization", ROLES(SCALES({"scale_X", INPUT_SCALE}, {"scale_Y", OUTPUT_SCALE}))},
    {"QOrderedMatMul", ROLES(SCALES({"scale_A", INPUT_SCALE}, {"scale_B", INPUT_SCALE}, {"scale_Y", OUTPUT_SCALE}))},
    {"QuantizeWithOrder", ROLES(SCALES({"scale_input", OUTPUT_SCALE}))},
};

const Family microsoft_ordered_roles = FAMILY(MICROSOFT_DOMAIN, rows);
