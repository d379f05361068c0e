#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"floats divide", "(float[n,3] a, float[3] b) => (y) { y = Div(a, b) }", "x0 / x1", "torch.div"},
    {"integers truncate", "(int8[n] a) => (y) <int8 b = {-3}> { y = Div(a, b) }",
     "torch.div(x0, x1, rounding_mode=\"trunc\")"},
    {"a default is left out", "(float[n] x) => (y) { y = LeakyRelu(x) }", "F.leaky_relu(x0)"},
    {"an attribute is translated", "(float[n] x) => (y) { y = LeakyRelu<alpha=0.2>(x) }",
     "F.leaky_relu(x0, negative_slope=0.2)"},
    {"strings", "(string[n] a) => (y) { y = Equal(a, a) }", "no call: no tensors of string"},
};

int main(void) {
    return RUN_CALLS(cases);
}
