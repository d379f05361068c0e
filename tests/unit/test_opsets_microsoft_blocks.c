#include "tests/unit/conversion.h"

#define BYTES_8 "27, 228, 3, 141, 90, 255, 0, 118"
#define BYTES_16 BYTES_8 ", 201, 54, 167, 72, 19, 240, 133, 99"
#define BYTES_32 BYTES_16 ", 7, 181, 44, 210, 156, 65, 232, 15, 88, 173, 30, 249, 104, 197, 58, 146"
#define BYTES_48 BYTES_32 ", " BYTES_8 ", " BYTES_8
#define SCALES_4 "{0.5, -0.03, 0.11, 0.007}"
#define SCALES_6 "{0.5, -0.03, 0.11, 0.007, 0.2, 0.09}"

// Two rows of two blocks, and of three.
#define STORED "uint8[2,2,8] w = {" BYTES_32 "}, float[4] s = " SCALES_4
#define STORED_3 "uint8[2,3,8] w = {" BYTES_48 "}, float[2,3] s = " SCALES_6
#define NBITS(attributes, inputs) " { y = com.microsoft.MatMulNBits<N=2, block_size=16, " attributes ">(" inputs ") }"
#define GATHER(attributes, inputs)                                                                                     \
    " { y = com.microsoft.GatherBlockQuantized<block_size=16" attributes ">(" inputs ") }"
#define BNB4(attributes) " { y = com.microsoft.MatMulBnb4<block_size=16, " attributes ">(a, w, s) }"

static const Lowering rows[] = {
    {"4 bits stay 4 bits", MICROSOFT_OPSET(21) "(float[n,m,32] a) => (y) <" STORED ">" NBITS("K=32", "a, w, s"),
     "DequantizeLinear<axis=1, block_size=16>(*) Transpose<perm=[1,0]>(_) MatMul(a, _)"},
    {"blocks become rows before opset 21",
     MICROSOFT_OPSET(17) "(float[n,32] a, float[2] c) => (y) <" STORED
                         ", uint8[2] z = {57, 226}>" NBITS("K=32", "a, w, s, z, , c"),
     "DequantizeLinear<axis=0>(*) Reshape(_, [2,32]) Transpose<perm=[1,0]>(_) MatMul(a, _) Add(_, c)"},
    {"blocks before DequantizeLinear", MICROSOFT_OPSET(9) "(float[32] a) => (y) <" STORED ">" NBITS("K=32", "a, w, s"),
     "Cast<to=1>(*Mul(*MatMul(a, _)"},
    {"a short last block and padded zero points",
     MICROSOFT_OPSET(21) "(float[n,37] a) => (y) <" STORED_3
                         ", uint8[4] z = {57, 226, 148, 7}>" NBITS("K=37", "a, w, s, z"),
     "DequantizeLinear<axis=1, block_size=16>(*) Slice(_, [0], [37], [1]) *"},
    {"2 stored bits",
     MICROSOFT_OPSET(21) "(float[n,32] a) => (y) <uint8[2,2,4] w = {" BYTES_16 "}, float[4] s = " SCALES_4
                         ", uint8[2] z = {57, 230}>" NBITS("K=32, bits=2", "a, w, s, z"),
     "DequantizeLinear<axis=1, block_size=16>(*"},
    {"2 bits around their middle",
     MICROSOFT_OPSET(25) "(float[n,32] a) => (y) <uint8[2,2,4] w = {" BYTES_16 "}, float[4] s = " SCALES_4
                         ">" NBITS("K=32, bits=2", "a, w, s"),
     "DequantizeLinear<axis=1, block_size=16>(*"},
    {"8 bits in one block",
     MICROSOFT_OPSET(21) "(float[n,16] a, float[2] s) => (y) <uint8[2,1,16] w = {" BYTES_32
                         "}>" NBITS("K=16, bits=8", "a, w, s"),
     "DequantizeLinear<axis=0>(*"},
    {"8 computed bits",
     MICROSOFT_OPSET(21) "(float[n,32] a, uint8[2,2,16] w, float[2,2] s, uint8[2,2] z) => (y)" NBITS("K=32, bits=8",
                                                                                                     "a, w, s, z"),
     "*DequantizeLinear<axis=1, block_size=16>(_, s, z) *"},
    {"computed weights",
     MICROSOFT_OPSET(21) "(float[n,40] a, uint8[2,3,8] w, float[6] s) => (y)" NBITS("K=40", "a, w, s"),
     "*Gather*DequantizeLinear*"},
    {"computed zero points",
     MICROSOFT_OPSET(21) "(float[n,48] a, uint8[4] z) => (y) <" STORED_3 ">" NBITS("K=48", "a, w, s, z"),
     "*Gather*DequantizeLinear*"},
    {"zero points that are floats",
     MICROSOFT_OPSET(21) "(float[n,30] a, float[2,2] z) => (y) <" STORED ">" NBITS("K=30", "a, w, s, z"),
     "DequantizeLinear(*, 1) *Sub(*Mul(*"},
    {"columns in groups",
     MICROSOFT_OPSET(21) "(float[n,32] a, int32[32] g) => (y) <" STORED ">" NBITS("K=32", "a, w, s, , g"),
     "*Gather<axis=1>(*, g) Mul(*"},
    {"groups with zero points",
     MICROSOFT_OPSET(21) "(float[n,32] a, int32[32] g) => (y) <" STORED
                         ", uint8[2] z = {57, 226}>" NBITS("K=32", "a, w, s, z, g"),
     "refused: ignores packed zero points"},
    {"groups with float zero points",
     MICROSOFT_OPSET(21) "(float[n,32] a, int32[32] g, float[4] z) => (y) <" STORED ">" NBITS("K=32", "a, w, s, z, g"),
     "*Gather<axis=1>(_, g) Sub(*Gather<axis=1>(*, g) Mul(*"},
    {"packed weights for float16",
     MICROSOFT_OPSET(
         17) "(float16[n,32] a) => (y) <float16[4] s = {14336, 42926, 12042, 7979}, uint8[2,2,8] w = {" BYTES_32
             "}>" NBITS("K=32", "a, w, s"),
     "*Cast<to=10>(_) *MatMul(a, _)"},
    {"stored weights that a branch reads",
     MICROSOFT_OPSET(21) "(float[n,32] a, bool c) => (y) <" STORED
                         "> { y = If(c) <then_branch = t () => (p) { p = com.microsoft.MatMulNBits<K=32, N=2, "
                         "block_size=16>(a, w, s) }, else_branch = e () => (q) { m = Neg(a) q = "
                         "com.microsoft.MatMulNBits<K=32, N=2, block_size=16>(m, w, s) }> }",
     "If*"},
    {"3 bits",
     MICROSOFT_OPSET(21) "(float[n,16] a, uint8[2,1,6] w, float[2] s) => (y)" NBITS("K=16, bits=3", "a, w, s"),
     "refused: 2, 4 or 8 bits"},

    {"rows of bytes", MICROSOFT_OPSET(21) "(int64[n,m] i, uint8[3,16] w, float[3,2] s) => (y)" GATHER("", "w, i, s"),
     "Gather<axis=0>(w, i) *DequantizeLinear<axis=2, block_size=16>(_, _)"},
    {"rows of bytes with zero points",
     MICROSOFT_OPSET(17) "(int32[n] i, uint8[3,16] w, float[3,2] s, uint8[3,1] z) => (y)" GATHER("", "w, i, s, z"),
     "Gather<axis=0>(w, i) *Sub(*"},
    {"rows with padded zero points",
     MICROSOFT_OPSET(21) "(int32[n] i, uint8[3,20] w, float[3,3] s, uint8[3,2] z) => (y)" GATHER("", "w, i, s, z"),
     "refused: end within a byte"},
    {"one row of 8 bits from the end",
     MICROSOFT_OPSET(21) "(uint8[3,32] w, float[3,2] s) => (y) <int64 i = {-1}>" GATHER(", bits=8", "w, i, s"),
     "*DequantizeLinear<axis=0, block_size=16>(_, _)"},
    {"a tied embedding",
     MICROSOFT_OPSET(21) "(int64[n] i) => (y) <uint8[2,2,8] w = {" BYTES_32 "}, float[2,2] s = " SCALES_4
                         ", int64[2] flat = {2, 16}> { t = Reshape(w, flat) "
                         "e = com.microsoft.GatherBlockQuantized<block_size=16>(t, i, s) "
                         "y = com.microsoft.MatMulNBits<K=32, N=2, block_size=16>(e, w, s) }",
     "DequantizeLinear<axis=1, block_size=16>(*) Gather<axis=0>(_, i) DequantizeLinear*"},
    {"signed nibbles",
     MICROSOFT_OPSET(21) "(int64[n,m] i) => (y) <int4[2,32] w = {" BYTES_32 "}, float[2,2] s = " SCALES_4
                         ", int4[2,2] z = {57, 226}>" GATHER("", "w, i, s, z"),
     "Gather<axis=0>(*, i) *DequantizeLinear<axis=2, block_size=16>(_, _, _)"},
    {"unsigned nibbles in blocks of rows",
     MICROSOFT_OPSET(21) "(int64[n] i, float[1,2,2] s) => (y) <uint4[16,2,2] w = {" BYTES_32
                         "}>" GATHER(", gather_axis=1, quantize_axis=0", "w, i, s"),
     "Gather<axis=1>(*, i) *DequantizeLinear<axis=0, block_size=16>(_, _)"},
    {"picking within blocks",
     MICROSOFT_OPSET(21) "(int64[n] i, float[2,2] s) => (y) <int4[2,32] w = {" BYTES_32
                         "}>" GATHER(", gather_axis=1", "w, i, s"),
     "DequantizeLinear<axis=1, block_size=16>(w, s) Gather<axis=1>(_, i)"},
    {"rows of an odd length",
     MICROSOFT_OPSET(21) "(int64[n] i, float[2,1] s) => (y) <int4[2,3] w = {27, 228, 141}>" GATHER("", "w, i, s"),
     "DequantizeLinear<axis=1, block_size=16>(*, s) Gather<axis=0>(_, i)"},
    {"rows of an open length",
     MICROSOFT_OPSET(21) "(int64[n] i, uint8[3,k] w, float[3,m] s) => (y)" GATHER("", "w, i, s"),
     "refused: fixed sizes"},
    {"nibbles of 8 bits",
     MICROSOFT_OPSET(21) "(int64[n] i, int4[3,16] w, float[3,1] s) => (y)" GATHER(", bits=8", "w, i, s"),
     "refused: these bits"},

    {"FP4", MICROSOFT_OPSET(17) "(float[n,32] a, uint8[48] w, float[6] s) => (y)" BNB4("K=32, N=3, quant_type=0"),
     "*Mul(_, _) Reshape(_, [3,32]) Transpose<perm=[1,0]>(_) MatMul(a, _)"},
    {"NF4 with a short last block",
     MICROSOFT_OPSET(17) "(float[n,m,11] a, uint8[39] w, float[5] s) => (y)" BNB4("K=11, N=7, quant_type=1"),
     "*Pad(_, [0,3]) *"},
    {"NF4 backward",
     MICROSOFT_OPSET(13) "(float[n,4] a, uint8[32] w, float[4] s) => (y)" BNB4("K=16, N=4, quant_type=1, transB=0"),
     "refused: transB=0"},
};

int main(void) {
    return RUN_LOWERINGS(rows);
}
