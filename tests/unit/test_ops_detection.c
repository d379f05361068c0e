#include "tests/unit/support.h"

static const Case cases[] = {
    {"aligned regions",
     "(float[1,3,8,8] x, float[r,4] b, int64[r] i) => (y) { y = RoiAlign<output_height=2, output_width=5>(x, b, i) }",
     "float[r,3,2,5]"},
    {"four corners", "(float[1,3,8,8] x, float[2,5] b, int64[2] i) => (y) { y = RoiAlign(x, b, i) }", "shape/mismatch"},
    {"an image beyond the batch",
     "(float[1,3,8,8] x, float[2,4] b) => (y) <int64[2] i = {0,1}> { y = RoiAlign(x, b, i) }", "shape/index"},
    {"a negative image", "(float[1,3,8,8] x, float[2,4] b) => (y) <int64[2] i = {0,-1}> { y = RoiAlign(x, b, i) }",
     "shape/index"},
    {"pooled regions", "(float[1,3,8,8] x, float[r,5] b) => (y) { y = MaxRoiPool<pooled_shape=[2,4]>(x, b) }",
     "float[r,3,2,4]"},
    {"a height and a width", "(float[1,3,8,8] x, float[r,5] b) => (y) { y = MaxRoiPool<pooled_shape=[2]>(x, b) }",
     "attribute/value"},
    {"selected boxes", "(float[1,k,4] b, float[1,2,k] s, int64[1] m) => (y) { y = NonMaxSuppression(b, s, m) }",
     "int64[?,3]"},
    {"a score for each box", "(float[1,6,4] b, float[1,2,5] s) => (y) { y = NonMaxSuppression(b, s) }",
     "shape/mismatch"},
    {"one limit", "(float[1,6,4] b, float[1,2,6] s, int64[2] m) => (y) { y = NonMaxSuppression(b, s, m) }",
     "shape/rank"},
    {"an overlap is a share",
     "(float[1,6,4] b, float[1,2,6] s) => (y) <float t = {50}> { y = NonMaxSuppression(b, s, \"\", t) }",
     "shape/operand"},
    {"a gray image", "(uint8[n] x) => (y) { y = ImageDecoder<pixel_format=\"Grayscale\">(x) }", "uint8[?,?,1]"},
};

int main(void) {
    return RUN_CASES(cases);
}
