#include "tests/unit/support.h"

static const Case cases[] = {
    {"a shift's direction", "(uint8[2] a) => (y) { y = BitShift<direction=\"left\">(a, a) }", "attribute/value",
     "did you mean LEFT?"},
};

int main(void) {
    return RUN_CASES(cases);
}
