#include "tests/unit/conversion.h"

#define ONE_SCALE "<float s = {0.03}, int8 z = {-5}>"
#define THREE_SCALES "<float[3] s = {0.03, 0.5, 0.001}, int8[3] z = {-5, 0, 9}>"

static const Rewrite rewrites[] = {
    {"one scale needs no axis", "(int8[n,3] x) => (y) " ONE_SCALE " { y = DequantizeLinear<axis=0>(x, s, z) }", 10,
     "DequantizeLinear(x, 0.03, -5)"},
    {"dequantizing slices", "(int8[n,3,m] x) => (y) " THREE_SCALES " { y = DequantizeLinear(x, s, z) }", 12,
     "Cast<to=1>(x) * Sub(_, _) * Mul(_, _)"},
    {"quantizing slices", "(float[3,n,m] x) => (y) " THREE_SCALES " { y = QuantizeLinear<axis=-3>(x, s, z) }", 11,
     "*Div(x, _) Round(_) * Clip(_, -128, 127) Cast<to=3>(_)"},
    {"dequantizing before the operator", "(int8[n] x) => (y) " ONE_SCALE " { y = DequantizeLinear(x, s, z) }", 7,
     "Cast<to=1>(x) * Mul(_, 0.03)"},
    {"a short last block",
     "(uint8[n,5] x, float[n,3] s, uint8[n,3] z) => (y) { y = DequantizeLinear<block_size=2>(x, s, z) }", 19,
     "*Gather<axis=1>(s, [0,0,1,1,2]) Mul(_, _)"},
    {"blocks along an open axis",
     "(float[n,2] x) => (y) <float[1,2] s = {0.1, 0.2}> { y = QuantizeLinear<axis=0, block_size=8>(x, s) }", 13,
     "*Range(*Gather<axis=0>(*Cast<to=2>(_)"},
    {"stored 4-bit weights",
     "() => (y) <int4[3] w = {120, 1}, float s = {0.5}, int4 z = {15}> { y = DequantizeLinear(w, s, z) }", 13,
     "DequantizeLinear([-8,7,1], 0.5, -1)"},
    {"stored 2-bit weights", "() => (y) <uint2[3] w = {28}, float s = {0.5}> { y = DequantizeLinear(w, s) }", 21,
     "DequantizeLinear([0,3,1], 0.5)"},
    {"4-bit inputs", "(int4[n] x, float s) => (y) { y = DequantizeLinear(x, s) }", 19, "refused: int4"},
    {"4-bit results", "(float[n] x, float s) => (y) { y = QuantizeLinear<output_dtype=22>(x, s) }", 19,
     "refused: int4"},
    {"16-bit integers",
     "(float[n] x) => (y) <float s = {0.0001}, int16 z = {77}> { q = QuantizeLinear(x, s, z) "
     "y = DequantizeLinear(q, s, z) }",
     13, "*Clip(_, -32768, 32767) Cast<to=5>(_) Cast<to=1>(_)*"},
    {"a stated result", "(int8[n] x, float s) => (y) { y = DequantizeLinear<output_dtype=10>(x, s) }", 21,
     "DequantizeLinear(x, s) Cast<to=10>(_)"},
    {"a 16-bit scale", "(int8[n] x, float16 s) => (y) { y = DequantizeLinear(x, s) }", 13,
     "Cast<to=1>(s) DequantizeLinear(x, _) Cast<to=10>(_)"},
    {"16-bit floats", "(float16[n] x, float16 s) => (y) { y = QuantizeLinear<saturate=0>(x, s) }", 13,
     "*Div(_, _) Cast<to=10>(_) Cast<to=1>(_) Round(_)*"},
    {"a zero point tells the type", "(float[n,3] x, float[3] s) => (y) { y = QuantizeLinear<output_dtype=3>(x, s) }",
     13, "QuantizeLinear(x, s, [0,0,0])"},
    {"a zero point of open length", "(float[n,m] x, float[m] s) => (y) { y = QuantizeLinear<output_dtype=3>(x, s) }",
     13, "Shape(s) ConstantOfShape(_) Cast<to=3>(_) QuantizeLinear(x, s, _)"},
    {"a stated precision", "(float16[n] x, float s) => (y) { y = QuantizeLinear<precision=1>(x, s) }", 21,
     "Cast<to=1>(x) QuantizeLinear(_, s)"},
    {"integers take the scale's type", OPSET(13) "(int32[n] x, float s) => (y) { y = QuantizeLinear(x, s) }", 19,
     "Cast<to=1>(x) QuantizeLinear(_, s)"},
    {"a range from the data", "(float[n,m] x) => (y, s, z) { y, s, z = DynamicQuantizeLinear(x) }", 10,
     "ReduceMin*QuantizeLinear(x, _, _)"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
