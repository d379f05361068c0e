#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"a range",
     "(float[n,5] x) => (y) <int64[1] s = {1}, int64[1] e = {3}, int64[1] a = {1}, int64[1] k = {1}> { y = Slice(x, s, "
     "e, a, k) }",
     "x0[:, 1:3]"},
    {"every other of the last axis",
     "(float[n,2,m] x) => (y) <int64[1] s = {0}, int64[1] e = {9223372036854775807}, int64[1] a = {-1}, int64[1] k = "
     "{2}> { y = Slice(x, s, e, a, k) }",
     "x0[..., ::2]"},
    {"two axes",
     "(float[n,2,m] x) => (y) <int64[2] s = {-2,1}, int64[2] e = {9223372036854775807,-1}, int64[2] a = {2,0}, "
     "int64[2] k = {1,1}> { y = Slice(x, s, e, a, k) }",
     "x0[1:-1, :, -2:]"},
    {"a flip",
     "(float[n,m] x) => (y) <int64[1] s = {-1}, int64[1] e = {-9223372036854775807}, int64[1] a = {1}, int64[1] k = "
     "{-1}> { y = Slice(x, s, e, a, k) }",
     "x0.flip(1)"},
    {"backwards",
     "(float[n,m] x) => (y) <int64[1] s = {4}, int64[1] e = {0}, int64[1] a = {1}, int64[1] k = {-2}> { y = Slice(x, "
     "s, e, a, k) }",
     "x0.flip(1)[:, -5:-1:2]"},
    {"backwards from before the front",
     "(float[n,m] x) => (y) <int64[1] s = {-5}, int64[1] e = {-100}, int64[1] a = {0}, int64[1] k = {-1}> { y = "
     "Slice(x, s, e, a, k) }",
     "x0.flip(0)[~max(-5, -x0.shape[0]):99]"},
    {"backwards without a kernel",
     "(uint32[n] x) => (y) <int64[1] s = {-1}, int64[1] e = {-9223372036854775807}, int64[1] a = {0}, int64[1] k = "
     "{-1}> { y = Slice(x, s, e, a, k) }",
     "(lambda wide: wide.flip(0))(x0.long()).to(x0.dtype)"},
    {"backwards to the largest integer",
     "(float[n] x) => (y) <int64[1] s = {-1}, int64[1] e = {9223372036854775807}, int64[1] a = {0}, int64[1] k = {-1}> "
     "{ y = Slice(x, s, e, a, k) }",
     "no call: largest integer"},
    {"a huge step",
     "(float[n,m] x) => (y) <int64[2] s = {1,-1}, int64[2] e = {9,-9}, int64[2] a = {0,1}, int64[2] k = "
     "{4000000000,-2}> { y = Slice(x, s, e, a, k) }",
     "(lambda cuts: x0.flip(*"},
    {"from the end of any rank",
     "(float[n,3,4] x) => (y) <int64[1] s = {1}, int64[1] e = {3}, int64[1] a = {-2}, int64[1] k = {1}> { t = "
     "Squeeze(x) y = Slice(t, s, e, a, k) }",
     "x0[..., 1:3, :]"},
    {"both ends of any rank",
     OPSET(9) "(float[n,3,4] x) => (y) { t = Squeeze(x) y = Slice<starts=[1,1], ends=[3,3], axes=[0,-1]>(t) }",
     "(lambda cuts: x0[*"},
    {"bounds as attributes", OPSET(9) "(float[n,4] x) => (y) { y = Slice<starts=[0,1], ends=[1,1000]>(x) }",
     "x0[:1, 1:]"},
    {"an end at run time", "(float[9] x, float[n] z) => (y) <int64[1] s = {0}> { e = Shape(z) y = Slice(x, s, e) }",
     "x0[:x2[0]]"},
    {"backwards at run time",
     "(float[6] x, float[n] z, float[m] w) => (y) <int64[1] a = {0}, int64[1] k = {-1}> { s = Shape(z) t = Shape(w) e "
     "= Neg(t) y = Slice(x, s, e, a, k) }",
     "x0.flip(0)[~max(x1[0], -6):~x2[0]]"},
    {"stated parts", OPSET(11) "(float[n,5] x) => (a, b) { a, b = Split<axis=1, split=[2,3]>(x) }",
     "x0.split((2, 3), dim=1)"},
    {"equal parts", OPSET(13) "(float[6] x) => (a, b) { a, b = Split(x) }", "x0.chunk(2)"},
    {"a shorter last part", "(float[7] x) => (a, b) { a, b = Split<num_outputs=2>(x) }", "x0.chunk(2)"},
    {"a last part that may be empty", "(float[n] x) => (a, b) { a, b = Split<num_outputs=2>(x) }", "x0.tensor_split(*"},
    {"one part", "(float[n] x) => (a) { a = Split<num_outputs=1>(x) }", "x0"},
    {"an unnamed part", OPSET(13) "(float[6] x) => (a, b) { a, , b = Split(x) }",
     "(lambda parts: (parts[0], parts[2]))(x0.chunk(3))"},
    {"join", "(float[n,2] a, float[n,3] b) => (y) { y = Concat<axis=1>(a, b) }", "torch.cat((x0, x1), dim=1)"},
    {"join one", "(float[n] a) => (y) { y = Concat<axis=0>(a) }", "torch.cat((x0,))"},
    {"join on the old default axis", OPSET(3) "(float[n,2] a) => (y) { y = Concat(a, a) }",
     "torch.cat((x0, x1), dim=1)"},
    {"the lower triangle", "(float[n,m] x) => (y) <int64 k = {-1}> { y = Trilu<upper=0>(x, k) }", "x0.tril(-1)",
     "torch.tril"},
    {"time first", "(float[4,2,n] x) => (y) <int64[2] l = {3,1}> { y = ReverseSequence(x, l) }", "(lambda t: *"},
    {"batch first",
     "(float[2,4] x) => (y) <int64[2] l = {4,2}> { y = ReverseSequence<batch_axis=0, time_axis=1>(x, l) }",
     "(lambda t, n: *"},
    {"DynamicSlice",
     OPSET(8) "(float[n,5] a) => (y) <int64[1] s = {1}, int64[1] e = {3}, int64[1] k = {1}> { y = DynamicSlice(a, s, "
              "e, k) }",
     "x0[:, 1:3]"},
};

int main(void) {
    return RUN_CALLS(cases);
}
