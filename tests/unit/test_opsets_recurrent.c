#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"the oldest GRU runs forward",
     OPSET(1) "(float[s,b,3] x, float[1,6,3] w, float[1,6,2] r) => (y, z) "
              "{ y, z = GRU<hidden_size=2, output_sequence=1>(x, w, r) }",
     14, "GRU<*forward*>(x, w, r)"},
    {"RNN loses output_sequence",
     OPSET(1) "(float[s,b,3] x, float[1,2,3] w, float[1,2,2] r) => (y) "
              "{ y = RNN<hidden_size=2, output_sequence=1>(x, w, r) }",
     7, "RNN<hidden_size=2>(x, w, r)"},
    {"steps first stay",
     OPSET(14) "(float[s,b,3] x, float[1,8,3] w, float[1,8,2] r) => (y) "
               "{ y = LSTM<hidden_size=2, layout=0>(x, w, r) }",
     7, "LSTM<hidden_size=2>(x, w, r)"},
    {"batch first",
     OPSET(14) "(float[b,s,3] x, float[1,8,3] w, float[1,8,2] r, float[b,1,2] h) => (y, z) "
               "{ y, z = LSTM<hidden_size=2, layout=1>(x, w, r, , , h, h) }",
     13, "Transpose<perm=[1,0,2]>(x) *LSTM<hidden_size=2>(*Transpose<perm=[2,0,1,3]>(_) Transpose<perm=[1,0,2]>(_)"},
    {"batch first, without Y",
     OPSET(14) "(float[b,1,3] x, float[1,6,3] w, float[1,6,2] r) => (z) "
               "{ \"\", z = GRU<hidden_size=2, layout=1>(x, w, r) }",
     13, "Transpose<perm=[1,0,2]>(x) GRU<hidden_size=2>(_, w, r) Transpose<perm=[1,0,2]>(_)"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
