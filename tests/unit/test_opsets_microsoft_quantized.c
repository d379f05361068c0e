#include "tests/unit/conversion.h"

// No ratio of these scales is near a simple fraction, which would make ties common.
#define SCALES "float s = {0.0317}, float t = {0.01931}, float u = {0.05717}"
#define UNSIGNED "<" SCALES ", uint8 p = {120}, uint8 q = {97}, uint8 r = {131}>"
#define SIGNED "<" SCALES ", int8 p = {-7}, int8 q = {20}, int8 r = {3}>"
#define AT_13 MICROSOFT_OPSET(13)
#define CALL(call) " { y = com.microsoft." call " }"

// One step, from an input and a state that 8 bits hold exactly.
#define LSTM_STEP                                                                                                      \
    "float[1,2,2] x = {0, 0.255, 0.1, 0.031}, float[2,2,2] h = {0, 0.51, 0.2, 0.066, 0.51, 0.3, 0, 0.12}, "
#define LSTM_CALL                                                                                                      \
    " { y, last, cell = com.microsoft.DynamicQuantizeLSTM<hidden_size=2, direction=\"bidirectional\">(x, w, r, b, , "  \
    "h, c, , s, z, s, z) }"
#define LSTM_INPUTS "(uint8[2,2,8] w, uint8[2,2,8] r, float[2,16] b, float[2,2,2] c) => (y, last, cell) "

static const Lowering rows[] = {
    {"a quantized sum",
     AT_13 "(uint8[n,1,3] a, uint8[m,3] b) => (y) " UNSIGNED CALL("QLinearAdd(a, s, p, b, t, q, u, r)"),
     "DequantizeLinear(a, 0.0317, 120) DequantizeLinear(b, 0.01931, 97) Add(_, _) QuantizeLinear(_, 0.05717, 131)"},
    {"a signed product without the result's zero point",
     AT_13 "(int8[n,3] a, int8[3] b) => (y) " SIGNED CALL("QLinearMul(a, s, p, b, t, q, u)"),
     "*Mul(_, _) QuantizeLinear(_, 0.05717, 0)"},
    {"a quantized sum before the quantizers",
     MICROSOFT_OPSET(9) "(int8[n,3] a, int8[3] b) => (y) " SIGNED CALL("QLinearAdd(a, s, p, b, t, q, u, r)"),
     "Cast<to=1>(a) *Cast<to=3>(_)"},
    // ONNX Runtime mostly crashes unless the zero point that is left out has an empty name.
    {"a quantized sigmoid",
     AT_13 "(uint8[n,9] x) => (y) <float[1] s = {0.0317}, uint8 p = {120}, float t = {0.00390625}>" CALL(
         "QLinearSigmoid(x, s, p, t, \"\")"),
     "*Sigmoid(_) QuantizeLinear(*"},
    {"a quantized leaky relu", AT_13 "(int8[n,9] x) => (y) " SIGNED CALL("QLinearLeakyRelu<alpha=0.23>(x, s, p, t, q)"),
     "*LeakyRelu<alpha=0.23>(_) *"},
    {"a quantized choice",
     AT_13 "(bool[n,1] c, uint8[n,5] a, uint8[5] b) => (y) " UNSIGNED CALL("QLinearWhere(c, a, s, p, b, t, q, u, r)"),
     "*Where(c, _, _) *"},
    {"quantized parts",
     AT_13 "(int8[n,2] a, int8[n,5] b) => (y) " SIGNED CALL("QLinearConcat<axis=-1>(u, r, a, s, p, b, u, r)"),
     "*QuantizeLinear(_, *) Concat<axis=-1>(_, _)"},
    {"a quantized softmax",
     AT_13 "(uint8[9,4,3] x) => (y) <float s = {0.0317}, uint8 p = {9}, float t = {0.00390625}, uint8 q = {0}>" CALL(
         "QLinearSoftmax<opset=13, axis=1>(x, s, p, t, q)"),
     "DequantizeLinear(*) Softmax<axis=1>(_) QuantizeLinear(*)"},
    {"an older softmax with an uneven scale",
     AT_13 "(int8[9,4,3] x) => (y) " SIGNED CALL("QLinearSoftmax<opset=11, axis=1>(x, s, p, t, q)"),
     "*Flatten<axis=1>(_) Softmax(_) *Floor(_) Mul(_, _) QuantizeLinear(_, 1, 20)"},
    {"an older softmax without an axis",
     AT_13 "(uint8[9,4,3] x) => (y) " UNSIGNED CALL("QLinearSoftmax<opset=11>(x, s, p, t, q)"),
     "DequantizeLinear(*) Softmax<axis=-1>(_) *"},

    {"a quantized pool",
     AT_13 "(uint8[n,2,5,6] x) => (y) " UNSIGNED CALL(
         "QLinearAveragePool<kernel_shape=[3,2], pads=[1,0,1,1], strides=[2,2], ceil_mode=1>(x, s, p, t, q)"),
     "DequantizeLinear(*) AveragePool<*>(_) QuantizeLinear(*)"},
    {"whole kernels past the padding",
     AT_13 "(int8[n,6,7,2] x) => (y) " SIGNED CALL("QLinearAveragePool<kernel_shape=[3,2], pads=[1,1,1,1], "
                                                   "strides=[2,2], ceil_mode=1, count_include_pad=1, "
                                                   "channels_last=1>(x, s, p, t, q)"),
     "*Transpose<perm=[0,3,1,2]>(_) AveragePool<*pads=[1,1,2,1]*>(_) Transpose<perm=[0,2,3,1]>(_) *"},
    {"a pool with automatic padding",
     AT_13 "(uint8[n,2,7] x) => (y) " UNSIGNED CALL(
         "QLinearAveragePool<kernel_shape=[4], auto_pad=\"SAME_LOWER\", count_include_pad=1>(x, s, p, t, q)"),
     "*AveragePool<*"},
    {"whole kernels past open padding",
     AT_13 "(uint8[1,2,n] x) => (y) " UNSIGNED CALL("QLinearAveragePool<kernel_shape=[4], strides=[3], ceil_mode=1, "
                                                    "auto_pad=\"SAME_LOWER\", count_include_pad=1>(x, s, p, t, q)"),
     "refused: its padding depends"},
    {"a quantized global pool",
     AT_13 "(uint8[n,3,4,5] x) => (y) " UNSIGNED CALL("QLinearGlobalAveragePool(x, s, p, t, q)"),
     "DequantizeLinear(*) GlobalAveragePool(_) QuantizeLinear(*)"},
    {"a global pool with channels last",
     AT_13 "(int8[n,3,4,5] x) => (y) " SIGNED CALL("QLinearGlobalAveragePool<channels_last=1>(x, s, p, t, q)"),
     "*Transpose<perm=[0,3,1,2]>(_) GlobalAveragePool(_) *"},
    {"a convolution with channels last",
     AT_13 "(uint8[n,5,5,2] x, uint8[3,2,2,2] w, int32[3] b) => (y) " UNSIGNED CALL(
         "QLinearConv<channels_last=1, pads=[1,0,0,1]>(x, s, p, w, t, q, u, r, b)"),
     "Transpose<perm=[0,3,1,2]>(x) QLinearConv<pads=[1,0,0,1]>(*) Transpose<perm=[0,2,3,1]>(_)"},

    {"the runtime's own quantizers",
     AT_13 "(float[3,n] x) => (y) <float[3] s = {0.03, 0.5, 0.001}, int8[3] z = {-5, 0, 9}> "
           "{ q = com.microsoft.QuantizeLinear<axis=0>(x, s, z) y = com.microsoft.DequantizeLinear<axis=0>(q, s, z) }",
     "QuantizeLinear<axis=0>(*) DequantizeLinear<axis=0>(*)"},
    {"quantizers of 16 bits",
     AT_13 "(float[n] x) => (y) <float s = {0.0001}, uint16 z = {30000}> "
           "{ q = com.microsoft.QuantizeLinear(x, s, z) y = com.microsoft.DequantizeLinear(q, s, z) }",
     "Div(x, *Cast<to=4>(_) *Mul(*"},

    {"a quantized Gemm",
     AT_13 "(uint8[5,n] a, uint8[3,5] b, int32[3] c) => (y) " UNSIGNED CALL(
         "QGemm<transA=1, transB=1, alpha=0.7>(a, s, p, b, t, q, c, u, r)"),
     "*MatMulInteger(_, _, 120, 97) Add(_, c) *QuantizeLinear(_, 1, 131)"},
    {"a Gemm to floats, by columns",
     AT_13 "(int8[n,5] a, int8[5,3] b, float[3] v, int8[3] z) => (y) " SIGNED CALL("QGemm(a, s, p, b, v, z)"),
     "MatMulInteger(a, b, -7, z) Cast<to=1>(_) Mul(0.0317, v) Mul(_, _)"},
    {"a Gemm with half a result",
     AT_13 "(int8[n,5] a, int8[5,3] b) => (y) " SIGNED CALL("QGemm(a, s, p, b, t, q, , u)"), "refused: only one of"},
    {"quantizing as it runs",
     AT_13 "(float[n,m,5] a, uint8[5,3] b, float[3] s, uint8[3] z, float[3] c) => (y)" CALL(
         "DynamicQuantizeMatMul(a, b, s, z, c)"),
     "DynamicQuantizeLinear(a) MatMulInteger(_, b, _, z) Cast<to=1>(_) Mul(_, s) Mul(_, _) Add(_, c)"},
    {"integers to floats",
     AT_13 "(uint8[n,2,5] a, uint8[5,3] b, float[3] v, float[1,3] c) => (y) " UNSIGNED CALL(
         "MatMulIntegerToFloat(a, b, s, v, p, , c)"),
     "MatMulInteger(a, b, 120) *Reshape(c, [-1]) Add(_, _)"},
    {"integers to float16",
     AT_13 "(int8[n,5] a, int8[5,3] b, float16 s, float16 t) => (y)" CALL("MatMulIntegerToFloat(a, b, s, t)"),
     "MatMulInteger(a, b) *Cast<to=10>(_)"},
    {"a product of 16 bits", AT_13 "(int16[n,5] a, int16[5,3] b) => (y)" CALL("MatMulInteger16(a, b)"),
     "Cast<to=6>(a) Cast<to=6>(b) MatMul(_, _)"},
    {"quantized attention",
     AT_13 "(uint8[n,3,4] x, uint8[4,12] w, float[12] b, int32[n,3] mask) => (y) " UNSIGNED CALL(
         "QAttention<num_heads=2>(x, w, b, s, t, mask, p, q)"),
     "MatMulInteger(x, w, 120, 97) *Softmax*"},
    {"quantized attention with a cache",
     AT_13 "(uint8[2,3,4] x, uint8[4,12] w, float[12] b, float[12] v, uint8[12] z, float[2,2,2,m,2] past) => (y, now) "
           "<float s = {0.0001}, uint8 p = {120}> "
           "{ y, now = com.microsoft.QAttention<num_heads=2, unidirectional=1>(x, w, b, s, v, , p, z, past) }",
     "MatMulInteger(x, w, 120, z) *Softmax*"},
    {"a quantized LSTM",
     AT_13 LSTM_INPUTS "<" LSTM_STEP "float[2] s = {0.01, 0.02}, uint8[2] z = {128, 100}>" LSTM_CALL,
     "*Transpose<perm=[0,2,1]>(_) LSTM<*"},
    {"an LSTM with a scale for each column",
     AT_13 LSTM_INPUTS "<" LSTM_STEP
                       "float[2,8] s = {0.01, 0.02, 0.03, 0.01, 0.02, 0.04, 0.01, 0.03, 0.02, 0.01, 0.05, 0.01, 0.03, "
                       "0.02, 0.01, 0.04}, uint8[2,8] z = {128, 128, 128, 128, 128, 128, 128, 128, 128, 128, 128, 128, "
                       "128, 128, 128, 128}>" LSTM_CALL,
     "*Unsqueeze(*, [1]) *LSTM<*"},
};

int main(void) {
    return RUN_LOWERINGS(rows);
}
