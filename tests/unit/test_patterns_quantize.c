#include "tests/unit/conversion.h"

static const Simplification rows[] = {
    {"a small quantized constant stays quantized",
     "(float[2] x) => (y) <int32[2] b = {5, -7}, float s = {0.5}> { d = DequantizeLinear(b, s) y = Add(x, d) }",
     "DequantizeLinear([5,-7], 0.5) Add(x, _)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
