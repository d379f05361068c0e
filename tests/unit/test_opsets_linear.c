#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"Gemm always broadcasts",
     OPSET(6) "(float[m,3] a, float[3,2] b, float[2] c) => (y) "
              "{ y = Gemm<broadcast=1>(a, b, c) }",
     13, "Gemm(a, b, c)"},
    {"Gemm needs an addend",
     OPSET(13) "(float[m,3] a, float[2,3] b) => (y) "
               "{ y = Gemm<beta=2.0, transB=1>(a, b) }",
     7, "Gemm<transB=1>(a, b, *)"},
    {"an integer product",
     OPSET(10) "(uint8[m,3] a, uint8[3,n] b, uint8 p, uint8 q) => (y) "
               "{ y = MatMulInteger(a, b, p, q) }",
     9, "Cast<to=1>(a)*MatMul(_, _) Cast<to=6>(_)"},
    {"sums beyond a float's digits", OPSET(10) "(uint8[m,4000] a, uint8[4000,n] b) => (y) { y = MatMulInteger(a, b) }",
     9, "Cast<to=1>(a) Cast<to=1>(b) Mul(_, 0.0625) Floor(_) Mul(_, 16) Sub(_, _) MatMul(*MatMul(*Add(_, _)"},
    {"sums that need the digits of both factors",
     OPSET(10) "(uint8[2,30000] a, uint8[30000,3] b, uint8 p, uint8[3] q) => (y) { y = MatMulInteger(a, b, p, q) }", 9,
     "*Floor(*Floor(*MatMul(*MatMul(*MatMul(*MatMul(*Add(_, _)"},
    {"sums of an open length", OPSET(10) "(uint8[2,k] a, uint8[k,3] b) => (y) { y = MatMulInteger(a, b) }", 9,
     "Cast<to=6>(a) Cast<to=6>(b) MatMul(_, _)"},
    {"an integer product in double",
     OPSET(10) "(uint8[m,k] a, uint8[k,n] b) => (y) "
               "{ y = MatMulInteger(a, b) }",
     7, "*MatMul(_, _) Cast<to=6>(_)"},
    {"a quantized product",
     OPSET(10) "(uint8[m,3] a, uint8[3,n] b, uint8 z) => (y) "
               "{ s = Constant<value=float {0.013}>() t = Constant<value=float {0.07}>() y = QLinearMatMul(a, s, z, b, "
               "s, z, t, z) }",
     9, "*MatMul(_, _)*Cast<to=2>(_)"},
    {"a product of 8-bit floats",
     OPSET(21) "(float8e5m2[2,2] a, float s, float8e5m2 z) => (y) "
               "{ y = QLinearMatMul(a, s, z, a, s, z, s, z) }",
     19, "refused: only 8-bit integers"},
    {"a small determinant",
     OPSET(11) "(float[n,4,4] x) => (y) "
               "{ y = Det(x) }",
     7, "Cast<to=11>(x) *Sub(_, _) Cast<to=1>(_)"},
    {"a large determinant",
     OPSET(11) "(float[5,5] x) => (y) "
               "{ y = Det(x) }",
     10, "refused: a known side of 1 to 4"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
