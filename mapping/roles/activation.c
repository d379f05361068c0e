#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"Celu", ROLES({RECTIFIED})},      {"Elu", ROLES({RECTIFIED})},     {"HardSigmoid", ROLES({SATURATED})},
    {"Hardmax", ROLES({COMPARED})},    {"LeakyRelu", ROLES({ADDED})},   {"LogSoftmax", ROLES({LOG_SOFTMAXED})},
    {"PRelu", ROLES({ADDED, FACTOR})}, {"Relu", ROLES({RECTIFIED})},    {"Selu", ROLES({RECTIFIED})},
    {"Shrink", ROLES({ADDED})},        {"Sigmoid", ROLES({SATURATED})}, {"Softmax", ROLES({SOFTMAXED})},
    {"Softplus", ROLES({RECTIFIED})},  {"Tanh", ROLES({SATURATED})},    {"ThresholdedRelu", ROLES({RECTIFIED})},
};

const Family activation_roles = FAMILY(ONNX_DOMAIN, rows);
