#include "tests/unit/support.h"

#define STEP(outputs, call)                                                                                            \
    IMPORTS("\"\": 18, \"ai.onnx.preview.training\": 1")                                                               \
    "(float r, int64 t, float[n] x, double[2,3] w) => (" outputs ") { " outputs " = ai.onnx.preview.training." call " }"

static const Case cases[] = {
    {"two tensors", STEP("a, b, c, d", "Adagrad(r, t, x, w, x, w, x, w)"),
     "float[n], double[2,3], float[n], double[2,3]"},
    {"two states", STEP("a, b, c", "Adam(r, t, x, x, x, x)"), "float[n], float[n], float[n]"},
    {"a state is missing", STEP("a, b, c", "Adam(r, t, x, x, x)"), "operator/inputs"},
    {"an output is missing", STEP("a", "Adagrad(r, t, x, x, x)"), "operator/outputs"},
    {"no such momentum",
     STEP("a, b", "Momentum<alpha=0.9, beta=1.0, norm_coefficient=0.0, mode=\"fast\">(r, t, x, x, x)"),
     "attribute/value"},
    {"a gradient", STEP("a", "Gradient<xs=[\"x\"], zs=[\"w\"], y=\"r\">(x, w)"), "float[n]"},
    {"more inputs than names", STEP("a", "Gradient<xs=[\"x\"], y=\"r\">(x, w)"), "operator/segments"},
};

int main(void) {
    return RUN_CASES(cases);
}
