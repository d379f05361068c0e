#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"a list",
     "(float[n] a, float[n] b) => (y) <int64 p = {-1}> { s = SequenceConstruct(a, b) y = SequenceConstruct(b, a) }",
     "[x0, x1]"},
    {"an item", "(float[n] a, float[n] b) => (y) <int64 p = {-1}> { s = SequenceConstruct(a, b) y = SequenceAt(s, p) }",
     "x0[-1]"},
    {"append",
     "(float[n] a, float[n] b) => (y) <int64 p = {-1}> { s = SequenceConstruct(a, b) y = SequenceInsert(s, a) }",
     "x0 + [x1]"},
    {"insert",
     "(float[n] a, float[n] b) => (y) <int64 p = {-1}> { s = SequenceConstruct(a, b) y = SequenceInsert(s, a, p) }",
     "x0[:-1] + [x1] + x0[-1:]"},
    {"drop the last",
     "(float[n] a, float[n] b) => (y) <int64 p = {-1}> { s = SequenceConstruct(a, b) y = SequenceErase(s) }",
     "x0[:-1]"},
    {"drop one",
     "(float[n] a, float[n] b) => (y) <int64 p = {-1}> { s = SequenceConstruct(a, b) y = SequenceErase(s, p) }",
     "x0[:-1] + x0[-1:][1:]"},
    {"the length",
     "(float[n] a, float[n] b) => (y) <int64 p = {-1}> { s = SequenceConstruct(a, b) y = SequenceLength(s) }",
     "torch.tensor(len(x0))"},
    {"join items",
     "(float[n] a, float[n] b) => (y) <int64 p = {-1}> { s = SequenceConstruct(a, b) y = ConcatFromSequence<axis=0>(s) "
     "}",
     "torch.cat(x0)"},
    {"stack items",
     "(float[n] a, float[n] b) => (y) <int64 p = {-1}> { s = SequenceConstruct(a, b) y = ConcatFromSequence<axis=-1, "
     "new_axis=1>(s) }",
     "torch.stack(x0, dim=-1)", "torch.stack"},
    {"an empty list", "() => (y) { y = SequenceEmpty() }", "[]"},
    {"unbind", "(float[n,2] x) => (y) { y = SplitToSequence<keepdims=0>(x) }", "list(x0.unbind(0))"},
    {"pieces of one", "(float[n,2] x) => (y) { y = SplitToSequence<axis=1>(x) }", "list(x0.split(1, dim=1))"},
    {"pieces of an axis that may be empty", "(float[n] x) => (y) <int64 s = {3}> { y = SplitToSequence(x, s) }",
     "list(x0.split(3)) if x0.shape[0] else []"},
    {"stated pieces", "(float[3] x) => (y) <int64[2] s = {1,2}> { y = SplitToSequence(x, s) }",
     "list(x0.split((1, 2)))"},
    {"nothing", "() => (y) { y = Optional<type=float[2]>() }", "None"},
    {"the element", "(float[n] x) => (y) { o = Optional(x) y = OptionalGetElement(o) }", "x0"},
    {"a test for an element", "(float[n] x) => (y) { o = Optional(x) y = OptionalHasElement(o) }",
     "torch.tensor(x0 is not None)"},
    {"a test without an input", "() => (y) { y = OptionalHasElement() }", "torch.tensor(False)"},
};

int main(void) {
    return RUN_CALLS(cases);
}
