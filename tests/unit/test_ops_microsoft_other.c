#include "tests/unit/support.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const Case cases[] = {
    {"complex numbers broadcast",
     RUNTIME "(float[n,1,2] a, float[3,2] b) => (y) { y = com.microsoft.ComplexMul(a, b) }", "float[n,3,2]"},
    {"half a spectrum", RUNTIME "(float[n,7] x) => (y) { y = com.microsoft.Rfft(x) }", "float[n,4,2]"},
    {"a scalar is no signal", RUNTIME "(float x) => (y) { y = com.microsoft.Rfft(x) }", "shape/rank"},
    {"the signal of a spectrum", RUNTIME "(float[n,4,2] x) => (y) { y = com.microsoft.Irfft<signal_ndim=1>(x) }",
     "float[n,6]"},
    {"a spectrum has two parts", RUNTIME "(float[4,3] x) => (y) { y = com.microsoft.Irfft<signal_ndim=1>(x) }",
     "shape/mismatch"},
    {"crops",
     RUNTIME "(float[1,3,8,8] x, float[n,4] r, int32[n] b) => (y) <int32[2] c = {5,6}> "
             "{ y = com.microsoft.CropAndResize(x, r, b, c) }",
     "float[n,3,5,6]"},
    {"a box without an image",
     RUNTIME "(float[1,3,8,8] x, float[3,4] r, int32[2] b, int32[2] c) => (y) "
             "{ y = com.microsoft.CropAndResize(x, r, b, c) }",
     "shape/mismatch"},
    {"a new axis", RUNTIME "(float[n,3] x) => (y) <int32 a = {-2}> { y = com.microsoft.ExpandDims(x, a) }",
     "float[n,1,3]"},
    {"a new axis at run time", RUNTIME "(float[n,3] x, int32 a) => (y) { y = com.microsoft.ExpandDims(x, a) }",
     "float[?,?,?]"},
    {"a new axis too far", RUNTIME "(float[n,3] x) => (y) <int32 a = {3}> { y = com.microsoft.ExpandDims(x, a) }",
     "shape/axis"},
    {"pads in a row", RUNTIME "(float[n,3] x) => (y) <int64[1,4] p = {1,0,2,-1}> { y = com.microsoft.Pad(x, p) }",
     "float[n+3,2]"},
    {"too few pads", RUNTIME "(float[n,3] x) => (y) <int64[2] p = {1,1}> { y = com.microsoft.Pad(x, p) }",
     "shape/operand"},
    {"pads that remove too much", RUNTIME "(float[3] x) => (y) <int64[2] p = {-2,-2}> { y = com.microsoft.Pad(x, p) }",
     "shape/operand"},
    {"a range steps by 1", RUNTIME "() => (y) <int32 a = {2}, int32 b = {7}> { y = com.microsoft.Range(a, b) }",
     "int32[5]"},
    {"a falling range",
     RUNTIME "() => (y) <int64 a = {7}, int64 b = {2}, int64 d = {-2}> { y = com.microsoft.Range(a, b, d) }",
     "int64[3]"},
    {"a range of floats", RUNTIME "(float a, float b) => (y) { y = com.microsoft.Range(a, b) }", "float[?]"},
    {"a range that stands still",
     RUNTIME "(int64 a, int64 b) => (y) <int64 d = {0}> { y = com.microsoft.Range(a, b, d) }", "shape/operand"},
    {"embeddings", RUNTIME "(float[9,4] w, int64[n,3] i) => (y) { y = com.microsoft.TorchEmbedding(w, i) }",
     "float[n,3,4]"},
    {"windows", RUNTIME "(float[8,n] x) => (y) { y = com.microsoft.UnfoldTensor<dim=0, size=3, step=2>(x) }",
     "float[3,n,3]"},
    {"a window too long", RUNTIME "(float[2] x) => (y) { y = com.microsoft.UnfoldTensor<size=3>(x) }",
     "shape/mismatch"},
    {"an index for each element", RUNTIME "(float[n] x) => (y) { u, y, c = com.microsoft.Unique(x) }", "int64[n]"},
    {"only a list is made unique", RUNTIME "(float[2,3] x) => (y) { y, i, c = com.microsoft.Unique(x) }", "shape/rank"},
};

int main(void) {
    return RUN_CASES(cases);
}
