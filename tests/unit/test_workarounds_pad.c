#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"pads for all axes",
     OPSET(18) "(float[n,3] x) => (y) <int64[2] p = {1,2}, int64[1] a = {-1}> { y = Pad(x, p, , a) }",
     NEEDS("Pad", "len(inputs) <= 3"), "Pad(x, [0,1,0,2])"},
    {"a crop comes first", "(float[n,6] x) => (y) <int64[4] p = {0,-2,0,2}> { y = Pad<mode = \"reflect\">(x, p) }",
     NEEDS("Pad", "pads >= 0"), "Slice(x, [2], [*], [1]) Pad<mode=\"reflect\">(_, [0,0,0,2])"},
    {"a crop alone", "(float[n,6] x) => (y) <int64[4] p = {0,-2,0,-1}> { y = Pad(x, p) }", NEEDS("Pad", "pads >= 0"),
     "Slice(x, [2], [-1], [1])"},
    {"a crop that may reach the padding", "(float[2,w] x) => (y) <int64[4] p = {0,-2,0,3}> { y = Pad(x, p) }",
     NEEDS("Pad", "pads >= 0"),
     "Shape(x) Slice(_, [1], [2], [0]) * Expand(0, [2,1]) Concat<axis=1>(x, _) Gather<axis=1>(_, _)"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
