#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"an open end is clamped to int32",
     "(float[5] x) => (y) <int64[1] a = {1}, int64[1] e = {9223372036854775807}> { y = Slice(x, a, e) }",
     NEEDS("Slice", "type(starts) == 'int32'"), "Slice(x, [1], [2.147*])"},
    {"small bounds fit int32 on any axis",
     "(float[n] x) => (y) <int64[1] a = {1}, int64[1] e = {-1}> { y = Slice(x, a, e) }",
     NEEDS("Slice", "type(starts) == 'int32'"), "Slice(x, [1], [-1])"},
    {"an open end of an axis of any length is not clamped",
     "(float[n] x) => (y) <int64[1] a = {1}, int64[1] e = {9223372036854775807}> { y = Slice(x, a, e) }",
     CONDITIONS(ONLY_IF("Slice", "type(starts) == 'int32'")) ", " LACKS("Gather"),
     "refused: runs Slice only if type(starts) == 'int32'"},
    {"Slice axis by axis", "(float[n,4] x) => (y) <int64[2] a = {1, 0}, int64[2] e = {3, 2}> { y = Slice(x, a, e) }",
     NEEDS("Slice", "len(starts) == 1"), "Slice(x, [1], [3], [0], [1]) Slice(_, [0], [2], [1], [1])"},
    {"Split states its sizes", "(float[n,5] x) => (y, z) { y, z = Split<axis = -1, num_outputs = 2>(x) }",
     NEEDS("Split", "has(split)"), "Split<axis=1>(x, [3,2])"},
    {"an empty part is left out", "(float[2,0] e, float[2,n] x) => (y) { y = Concat<axis = 1>(e, x, x) }",
     NEEDS("Concat", "len(inputs) < 3"), "Concat<axis=1>(x, x)"},
    {"Concat gets its own constant",
     "(float[2] x) => (y) <float[1] c = {7}> { s = Add(x, c) y = Concat<axis = 0>(c, s) }",
     NEEDS("Concat", "uses(inputs[0]) < 2"), "Add(x, [7]) Concat<axis=0>([7], _)"},
    {"vectors are joined as rows", "(float[n] a, float[2] c) => (y) { y = Concat<axis = 0>(a, c) }",
     NEEDS("Concat", "rank(inputs) != 1"),
     "Reshape(a, [1,-1]) Reshape(c, [1,2]) Concat<axis=1>(_, _) Reshape(_, [-1])"},
    {"Concat reads no input of the model", "(float[1,2] x) => (y) <float[1,1] c = {7}> { y = Concat<axis = 1>(c, x) }",
     NEEDS("Concat", "not any(fed(inputs))"), "Mul(x, 1) Concat<axis=1>([7], _)"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
