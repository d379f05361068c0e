#include "tests/unit/conversion.h"

#define LSTM(fill, states)                                                                                             \
    OPSET(18)                                                                                                          \
    "(float[t,n,2] x, float[1,4,2] w, float[1,n,1] c) => (y) <float[1,4,1] r = {1,2,3,4}> { s = Shape(c) h = "         \
    "ConstantOfShape<value=float[1] {" fill "}>(s) y = LSTM<hidden_size=1>(x, w, r, , , " states ") }"

static const Simplification rows[] = {
    {"states of zeros", LSTM("0", "h, h"), "LSTM<hidden_size=1>(x, w, *)"},
    {"states of ones", LSTM("1", "h, h"), "* ConstantOfShape<*>(_) LSTM<hidden_size=1>(x, w, *, , , _, _)"},
    {"one state of zeros", LSTM("0", "h, c"), "LSTM<hidden_size=1>(x, w, *, , , , c)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
