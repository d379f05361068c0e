#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"a plain cast", "(float[n] x) => (y) { y = Cast<to=7>(x) }", "x0.to(torch.int64)"},
    {"a type by name", OPSET(5) "(int32[n] x) => (y) { y = Cast<to=\"FLOAT\">(x) }", "x0.to(torch.float32)"},
    {"saturation", OPSET(21) "(float16[n] x) => (y) { y = Cast<to=17>(x) }",
     "x0.float().clamp(-448, 448).to(torch.float8_e4m3fn)"},
    {"overflow", OPSET(21) "(float[n] x) => (y) { y = Cast<to=17, saturate=0>(x) }", "*t.abs() > 464, torch.nan*"},
    {"infinity before opset 24", OPSET(21) "(float[n] x) => (y) { y = Cast<to=18>(x) }",
     "*masked_fill(t.isinf(), torch.nan)*"},
    {"infinity from opset 24", OPSET(24) "(float[n] x) => (y) { y = Cast<to=18>(x) }",
     "x0.clamp(-240, 240).to(torch.float8_e4m3fnuz)"},
    {"powers of two",
     OPSET(24) "() => (y) <float[4] x = {0.3, 1.5, 1.4, 4.0}> { y = Cast<to=24, round_mode=\"nearest\">(x) }",
     "*e + 126 + (m >= 0.75)*"},
    {"like another", "(float[n] x, int8 t) => (y) { y = CastLike(x, t) }", "x0.to(x1.dtype)"},
    {"bits", OPSET(26) "(float[n] x) => (y) { y = BitCast<to=6>(x) }", "x0.view(torch.int32)"},
    {"to text", "(float[n] x) => (y) { y = Cast<to=8>(x) }", "no call: no tensors of string"},
};

int main(void) {
    return RUN_CALLS(cases);
}
