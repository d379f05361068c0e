#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"frames are convolved", OPSET(17) "(float[n,20,1] x, float[8] w) => (y) <int64 s = {3}> { y = STFT(x, s, w) }",
     LACKS("STFT"),
     "Transpose<perm=[0,2,1]>(x) Mul(*, w) Conv<strides=[3]>(_, _) Transpose<perm=[0,2,1]>(_) Reshape(_, [0,0,5,2])"},
    {"both sides without a window",
     OPSET(17) "(float[2,20,1] x) => (y) <int64 s = {4}, int64 l = {5}> { y = STFT<onesided = 0>(x, s, , l) }",
     LACKS("STFT"),
     "Transpose<perm=[0,2,1]>(x) Conv<strides=[4]>(_, *) Transpose<perm=[0,2,1]>(_) Reshape(_, [0,0,5,2])"},
    {"an open step is not convolved", OPSET(17) "(float[2,20,1] x, float[8] w, int64 s) => (y) { y = STFT(x, s, w) }",
     "\"forbidden_operators\": [\"STFT\", \"MatMul\"]", "refused: npu does not allow STFT"},
    {"a signal without its last axis",
     OPSET(17) "(float[2,20] x, float[8] w) => (y) <int64 s = {3}> { y = STFT(x, s, w) }", LACKS("STFT"),
     "Unsqueeze(x, [1]) * Conv<strides=[3]>(_, _) *"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
