#include "tests/unit/conversion.h"

// It multiplies the two channels by 2 and 3, and adds -1 and -4.
#define NORMED(inputs, weight, nodes)                                                                                  \
    "(" inputs ") => (y) <" weight ", float[2] g = {4,6}, float[2] h = {1,2}, float[2] v = {4,4}> { " nodes            \
    " y = BatchNormalization<epsilon=0.0>(c, g, h, h, v) }"
#define SPELLED(opset, axis, centring)                                                                                 \
    OPSET(opset)                                                                                                       \
    "(float[n,3] x, float[3] g, float[3] h) => (y) <float two = {2}, float e = {0.25}> { m = ReduceMean<axes=[" axis   \
    "]>(x) " centring " q = Pow(d, two) v = ReduceMean<axes=[" axis                                                    \
    "]>(q) s = Add(v, e) r = Sqrt(s) o = Div(d, r) p = Mul(o, g) y = Add(p, h) }"

static const Simplification rows[] = {
    {"BatchNormalization after Conv", NORMED("float[n,2,3] x", "float[2,2,1] w = {1,2,3,4}", "c = Conv(x, w)"),
     "Conv(x, [2,4,9,12], [-1,-4])"},
    {"after ConvTranspose in groups",
     NORMED("float[n,4,3] x", "float[4,1,1] w = {1,2,3,4}", "c = ConvTranspose<group=2>(x, w, h)"),
     "ConvTranspose<group=2>(x, [2,4,9,12], [1,2])"},
    {"after Gemm", NORMED("float[n,2] x", "float[2,2] w = {1,2,3,4}", "c = Gemm(x, w)"),
     "Gemm(x, [2,6,6,12], [-1,-4])"},
    {"after Gemm with transB, of doubles",
     "(double[n,2] x) => (y) <double[2,2] w = {1,2,3,4}, double[2] k = {2,3}> { c = Gemm<transB=1>(x, w, k) y = Mul(c, "
     "k) }",
     "Gemm<transB=1>(x, [2,4,9,12], [4,9])"},
    {"a tied filter", NORMED("float[n,2,3] x", "float[2,2,1] w = {1,2,3,4}", "d = Conv(x, w) c = Conv(d, w)"),
     "Conv(x, *) Conv(_, *) BatchNormalization<*>(*)"},
    {"a filter that is an input", NORMED("float[n,2,3] x, float[2,2,1] w", "float unused = {0}", "c = Conv(x, w)"),
     "Conv(x, w) BatchNormalization<*>(*)"},
    {"a variance of zero",
     "(float[n,1,3] x) => (y) <float[1,1,1] w = {2}, float[1] z = {0}, float[1] g = {1}> { c = Conv(x, w) y = "
     "BatchNormalization<epsilon=0.0>(c, g, z, z, z) }",
     "Conv(x, *) BatchNormalization<*>(*)"},
    {"a factor after BatchNormalization",
     "(float[n,2,3] x) => (y) <float[2] g = {4,6}, float[2] h = {1,2}, float[2,1] k = {2,4}> { c = "
     "BatchNormalization(x, g, h, h, g) y = Div(c, k) }",
     "BatchNormalization(x, [2,1.5], [0.5,0.5], [1,2], [4,6])"},
    {"a layer norm", SPELLED(17, "-1", "d = Sub(x, m)"), "LayerNormalization<axis=-1, epsilon=0.25>(x, g, h)"},
    {"before its opset", SPELLED(16, "-1", "d = Sub(x, m)"), "ReduceMean<*>(x) Sub(x, _) *"},
    {"along another axis", SPELLED(17, "0", "d = Sub(x, m)"), "ReduceMean<*>(x) Sub(x, _) *"},
    {"the mean less the value", SPELLED(17, "-1", "d = Sub(m, x)"), "ReduceMean<*>(x) Sub(_, x) *"},
    {"a root mean square",
     OPSET(23) "(float[n,2,3] x, float[2,3] g) => (y) <int64[2] a = {2,1}, float e = {0.25}, float one = {1}> { q = "
               "Mul(x, x) v = ReduceMean(q, a) s = Add(e, v) r = Sqrt(s) i = Div(one, r) o = Mul(i, x) y = Mul(g, o) }",
     "RMSNormalization<axis=-2, epsilon=0.25>(x, g)"},
    {"too many ones for a scale",
     OPSET(23) "(float[n,4000] x) => (y) <int64[1] a = {1}, float e = {0.25}> { q = Mul(x, x) v = ReduceMean(q, a) s = "
               "Add(e, v) r = Sqrt(s) y = Div(x, r) }",
     "Mul(x, x) *"},
    {"a second scale", OPSET(17) "(float[n,3] x, float[3] g) => (y) { o = LayerNormalization(x, g) y = Mul(o, g) }",
     "LayerNormalization(x, g) Mul(_, g)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
