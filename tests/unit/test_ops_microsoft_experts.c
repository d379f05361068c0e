#include "tests/unit/support.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const Case cases[] = {
    {"an expert too few",
     RUNTIME "(float[5,8] x, float[5,4] r, float[3,8,8] w) => (y) { y = com.microsoft.MoE(x, r, w, \"\", w) }",
     "shape/mismatch", "experts"},
};

int main(void) {
    return RUN_CASES(cases);
}
