#include "tests/unit/conversion.h"

#define PADDED(mode, pads)                                                                                             \
    "(float[n,2,5] x, float[3,2,2] w) => (y) <int64[6] p = {" pads "}> { q = Pad" mode                                 \
    "(x, p) y = Conv<pads=[1,1]>(q, w) }"

static const Simplification rows[] = {
    {"zeros before a Conv", PADDED("", "0,0,1,0,0,2"), "Conv<pads=[2,3]>(x, w)"},
    {"another mode", PADDED("<mode=\"edge\">", "0,0,1,0,0,2"), "Pad<*>(x, *) Conv<pads=[1,1]>(_, w)"},
    {"a crop", PADDED("", "0,0,-1,0,0,2"), "Pad(x, *) Conv<pads=[1,1]>(_, w)"},
    {"along the batch", PADDED("", "1,0,0,0,0,0"), "Pad(x, *) Conv<pads=[1,1]>(_, w)"},
    {"another value",
     "(float[n,2,5] x, float[3,2,2] w) => (y) <int64[6] p = {0,0,1,0,0,1}, float v = {2}> { q = Pad(x, p, v) y = "
     "Conv(q, w) }",
     "Pad(x, *) Conv(_, w)"},
    {"padding that follows the size",
     "(float[n,2,5] x, float[3,2,2] w) => (y) <int64[6] p = {0,0,1,0,0,1}> { q = Pad(x, p) y = "
     "Conv<auto_pad=\"SAME_UPPER\">(q, w) }",
     "Pad(x, *) Conv<*>(_, w)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
