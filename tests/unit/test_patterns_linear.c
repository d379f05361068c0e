#include "tests/unit/conversion.h"

static const Simplification rows[] = {
    {"a bias", "(float[n,3] x, float[3,2] w, float[2] c) => (y) { p = MatMul(x, w) y = Add(c, p) }", "Gemm(x, w, c)"},
    {"an addend that is wider", "(float[1,3] x, float[3,2] w, float[4,2] c) => (y) { p = MatMul(x, w) y = Add(p, c) }",
     "MatMul(x, w) Add(_, c)"},
    {"a batch of matrices", "(float[n,2,3] x, float[3,2] w, float[2] c) => (y) { p = MatMul(x, w) y = Add(p, c) }",
     "MatMul(x, w) Add(_, c)"},
    {"integers", "(int32[n,3] x, int32[3,2] w, int32[2] c) => (y) { p = MatMul(x, w) y = Add(p, c) }",
     "MatMul(x, w) Add(_, c)"},
    {"a quantized weight",
     "(float[n,3] x, int8[3,2] q, float s, float[2] c) => (y) { w = DequantizeLinear(q, s) p = MatMul(x, w) y = Add(p, "
     "c) }",
     "DequantizeLinear(q, s) MatMul(x, _) Add(_, c)"},
    {"an unused beta",
     "(float[n,3] x, float[3,2] w, float[n,2] c) => (y) { p = Gemm<alpha=2.0, beta=3.0>(x, w) y = Add(p, c) }",
     "Gemm<alpha=2*>(x, w, c)"},
    {"a transposed operand", "(float[n,3] x, float[2,3] w) => (y) { t = Transpose(w) y = MatMul(x, t) }",
     "Gemm<transB=1>(x, w)"},
    {"transposed twice", "(float[n,3] x, float[3,2] w) => (y) { t = Transpose(w) y = Gemm<transB=1>(x, t) }",
     "Gemm<transB=0>(x, w)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
