#include "tests/unit/conversion.h"

#define AT(opset) MICROSOFT_OPSET(opset)

static const Lowering rows[] = {
    {"a known axis", AT(11) "(float[n,3] x) => (y) <int32 a = {-1}> { y = com.microsoft.ExpandDims(x, a) }",
     "Unsqueeze<axes=[-1]>(x)"},
    {"an axis that comes with the inputs",
     AT(13) "(float[n,3] x, int32 a) => (y) { y = com.microsoft.ExpandDims(x, a) }",
     "Cast<to=7>(a) Reshape(_, [1]) Unsqueeze(x, _)"},
    {"pads in a row",
     AT(13) "(float[2,3] x, float[1] v) => (y) <int64[1,4] p = {1, 0, 0, 2}> { y = com.microsoft.Pad(x, p, v) }",
     "*Pad<mode=\"constant\">(x, [1,0,0,2], _)"},
    {"reflected pads",
     AT(13) "(float[2,3] x) => (y) <int64[4] p = {1, 0, 0, 2}> { y = com.microsoft.Pad<mode = \"reflect\">(x, p) }",
     "Pad<mode=\"reflect\">(x, [1,0,0,2])"},
    {"a range without a step", AT(13) "(float a, float[1] z) => (y) { y = com.microsoft.Range(a, z) }",
     "Squeeze(z, [0]) Range(a, _, 1)"},
    {"a range with a step",
     AT(13) "(int32 a) => (y) <int32 z = {9}, int32 d = {2}> { y = com.microsoft.Range(a, z, d) }", "Range(a, 9, 2)"},
    {"TorchEmbedding", AT(13) "(float[5,3] w, int64[n] i) => (y) { y = com.microsoft.TorchEmbedding(w, i) }",
     "Gather(w, i)"},
    {"GatherND", AT(13) "(float[2,2,3] x, int32[4,2] i) => (y) { y = com.microsoft.GatherND(x, i) }",
     "Cast<to=7>(i) GatherND(x, _)"},
    {"an operator without a standard form", AT(13) "(float[3,3] x) => (y) { y = com.microsoft.Inverse(x) }",
     "refused: knows no standard operators"},
};

int main(void) {
    return RUN_LOWERINGS(rows);
}
