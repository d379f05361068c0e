#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"bounds become inputs", OPSET(9) "(float[n,4] x) => (y) { y = Slice<starts=[1], ends=[3], axes=[1]>(x) }", 13,
     "Slice(x, [1], [3], [1])"},
    {"bounds become attributes",
     OPSET(13) "(float[n,4] x) => (y) <int64[1] s = {1}, int64[1] e = {3}, int64[1] a = {-1}> { y = Slice(x, s, e, a, "
               "s) }",
     9, "Slice<*axes=[1]*>(x)"},
    {"a negative axis",
     OPSET(13) "(float[n,m] x, int32[1] s, int32[1] e) => (y) <int32[1] a = {-1}> { y = Slice(x, s, e, a) }", 10,
     "*Slice(x, _, _, [1])"},
    {"steps at opset 9",
     OPSET(13) "(float[n,m] x) => (y) <int64[2] s = {-1,1}, int64[2] e = {-9223372036854775807,9223372036854775807}, "
               "int64[2] a = {1,0}, int64[2] t = {-2,3}> { y = Slice(x, s, e, a, t) }",
     9, "*Gather<axis=1>(x, _)*Gather<axis=0>(_, _)"},
    {"steps at opset 7",
     OPSET(13) "(float[n,m] x) => (y) <int64[2] s = {-1,1}, int64[2] e = {-9223372036854775807,9223372036854775807}, "
               "int64[2] a = {1,0}, int64[2] t = {-2,3}> { y = Slice(x, s, e, a, t) }",
     7, "*Gather<axis=1>(x, _)*Gather<axis=0>(_, _)"},
    {"open bounds and axes",
     OPSET(13) "(float[n,m] x, int64[1] s, int64[1] a) => (y) <int64[1] e = {-1}> { y = Slice(x, s, e, a) }", 9,
     "*Gather<axis=0>(x, _)*"},
    {"bounds of unknown number", OPSET(13) "(float[n] x, int64[k] s) => (y) { y = Slice(x, s, s) }", 9,
     "refused: the length of 's' is not known"},
    {"equal parts are counted", OPSET(13) "(float[n,4] x) => (y, z) { y, z = Split<axis=1>(x) }", 18,
     "Split<axis=1, num_outputs=2>(x)"},
    {"equal parts need no count", OPSET(18) "(float[n,4] x) => (y, z) { y, z = Split<axis=-1, num_outputs=2>(x) }", 9,
     "Split<axis=1>(x)"},
    {"a short last part", OPSET(18) "(float[7] x) => (y, z, w) { y, z, w = Split<num_outputs=3>(x) }", 13,
     "Split(x, [3,3,1])"},
    {"parts of a symbolic size", OPSET(18) "(float[n] x) => (y, z) { y, z = Split<num_outputs=2>(x) }", 13,
     "*Split(x, _)"},
    {"symbolic parts as slices", OPSET(18) "(float[n] x) => (y, z) { y, z = Split<num_outputs=2>(x) }", 11,
     "*Slice(x, *Slice(x, *"},
    {"sizes in the data's type", OPSET(1) "(float[3] x) => (y, z) <float[2] s = {1,2}> { y, z = Split<axis=0>(x, s) }",
     13, "Split<axis=0>(x, [1,2])"},
    {"joining had a default axis", OPSET(3) "(float[n,2] x) => (y) { y = Concat(x, x) }", 13, "Concat<axis=1>(x, x)"},
    {"joining on the last axis", OPSET(13) "(float[n,2] x) => (y) { y = Concat<axis=-1>(x, x) }", 9,
     "Concat<axis=1>(x, x)"},
    {"an upper triangle", OPSET(14) "(float[2,n,m] x, int64 k) => (y) { y = Trilu(x, k) }", 13, "*Where(_, *, x)"},
    {"a lower triangle of booleans", OPSET(14) "(bool[n,m] x) => (y) <int64 k = {-1}> { y = Trilu<upper=0>(x, k) }", 7,
     "*And(x, _)"},
    {"reversing along axis 0", OPSET(10) "(float[5,3,n] x) => (y) <int64[3] l = {5,1,3}> { y = ReverseSequence(x, l) }",
     9, "*Gather<axis=0>(_, *)"},
    {"reversing along axis 1",
     OPSET(10) "(float[2,4] x) => (y) <int64[2] l = {3,4}> { y = ReverseSequence<batch_axis=0, time_axis=1>(x, l) }", 7,
     "*Gather<axis=0>(_, *)"},
    {"backwards to the largest integer",
     "(float[3] a) => (y) <int64[1] s = {-1}, int64[1] e = {9223372036854775807}, int64[1] k = {0}> { y = Slice(a, s, "
     "e, k, s) }",
     9, "refused: the largest integer"},
    {"DynamicSlice",
     OPSET(8) "(float[n,5] a) => (y) <int64[1] s = {1}, int64[1] e = {3}, int64[1] k = {1}> { y = DynamicSlice(a, s, "
              "e, k) }",
     13, "Slice(a, *)"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
