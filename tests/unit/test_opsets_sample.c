#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"modes lose their prefix",
     OPSET(16) "(float[n,2,h,w] x, float[n,5,4,2] g) => (y) { y = GridSample<mode=\"bicubic\">(x, g) }", 20,
     "GridSample<mode=*cubic*>(x, g)"},
    {"modes gain their prefix",
     OPSET(20) "(float[n,2,h,w] x, float[n,5,4,2] g) => (y) { y = GridSample<align_corners=1>(x, g) }", 16,
     "GridSample<*bilinear*"},
    {"nearest samples with zeros",
     OPSET(20) "(float[n,2,h,w] x, float[n,5,4,2] g) => (y) { y = GridSample<mode=\"nearest\", padding_mode=\"zeros\", "
               "align_corners=1>(x, g) }",
     13, "*Gather*Transpose*"},
    {"nearest samples with border",
     OPSET(20) "(float[n,2,h,w] x, float[n,5,4,2] g) => (y) { y = GridSample<mode=\"nearest\", "
               "padding_mode=\"border\", align_corners=0>(x, g) }",
     13, "*Gather*Transpose*"},
    {"nearest samples with reflection",
     OPSET(20) "(float[n,2,h,w] x, float[n,5,4,2] g) => (y) { y = GridSample<mode=\"nearest\", "
               "padding_mode=\"reflection\", align_corners=1>(x, g) }",
     13, "*Gather*Transpose*"},
    {"linear samples with zeros",
     OPSET(20) "(float[n,2,h,w] x, float[n,5,4,2] g) => (y) { y = GridSample<mode=\"linear\", padding_mode=\"zeros\", "
               "align_corners=0>(x, g) }",
     13, "*Gather*Transpose*"},
    {"linear samples with border",
     OPSET(20) "(float[n,2,h,w] x, float[n,5,4,2] g) => (y) { y = GridSample<mode=\"linear\", padding_mode=\"border\", "
               "align_corners=1>(x, g) }",
     13, "*Gather*Transpose*"},
    {"linear samples with reflection",
     OPSET(20) "(float[n,2,h,w] x, float[n,5,4,2] g) => (y) { y = GridSample<mode=\"linear\", "
               "padding_mode=\"reflection\", align_corners=0>(x, g) }",
     13, "*Gather*Transpose*"},
    {"cubic samples with zeros",
     OPSET(20) "(float[n,2,h,w] x, float[n,5,4,2] g) => (y) { y = GridSample<mode=\"cubic\", padding_mode=\"zeros\", "
               "align_corners=1>(x, g) }",
     13, "*Gather*Transpose*"},
    {"cubic samples with border",
     OPSET(20) "(float[n,2,h,w] x, float[n,5,4,2] g) => (y) { y = GridSample<mode=\"cubic\", padding_mode=\"border\", "
               "align_corners=0>(x, g) }",
     13, "*Gather*Transpose*"},
    {"cubic samples with reflection",
     OPSET(20) "(float[n,2,h,w] x, float[n,5,4,2] g) => (y) { y = GridSample<mode=\"cubic\", "
               "padding_mode=\"reflection\", align_corners=1>(x, g) }",
     13, "*Gather*Transpose*"},
    {"volumes", OPSET(20) "(float[n,2,3,h,w] x, float[n,5,4,3,3] g) => (y) { y = GridSample<mode=\"linear\">(x, g) }",
     16, "*Gather*Transpose*"},
    {"an affine grid", OPSET(20) "(float[2,2,3] t) => (y) <int64[4] s = {2,1,3,5}> { y = AffineGrid(t, s) }", 13,
     "*Add(_, _)"},
    {"an aligned affine grid of a volume",
     OPSET(20) "(float[2,3,4] t) => (y) <int64[5] s = {2,1,3,5,2}> { y = AffineGrid<align_corners=1>(t, s) }", 11,
     "*Add(_, _)"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
