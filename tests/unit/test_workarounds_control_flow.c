#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"both branches run",
     "(bool c, float[2] x) => (y) { y = If<then_branch = t () => (a) { a = Neg(x) }, else_branch = e () => (d) { d = "
     "Abs(x) }>(c) }",
     LACKS("If"), "Neg(x) Abs(x) Where(c, _, _)"},
    {"a branch that may fail",
     "(bool c, float[2] x, int64[2] i) => (y) { y = If<then_branch = t () => (a) { a = Gather(x, i) }, else_branch = e "
     "() => (d) { d = Abs(x) }>(c) }",
     LACKS("If"), "refused: does not allow If"},
    {"branches of two shapes",
     "(bool c, float[2] x, float[1] z) => (y) { y = If<then_branch = t () => (a) { a = Neg(z) }, else_branch = e () => "
     "(d) { d = Abs(x) }>(c) }",
     LACKS("If"), "refused: does not allow If"},
    {"a loop of two turns",
     "(float[n] x) => (y, all) <int64 m = {2}, bool go = {1}> { y, all = Loop<body = g (int64 i, bool c, float[n] s) "
     "=> (bool d, float[n] t, float[n] u) { d = Identity(c) t = Add(s, x) u = Neg(s) }>(m, go, x) }",
     LACKS("Loop"), "Add(x, x) Neg(x) Unsqueeze(_, [0]) Add(_, x) Neg(_) Unsqueeze(_, [0]) Concat<axis=0>(_, _)"},
    {"a loop that may end early",
     "(float x, bool more) => (y) <int64 m = {2}, bool go = {1}> { y = Loop<body = g (int64 i, bool c, float s) => "
     "(bool d, float t) { d = Identity(more) t = Add(s, x) }>(m, go, x) }",
     LACKS("Loop"), "refused: does not allow Loop"},
    {"a scan of two rows",
     "(float[3] z, float[2,3] x) => (y, all) { y, all = Scan<num_scan_inputs = 1, body = g (float[3] s, float[3] r) => "
     "(float[3] t, float[3] u) { t = Add(s, r) u = Neg(t) }>(z, x) }",
     LACKS("Scan"),
     "Gather<axis=0>(x, 0) Add(z, _) Neg(_) Unsqueeze(_, [0]) Gather<axis=0>(x, 1) Add(_, _) Neg(_) Unsqueeze(_, [0]) "
     "Concat<axis=0>(_, _)"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
