#include "tests/unit/calls.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const CallCase cases[] = {
    {"a new axis", RUNTIME "(float[n,2] a) => (y) <int32 k = {-1}> { y = com.microsoft.ExpandDims(a, k) }",
     "x0.unsqueeze(x1.item())"},
};

int main(void) {
    return RUN_CALLS(cases);
}
