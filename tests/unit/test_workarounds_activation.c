#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"Softmax along the last axis", "(float[n,3,4] x) => (y) { y = Softmax<axis = 1>(x) }",
     NEEDS("Softmax", "axis == -1"), "Transpose<perm=[0,2,1]>(x) Softmax<axis=-1>(_) Transpose<perm=[0,2,1]>(_)"},
    {"an older Softmax is flattened", OPSET(11) "(float[2,3,4] x) => (y) { y = LogSoftmax<axis = 1>(x) }",
     NEEDS("LogSoftmax", "axis == -1"), "Flatten<axis=1>(x) LogSoftmax<axis=-1>(_) Reshape(_, [2,3,4])"},
    {"Softmax along a row", "(float[n] x) => (y) { y = Softmax(x) }", NEEDS("Softmax", "rank(inputs) != 1"),
     "Reshape(x, [1,-1]) Softmax<axis=1>(_) Reshape(_, [-1])"},
    {"Hardmax by its index", "(float[n,3,2] x) => (y) { y = Hardmax<axis = 1>(x) }", LACKS("Hardmax"),
     "ArgMax<axis=1>(x) Equal(_, [0,1,2]) Cast<to=1>(_)"},
    {"Hardmax of an axis that may be empty", "(float[2,n] x) => (y) { y = Hardmax(x) }", LACKS("Hardmax"),
     "refused: does not allow Hardmax"},
    {"HardSigmoid by clipping", "(float[n,2] x) => (y) { y = HardSigmoid(x) }", LACKS("HardSigmoid"),
     "Mul(x, 0.2) Add(_, 0.5) Clip(_, 0, 1)"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
