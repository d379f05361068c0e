#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"the old default axis",
     OPSET(17) "(float[b,5,6,2] x) => (y) "
               "{ y = DFT(x) }",
     20, "DFT(x, *1)"},
    {"the new default axis",
     OPSET(20) "(float[b,5,6,2] x) => (y) "
               "{ y = DFT(x) }",
     17, "DFT<axis=2>(x)"},
    {"an axis that is not known",
     OPSET(20) "(float[b,5,6,2] x, bool c) => (y) "
               "{ a = Cast<to=7>(c) y = DFT(x, , a) }",
     17, "*If<*"},
    {"a transform as a product",
     OPSET(17) "(float[b,5,6,2] x) => (y) "
               "{ y = DFT(x) }",
     11, "*MatMul*Cast<to=1>(_)"},
    {"a padded inverse",
     OPSET(17) "(float[b,5,6,2] x) => (y) "
               "{ n = Constant<value=int64 {8}>() y = DFT<inverse=1, axis=2>(x, n) }",
     7, "*MatMul*Div*"},
    {"one side of a cut signal",
     OPSET(20) "(float[b,9,1] x) => (y) "
               "{ n = Constant<value=int64 {5}>() y = DFT<onesided=1>(x, n) }",
     13, "*Slice*MatMul*"},
    {"a real signal from one side",
     OPSET(20) "(float[b,5,2] x) => (y) "
               "{ y = DFT<onesided=1, inverse=1>(x) }",
     13, "*MatMul*Div*"},
    {"a length that is not known",
     OPSET(17) "(float[b,n,1] x) => (y) "
               "{ y = DFT(x) }",
     16, "refused: needs a known length"},
    {"real or complex",
     OPSET(17) "(float[b,4,p] x) => (y) "
               "{ y = DFT(x) }",
     16, "refused: real or complex"},
    {"frames under a window",
     OPSET(17) "(float[b,20,1] x, float[6] w) => (y) "
               "{ n = Constant<value=int64 {4}>() y = STFT(x, n, w) }",
     9, "*Gather<axis=1>*MatMul*"},
    {"long frames",
     OPSET(17) "(float[b,9000,1] x, float[8192] w) => (y) "
               "{ n = Constant<value=int64 {4}>() y = STFT(x, n, w) }",
     16, "refused: frames of at most"},
    {"a Hann window",
     OPSET(17) "() => (y) "
               "{ n = Constant<value=int64 {7}>() y = HannWindow<periodic=0>(n) }",
     7, "*Sin(_)*"},
    {"a Hamming window",
     OPSET(17) "() => (y) "
               "{ n = Constant<value=int64 {7}>() y = HammingWindow<output_datatype=11>(n) }",
     11, "*Sin(_)*"},
    {"a Blackman window",
     OPSET(17) "() => (y) "
               "{ n = Constant<value=int64 {7}>() y = BlackmanWindow(n) }",
     11, "*Sin(_)*Sin(_)*"},
    {"mel filters",
     OPSET(17) "() => (y) "
               "{ m = Constant<value=int64 {10}>() n = Constant<value=int64 {64}>() r = Constant<value=int64 "
               "{16000}>() l = Constant<value=float {20.0}>() h = Constant<value=float {7600.0}>() y = "
               "MelWeightMatrix(m, n, r, l, h) }",
     11, "*Exp(_)*Relu(_)"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
