#include "tests/unit/conversion.h"

#define SUMS "body = b (float[2] a, float[2] v) => (float[2] c, float[2] o) { c = Add(a, v) o = Mul(c, v) }"
#define BRANCHES(other)                                                                                                \
    "(bool c, float[2] a, float[" other "] b) => (y) { y = If(c) <then_branch = t () => (float[2] p) { p = Neg(a) }, " \
    "else_branch = e () => (float[" other "] q) { q = Abs(b) }> }"
#define MAP                                                                                                            \
    "(seq(float[n]) s, float[n] t) => (seq(float[n]) y, seq(int64[1]) z) { y, z = SequenceMap(s, t) "                  \
    "<body = b (float[n] p, float[n] q) => (float[n] r, int64[1] k) { r = Add(p, q) k = Shape(p) }> }"

static const Rewrite rewrites[] = {
    {"branches of one shape", BRANCHES("2"), 9, "If<*>(c)"},
    {"branches of two shapes", BRANCHES("3"), 10, "refused: the shapes [2] and [3]"},
    {"a loop that carries nothing",
     "(float[n] x) => (y) <int64 m = {3}, bool go = {1}> { y = Loop(m, go) <body = b (int64 i, bool c) => "
     "(bool d, float[n] o) { d = Identity(c) f = Cast<to=1>(i) o = Mul(x, f) }> }",
     10, "Loop<*>(3, 1, 0)"},
    {"negative scan axes",
     "(float[2] s, float[2,n] x) => (t, y) { t, y = Scan(s, x) <num_scan_inputs=1, scan_input_axes=[-1], "
     "scan_output_axes=[-1], " SUMS "> }",
     10, "Scan<*scan_input_axes=[1], scan_output_axes=[1]>(s, x)"},
    {"a batch of one", "(float[2] s, float[n,2] x) => (t, y) { t, y = Scan(s, x) <num_scan_inputs=1, " SUMS "> }", 8,
     "Unsqueeze<axes=[0]>(s) Unsqueeze<axes=[0]>(x) Scan<*>(, _, _) Squeeze<axes=[0]>(_) Squeeze<axes=[0]>(_)"},
    {"axes and directions in a batch",
     "(float[2] s, float[2,n] x) => (t, y) { t, y = Scan(s, x) <num_scan_inputs=1, scan_input_axes=[1], "
     "scan_output_axes=[-1], scan_input_directions=[1], scan_output_directions=[1], " SUMS "> }",
     8, "*Transpose<perm=[1,*0]>(x)*Scan<*directions=[1]>*Scan<*directions=[1]>*Transpose*"},
    {"a scan is a loop",
     "(float[2] s, float[2,n] x) => (t, y) { t, y = Scan(s, x) <num_scan_inputs=1, scan_input_axes=[-1], "
     "scan_output_axes=[-1], scan_input_directions=[1], scan_output_directions=[1], " SUMS "> }",
     7, "*Loop<*>(_, 1, _, s)*Loop<*Transpose*"},
    {"a batch of scans",
     OPSET(8) "(float[m,2] s, float[m,n,2] x) => (t, y) { t, y = Scan(\"\", s, x) <num_scan_inputs=1, "
              "directions=[1], " SUMS "> }",
     9, "Scan<*num_scan_inputs=2>(s, x)"},
    {"a batch of several lengths",
     OPSET(8) "(float[2,2] s, float[2,3,2] x) => (t, y) <int64[2] l = {3, 2}> { t, y = Scan(l, s, x) "
              "<num_scan_inputs=1, directions=[1], " SUMS "> }",
     18, "Scan<*num_scan_inputs=3>([3,2], s, x)"},
    {"a map is a loop", MAP, 13,
     "SequenceLength(s) SequenceEmpty<dtype=1>() SequenceEmpty<dtype=7>() Loop<*>(_, 1, _, _)"},
    {"a map before loops carry sequences", MAP, 12, "refused: a Loop that carries sequences"},
    {"branches that may have two shapes", BRANCHES("n"), 10, "refused: the shapes [2] and [n]"},
    {"branches of one symbolic shape",
     "(bool c, float[n] a) => (y) { y = If(c) <then_branch = t () => (float[n] p) { p = Neg(a) }, else_branch = e () "
     "=> (float[n] q) { q = Abs(a) }> }",
     10, "If<*>(c)"},
    {"branches whose sizes depend on data",
     "(bool c, float[4] a, bool[4] k) => (y) { y = If(c) <then_branch = t () => (float[?] p) { p = Compress(a, k) }, "
     "else_branch = e () => (float[?] q) { l = Not(k) q = Compress(a, l) }> }",
     10, "refused: the shapes [?] and [?]"},
    {"a loop that carries nothing, and counts in a list",
     "(int64 k) => (y, b) { b = Loop(k, \"\") <body = b (int64[1] i, bool c) => (bool d, int64[1] o) { d = Identity(c) "
     "o "
     "= Add(i, i) }> y = Shape<start=1>(b) }",
     10, "Loop<*>(k, *"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
