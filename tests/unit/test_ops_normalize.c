#include "tests/unit/support.h"

static const Case cases[] = {
    {"parameters fix the channels", "(float[n,c,4] x, float[3] p) => (y) { y = BatchNormalization(x, p, p, p, p) }",
     "float[n,c,4] if c == 3"},
    {"a parameter too short",
     "(float[n,3,4] x, float[3] p, float[2] q) => (y) { y = BatchNormalization(x, p, p, q, p) }", "shape/mismatch"},
    {"running statistics",
     "(float[n,3] x, float[3] p) => (y, m, v) { y, m, v = BatchNormalization<training_mode=1>(x, p, p, p, p) }",
     "float[n,3], float[3], float[3]"},
    {"statistics need training",
     "(float[n,3] x, float[3] p) => (y, m, v) { y, m, v = BatchNormalization(x, p, p, p, p) }", "operator/outputs"},
    {"statistics for each element",
     OPSET(7) "(float[n,3,4] x, float[3,4] p) => (y) { y = BatchNormalization<spatial=0>(x, p, p, p, p) }",
     "float[n,3,4]"},
    {"instances", "(float[n,3,4] x, float[4] p) => (y) { y = InstanceNormalization(x, p, p) }", "shape/mismatch"},
    {"groups scale each channel",
     "(float[n,4,5] x, float[4] p) => (y) { y = GroupNormalization<num_groups=2>(x, p, p) }", "float[n,4,5]"},
    {"groups divide the channels",
     "(float[n,4,5] x, float[4] p) => (y) { y = GroupNormalization<num_groups=3>(x, p, p) }", "shape/mismatch"},
    {"a layer's statistics", "(float16[n,3,4] x, float16[4] p) => (y, m) { y, m = LayerNormalization<axis=1>(x, p) }",
     "float16[n,3,4], float[n,1,1]"},
    {"the scale broadcasts", "(float[n,3,4] x, float[3] p) => (y) { y = RMSNormalization(x, p) }", "shape/broadcast"},
    {"a layer's axis", "(float[n,4] x, float[4] p) => (y) { y = LayerNormalization<axis=-3>(x, p) }", "shape/axis"},
    {"only two norms", "(float[n,4] x) => (y) { y = LpNormalization<p=3>(x) }", "attribute/value"},
    {"a norm's axis", "(float[n,4] x) => (y) { y = LpNormalization<axis=2>(x) }", "shape/axis"},
    {"the default axes are an image's", "(float[n,4] x) => (y) { y = MeanVarianceNormalization(x) }", "shape/axis"},
    {"a local response", "(float[n,4,5,5] x) => (y) { y = LRN<size=3>(x) }", "float[n,4,5,5]"},
    {"an empty neighbourhood", "(float[n,4,5,5] x) => (y) { y = LRN<size=0>(x) }", "attribute/value"},
};

int main(void) {
    return RUN_CASES(cases);
}
