#include "tests/unit/conversion.h"

static const Simplification rows[] = {
    {"the parts of a split",
     "(float[n,4] x) => (y) <int64 two = {2}, int64 i = {0}, int64 j = {-1}> { s = SplitToSequence<axis=1>(x, two) a = "
     "SequenceAt(s, i) b = SequenceAt(s, j) y = Sub(a, b) }",
     "Split<axis=1>(x, [2,2]) Sub(_, _)"},
    {"a list that is joined",
     "(float[n] a, float[m] b) => (y) { s = SequenceConstruct(a, b) y = ConcatFromSequence<axis=0>(s) }",
     "Concat<axis=0>(a, b)"},
    {"parts of a dynamic size", "(float[n,4] x) => (y) <int64 i = {0}> { s = SplitToSequence(x) y = SequenceAt(s, i) }",
     "SplitToSequence(x) SequenceAt(_, 0)"},
    {"an optional that holds a value", "(float[n] x) => (y) { o = Optional(x) g = OptionalGetElement(o) y = Neg(g) }",
     "Neg(x)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
