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
     9, "Cast<to=6>(a)*MatMul(_, _)"},
    {"an integer product in double",
     OPSET(10) "(uint8[m,3] a, uint8[3,n] b) => (y) "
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
