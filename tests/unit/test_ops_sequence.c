#include "tests/unit/support.h"

#define PAIR                                                                                                           \
    "(float[2,3] a, float[4,3] b, int64 i) => (y) <int64 one = {1}, int64 two = {2}> { s = SequenceConstruct(a, b) "

static const Case cases[] = {
    {"each item keeps its shape", PAIR "y = SequenceAt(s, one) }", "float[4,3]"},
    {"any item", PAIR "y = SequenceAt(s, i) }", "float[?,3]"},
    {"past the end", PAIR "y = SequenceAt(s, two) }", "shape/index", "has 2 items"},
    {"joined", PAIR "y = ConcatFromSequence<axis=0>(s) }", "float[6,3]"},
    {"stacked items differ", PAIR "y = ConcatFromSequence<axis=0, new_axis=1>(s) }", "shape/mismatch"},
    {"the last is erased", PAIR "t = SequenceErase(s) y = ConcatFromSequence<axis=-1, new_axis=1>(t) }",
     "float[2,3,1]"},
    {"any is erased", PAIR "t = SequenceErase(s, i) y = ConcatFromSequence<axis=0, new_axis=1>(t) }", "float[1,?,3]"},
    {"inserted between", PAIR "t = SequenceInsert(s, a, one) y = SequenceAt(t, two) }", "float[4,3]"},
    {"inserted anywhere", PAIR "t = SequenceInsert(s, a, i) n = SequenceLength(t) y = HannWindow(n) }", "float[3]"},
    {"inserted with another type", PAIR "y = SequenceInsert(s, i) }", "type/mismatch"},
    {"the first item", "(int32[n] a) => (y) { s = SequenceEmpty<dtype=6>() y = SequenceInsert(s, a) }",
     "seq(int32[n])"},
    {"split into rows", "(float[n,3] x) => (y) { y = SplitToSequence<keepdims=0>(x) }", "seq(float[3])"},
    {"split and joined again", "(float[n,3] x) => (y) { s = SplitToSequence(x) y = ConcatFromSequence<axis=0>(s) }",
     "float[n,3]"},
    {"split into ones", "(float[n,3] x) => (y) { y = SplitToSequence(x) }", "seq(float[1,3])"},
    {"the last piece is short",
     "(float[5] x) => (y) <int64 k = {2}> { s = SplitToSequence(x, k) y = SequenceAt(s, k) }", "float[1]"},
    {"pieces of no size", "(float[5] x) => (y) <int64 k = {0}> { y = SplitToSequence(x, k) }", "shape/operand"},
    {"listed pieces", "(float[n] x) => (y) <int64[2] k = {2, 2}> { y = SplitToSequence(x, k) }",
     "seq(float[2]) if n == 4"},
    {"pieces that do not add up", "(float[5] x) => (y) <int64[2] k = {2, 2}> { y = SplitToSequence(x, k) }",
     "shape/operand"},
    {"a negative piece", "(float[5] x) => (y) <int64[2] k = {6, -1}> { y = SplitToSequence(x, k) }", "shape/operand"},
    {"unknown pieces", "(float[5,3] x, int64[n] k) => (y) { y = SplitToSequence(x, k) }", "seq(float[?,3])"},
    {"an optional", "(float[n] x) => (y, h) { o = Optional(x) y = OptionalGetElement(o) h = OptionalHasElement(o) }",
     "float[n], bool[]"},
    {"an optional of nothing", "() => (y) { y = Optional() }", "attribute/missing"},
    {"nothing to join", "() => (y) { s = SequenceEmpty() y = ConcatFromSequence<axis=0>(s) }", "shape/mismatch",
     "nothing to join"},
    {"nothing to get", "() => (y) { o = Optional<type=float[2]>() y = OptionalGetElement(o) }", "shape/operand",
     "always empty"},
};

int main(void) {
    return RUN_CASES(cases);
}
