#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"dynamic quantization in arithmetic", "(float[3,4] x) => (y, s, z) { y, s, z = DynamicQuantizeLinear(x) }",
     "\"forbidden_operators\": [\"DynamicQuantizeLinear\", \"QuantizeLinear\"]",
     "ReduceMin* Div(x, _) Round(_) Cast<to=1>(_) Add(_, _) Clip(_, 0, 255) Floor(_) Cast<to=2>(_)"},
    {"the parts of a Concat",
     "(float[n,2] a, float[n,3] b) => (y) <float s = {0.25}, int8 z = {3}> "
     "{ c = Concat<axis = 1>(a, b) y = QuantizeLinear(c, s, z) }",
     NEEDS("QuantizeLinear", "producer(x) != 'Concat'"),
     "QuantizeLinear(a, 0.25, 3) QuantizeLinear(b, 0.25, 3) Concat<axis=1>(_, _)"},
    {"a scale for each column",
     "(float[n,1] a, float[n,1] b) => (y) <float[2] s = {0.25, 0.5}, int8[2] z = {3, 4}> "
     "{ c = Concat<axis = 1>(a, b) y = QuantizeLinear(c, s, z) }",
     NEEDS("QuantizeLinear", "producer(x) != 'Concat'"), "*Div(*"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
