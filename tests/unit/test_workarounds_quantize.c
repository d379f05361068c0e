#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"dynamic quantization in arithmetic", "(float[3,4] x) => (y, s, z) { y, s, z = DynamicQuantizeLinear(x) }",
     "\"forbidden_operators\": [\"DynamicQuantizeLinear\", \"QuantizeLinear\"]",
     "ReduceMin* Div(x, _) Round(_) Cast<to=1>(_) Add(_, _) Clip(_, 0, 255) Floor(_) Cast<to=2>(_)"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
