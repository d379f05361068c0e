#include "tests/unit/support.h"

static const Case cases[] = {
    {"to the end", "(float[n] x) => (y) <int64[1] b = {0}, int64[1] e = {9223372036854775807}> { y = Slice(x, b, e) }",
     "float[n]"},
    {"to the end in 32 bits",
     "(float[n] x) => (y) <int64[1] b = {0}, int64[1] e = {2147483647}> { y = Slice(x, b, e) }", "float[n]"},
    {"clamped", "(float[n] x) => (y) <int64[1] b = {0}, int64[1] e = {512}> { y = Slice(x, b, e) }",
     "float[min(512,n)]"},
    {"the last", "(float[n] x) => (y) <int64[1] b = {-1}, int64[1] e = {9223372036854775807}> { y = Slice(x, b, e) }",
     "float[min(1,n)]"},
    {"all but the first",
     "(float[n] x) => (y) <int64[1] b = {1}, int64[1] e = {9223372036854775807}> { y = Slice(x, b, e) }",
     "float[max(0,n-1)]"},
    {"every other",
     "(float[n] x) => (y) <int64[1] b = {0}, int64[1] e = {9223372036854775807}, int64[1] a = {0}, "
     "int64[1] t = {2}> { y = Slice(x, b, e, a, t) }",
     "float[(n+1)//2]"},
    {"backwards",
     "(float[n] x) => (y) <int64[1] b = {-1}, int64[1] e = {-9223372036854775807}, int64[1] a = {0}, "
     "int64[1] t = {-1}> { y = Slice(x, b, e, a, t) }",
     "float[n]"},
    {"the lowest step",
     "(float[5] x) => (y) <int64[1] b = {4}, int64[1] e = {-9223372036854775808}, int64[1] a = {0}, "
     "int64[1] t = {-9223372036854775808}> { y = Slice(x, b, e, a, t) }",
     "float[1]"},
    {"a symbolic end", "(float[512] x, float[n] z) => (y) <int64[1] b = {0}> { e = Shape(z) y = Slice(x, b, e) }",
     "float[min(512,n)]"},
    {"a roll keeps its size",
     "(float[n] x) => (y) <int64[1] b = {0}, int64[1] m = {3}, int64[1] e = {9223372036854775807}> { p = "
     "Slice(x, m, e) q = Slice(x, b, m) y = Concat<axis=0>(p, q) }",
     "float[n]"},
    {"a symbolic start from the back",
     "(float[512] x, float[n] z) => (y) <int64[1] e = {9223372036854775807}> { s = Shape(z) b = Neg(s) y "
     "= Slice(x, b, e) }",
     "float[min(512,n)+512*max(0,1-n)]"},
    {"bounds at run time", "(float[4,5] x, int64[1] b) => (y) { y = Slice(x, b, b) }", "float[?,5]"},
    {"axes at run time", "(float[4,5] x, int64[1] b) => (y) { y = Slice(x, b, b, b) }", "float[?,?]"},
    {"bounds as attributes", OPSET(9) "(float[4,5] x) => (y) { y = Slice<starts=[1], ends=[-1], axes=[1]>(x) }",
     "float[4,3]"},
    {"no step",
     "(float[4] x) => (y) <int64[1] b = {0}, int64[1] e = {4}, int64[1] a = {0}, int64[1] t = {0}> { y = "
     "Slice(x, b, e, a, t) }",
     "shape/operand"},
    {"more ends than starts", "(float[4,5] x) => (y) <int64[1] b = {0}, int64[2] e = {1,1}> { y = Slice(x, b, e) }",
     "shape/operand"},
    {"stated parts", "(float[n,5] x) => (y, z) <int64[2] p = {2,3}> { y, z = Split<axis=1>(x, p) }",
     "float[n,2], float[n,3]"},
    {"equal parts", OPSET(13) "(float[n] x) => (y, z) { y, z = Split(x) }", "float[n//2], float[n//2] if n % 2 == 0"},
    {"a smaller last part", "(float[5] x) => (y, z) { y, z = Split<num_outputs=2>(x) }", "float[3], float[2]"},
    {"parts do not add up", "(float[5] x) => (y, z) <int64[2] p = {2,2}> { y, z = Split(x, p) }", "shape/mismatch"},
    {"too many parts", "(float[1] x) => (y, z, w) { y, z, w = Split<num_outputs=3>(x) }", "shape/mismatch"},
    {"parts are not counted", "(float[4] x) => (y, z) { y, z = Split(x) }", "attribute/missing"},
    {"parts are miscounted", "(float[6] x) => (y, z) { y, z = Split<num_outputs=3>(x) }", "attribute/value"},
    {"concat", "(float[n,3] x, float[2,m] z) => (y) { y = Concat<axis=0>(x, z) }", "float[n+2,3] if m == 3"},
    {"concat clashes", "(float[2,3] x, float[2,4] z) => (y) { y = Concat<axis=0>(x, z) }", "shape/mismatch"},
    {"a triangle needs a matrix", "(float[3] x) => (y) { y = Trilu(x) }", "shape/rank"},
    {"lengths must fit", "(float[n,2] x) => (y) <int64[2] l = {3,1}> { y = ReverseSequence(x, l) }",
     "float[n,2] if n >= 3"},
    {"a length too long", "(float[2,2] x) => (y) <int64[2] l = {3,1}> { y = ReverseSequence(x, l) }", "shape/index"},
    {"one axis for both", "(float[2,2] x) => (y) <int64[2] l = {1,1}> { y = ReverseSequence<batch_axis=0>(x, l) }",
     "attribute/value"},
    {"all but the last n is nothing where n is 0",
     "(float[n] x, float[2] p) => (y) <int64[1] z = {0}, int64[1] one = {1}> { t = Concat<axis=0>(p, x) a = Shape(x) b "
     "= Neg(a) y = Slice(t, z, b) }",
     "float[2-2*max(0,1-n)]"},
    {"unless the model needs an element",
     "(float[n] x, float[2] p) => (y) <int64[1] z = {0}, int64[1] one = {1}> { t = Concat<axis=0>(p, x) a = Shape(x) "
     "k, i = TopK(x, one) b = Neg(a) y = Slice(t, z, b) }",
     "float[2] if n >= 1"},
};

int main(void) {
    return RUN_CASES(cases);
}
