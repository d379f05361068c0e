#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"a mask gets a row for each query",
     OPSET(23) "(float[2,2,3,4] q, float[2,2,5,4] k, float[2,2,5,4] v, float[2,1,1,5] m) => (y) { y = Attention(q, k, "
               "v, m) }",
     NEEDS("Attention", "shape(attn_mask)[-2] == shape(Q)[-2]"), "Expand(m, [3,5]) Attention(q, k, v, _)"},
    {"a whole mask is not expanded",
     OPSET(23) "(float[2,2,3,4] q, float[2,2,5,4] k, float[2,2,5,4] v, float[3,5] m) => (y) { y = Attention(q, k, v, "
               "m) }",
     NEEDS("Attention", "not has(attn_mask)"),
     "Mul(q, 0.5) Transpose<perm=[0,1,3,2]>(k) MatMul(_, _) Add(_, m) Softmax<axis=3>(_) MatMul(_, v)"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
