#include "tests/unit/support.h"

static const Case cases[] = {
    {"a mean", "(float[n,5] x, int64[n] t) => (y, p) { y, p = SoftmaxCrossEntropyLoss(x, t) }", "float[], float[n,5]"},
    {"a loss for each place",
     "(float[n,5,7] x, int64[n,7] t) => (y) { y = NegativeLogLikelihoodLoss<reduction=\"none\">(x, t) }", "float[n,7]"},
    {"labels for another batch", "(float[2,5] x, int64[3] t) => (y) { y = NegativeLogLikelihoodLoss(x, t) }",
     "shape/mismatch"},
    {"weights for other classes",
     "(float[2,5] x, int64[2] t, float[4] w) => (y) { y = NegativeLogLikelihoodLoss(x, t, w) }", "shape/mismatch"},
    {"a label past the classes", "(float[2,5] x) => (y) <int64[2] t = {0, 5}> { y = SoftmaxCrossEntropyLoss(x, t) }",
     "shape/index"},
    {"an ignored label",
     "(float[2,5] x) => (y) <int64[2] t = {0, -100}> { y = SoftmaxCrossEntropyLoss<ignore_index=-100>(x, t) }",
     "float[]"},
};

int main(void) {
    return RUN_CASES(cases);
}
