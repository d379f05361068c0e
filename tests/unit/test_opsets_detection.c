#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"regions stay unshifted",
     OPSET(10) "(float[2,3,h,w] x) => (y) <float[3,4] r = {1,1,2,1.5, 0,2,9,7, -3,1,4,4}, int64[3] i = {1,0,1}> { y = "
               "RoiAlign<output_height=2, output_width=3, spatial_scale=0.5>(x, r, i) }",
     16, "RoiAlign<*output_half_pixel*"},
    {"unshifted regions go down",
     OPSET(16) "(float[2,3,h,w] x) => (y) <float[3,4] r = {1,1,2,1.5, 0,2,9,7, -3,1,4,4}, int64[3] i = {1,0,1}> { y = "
               "RoiAlign<output_height=2, output_width=3, spatial_scale=0.5, "
               "coordinate_transformation_mode=\"output_half_pixel\">(x, r, i) }",
     13, "RoiAlign<*"},
    {"shifted regions, point by point",
     OPSET(16) "(float[2,3,h,w] x) => (y) <float[3,4] r = {1,1,2,1.5, 0,2,9,7, -3,1,4,4}, int64[3] i = {1,0,1}> { y = "
               "RoiAlign<output_height=2, output_width=3, spatial_scale=0.5, sampling_ratio=2>(x, r, i) }",
     13, "*RoiAlign*ReduceMean*"},
    {"the maxima of shifted regions",
     OPSET(
         16) "(float[2,3,h,w] x) => (y) <float[3,4] r = {1,1,2,1.5, 0,2,9,7, -3,1,4,4}, int64[3] i = {1,0,1}> { y = "
             "RoiAlign<output_height=2, output_width=3, spatial_scale=0.5, sampling_ratio=3, mode=\"max\">(x, r, i) }",
     11, "*RoiAlign*ReduceMax*"},
    {"shifted regions with adaptive sampling",
     OPSET(16) "(float[2,3,h,w] x) => (y) <float[3,4] r = {1,1,2,1.5, 0,2,9,7, -3,1,4,4}, int64[3] i = {1,0,1}> { y = "
               "RoiAlign<output_height=2, output_width=3, spatial_scale=0.5>(x, r, i) }",
     13, "refused: fixed sampling_ratio"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
