#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"a Euclidean norm", "(float[n,3] x) => (y) { y = LpNormalization(x) }", LACKS("LpNormalization"),
     "Mul(x, x) ReduceSum<keepdims=1>(_, [1]) Sqrt(_) Sign(_) Sub(1, _) Add(_, _) Div(x, _)"},
    {"a norm of 0", "(float[n,1] x) => (y) { r = Relu(x) y = LpNormalization<p = 1>(r) }", LACKS("LpNormalization"),
     "Relu(x) Abs(_) ReduceSum<keepdims=1>(_, [1]) Sign(_) Sub(1, _) Add(_, _) Div(_, _)"},
    {"neighbouring channels", "(float[n,5,2,2] x) => (y) { y = LRN<size = 3, alpha = 0.5, bias = 2.0>(x) }",
     LACKS("LRN"),
     "Mul(x, x) Pad(_, [0,1,0,0,0,1,0,0]) Slice(_, [0], [-2], [1]) Slice(_, [1], [-1], [1]) Add(_, _) Slice(_, [2], "
     "[*], [1]) Add(_, _) Mul(_, 0.166667) Add(_, 2) Pow(_, 0.75) Div(x, _)"},
    {"an even count of channels", "(float[4,4,2,2] x) => (y) { y = LRN<size = 2, alpha = 0.5>(x) }",
     NEEDS("LRN", "size % 2 == 1"),
     "Mul(x, x) Pad(_, [0,0,0,0,0,1,0,0]) Slice(_, [0], [-1], [1]) Slice(_, [1], [*], [1]) Add(_, _) Mul(_, 0.25) "
     "Add(_, 1) Pow(_, 0.75) Div(x, _)"},
    {"too many channels", "(float[n,5,2,2] x) => (y) { y = LRN<size = 1001>(x) }", LACKS("LRN"),
     "refused: npu does not allow LRN"},
    {"moments of each instance",
     "(float[n,2,3,4] x, float[2] s, float[2] c) => (y) { y = InstanceNormalization(x, s, c) }",
     LACKS("InstanceNormalization"),
     "ReduceMean<keepdims=1>(x, [2,3]) Sub(x, _) Mul(_, _) ReduceMean<keepdims=1>(_, [2,3]) Add(_, 1e-05) Sqrt(_) "
     "Div(_, _) Unsqueeze(s, [0,2,3]) Mul(_, _) Unsqueeze(c, [0,2,3]) Add(_, _)"},
    {"unread statistics go", OPSET(17) "(float[n,4] x, float[4] s) => (y) { y, m, d = LayerNormalization(x, s) }",
     NEEDS("LayerNormalization", "len(outputs) == 1"), "LayerNormalization(x, s)"},
    {"statistics that are returned are computed",
     OPSET(17) "(float[n,4] x, float[4] s) => (y, m) { y, m = LayerNormalization(x, s) }",
     NEEDS("LayerNormalization", "uses(outputs[1:]) == 0"), "ReduceMean*Div(_, _) Mul(_, s)"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
