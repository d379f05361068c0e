#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"BiasAdd", ROLES(.others = ADDED)},
    {"BiasSoftmax", ROLES(.others = SOFTMAXED)},
    {"QEmbedLayerNormalization",
     ROLES(SCALES({"word_embedding_scale", INPUT_SCALE}, {"position_embedding_scale", INPUT_SCALE},
                  {"gamma_scale", INPUT_SCALE},
                  {"segment_embedding_scale", INPUT_SCALE, "segment_embedding", "segment_embedding_zero_point", 0},
                  {"beta_scale", INPUT_SCALE, "beta_quant", "beta_zero_point", 0}))},
    {"QLinearAveragePool", ROLES(SCALES({"x_scale", INPUT_SCALE}, {"y_scale", OUTPUT_SCALE}))},
    {"QLinearConv", ROLES(SCALES({"x_scale", INPUT_SCALE}, {"w_scale", INPUT_SCALE, "w", "w_zero_point", 0},
                                 {"y_scale", OUTPUT_SCALE}))},
    {"QLinearGlobalAveragePool", ROLES(SCALES({"x_scale", INPUT_SCALE}, {"y_scale", OUTPUT_SCALE}))},
};

const Family microsoft_fused_roles = FAMILY(MICROSOFT_DOMAIN, rows);
