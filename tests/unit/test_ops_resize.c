#include "tests/unit/support.h"

static const Case cases[] = {
    {"exact scales", "(float[n,h,w] x) => (y) <float[3] s = {1, 2, 0.5}> { y = Resize(x, \"\", s) }",
     "float[n,2*h,w//2]"},
    {"a third is safe", "(float[h] x) => (y) <float[1] s = {0.333333343}> { y = Resize(x, \"\", s) }", "float[h//3]"},
    {"an odd scale", "(float[h,100] x) => (y) <float[2] s = {1.2345, 1.2345}> { y = Resize(x, \"\", s) }",
     "float[?,123]"},
    {"unknown scales keep the rank", "(float[] x, float[2] s) => (y) { y = Resize(x, \"\", s) }", "float[?,?]"},
    {"sizes on some axes", "(float[n,3,h] x) => (y) <int64[1] s = {8}> { y = Resize<axes=[-1]>(x, \"\", \"\", s) }",
     "float[n,3,8]"},
    {"empty scales beside sizes",
     OPSET(11) "(float[2,2] x, float[0] e) => (y) <int64[2] s = {3,4}> { y = Resize(x, e, e, s) }", "float[3,4]"},
    {"the ratio is kept",
     "(float[2,4] x) => (y) <int64[2] s = {6,6}> { y = Resize<keep_aspect_ratio_policy=\"not_larger\">(x, \"\", \"\", "
     "s) }",
     "float[3,6]"},
    {"both scales and sizes", "(float[2] x, float[1] s, int64[1] t) => (y) { y = Resize(x, \"\", s, t) }",
     "operator/inputs", "both"},
    {"neither scales nor sizes", "(float[2] x) => (y) { y = Resize(x) }", "operator/inputs", "neither"},
    {"a scale for each axis", "(float[2,2] x, float[1] s) => (y) { y = Resize(x, \"\", s) }", "shape/mismatch"},
    {"a negative scale", "(float[2] x) => (y) <float[1] s = {-1}> { y = Resize(x, \"\", s) }", "shape/operand"},
    {"a negative size", "(float[2] x) => (y) <int64[1] s = {-1}> { y = Resize(x, \"\", \"\", s) }", "shape/operand"},
    {"PyTorch's name for a mode", "(float[2] x, float[1] s) => (y) { y = Resize<mode=\"bilinear\">(x, \"\", s) }",
     "attribute/value"},
    {"a withdrawn mode still runs",
     "(float[2] x, float[1] s) => (y) { y = Resize<coordinate_transformation_mode=\"tf_half_pixel_for_nn\">(x, \"\", "
     "s) }",
     "operator/deprecated"},
    {"cropping needs a region",
     "(float[2] x, float[1] s) => (y) { y = Resize<coordinate_transformation_mode=\"tf_crop_and_resize\">(x, \"\", s) "
     "}",
     "operator/inputs"},
    {"the first Upsample", OPSET(6) "(float[1,1,2,w] x) => (y) { y = Upsample<height_scale=2.0, width_scale=3.0>(x) }",
     "float[1,1,4,3*w]"},
    {"scales as an attribute", OPSET(7) "(float[n,3] x) => (y) { y = Upsample<scales=[1.0, 2.0]>(x) }", "float[n,6]"},
    {"too few of them", OPSET(7) "(float[n,3] x) => (y) { y = Upsample<scales=[2.0]>(x) }", "attribute/value"},
    {"Upsample cannot shrink", OPSET(9) "(float[4] x) => (y) <float[1] s = {0.5}> { y = Upsample(x, s) }",
     "shape/operand"},
    {"scales in the place of roi", "(float[4] x, float[1] s) => (y) { y = Resize(x, s) }", "operator/inputs",
     "X, roi, scales"},
    {"cubic comes with opset 11",
     OPSET(10) "(float[1,2,3,3] x) => (y) <float[4] s = {1,1,2,2}> { y = Resize<mode=\"cubic\">(x, s) }",
     "operator/runtime-only"},
    {"computed empty scales beside sizes",
     "(float[1,2,3,3] x) => (y) <int64[0] e = {}, int64[4] z = {1,2,6,6}> { s = Cast<to=1>(e) y = Resize(x, \"\", s, "
     "z) }",
     "operator/inputs"},
};

int main(void) {
    return RUN_CASES(cases);
}
