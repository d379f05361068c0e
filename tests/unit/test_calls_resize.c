#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"repeats", "(float[n,2,h,w] x) => (y) <float[4] s = {1, 1, 2, 3}> { y = Resize(x, , s) }",
     "F.interpolate(x0, scale_factor=(2.0, 3.0))"},
    {"bilinear",
     "(float[n,2,h,w] x) => (y) <float[4] s = {1, 1, 2, 2}> { y = Resize<mode=\"linear\", "
     "coordinate_transformation_mode=\"pytorch_half_pixel\">(x, , s) }",
     "F.interpolate(x0, scale_factor=2.0, mode=\"bilinear\")"},
    {"halves", "(float[n,2,5,7] x) => (y) <float[4] s = {1, 1, 0.5, 0.5}> { y = Resize<mode=\"linear\">(x, , s) }",
     "F.interpolate(x0, scale_factor=0.5, mode=\"bilinear\")"},
    {"bicubic to sizes",
     "(float[n,2,h,w] x) => (y) <int64[2] s = {7, 3}> { y = Resize<mode=\"cubic\", axes=[3,2], "
     "coordinate_transformation_mode=\"align_corners\">(x, , , s) }",
     "F.interpolate(x0, size=(3, 7), mode=\"bicubic\", align_corners=True)"},
    {"nothing changes", "(float[n,2,h,w] x) => (y) <float[4] s = {1, 1, 1, 1}> { y = Resize(x, , s) }", "x0"},
    {"nearest to sizes",
     "(uint8[n,2,h,w] x) => (y) <int64[2] s = {7, 3}> { y = Resize<axes=[2,3], "
     "nearest_mode=\"round_prefer_ceil\">(x, , , s) }",
     "(lambda resize: resize(resize(x0, 2, 7), 3, 3))*"},
    {"one output pixel",
     "(float[n,2,h,w] x) => (y) <int64[2] s = {1, 5}> { y = Resize<mode=\"cubic\", axes=[2,3], "
     "coordinate_transformation_mode=\"pytorch_half_pixel\">(x, , , s) }",
     "*if m > 1 else i*"},
    {"antialiased",
     "(float[n,2,9,11] x) => (y) <float[4] s = {1, 1, 0.6, 0.3}> { y = Resize<mode=\"cubic\", antialias=1, "
     "cubic_coeff_a=-0.5, exclude_outside=1>(x, , s) }",
     "*min(s, 1)*"},
    {"symmetric",
     "(float[n,2,h,w] x) => (y) <float[4] s = {1, 1, 1.7, 2.3}> { y = Resize<mode=\"linear\", "
     "coordinate_transformation_mode=\"half_pixel_symmetric\">(x, , s) }",
     "*n / 2*"},
    {"keeps the ratio",
     "(float[1,2,5,8] x) => (y) <int64[2] s = {7, 7}> { y = Resize<mode=\"linear\", axes=[2,3], "
     "keep_aspect_ratio_policy=\"not_larger\">(x, , , s) }",
     "*min([int(x3[0]) / 5, int(x3[1]) / 8])*"},
    {"crops",
     "(float[n,2,h,w] x) => (y) <int64[2] s = {7, 9}, float[4] r = {0.2, -0.3, 1.3, 0.8}> { y = "
     "Resize<mode=\"linear\", axes=[2,3], coordinate_transformation_mode=\"tf_crop_and_resize\", "
     "extrapolation_value=9.0>(x, r, , s) }",
     "*masked_fill(*, 9.0)*"},
    {"a fractional corner",
     "(float[n,2,h,w] x) => (y) <float[4] s = {1, 1, 1.5, 1.5}> { y = Resize<mode=\"linear\", "
     "coordinate_transformation_mode=\"align_corners\">(x, , s) }",
     "no call: Runtimes disagree"},
    {"an empty result",
     "(float[1,2,4,1] x) => (y) <float[4] s = {1, 1, 2, 0.5}> { y = Resize<mode=\"linear\">(x, , s) }",
     "(lambda resize: *"},
    {"scales at run time",
     "(float[1,2,3,4] x, bool b) => (y) <float[4] p = {1, 1, 2, 1.5}, float[4] q = {1, 1, 0.7, 3}> { s = "
     "Where(b, p, q) y = Resize<mode=\"linear\">(x, , s) }",
     "*3, x2[3].item())*"},
    {"wide unsigned integers", "(uint16[1,2,3,4] x) => (y) <float[4] s = {1, 1, 2, 1.5}> { y = Resize(x, , s) }",
     "(lambda resize: *"},
    {"half floats",
     "(float16[1,2,3,4] x) => (y) <float[4] s = {1, 1, 2, 1.5}> { y = Resize<mode=\"linear\", "
     "coordinate_transformation_mode=\"asymmetric\">(x, , s) }",
     "*.to(x0.dtype)"},
    {"blended integers",
     "(uint8[1,1,2,2] x) => (y) <float[4] s = {1, 1, 2, 2}> { y = Resize<mode=\"linear\">(x, , s) }",
     "no call: rounded"},
    {"the first Resize", OPSET(10) "(float[n,2,7,5] x) => (y) <float[4] s = {1, 1, 0.6, 1.5}> { y = Resize(x, s) }",
     "*p.ceil() if s < 1*"},
    {"Upsample by attribute",
     OPSET(7) "(float[n,2,h,w] x) => (y) { y = Upsample<mode=\"linear\", scales=[1.0,1.0,2.0,1.5]>(x) }",
     "(lambda resize: resize(resize(x0, 2, 2.0), 3, 1.5))*"},
    {"Upsample by input", OPSET(9) "(float[n,2,h,w] x) => (y) <float[4] s = {1, 1, 2, 2}> { y = Upsample(x, s) }",
     "F.interpolate(x0, scale_factor=2.0)"},
    {"the first Upsample", OPSET(6) "(float[n,2,h,w] x) => (y) { y = Upsample<height_scale=2.0, width_scale=4.0>(x) }",
     "F.interpolate(x0, scale_factor=(2.0, 4.0))"},
    {"cubic before opset 11",
     OPSET(10) "(float[1,2,3,3] x) => (y) <float[4] s = {1,1,2,2}> { y = Resize<mode=\"cubic\">(x, s) }",
     "*(-0.75 + 2)*"},
};

int main(void) {
    return RUN_CALLS(cases);
}
