#include "tests/unit/support.h"

static const Case cases[] = {
    {"an activation keeps its type", "(float16[n,3] x) => (y) { y = Relu(x) }", "float16[n,3]"},
    {"the last axis by default", "(float[n] x) => (y) { y = Softmax(x) }", "float[n]"},
    {"axis 1 by default before opset 13", OPSET(11) "(float[n] x) => (y) { y = Softmax(x) }", "shape/axis"},
    {"an axis out of range", "(float[2,3] x) => (y) { y = Hardmax<axis=-3>(x) }", "shape/axis"},
    {"an unknown approximation", "(float[2] x) => (y) { y = Gelu<approximate=\"erf\">(x) }", "attribute/value",
     "none or tanh"},
    {"a slope for each channel", "(float[n,3,4,4] x, float[3,1,1] s) => (y) { y = PRelu(x, s) }", "float[n,3,4,4]"},
    {"a slope lines up with the last axis", "(float[n,3,4,4] x, float[3] s) => (y) { y = PRelu(x, s) }",
     "shape/broadcast"},
    {"an old slope lines up with the channels", OPSET(6) "(float[n,3,4,4] x, float[3] s) => (y) { y = PRelu(x, s) }",
     "float[n,3,4,4]"},
};

int main(void) {
    return RUN_CASES(cases);
}
