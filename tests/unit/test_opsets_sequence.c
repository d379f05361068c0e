#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"a short last part",
     "(float[n,5] x) => (y) <int64 k = {2}, int64 i = {-1}> { s = SplitToSequence<axis=1>(x, k) y = SequenceAt(s, i) }",
     10, "Slice(x, [4], [6], [1])"},
    {"listed parts",
     "(float[5] x) => (y) <int64[2] k = {2, 3}, int64 i = {1}> { s = SplitToSequence(x, k) y = SequenceAt(s, i) }", 10,
     "Slice(x, [2], [5], [0])"},
    {"parts stacked anew",
     "(float[2,n] x) => (y) { s = SplitToSequence<keepdims=0>(x) y = ConcatFromSequence<axis=1, new_axis=1>(s) }", 10,
     "Slice(x, [0], [1], [0]) Squeeze*Concat<axis=1>(_, _)"},
    {"edits",
     "(float[n] a, float[n] b, float[n] c) => (y, l) <int64 i = {-1}> { s = SequenceConstruct(a, b, a) "
     "t = SequenceErase(s) u = SequenceInsert(t, c, i) y = ConcatFromSequence<axis=0>(u) l = SequenceLength(u) }",
     10, "Concat<axis=0>(a, c, b) Identity(3)"},
    {"a position from outside", "(float[n] a, int64 i) => (y) { s = SequenceConstruct(a, a) y = SequenceAt(s, i) }", 10,
     "refused: its position is not known"},
    {"parts of open number", "(float[n] x) => (y) { s = SplitToSequence(x) y = SequenceLength(s) }", 10,
     "refused: the items of"},
    {"a plain value is there", "(float[n] x) => (y, z) { y = OptionalHasElement(x) z = OptionalGetElement(x) }", 15,
     "Identity(1) Identity(x)"},
    {"nothing is not there", "() => (y) { y = OptionalHasElement() }", 15, "Identity(0)"},
    {"an optional stays", "(optional(float[n]) x) => (y) { y = OptionalHasElement(x) }", 15, "OptionalHasElement(x)"},
    {"an optional made here", "(float[n] x) => (y) { o = Optional(x) y = OptionalGetElement(o) }", 13, "Identity(x)"},
    {"an optional from outside", "(optional(float[n]) x) => (y) { y = OptionalHasElement(x) }", 14,
     "refused: holds a value is not known"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
