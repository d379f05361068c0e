#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"the first Upsample",
     OPSET(1) "(float[1,2,h,w] x) => (y) { y = Upsample<height_scale=2.0, width_scale=3.0, mode=\"bilinear\">(x) }", 13,
     "Resize<*linear*asymmetric*"},
    {"Upsample rounds down", OPSET(7) "(float[1,2,h,w] x) => (y) { y = Upsample<scales=[1.0,1.0,1.5,2.5]>(x) }", 13,
     "Resize<*asymmetric*floor*"},
    {"Upsample in opset 10", OPSET(7) "(float[1,2,h,w] x) => (y) { y = Upsample<scales=[1.0,1.0,1.5,2.5]>(x) }", 10,
     "Resize*(x, *"},
    {"opset 10 rounds up where it shrinks",
     OPSET(10) "(float[n,2,7,9] x) => (y) <float[4] s = {1,1,0.6,1.7}> { y = Resize(x, s) }", 13,
     "*Resize<*ceil*Resize<*floor*"},
    {"opset 10 interpolates from the corner",
     OPSET(10) "(float[n,2,7,9] x) => (y) <float[4] s = {1,1,0.6,1.7}> { y = Resize<mode=\"linear\">(x, s) }", 11,
     "Resize<*asymmetric*"},
    {"shrinking before Resize", OPSET(10) "(float[n,2,7,9] x) => (y) <float[4] s = {1,1,0.6,1.7}> { y = Resize(x, s) }",
     9, "*Gather<axis=3>*"},
    {"whole scales become Upsample",
     OPSET(13) "(float[1,2,h,w] x) => (y) <float[4] s = {1,1,2,3}> { y = Resize(x, \"\", s) }", 7,
     "Upsample<*scales=*>(x)"},
    {"sizes become scales",
     OPSET(13) "(float[1,2,4,6] x) => (y) <int64[4] s = {1,2,8,9}> { y = Resize<mode=\"linear\", "
               "coordinate_transformation_mode=\"asymmetric\">(x, \"\", \"\", s) }",
     10, "Resize<mode=*>(x, *"},
    {"inputs that opset 11 needs",
     OPSET(13) "(float[1,2,h,w] x) => (y) <int64[4] s = {1,2,5,7}> { y = Resize<mode=\"cubic\">(x, \"\", \"\", s) }",
     11, "Resize<*>(x, *"},
    {"tf_half_pixel_for_nn has an equal",
     OPSET(11) "(float[1,2,h,w] x) => (y) <float[0] r = {}, float[4] s = {1,1,1.5,2.5}> { y = "
               "Resize<coordinate_transformation_mode=\"tf_half_pixel_for_nn\", nearest_mode=\"floor\">(x, r, s) }",
     13, "Resize<*round_prefer_ceil*"},
    {"tf_half_pixel_for_nn is computed",
     OPSET(11) "(float[1,2,h,w] x) => (y) <float[0] r = {}, float[4] s = {1,1,1.5,2.5}> { y = "
               "Resize<coordinate_transformation_mode=\"tf_half_pixel_for_nn\", nearest_mode=\"ceil\">(x, r, s) }",
     13, "*Ceil*Gather*"},
    {"scales for some axes",
     OPSET(
         18) "(float[1,2,h,w] x) => (y) <float[2] s = {1.5,2}> { y = Resize<mode=\"linear\", axes=[3,2]>(x, \"\", s) }",
     13, "Resize<mode=*>(x*"},
    {"sizes for some axes",
     OPSET(18) "(float[1,2,h,w] x) => (y) <int64[2] s = {5,7}> { y = Resize<axes=[3,2]>(x, \"\", \"\", s) }", 13,
     "*Resize*"},
    {"a region for some axes",
     OPSET(18) "(float[1,2,5,6] x) => (y) <float[4] r = {0.1,0.2,0.8,1.3}, int64[2] s = {5,7}> { y = "
               "Resize<mode=\"linear\", axes=[3,2], coordinate_transformation_mode=\"tf_crop_and_resize\">(x, r, \"\", "
               "s) }",
     13, "*Resize*"},
    {"a region before opset 11",
     OPSET(18) "(float[1,2,5,6] x) => (y) <float[4] r = {0.1,0.2,0.8,1.3}, int64[2] s = {5,7}> { y = "
               "Resize<mode=\"linear\", axes=[3,2], extrapolation_value=7.0, "
               "coordinate_transformation_mode=\"tf_crop_and_resize\">(x, r, \"\", s) }",
     10, "*Where*"},
    {"a ratio kept not larger",
     OPSET(18) "(float[1,2,h,w] x) => (y) <int64[2] s = {5,7}> { y = Resize<mode=\"linear\", axes=[2,3], "
               "keep_aspect_ratio_policy=\"not_larger\">(x, \"\", \"\", s) }",
     13, "*ReduceM*ReduceSum*"},
    {"a ratio kept not smaller",
     OPSET(18) "(float[1,2,h,w] x) => (y) <int64[2] s = {5,7}> { y = Resize<mode=\"linear\", axes=[2,3], "
               "keep_aspect_ratio_policy=\"not_smaller\">(x, \"\", \"\", s) }",
     13, "*ReduceM*ReduceSum*"},
    {"antialias",
     OPSET(18) "(float[n,2,7,9] x) => (y) <float[4] s = {1,1,0.4,0.6}> { y = Resize<mode=\"linear\", antialias=1>(x, "
               "\"\", s) }",
     13, "*Gather<axis=2>*Gather<axis=3>*"},
    {"cubic antialias at any size",
     OPSET(18) "(float[1,2,h,w] x) => (y) <int64[2] s = {3,2}> { y = Resize<mode=\"cubic\", antialias=1, "
               "exclude_outside=1, cubic_coeff_a=-0.5, axes=[2,3]>(x, \"\", \"\", s) }",
     17, "*Gather<axis=2>*Gather<axis=3>*"},
    {"antialias does nothing in enlarging",
     OPSET(18) "(float[1,2,h,w] x) => (y) <float[4] s = {1,1,2,1.5}> { y = Resize<mode=\"cubic\", antialias=1>(x, "
               "\"\", s) }",
     13, "Resize<mode=*>(x*"},
    {"symmetric pixels",
     OPSET(19) "(float[1,2,h,w] x) => (y) <float[4] s = {1,1,2.3,1.7}> { y = Resize<mode=\"linear\", "
               "coordinate_transformation_mode=\"half_pixel_symmetric\">(x, \"\", s) }",
     18, "*ReduceSum*"},
    {"symmetric pixels at whole scales",
     OPSET(19) "(float[1,2,h,w] x) => (y) <float[4] s = {1,1,2,3}> { y = Resize<mode=\"linear\", "
               "coordinate_transformation_mode=\"half_pixel_symmetric\">(x, \"\", s) }",
     18, "Resize<*half_pixel*"},
    {"aligned corners",
     OPSET(13) "(float[1,2,h,w] x) => (y) <float[4] s = {1,1,2,3}> { y = Resize<mode=\"linear\", "
               "coordinate_transformation_mode=\"align_corners\">(x, \"\", s) }",
     10, "*ReduceSum*"},
    {"cubic before opset 11",
     OPSET(18) "(float[n,2,7,9] x) => (y) <int64[2] s = {4,11}> { y = Resize<mode=\"cubic\", axes=[2,3], "
               "coordinate_transformation_mode=\"pytorch_half_pixel\">(x, \"\", \"\", s) }",
     9, "*ReduceSum*"},
    {"aligned corners at an uneven size",
     OPSET(13) "(float[n,2,7,9] x) => (y) <float[4] s = {1,1,0.6,0.6}> { y = Resize<mode=\"linear\", "
               "coordinate_transformation_mode=\"align_corners\">(x, \"\", s) }",
     10, "refused: runtimes differ on align_corners"},
    {"interpolated integers",
     OPSET(13) "(uint8[1,1,2,2] x) => (y) <float[4] s = {1,1,2,2}> { y = Resize<mode=\"linear\">(x, \"\", s) }", 10,
     "refused: interpolated integers"},
    {"scales or sizes",
     OPSET(11) "(float[1,1,4,4] x, float[k] a, int64[m] b) => (y) <float[0] r = {}> { y = Resize(x, r, a, b) }", 9,
     "refused: it is not known which of"},
    {"an axis beyond the declared rank",
     OPSET(18) "(float[2,2] a, int64[k] t) => (float[2,2] y) <float[1] s = {2}> "
               "{ x = Reshape(a, t) y = Resize<axes=[100000000]>(x, \"\", s) }",
     17, "refused: the rank of its input is not known"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
