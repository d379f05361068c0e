#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"a list of integers", OPSET(13) "(int64[2] x) => (y) { c = Constant<value_ints=[1,2]>() y = Add(x, c) }", 11,
     "Constant<value=*Add(x, *)"},
    {"a float", OPSET(13) "(float[n] x) => (y) { c = Constant<value_float=1.5>() y = Add(x, c) }", 7,
     "Constant<value=*Add(x, *)"},
    {"strings",
     OPSET(13) "(string[n] x) => (y) { c = Constant<value_strings=[\"a\",\"b\"]>() y = Concat<axis=0>(x, c) }", 11,
     "Constant<value=*Concat*"},
    {"integers before opset 9", OPSET(13) "(float[n,2] x) => (y) { c = Constant<value_ints=[-1]>() y = Reshape(x, c) }",
     8, "*[-1]*"},
    {"a filled shape", OPSET(13) "(float[n,m] x) => (y) { s = Shape(x) y = ConstantOfShape<value=int32[1] {7}>(s) }", 8,
     "Shape(x) Expand(7, _)"},
    {"zeros by tiling", OPSET(13) "(float[n,m] x) => (y) { s = Shape(x) y = ConstantOfShape(s) }", 7, "*Tile(*)"},
    {"counting down", OPSET(13) "(float[n] x, int64 e) => (y) <int64 d = {-2}> { s = Size(x) y = Range(s, e, d) }", 9,
     "*NonZero(_)*"},
    {"counting in a loop", OPSET(13) "(int32 s, int32 e) => (y) <int32 d = {1}> { y = Range(s, e, d) }", 7, "*Loop*"},
    {"a range of floats", OPSET(13) "(float s, float e) => (y) <float d = {0.25}> { y = Range(s, e, d) }", 10,
     "*NonZero(_)*"},
    {"a range of halves", OPSET(27) "(float16 s, float16 e, float16 d) => (y) { y = Range(s, e, d) }", 13,
     "*Range(_, _, _) Cast<to=10>(_)"},
    {"counting in halves", OPSET(27) "(float16 s, float16 e, float16 d) => (y) { y = Range<stash_type=10>(s, e, d) }",
     13, "refused: came with opset 27"},
    {"a shifted diagonal", OPSET(13) "(int32[n,m] x) => (y) { y = EyeLike<k=-1, dtype=1>(x) }", 8,
     "*Equal(_, -1) Cast<to=1>(_)"},
    {"certain draws", OPSET(15) "(bool[n] x) => (y) { p = Cast<to=1>(x) y = Bernoulli<seed=1.0, dtype=6>(p) }", 13,
     "*RandomUniformLike<seed=1*>(_) Less(_, _) Cast<to=6>(_)"},
    {"draws in bfloat16", OPSET(22) "(float[n] x) => (y) { r = RandomUniformLike<dtype=16>(x) y = Shape(r) }", 13,
     "RandomUniformLike<dtype=1>(x) Cast<to=16>(_) Shape(_)"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
