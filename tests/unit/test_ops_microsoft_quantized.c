#include "tests/unit/support.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const Case cases[] = {
    {"a sum broadcasts",
     RUNTIME
     "(uint8[n,1] a, uint8[3] b, float s, uint8 z) => (y) { y = com.microsoft.QLinearAdd(a, s, z, b, s, z, s, z) }",
     "uint8[n,3]"},
    {"so does a choice",
     RUNTIME
     "(bool[2,1] c, uint8[3] a, float s, uint8 z) => (y) { y = com.microsoft.QLinearWhere(c, a, s, z, a, s, z, s, z) }",
     "uint8[2,3]"},
    {"one scale only",
     RUNTIME "(uint8[3] a, float[3] s, uint8 z) => (y) { y = com.microsoft.QLinearSigmoid(a, s, z, s, z) }",
     "shape/rank"},
    {"no such axis",
     RUNTIME
     "(uint8[3] a, float s, uint8 z) => (y) { y = com.microsoft.QLinearSoftmax<axis=1, opset=13>(a, s, z, s, z) }",
     "shape/axis"},
    {"a mean",
     RUNTIME "(uint8[n,3,4] a, float s, uint8 z) => (y) { y = com.microsoft.QLinearReduceMean<axes=[1], keepdims=1>(a, "
             "s, z, s, z) }",
     "uint8[n,1,4]"},
    {"joined tensors",
     RUNTIME "(uint8[n,3] a, uint8[n,4] b, float s, uint8 z) => (y) { y = com.microsoft.QLinearConcat<axis=1>(s, z, a, "
             "s, z, b, s, z) }",
     "uint8[n,7]"},
    {"half a triple",
     RUNTIME "(uint8[n,3] a, float s, uint8 z) => (y) { y = com.microsoft.QLinearConcat<axis=1>(s, z, a, s) }",
     "operator/inputs"},
    {"a real result",
     RUNTIME
     "(uint8[n,4] a, uint8[3,4] b, float s, uint8 z) => (y) { y = com.microsoft.QGemm<transB=1>(a, s, z, b, s, z) }",
     "float[n,3]"},
    {"a bias too long",
     RUNTIME "(float[n,4] a, uint8[4,3] b, float s, uint8 z, float[4] c) => (y) { y = "
             "com.microsoft.DynamicQuantizeMatMul(a, b, s, z, c) }",
     "shape/mismatch", "the columns of B"},
    {"wide integers", RUNTIME "(int16[2,4] a, int16[4,3] b) => (y) { y = com.microsoft.MatMulInteger16(a, b) }",
     "int32[2,3]"},
    {"transposed gates",
     RUNTIME "(float[t,n,3] x, uint8[1,3,8] w, uint8[1,2,8] r, float[1] s, uint8[1] z) => (y) { y = "
             "com.microsoft.DynamicQuantizeLSTM<hidden_size=2>(x, w, r, \"\", \"\", \"\", \"\", \"\", s, z, s, z) }",
     "float[t,1,n,2]"},
};

int main(void) {
    return RUN_CASES(cases);
}
