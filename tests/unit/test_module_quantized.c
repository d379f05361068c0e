// What a module makes of quantized weights and of ONNX Runtime's attention.
#include "tests/unit/conversion.h"
#include "tests/unit/modules.h"

#define SCALES "float s = {0.5}, uint8 z = {3}"
#define CONVOLVED(x, attributes) "QLinearConv<" attributes ">(" x ", s, z, w, s, z, s, z)"
#define GROUPED(inputs, attributes, rest)                                                                              \
    MICROSOFT_OPSET(21)                                                                                                \
    "(float[b,n,128] x, float[b,2,p,16] pk, float[b,2,p,16] pv, int32[b] last, int64[b,t] mask" inputs                 \
    ") => (y, k, v) "                                                                                                  \
    "<int64 one = {1}> { sizes = Shape(mask) t = Gather(sizes, one) total = Cast<to = 6>(t) y, k, v = "                \
    "com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2" attributes                                     \
    ">(x, \"\", \"\", pk, pv, last, total" rest ") }"
#define DYNAMIC_PRODUCT(zero_point)                                                                                    \
    "(float[n,2] x, uint8 other) => (y) <int8[2,2] w = {1, 2, 3, 4}, float ws = {0.5}> { q, s, z = "                   \
    "DynamicQuantizeLinear(x) p = MatMulInteger(q, w, " zero_point                                                     \
    ") f = Cast<to = 1>(p) both = Mul(s, ws) y = Mul(f, both) }"

static const ModuleCase cases[] = {
    {"a negative axis", "(int8[n,2,3] x, float[2] s) => (y) { y = DequantizeLinear<axis = -2>(x, s) }",
     "*return dequantize(x, s, axis=1)\n*"},
    {"stored 4-bit codes get a byte each",
     "(float[2] s) => (y) <int4[4] w = {33, 67}> { y = DequantizeLinear<axis = 0, block_size = 2>(w, s) }",
     "*dequantize(self.*, s, axis=0, block_size=2)\n*", .state = "int8"},
    {"convolutions share one function",
     "(uint8[1,1,8,8] x) => (y) <" SCALES ", uint8[1,1,2,2] w = {1, 2, 3, 4}> { a = " CONVOLVED(
         "x", "strides = [2, 2]") " y = " CONVOLVED("a", "pads = [0, 0, 1, 2]") " }",
     "*qlinear_conv(*stride=2*qlinear_conv(*pad=(0, 2, 0, 1)*"},
    {"a dynamically quantized layer is one call", DYNAMIC_PRODUCT("z"), "*return dynamic_quantize_matmul(x, *",
     .state = "int8 float"},
    {"a product with another zero point", DYNAMIC_PRODUCT("other"), "* = dynamic_quantize(x)\n*integer_matmul(*"},
    {"an embedding stays packed",
     MICROSOFT_OPSET(21) "(int64[n] i, float[1,1] s) => (y) <int4[1,16] w = {1, 2, 3, 4, 5, 6, 7, 8}> "
                         "{ y = com.microsoft.GatherBlockQuantized<block_size = 16>(w, i, s) }",
     "*torch.empty(1, 8, dtype=torch.uint8)*return dequantize_rows(self.*[i], s[i])\n*", .state = "uint8"},
    {"grouped attention", GROUPED("", ", local_window_size = 4", ""),
     "* group_query_attention(*x.split((64, 32, 32), dim=2), pk, pv, last, t, window=4)*"},
    {"capped scores", GROUPED("", ", softcap = 30.0", ""), "* stepwise_group_query_attention(*softcap=30.0*"},
    {"a bias on the scores is lowered", GROUPED(", float[b,4,n,t] bias", "", ", \"\", \"\", \"\", bias"),
     "*class Model*softmax(*"},
};

int main(void) {
    return RUN_MODULES(cases);
}
