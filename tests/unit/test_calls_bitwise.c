#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"large uint64 shift in zeros",
     "(float x) => (y) <uint64[4] a = {18446744073709551615, 9223372036854775808, 7, 18446744073709551614}, uint64[4] "
     "b = {0, 1, 2, 63}> { y = BitShift<direction=\"RIGHT\">(a, b) }",
     "*torch.where(b == 0, a, *", "torch.bitwise_right_shift"},
    {"shifting left", "(uint8[n] a) => (y) <uint8 b = {3}> { y = BitShift<direction=\"LEFT\">(a, b) }", "x0 << x1"},
    {"inverting uint16", "(uint16[n] a) => (y) { y = BitwiseNot(a) }", "(~x0.long()).to(torch.uint16)"},
};

int main(void) {
    return RUN_CALLS(cases);
}
