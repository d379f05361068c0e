#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"likelihood", "(float[2,c] x) => (y) <int64[2] t = {0, 0}> { y = NegativeLogLikelihoodLoss(x, t) }",
     "F.nll_loss(x0, x1)"},
    {"every option",
     "(float[2,3] x, float[3] w) => (y) <int32[2] t = {1, 2}> { y = NegativeLogLikelihoodLoss<ignore_index=1, "
     "reduction=\"sum\">(x, t, w) }",
     "F.nll_loss(x0, x1.long(), weight=x2, ignore_index=1, reduction=\"sum\")"},
    {"a negative label", "(float[2,3] x) => (y) <int64[2] t = {-1, 0}> { y = NegativeLogLikelihoodLoss(x, t) }",
     "F.nll_loss(x0, x1 % 3)"},
    {"a negative label beside an ignored one",
     "(float[2,3] x) => (y) <int64[2] t = {-1, 2}> { y = SoftmaxCrossEntropyLoss<ignore_index=2>(x, t) }",
     "F.cross_entropy(x0, torch.where(x1 == 2, -100, x1 % 3))"},
    {"log probabilities",
     "(float[1,3,2] x) => (y, p) <int64[1,2] t = {1, 2}> { y, p = SoftmaxCrossEntropyLoss<reduction=\"none\">(x, t) }",
     "(F.cross_entropy(x0, x1, reduction=\"none\"), torch.log_softmax(x0, dim=1))"},
};

int main(void) {
    return RUN_CALLS(cases);
}
