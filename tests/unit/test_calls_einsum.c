#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"an implicit output", "(float[n,2,3] a, float[3,4] b) => (y) { y = Einsum<equation=\"...a j, jB\">(a, b) }",
     "torch.einsum(\"...aj,jB->...Ba\", x0, x1)"},
    {"a sum of integers", "(int32[n,3] a) => (y) { y = Einsum<equation=\"ij->i\">(a) }",
     "torch.einsum(\"ij->i\", x0.long()).to(x0.dtype)"},
};

int main(void) {
    return RUN_CALLS(cases);
}
