#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"erf of integers", OPSET(9) "(int32[n] a) => (y) { y = Erf(a) }", "torch.erf(x0.double()).to(torch.int32)"},
};

int main(void) {
    return RUN_CALLS(cases);
}
