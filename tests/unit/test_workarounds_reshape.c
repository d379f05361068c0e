#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"Unsqueeze of fixed sizes", "(float[2,3] x) => (y) <int64[2] a = {0, -1}> { y = Unsqueeze(x, a) }",
     LACKS("Unsqueeze"), "Reshape(x, [1,2,3,1])"},
    {"Unsqueeze axis by axis", "(float[n,m] x) => (y) <int64[2] a = {-1, 1}> { y = Unsqueeze(x, a) }",
     NEEDS("Unsqueeze", "len(axes) == 1"), "Unsqueeze(x, [1]) Unsqueeze(_, [3])"},
    {"Squeeze axis by axis", "(float[1,n,1] x) => (y) <int64[2] a = {0, -1}> { y = Squeeze(x, a) }",
     NEEDS("Squeeze", "len(axes) == 1"), "Squeeze(x, [2]) Squeeze(_, [0])"},
    {"Reshape states its sizes", "(float[2,3,4] x) => (y) <int64[2] s = {0, -1}> { y = Reshape(x, s) }",
     NEEDS("Reshape", "inputs[1] > 0"), "Reshape(x, [2,12])"},
    {"sizes that are fed are not taken from a declaration",
     "(float[2,3] x, int64[1] s) => (float[6] y) { y = Reshape(x, s) }", NEEDS("Reshape", "constant(inputs[1])"),
     "refused: runs Reshape only if constant(inputs[1])"},
    {"a scalar by reducing", "(float[1,1] x) => (y) <int64[0] s = {}> { y = Reshape(x, s) }",
     NEEDS("Reshape", "rank(reshaped) > 0"), "ReduceSum<keepdims=0>(x)"},
    {"Expand of a vector", "(float[3] x) => (y) <int64[2] s = {2, 3}> { y = Expand(x, s) }",
     NEEDS("Expand", "rank(input) == rank(output)"), "Reshape(x, [1,3]) Expand(_, [2,3])"},
    {"Expand to a row", "(float x) => (y) <int64[1] s = {3}> { y = Expand(x, s) }", NEEDS("Expand", "rank(output) > 1"),
     "Reshape(x, [1,1]) Expand(_, [1,3]) Reshape(_, [3])"},
    {"Transpose of a vector", "(float[n] x) => (y) { y = Transpose(x) }", LACKS("Transpose"), "Identity(x)"},
    {"Tile by Concat", "(float[n,2] x) => (y) <int64[2] r = {1, 3}> { y = Tile(x, r) }", LACKS("Tile"),
     "Concat<axis=1>(x, x, x)"},
    {"many tiles by Expand", "(float[2,3] x) => (y) <int64[2] r = {2, 65}> { y = Tile(x, r) }", LACKS("Tile"),
     "Reshape(x, [1,1,6]) Expand(_, [1,2,6]) Reshape(_, [4,1,3]) Expand(_, [4,65,3]) Reshape(_, [4,195])"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
