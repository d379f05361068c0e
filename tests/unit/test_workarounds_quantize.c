#include "tests/unit/conversion.h"

#define STORED_FACTOR NEEDS("MatMul", "constant(B)")
#define PRODUCT(call) " { d = DequantizeLinear" call " y = MatMul(x, d) }"

static const Workaround rows[] = {
    {"one scale is applied ahead",
     "(float[n,2] x) => (y) <uint8[2,2] w = {0, 3, 255, 9}, float s = {0.5}, uint8 z = {3}>" PRODUCT("(w, s, z)"),
     STORED_FACTOR, "MatMul(x, [-1.5,0,126,3])"},
    {"a scale for each column is applied ahead",
     "(float[n,2] x) => (y) <int8[2,2] w = {1, -3, 4, 8}, float[2] s = {0.5, 2}>" PRODUCT("<axis=-1>(w, s)"),
     STORED_FACTOR, "MatMul(x, [0.5,-6,2,16])"},
    {"blocks of 4 bits are dequantized ahead",
     "(float[n,3] x) => (y) <int4[3,2] w = {33, 243, 120}, float[2,2] s = {1, 2, 3, 4}, int4[2,2] z = {0, "
     "241}>" PRODUCT("<axis=0, block_size=2>(w, s, z)"),
     STORED_FACTOR, "MatMul(x, [1,4,3,-2,-27,32])"},
    {"4 bits without DequantizeLinear",
     "(float[n,2] x) => (y) <uint4[2,2] w = {33, 243}, float[2,1] s = {0.5, 2}> "
     "{ k = ReduceMax<keepdims=0>(x) m = Mul(s, k) "
     "d = DequantizeLinear<block_size=2>(w, m) y = MatMul(x, d) }",
     LACKS("DequantizeLinear"), "*Cast<to=1>(*Gather<axis=1>(_, [0,0]) Mul(_, _) MatMul(x, _)"},
    {"a product without operators on integers",
     "(float[n,300] x, uint8[300,2] w) => (y) { q, s, z = DynamicQuantizeLinear(x) y = MatMulInteger(q, w, z) }",
     "\"forbidden_operators\": [\"DynamicQuantizeLinear\", \"QuantizeLinear\", \"MatMulInteger\"]",
     "ReduceMin*Floor(_) *MatMul(*MatMul(*"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
