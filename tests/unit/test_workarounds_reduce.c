#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"axes count from the front", "(float[2,3,4] x) => (y) <int64[2] a = {-1, 0}> { y = ReduceMax(x, a) }",
     NEEDS("ReduceMax", "axes >= 0"), "ReduceMax<keepdims=1>(x, [0,2])"},
    {"all axes need no list", "(float[2,3] x) => (y) <int64[2] a = {1, 0}> { y = ReduceSum(x, a) }",
     NEEDS("ReduceSum", "not has(axes)"), "ReduceSum<keepdims=1>(x)"},
    {"a mean axis by axis", "(float[2,3,4] x) => (y) <int64[2] a = {0, 2}> { y = ReduceMean<keepdims = 0>(x, a) }",
     NEEDS("ReduceMean", "has(axes) and len(axes) == 1"),
     "ReduceMean<keepdims=0>(x, [2]) ReduceMean<keepdims=0>(_, [0])"},
    {"a mean of integers is rounded once", "(int32[2,3,4] x) => (y) <int64[2] a = {0, 2}> { y = ReduceMean(x, a) }",
     NEEDS("ReduceMean", "has(axes) and len(axes) == 1"),
     "refused: runs ReduceMean only if has(axes) and len(axes) == 1"},
    {"three axes become four", "(float[n,3,5] x) => (y) <int64[1] a = {2}> { y = ReduceMean(x, a) }",
     NEEDS("ReduceMean", "rank(data) != 3"), "Unsqueeze(x, [3]) ReduceMean<keepdims=0>(_, [2,3]) Unsqueeze(_, [2])"},
    {"a fourth axis is only for a reduction of the last",
     "(float[n,3,5] x) => (y) <int64[1] a = {1}> { y = ReduceMean(x, a) }", NEEDS("ReduceMean", "rank(data) != 3"),
     "refused: runs ReduceMean only if rank(data) != 3"},
    {"a norm is written out", "(float[n,3] x) => (y) <int64[1] a = {1}> { y = ReduceL2(x, a) }", LACKS("ReduceL2"),
     "Mul(x, x) ReduceSum<keepdims=1>(_, [1]) Sqrt(_)"},
    {"no axes still take absolute values", "(float[5] x) => (y) { y = ReduceL1<noop_with_empty_axes = 1>(x) }",
     LACKS("ReduceL1"), "Abs(x)"},
    {"the product of no elements", "(float[2,0] x) => (y) <int64[1] a = {1}> { y = ReduceProd(x, a) }",
     LACKS("ReduceProd"), "Expand(1, [2,1])"},
    {"ArgMax keeps its axis", "(float[n,3] x) => (y) { y = ArgMax<axis = 1, keepdims = 0>(x) }",
     NEEDS("ArgMax", "keepdims == 1"), "ArgMax<axis=1, keepdims=1>(x) Reshape(_, [-1])"},
    {"ArgMin along a row", "(float[4] x) => (y) { y = ArgMin<keepdims = 0>(x) }", NEEDS("ArgMin", "rank(inputs) != 1"),
     "Reshape(x, [1,4]) ArgMin<keepdims=1, axis=1>(_) Reshape(_, [])"},
    {"CumSum along a row", "(float[n] x) => (y) <int64 a = {0}> { y = CumSum(x, a) }",
     NEEDS("CumSum", "rank(inputs) != 1"), "Reshape(x, [1,-1]) CumSum(_, 1) Reshape(_, [-1])"},
    {"TopK along a row", "(float[5] x) => (y, i) <int64[1] k = {2}> { y, i = TopK(x, k) }",
     NEEDS("TopK", "rank(X) > 1"), "Reshape(x, [1,5]) TopK<axis=1>(_, [2]) Reshape(_, [2]) Reshape(_, [2])"},
    {"TopK of all gets one to spare", "(float[2,3] x) => (y, i) <int64[1] k = {3}> { y, i = TopK<largest = 0>(x, k) }",
     NEEDS("TopK", "K < shape(X)[axis]"), "Pad(x, [0,0,0,1], inf) TopK<largest=0>(_, [3])"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
